"""Pictures of supports, schedules, networks and sizes. Each is a matplotlib Figure; see docs/pictures.md."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from io import BytesIO
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

from flint import arb, ctx

from symdbm.claims.approximates import Approximates
from symdbm.constructions.covers import least_cover, subgraph
from symdbm.constructions.schedule import Schedule
from symdbm.constructions.steepness import divergence_by_steepness
from symdbm.errors import InputError, LimitError
from symdbm.exact import rational
from symdbm.files.load import load
from symdbm.files.targets import read_target
from symdbm.files.text import FilePath, write_atomic
from symdbm.model.architecture import Architecture
from symdbm.model.bounds import Bounds, bits_for
from symdbm.model.distribution import Distribution
from symdbm.model.intervals import ball
from symdbm.model.variables import decoded, named
from symdbm.network import Network
from symdbm.plans.evaluation import target_probabilities, weighted
from symdbm.recheck import check, read_against
from symdbm.sizes import sizes as counted

Figure = Any

MAX_STATES, MAX_UNITS, MAX_DEPTH = 256, 48, 64
"""The limits of a picture that spells out every state."""
MAX_COMPARED, MAX_POINTS, MAX_PIXELS = 4096, 200, 40_000_000
LABELLED = 64
"""The most states that a comparison names."""
BLUE, PALE, ORANGE, GREEN, GREY = "#0b62a4", "#cfe3f3", "#d55e00", "#00875f", "#8a8f98"
UNDATED = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


@contextmanager
def _style() -> Iterator[None]:
    """The same look whatever the caller's rcParams, which are put back."""
    try:
        import matplotlib.style
    except ImportError as error:
        raise InputError("pictures need matplotlib: install symdbm with its `plot` extra") from error
    own = {"svg.hashsalt": "symdbm", "axes.spines.top": False, "axes.spines.right": False, "font.size": 9}
    with matplotlib.style.context(["default", own | {"legend.frameon": False, "grid.color": "#e6e8eb"}]):
        yield


@_style()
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
    label_width = 0.07 + 0.075 * cube.n
    figure = _figure(
        len(columns) * (label_width + 0.6 + 0.02 * tallest),
        1.8 + 0.3 * tallest,
        f"Support: {len(support)} of ${cube.q}^{{{cube.n}}}$ states{', drawn alone' * (not whole)}\n"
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


@_style()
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
    figure = _figure(1 + 0.07 * cube.n + 0.36 * plan.depth, 1.7 + 0.19 * len(rows), title)
    axes = figure.subplots()
    marks: dict[str, dict[str, Any]] = {
        "block of the top": {"color": ORANGE, "lw": 3, "marker": "o", "ms": 7},
        "share, by the numbered unit": {"color": BLUE, "lw": 1.2},
        "shift of all the mass": {"color": GREEN, "lw": 1.5, "ls": (0, (2, 1))},
        "outside the support": {"color": GREY, "lw": 1.2},
    }
    block_mark, share_mark, shift_mark, spare_mark = marks.values()
    for block in plan.top:
        axes.plot([0] * len(block), [rows[state, 0] for state in block], **block_mark, zorder=3)
    for row, y in rows.items():
        state, start = row
        axes.plot([start, ends.get(row, plan.depth)], [y, y], **share_mark if state in wanted else spare_mark)
        for new, x in children[row]:
            mark = shift_mark if ends.get(row) == x else share_mark if new in wanted else spare_mark
            axes.plot([x, x], [y, rows[new, x]], **mark)
            box = {"boxstyle": "circle,pad=0.15", "fc": mark["color"], "lw": 0}
            unit = cube.differs(state, new)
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


@_style()
def compare(network: Network | FilePath, target: Any = None, **reading: Any) -> Figure:
    """A network beside a target, by default its claim's. `weight` and `columns` are those of `check`."""
    network = weighted(network if isinstance(network, Architecture) else load(network))
    own = network.claim if isinstance(network.claim, Approximates) else None
    target = read_against(network, target, **reading)[0] or (own and own.target)
    if not target:
        raise InputError("the network has no target of its own, so give --target")
    afford(states=(len(target), MAX_COMPARED))
    result = check(network, target, None if own else "1e-9")
    assert result.kl and isinstance(result.claim, Approximates)
    rows, given = _probabilities(network, result.claim), "(·|x)" * bool(result.claim.inputs)
    labelled = len(rows) <= LABELLED
    states = list(rows) if labelled else sorted(rows, key=lambda state: -rows[state][0])
    heading, labels = _labels(target, states if labelled else [])
    figure = _figure(
        7 + 0.067 * max(map(len, [heading, *labels])),
        1.8 + 0.22 * (len(rows) if labelled else 16),
        f"{network.architecture}\n{'largest ' * bool(given)}KL(target{given} ‖ network{given}) "
        f"in {result.kl.interval()}",
    )
    left, right = figure.subplots(1, 2, sharey=True, width_ratios=[3, 2])
    wanted, got, errors = zip(*map(rows.__getitem__, states))
    ys, dot = range(1, len(rows) + 1), {"ls": "", "marker": "o", "ms": 5 if labelled else 1.5}
    if labelled:
        left.barh(ys, wanted, color=PALE, edgecolor=BLUE, lw=0.6, label="target")
        left.set_yticks(ys, labels, family="monospace", size=8, parse_math=False)
        left.annotate(
            heading, (0, 1), (-7, 3), "axes fraction", "offset points", ha="right", size=8, parse_math=False
        )
        right.grid(axis="y")
    else:
        left.fill_betweenx(ys, wanted, step="mid", color=PALE, label="target")
        left.set_ylabel("states, the likeliest first")
    left.plot(got, ys, **dot, color=ORANGE, label="network", clip_on=False)
    left.set(xlim=(0, None), ylim=(len(rows) + 0.7, 0.3))
    left.set_xlabel("probability" + " given the inputs" * bool(given))
    right.plot(errors, ys, **dot, color=GREY)
    right.set_xlabel("proved bound on the difference")
    _powers(right.xaxis)
    figure.legend(loc="outside lower center", ncols=2)
    return figure


@_style()
def steepness(
    kind: str,
    target: Any,
    ts: Iterable[Any] = range(2, 41, 2),
    *,
    method: str | None = None,
    bounded: bool = False,
) -> Figure:
    """The proved bounds on KL(target ‖ network) of a construction, at each steepness t."""
    ts = sorted(map(rational, islice(ts, MAX_POINTS + 1)))
    if not ts:
        raise InputError("give at least one steepness")
    if len(ts) > MAX_POINTS:
        raise LimitError(f"a curve is limited to {MAX_POINTS} values of t")
    curve = divergence_by_steepness(kind, read_target(target).distribution, ts, method, bounded)
    figure = _figure(6.4, 4.2, f"The proved error of the {'bounded ' * bounded}{kind.upper()}")
    axes, xs = figure.subplots(), list(map(float, ts))
    axes.plot(xs, [_log10(kl.ends[1]) for kl in curve], "o-", color=BLUE, ms=5, label="upper bound")
    if any(kl.above(0) for kl in curve):
        axes.plot(
            xs, [_log10(kl.ends[0]) for kl in curve], "+", color=ORANGE, ms=9, label="lower bound, if above 0"
        )
    axes.set(xlabel="steepness t", ylabel="KL(target ‖ network), in nats")
    _powers(axes.yaxis)
    axes.legend()
    return figure


@_style()
def sizes(up_to: int = 12) -> Figure:
    """Sizes of universal networks against the number of visible units: published, ours and necessary."""
    rows, figure = counted(up_to), _figure(9, 4.2, "Sizes of universal networks")
    lines = {
        "papers": ("Montúfar and Ay; Montúfar (extended to every n)", "s-", ORANGE),
        "montufar_rauh": ("Montúfar and Rauh (cited)", "^-", GREEN),
        "ours": ("symdbm", "o-", BLUE),
        "necessary": ("necessary", ".--", GREY),
    }
    titles = {"units": "hidden units of an RBM", "depth": "hidden layers of a DBN or DBM of width n"}
    for axes, (what, title) in zip(figure.subplots(1, 2), titles.items()):
        for whose, (label, line, colour) in lines.items():
            points = [(row.n, y) for row in rows if (y := getattr(row, f"{what}_{whose}", None)) is not None]
            if points:
                axes.plot(*zip(*points), line, color=colour, ms=4, label=label if what == "units" else None)
        axes.set_yscale("symlog", linthresh=1, linscale=0.3)  # the smallest sizes are 0
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.set(title=title, xlabel="visible units n", xticks=range(1, up_to + 1), ylim=(-0.2, None))
        axes.set_ylim(top=max(axes.get_ylim()[1], 1.2))
        axes.grid()
    figure.legend(loc="outside lower center", ncols=4)
    return figure


def file_format(path: FilePath) -> str:
    if (ending := Path(path).suffix.lower()[1:]) not in UNDATED:
        raise InputError(f"{path}: the name of a picture must end in .png, .svg or .pdf")
    return ending


def save(figure: Figure, path: FilePath) -> None:
    """Write png, svg or pdf, as the name ends. The same picture gives the same bytes."""
    write_atomic(path, _bytes(figure, file_format(path)))


@_style()
def _bytes(figure: Figure, ending: str, dpi: int = 150) -> bytes:
    # Each drawing moves a constrained layout a little, so it is settled once and then kept.
    if figure.get_constrained_layout():
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
    dpi = min(dpi, int((MAX_PIXELS / figure.get_size_inches().prod()) ** 0.5))
    figure.savefig(file := BytesIO(), format=ending, dpi=dpi, metadata=UNDATED[ending])
    return file.getvalue()


def _figure(width: float, height: float, title: str) -> Figure:
    from matplotlib.figure import Figure

    figure = Figure((max(width, 5.6), height), layout="constrained")
    figure.suptitle(title, y=1 - 0.1 / height, size=11).set_in_layout(False)
    figure.get_layout_engine().set(rect=(0, 0, 1, 1 - (0.35 + 0.2 * title.count("\n")) / height))
    figure._repr_png_ = partial(_bytes, figure, "png", 100)  # Jupyter shows only pyplot's figures unasked
    return figure


def afford(**counts: tuple[int, int]) -> None:
    for noun, (count, limit) in counts.items():
        if count > limit:
            raise LimitError(
                f"a picture of {count:,} {noun} is past the limit of {limit:,}; use fewer variables"
            )


def _probabilities(network: Network, claim: Approximates) -> dict[int, tuple[float, float, float]]:
    """By state: both probabilities given the inputs, and log₁₀ of a bound on their difference."""
    groups = claim.conditionals()
    exact = {
        s: Fraction(c, total)
        for own in groups.values()
        for total in [sum(own.values())]
        for s, c in own.items()
    }
    digits = 3 + (int(min(max(-_log10(ball(claim.epsilon)), 3), 300)) if claim.epsilon else 12)
    values: list[Bounds] = target_probabilities(network, claim.grouped(), digits)
    with ctx.workprec(bits_for(digits) + 32):
        return {
            state: (float(p), float(q), _log10(abs(q.ball() - ball(p)).upper()))
            for (state, p), q in zip(exact.items(), values)
        }


def _labels(target: Distribution, states: Sequence[int]) -> tuple[str, list[str]]:
    """The variables' names, and each state with their values."""
    cube, variables = target.cube, target.variables
    if not states or variables == named((), cube):
        return "", [_plain(cube.text(state), MAX_UNITS) for state in states]
    room, lines = max(60 // len(variables), 8), []
    for state in states:
        labels = decoded(variables, cube.q, cube.digits(state))
        words = ["?" if label is None else _plain(label, room) for label in labels]
        lines.append(f"{_plain(', '.join(words), 80)}  {_plain(cube.text(state), 24)}")
    return _plain(", ".join(_plain(variable.name, room) for variable in variables), 80), lines


def _plain(words: str, room: int) -> str:
    """Text cut in the middle to fit, with escapes for the characters that the font cannot draw."""
    from matplotlib.font_manager import findfont, get_font

    font = get_font(findfont("DejaVu Sans Mono"))
    words = "".join(c if c.isprintable() and font.get_char_index(ord(c)) else ascii(c)[1:-1] for c in words)
    return words if len(words) <= room else words[: (room - 1) // 2] + "…" + words[-(room // 2) :]


def _log10(x: arb) -> float:
    """Bounds may lie past the range of floats, so their logs are what is drawn."""
    return float(x.log() / arb(10).log()) if x > 0 else float("nan")


def _powers(axis: Any) -> None:
    from matplotlib.ticker import MaxNLocator

    low, high = axis.get_view_interval()
    axis.axes.set(**{f"{axis.axis_name}lim": (low // 1, -(-high // 1))})
    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda power, _: f"$10^{{{round(power)}}}$")
    axis.grid(True)
