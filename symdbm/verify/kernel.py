"""The kernel: rules that decide, on integers, which distributions an architecture approximates.

A *direction* is the part of a network's weights that is multiplied by t → ∞; the finite part is left free.
A model *reaches* a set S of states when its closure holds every distribution on S.
docs/trust.md proves each rule. A direction that fails one is rejected; the architecture may still do.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np
from flint import fmpz_mat

from symdbm.cube.edges import put
from symdbm.cube.halfspaces import Affine, largest, peaks, rivals
from symdbm.cube.scatter import scattered
from symdbm.cube.states import Array, Cube
from symdbm.errors import InputError, LimitError
from symdbm.model.layers import Exact
from symdbm.verify.flatness import flat_rule
from symdbm.verify.rejection import Rejected
from symdbm.work import track

MAX_STATES = 2**22
"""The most states that a reached set may have."""
MAX_POINTS = 2**28
"""The most pairs of a state and an active hidden row that the top rule lists."""


def independent(cube: Cube, states: Collection[int]) -> bool:
    """Whether an affine function can take any values on these distinct states."""
    if len(states) <= 3:  # no three corners of a cube lie on one line
        return True
    if len(states) > cube.n * (cube.q - 1) + 1:
        return False
    points = cube.indicators(list(states))
    edges = points[1:] - points[0]
    return fmpz_mat(edges[:, edges.any(axis=0)].tolist()).rank() == len(edges)


def top_rule(direction: Exact, helpers: Collection[int] = ()) -> set[int]:
    """The set S that the top RBM reaches: where g(v) = b·v + Σ_units max(0, max_c act_c(v)) is largest.

    Each row of a unit that is no helper is an *owner*, and its *block* is the part of S where it is not
    negative. The rest of S is the bias block. The rule asks that
    1. the blocks are disjoint,
    2. each is affinely independent, the bias block too, and
    3. the bias block is empty, or no owner is zero on S.
    """
    top, cube, rows = direction.depth, direction.cube(direction.depth - 1), direction.levels - 1
    if not all(unit in range(direction.sizes[top]) for unit in helpers):
        raise InputError(f"the helpers are numbers of top-layer units, below {direction.sizes[top]}")
    S, active = _maximisers(direction, ~np.isin(np.arange(len(direction.b[top])) // rows, list(helpers)))

    owners: dict[int, int] = {}
    blocks = defaultdict(list)
    for row, state, _ in active:
        if owners.setdefault(state, row) != row:
            reason = f"it is also in the block of unit {owners[state] // rows}"
            raise Rejected(top, row // rows, cube.text(state), reason)
        blocks[row].append(state)

    for row, block in blocks.items():
        if not independent(cube, block):
            raise Rejected(top, row // rows, cube.text(block[-1]), "its block is affinely dependent")
    bias_block = sorted(S - owners.keys())
    if not independent(cube, bias_block):
        raise Rejected(top, None, cube.text(bias_block[-1]), "the bias block is affinely dependent")

    for row, state, ties in active:
        if ties and bias_block:
            raise Rejected(
                top, row // rows, cube.text(state), "an owner ties, and the bias block is not empty"
            )
    return S


def _maximisers(direction: Exact, is_owner: Array) -> tuple[set[int], list[tuple[int, int, bool]]]:
    """Where g is largest, and (owner, state, whether it is zero) for the owners not negative there."""
    cube = direction.cube(direction.depth - 1)
    hidden = Affine.of(cube, direction.W[-1].T, direction.b[-1])
    bias = Affine.linear(cube, direction.b[-2])
    floor = np.zeros(len(is_owner), dtype=int)
    if (int((hidden.at(scattered(cube, 8)) >= 0).sum()) - 3) * cube.size > 8 * MAX_POINTS:  # by a few states
        raise LimitError(f"the top layer's units are active at more than the limit of {MAX_POINTS:,} states")

    # g ≥ b·v everywhere, with equality where no row is listed.
    height, S, active = int(bias.shells()[0, 0]), set[int](), list[tuple[int, int, bool]]()
    for found in peaks(hidden, floor, MAX_POINTS):
        g = found.lift.astype(object) + bias.at(found.states)[:, 0]
        if max([height, *largest(g)]) > height:
            height, S, active = max(g), set(), []
        row, state, activation, _ = found.points
        kept = np.flatnonzero(is_owner[row] & (g == height)[found.owner[found.unit]])
        # Two owners at a state break the rule, so a third need not be held.
        kept = np.delete(kept, 2 + np.flatnonzero(state[kept[2:]] == state[kept[:-2]]))
        active += zip(row[kept].tolist(), state[kept].tolist(), (activation[kept] == 0).tolist())
        _extend(S, found.states[g == height].tolist())
    for points in bias.at_least(np.array([height], dtype=object), MAX_STATES):
        _extend(S, points.state.tolist())
    return S, sorted(active)


def layer_rule(direction: Exact, layer: int, S: set[int]) -> None:
    """Turn S, on the layer above `layer`, into the set S′ that feedforward weights reach from it.

    A unit *ties* at a state where two or more of its values have the largest logit. The rule asks that
    1. at most one unit ties at each state of S, and
    2. the states of S where one unit ties are affinely independent.
    S′ holds each state's likeliest outcome, with a tie resolved in every way.
    """
    below, above = direction.cube(layer), direction.cube(layer + 1)
    W, b = direction.W[layer], direction.b[layer]
    states = sorted(_uncopied(above, W, b, S) if below == above else S)

    outcomes: list[int] = []
    ties = defaultdict(list)
    for start in range(0, len(states), 4096):
        batch = states[start : start + 4096]
        logits = below.by_value(Affine.of(above, W, b).at(above.array(batch)).T).transpose(2, 0, 1)
        likeliest = logits == logits.max(axis=2, keepdims=True)
        first = (below.array(likeliest.argmax(axis=2)) @ below.array(below.places)).tolist()
        outcomes += first
        previous = None
        for k, unit in np.argwhere(likeliest.sum(axis=2) > 1).tolist():
            if k == previous:
                raise Rejected(layer, unit, above.text(batch[k]), "a second unit ties at this state")
            previous = k
            ties[unit].append(batch[k])
            outcomes += (
                put(below, first[k], unit, c) for c, on in enumerate(likeliest[k, unit].tolist()) if on
            )

    for unit, tied in sorted(ties.items()):
        if not independent(above, tied):
            raise Rejected(
                layer, unit, above.text(tied[-1]), "the states where it ties are affinely dependent"
            )
    S.difference_update(states)
    _extend(S, outcomes)


def _uncopied(cube: Cube, W: Array, b: Array, S: set[int]) -> set[int]:
    """A part of S outside which every unit of a square layer copies, with no tie."""
    contest = rivals(cube, W, b, np.zeros((cube.n, cube.q, cube.q), dtype=int))
    try:
        listed = contest.at_least(np.zeros_like(contest.constant), limit=len(S))
        return S.intersection(state for points in listed for state in points.state.tolist())
    except LimitError:  # a list longer than S saves nothing
        return S


def _extend(S: set[int], states: Iterable[int]) -> None:
    S.update(states)
    if len(S) > MAX_STATES:
        raise LimitError(f"the reached set has more than the limit of {MAX_STATES:,} states")


def stacking_rule(
    direction: Exact, helpers: Collection[int] = (), flat: Collection[int] | None = None
) -> set[int]:
    """The visible states that the whole network reaches: the top rule, then the layer rule downwards.

    For a DBN that is composition, and for a DBM it is Proposition 8 of Montúfar (2015).
    Given a set of `flat` states, the flat rule takes the top rule's place.
    """
    if flat is not None and helpers:
        raise InputError("the flat rule has no helpers")
    S = top_rule(direction, helpers) if flat is None else flat_rule(direction, flat)
    for layer in track(range(direction.depth - 2, -1, -1), "Checking layers"):
        layer_rule(direction, layer, S)
    return S


def check_universal(
    direction: Exact, helpers: Collection[int] = (), flat: Collection[int] | None = None
) -> None:
    """Return only if what the rules prove is what was claimed: the whole cube."""
    cube = direction.cube()
    if cube.size > MAX_STATES:
        raise LimitError(f"{cube.q}^{cube.n} visible states are past the kernel's limit of {MAX_STATES:,}")
    S = stacking_rule(direction, helpers, flat)
    if len(S) < cube.size:
        missing = next(state for state in range(cube.size) if state not in S)
        reason = f"it is not reached; the rules give {len(S):,} of the {cube.size:,} states"
        raise Rejected(0, None, cube.text(missing), reason)
