"""The layer of each variable of a graph. The choice changes only what is visible, and the cost of a sum.

An edge between neighbouring layers is a weight. Any other edge needs a hidden unit of its own.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, pairwise
from operator import neg

from symdbm.model.architecture import Architecture, Kind
from symdbm.plans.costs import layer_operations

Edge = tuple[int, int]

AFFORDABLE = 2**27
"""The operations of a sum that takes about a second."""
GAIN = 100
"""Other variables are made visible only to make a sum that is not affordable so many times cheaper."""


def layering(n: int, q: int, edges: Collection[Edge], visible: Sequence[int] | None) -> list[int]:
    """Each variable's layer, for these visible variables. If none are given, the graph's shape says."""
    neighbours = _neighbours(n, edges)
    if visible is None:
        sides = [l % 2 for l in _distances(neighbours, [], 0)]
        return _ranges(n, edges, None) or ([0] * n if indirect(sides, edges) else sides)
    if list(visible) == list(range(len(visible))) and (ranges := _ranges(n, edges, len(visible))):
        return ranges
    layers = _distances(neighbours, visible, 1)
    if not indirect(layers, edges):
        return layers
    return min(layers, _apart(neighbours, visible, 2), key=lambda own: _cost(own, q, edges))


def cheapened(layers: list[int], q: int, edges: Collection[Edge]) -> list[int]:
    """These layers, or far cheaper ones with other variables visible."""
    if (cost := _cost(layers, q, edges)) <= AFFORDABLE:
        return layers
    neighbours = _neighbours(len(layers), edges)
    choices = [_apart(neighbours, [], 0)] if edges else []
    for root in sorted(range(len(layers)), key=lambda i: len(neighbours[i]))[:4]:
        distances = _distances(neighbours, [root], None)
        choices += [distances, _distances(neighbours, [distances.index(max(distances))], None)]
    best = min(
        (own for own in choices if q == 2 or not indirect(own, edges)),
        key=lambda own: _cost(own, q, edges),
        default=layers,
    )
    return best if GAIN * _cost(best, q, edges) < cost else layers


def indirect(layers: Sequence[int], edges: Iterable[Edge]) -> dict[Edge, int]:
    """The edges that need a hidden unit, each with that unit's layer."""
    return {(i, j): min(layers[i], layers[j]) + 1 for i, j in edges if abs(layers[i] - layers[j]) != 1}


def layer_sizes(layers: Sequence[int], edges: Iterable[Edge]) -> tuple[int, ...]:
    counts = Counter([*layers, *indirect(layers, edges).values()])
    return tuple(counts[l] for l in range(max(1, *counts) + 1))


def _cost(layers: Sequence[int], q: int, edges: Collection[Edge]) -> int:
    """Of the sum layer by layer, or over the even or the odd layers at once."""
    sizes = layer_sizes(layers, edges)
    small, large = sorted([sum(sizes[::2]), sum(sizes[1::2])])
    shapes = Architecture(Kind.DBM, q, sizes), Architecture(Kind.RBM, q, (max(small, 1), large))
    return min(single + inner // 30 for single, inner in (layer_operations(shape, 0) for shape in shapes))


def _neighbours(n: int, edges: Iterable[Edge]) -> list[list[int]]:
    neighbours: list[list[int]] = [[] for _ in range(n)]
    for i, j in edges:
        neighbours[i].append(j)
        neighbours[j].append(i)
    return neighbours


def _distances(neighbours: list[list[int]], roots: Sequence[int], others: int | None) -> list[int]:
    """Distances from the roots. Each other connected part starts in the layer `others`, or else on top."""
    layers = dict.fromkeys(roots, 0)
    queue, top = list(roots), 0
    for start in [None, *range(len(neighbours))]:
        if start is not None and start not in layers:
            layers[start], queue = top + 1 if others is None else others, [start]
        for i in queue:
            top, fresh = layers[i], [j for j in neighbours[i] if j not in layers]
            layers.update(dict.fromkeys(fresh, top + 1))
            queue += fresh
        queue = []
    return [layers[i] for i in range(len(neighbours))]


def _apart(neighbours: list[list[int]], visible: Sequence[int], others: int) -> list[int]:
    """Layer 1 takes many variables of which no two are joined, so that a sum need not list them."""
    layers = dict.fromkeys(visible, 0)
    for i in sorted(range(len(neighbours)), key=lambda i: len(neighbours[i])):
        layers.setdefault(i, others if any(layers.get(j) == 1 for j in neighbours[i]) else 1)
    return [layers[i] for i in range(len(neighbours))]


def _ranges(n: int, edges: Iterable[Edge], visible: int | None) -> list[int] | None:
    """Layers that are ranges of variables, each as long as it can be, such that no edge is indirect."""
    farthest, nearest = [0] * (n + 1), [n] * (n + 1)
    for i, j in edges:
        farthest[i + 1], nearest[i] = max(farthest[i + 1], j), min(nearest[i], j)
    # A layer that starts at c takes in all that the earlier ones reach, and ends before an edge closes in it.
    reach, stop = list(accumulate(farthest, max)), list(accumulate(reversed(nearest), min))[::-1]
    good, following = [n], {}
    for c in reversed(range(n)):
        place = bisect_left(good, -stop[c], key=neg)
        if place < len(good) and good[place] > reach[c]:
            following[c] = good[place]
            good.append(c)
    cuts = [0, visible or following.get(0, 0)]
    if cuts[1] not in good or cuts[1] > stop[0]:
        return None
    while cuts[-1] < n:
        cuts.append(following[cuts[-1]])
    return [l for l, (start, end) in enumerate(pairwise(cuts)) for _ in range(start, end)]
