"""A support as a subgraph of the cube, and its covers by pairs or lines."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from symdbm.cube.edges import neighbours
from symdbm.cube.states import Cube
from symdbm.errors import InputError

Block = tuple[int, ...]


@dataclass(frozen=True)
class Cover:
    """Disjoint `blocks`, each on one line, and a `witness`: states of the support, no two on one line.

    No block can hold two of the witness, so no cover has fewer blocks than it has states. For q = 2 it has
    as many as there are blocks, and the rest of the support is König's vertex cover.
    """

    blocks: tuple[Block, ...]
    witness: tuple[int, ...]

    @property
    def lower_bound(self) -> int:
        return len(self.witness)

    @property
    def is_least(self) -> bool:
        return self.lower_bound == len(self.blocks)


def ordered(cube: Cube, support: Iterable[int]) -> list[int]:
    """The distinct states of a support, in order."""
    states = sorted(set(map(int, support)))
    if states and not 0 <= states[0] <= states[-1] < cube.size:
        raise InputError(f"the support has a state outside the cube of {cube.n} units with {cube.q} values")
    return states


def on_a_line(cube: Cube, states: Block) -> bool:
    """Whether there are any states, and they differ at one unit at most."""
    return bool(states) and sum(len(set(column)) > 1 for column in zip(*map(cube.digits, states))) <= 1


def subgraph(cube: Cube, support: Iterable[int]) -> Any:
    """The networkx graph on the support, in which an edge joins states that differ at one `unit`."""
    import networkx as nx

    graph = nx.Graph()
    states = ordered(cube, support)
    graph.add_nodes_from(states)
    for unit in range(cube.n):
        for line in _lines(cube, states, unit):
            graph.add_edges_from(((a, b) for a in line for b in line if a < b), unit=unit)
    return graph


def least_cover(cube: Cube, support: Iterable[int]) -> Cover:
    """A least cover by pairs if q = 2. Otherwise a greedy cover by lines, which `lower_bound` may not meet.

    >>> least_cover(Cube(3), [0b000, 0b010, 0b100, 0b111])
    Cover(blocks=((0, 4), (2,), (7,)), witness=(2, 4, 7))
    """
    states = ordered(cube, support)
    return _pair_cover(cube, states) if cube.q == 2 or not cube.n else _line_cover(cube, states)


def check_cover(cube: Cube, support: Iterable[int], cover: Cover) -> bool:
    """Whether the blocks partition the support into parts of lines, and the witness proves `lower_bound`."""
    states, witness = ordered(cube, support), set(cover.witness)
    return (
        sorted(state for block in cover.blocks for state in block) == states
        and all(on_a_line(cube, block) for block in cover.blocks)
        and len(witness.intersection(states)) == len(cover.witness)
        and all(len(_lines(cube, cover.witness, unit)) == len(witness) for unit in range(cube.n))
    )


def _lines(cube: Cube, states: Iterable[int], unit: int) -> list[Block]:
    lines, place, q = defaultdict(list), cube.places[unit], cube.q
    for state in states:
        lines[state - state // place % q * place].append(state)
    return list(map(tuple, lines.values()))


def _pair_cover(cube: Cube, states: list[int]) -> Cover:
    """A maximum matching between even and odd states, and what König's theorem makes of it."""
    even = [state for state in states if state.bit_count() % 2 == 0]
    if len(states) == cube.size > 1:
        return Cover(tuple(zip(states[::2], states[1::2])), tuple(even))
    import networkx as nx

    graph = subgraph(cube, states)
    mate = _matching(graph, even)
    # The witness is the even states that alternating paths reach from a free one, and the other odd states.
    paths = nx.DiGraph(graph.edges(even))
    paths.add_nodes_from(even)
    paths.add_edges_from((mate[state], state) for state in even if state in mate)
    found = set().union(*nx.bfs_layers(paths, [state for state in even if state not in mate]))
    blocks = [(a, mate[a]) if a in mate else (a,) for a in states if mate.get(a, a) >= a]
    return Cover(tuple(blocks), tuple(a for a in states if (a in found) != a.bit_count() % 2))


def _matching(graph: Any, even: list[int]) -> dict[int, int]:
    import networkx as nx

    try:
        return nx.bipartite.hopcroft_karp_matching(graph, top_nodes=even)
    except RecursionError:  # it recurses along each augmenting path; a flow is slower, but does not
        network = nx.DiGraph(graph.edges(even))
        network.add_edges_from(((-1, a) if a.bit_count() % 2 == 0 else (a, -2) for a in graph), capacity=1)
        flow = nx.maximum_flow(network, -1, -2, flow_func=nx.flow.shortest_augmenting_path)[1]
        pairs = [(a, b) for a in even for b, amount in flow[a].items() if amount]
        return dict(pairs) | {b: a for a, b in pairs}


def _line_cover(cube: Cube, states: list[int]) -> Cover:
    """The best of the covers by parallel lines, and the cover that always takes the fullest line left."""
    parallel = [_lines(cube, states, unit) for unit in reversed(range(cube.n))]
    blocks = min(parallel, key=len)
    # States with one digit sum modulo q never share a line; add others while that stays so.
    classes = defaultdict(list)
    for state, total in zip(states, cube.table(states).sum(axis=1).tolist()):
        classes[total % cube.q].append(state)
    largest: list[int] = max(classes.values(), key=len, default=[])
    witness = set(largest)
    if len(witness) < len(blocks):
        for state in states:
            if witness.isdisjoint(neighbours(cube, state)):
                witness.add(state)
        blocks = min(blocks, _fullest_first([line for lines in parallel for line in lines]), key=len)
    return Cover(tuple(sorted(blocks)), tuple(sorted(witness)))


def _fullest_first(lines: list[Block]) -> list[Block]:
    heap = sorted((-len(line), line) for line in lines)
    blocks: list[Block] = []
    covered: set[int] = set()
    while heap:
        line = heapq.heappop(heap)[1]
        rest = tuple(state for state in line if state not in covered)
        if rest == line:
            blocks.append(line)
            covered.update(line)
        elif rest:
            heapq.heappush(heap, (-len(rest), rest))
    return blocks
