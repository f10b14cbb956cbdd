"""A support in its cube, and the schedule that reaches it."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice, pairwise
from typing import Any

from symdbm.constructions.covers import least_cover, subgraph
from symdbm.constructions.schedule import Schedule
from symdbm.cube.edges import differing_unit
from symdbm.files.targets import read_target
from symdbm.pictures.canvas import (
    BLUE,
    GREEN,
    GREY,
    MAX_STATES,
    MAX_UNITS,
    ORANGE,
    PALE,
    Figure,
    afford,
    new_figure,
    style,
)

MAX_DEPTH = 64


@style()
def cover(target: Any) -> Figure:
    """A target's support in its cube, with a least cover by pairs and the witness that none is smaller."""
    import networkx as nx

    target = read_target(target).distribution
    cube, support = target.cube, target.counts
    afford(states=(len(support), MAX_STATES), units=(cube.n, MAX_UNITS))
    found, whole = least_cover(cube, support), cube.size <= MAX_STATES // 2
    graph = subgraph(cube, range(cube.size) if whole else support)
    columns = defaultdict(list)
    for part in sorted(map(sorted, nx.connected_components(graph)), key=len, reverse=True):
        sums = cube.table(part).sum(axis=1)
        for state, level in zip(part, sums - sums.min()):
            columns[level].append(state)
    tallest = max(map(len, columns.values()))
    at = {
        state: (x, (y + 0.5) / len(column))
        for x, (_, column) in enumerate(sorted(columns.items()))
        for y, state in enumerate(column)
    }
    noun = "pairs" if cube.q == 2 else "lines"
    verdict = "the least" if found.is_least else f"none has fewer than {found.lower_bound}"
    alone = "" if whole else ", drawn alone"
    label_width = 0.07 + 0.075 * cube.n
    figure = new_figure(
        len(columns) * (label_width + 0.6 + 0.02 * tallest),
        1.8 + 0.3 * tallest,
        f"Support: {len(support)} of ${cube.q}^{{{cube.n}}}$ states{alone}\n"
        f"Blocks in its cover by {noun}: {len(found.blocks)} ({verdict})",
    )
    axes = figure.subplots()
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(1, 0))
    axes.set_axis_off()

    def join(pairs: Iterable[tuple[int, int]], **style: Any) -> None:
        # From the side of one label to the side of the other, so that no line hides behind a third.
        side, points = label_width / 2 * len(columns) / figure.get_figwidth(), []
        for (x0, y0), (x1, y1) in (sorted([at[a], at[b]]) for a, b in pairs):
            points += [(x0 + side, y0), (x1 - side, y1), (float("nan"),) * 2]
        axes.plot([x for x, _ in points], [y for _, y in points], **style)

    join(graph.edges, color="#dcdfe3", lw=0.6)
    join(graph.subgraph(support).edges, color="#8db8dc", lw=0.8)
    join((pair for block in found.blocks for pair in pairwise(block)), color=ORANGE, lw=2.5, label="block")
    looks = {"witness": (BLUE, BLUE, "white"), "rest of the support": (PALE, BLUE, "black")}
    looks["outside it"] = "white", "#dcdfe3", GREY
    for state, (x, y) in at.items():
        face, edge, ink = list(looks.values())[(state not in found.witness) + (state not in support)]
        box = {"boxstyle": "round,pad=0.25", "fc": face, "ec": edge}
        axes.text(x, y, cube.text(state), color=ink, bbox=box, ha="center", va="center", family="monospace")
    for label, (face, edge, _) in islice(looks.items(), 2 + (len(graph) > len(support))):
        axes.plot([], [], "s", ms=9, mfc=face, mec=edge, label=label)
    figure.legend(loc="outside lower center", ncols=4)
    return figure


@style()
def schedule(plan: Schedule, support: Iterable[int] | None = None) -> Figure:
    """A row for each state, which starts at the layer that reaches it and hangs from its source's row."""
    cube = plan.cube
    top = [(state, 0) for block in plan.top for state in block]
    # A shifted centre may be filled again, so a row is a state with the layer of its arrival.
    current, children, ends = {row[0]: row for row in top}, defaultdict(list), {}
    for number, layer in enumerate(plan.layers, 1):
        arrivals = {}
        for move in layer:
            for source, new in move.carried(cube):
                arrivals[new] = new, number
                children[current[source]].append(arrivals[new])
            if move.shift:
                ends[current.pop(move.centre)] = number
        current |= arrivals
    afford(states=(len(current), MAX_STATES), units=(cube.n, MAX_UNITS), layers=(plan.depth, MAX_DEPTH))

    def descent(row: tuple[int, int]) -> list[tuple[int, int]]:
        # With the latest child first, no two lines cross.
        return [row, *(below for child in reversed(children[row]) for below in descent(child))]

    rows = {row: y for y, row in enumerate(row for root in top for row in descent(root))}
    wanted = set(current if support is None else support)
    title = f"A schedule of depth {plan.depth} that reaches {len(current)} of ${cube.q}^{{{cube.n}}}$ states"
    figure = new_figure(1 + 0.07 * cube.n + 0.36 * plan.depth, 1.7 + 0.19 * len(rows), title)
    axes = figure.subplots()
    marks: dict[str, dict[str, Any]] = {
        "block of the top": {"color": ORANGE, "lw": 3, "marker": "o", "ms": 7},
        "share, by the numbered unit": {"color": BLUE, "lw": 1.2},
        "shift of all the mass": {"color": GREEN, "lw": 1.5, "ls": (0, (2, 1))},
        "outside the support": {"color": GREY, "lw": 1.2},
    }
    block_mark, share_mark, shift_mark, spare_mark = marks.values()

    def look(state: int) -> dict[str, Any]:
        return share_mark if state in wanted else spare_mark

    for block in plan.top:
        axes.plot([0] * len(block), [rows[state, 0] for state in block], **block_mark, zorder=3)
    for row, y in rows.items():
        state, start = row
        axes.plot([start, ends.get(row, plan.depth)], [y, y], **look(state))
        for new, x in children[row]:
            mark = shift_mark if ends.get(row) == x else look(new)
            axes.plot([x, x], [y, rows[new, x]], **mark)
            box = {"boxstyle": "circle,pad=0.15", "fc": mark["color"], "lw": 0}
            unit = differing_unit(cube, state, new)
            axes.text(x, rows[new, x], unit, color="white", size=7, bbox=box, ha="center", va="center")
    axes.yaxis.tick_right()
    axes.set_yticks(range(len(rows)), [cube.text(state) for state, _ in rows], family="monospace", size=8)
    for row in ends:
        axes.get_yticklabels()[rows[row]].set_color(GREY)
    axes.set_xticks(range(plan.depth), ["top", *range(1, plan.depth)])
    axes.set(xlim=(-0.2, plan.depth - 0.5), ylim=(len(rows) - 0.3, -0.7), xlabel="layers below the top")
    axes.tick_params(length=0, labeltop=len(rows) > 32)
    axes.spines[:].set_visible(False)
    axes.grid(axis="x")
    for (label, mark), used in zip(marks.items(), [True, plan.layers, ends, current.keys() - wanted]):
        if used:
            axes.plot([], [], **mark, label=label)
    figure.legend(loc="outside lower center", ncols=2)
    return figure
