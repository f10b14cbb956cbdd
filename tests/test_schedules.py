import random
from fractions import Fraction

import networkx as nx
import pytest

from symdbm.constructions.covers import least_cover
from symdbm.constructions.deep import dbn
from symdbm.constructions.designs import shallowest
from symdbm.constructions.scales import Direction
from symdbm.constructions.schedule import Move, Schedule, graph, pruned, reached, top_blocks
from symdbm.constructions.schedules import METHODS, schedule_for, universal_schedule
from symdbm.constructions.schedules.beam import cyclic_schedule
from symdbm.constructions.schedules.closed_form import DEPTH_CONSTANT, hamming_depth, hamming_schedule
from symdbm.constructions.schedules.gray import gray_depth
from symdbm.constructions.schedules.greedy import greedy_schedule
from symdbm.cube.states import Cube
from symdbm.errors import InputError, LimitError
from symdbm.verify.kernel import stacking_rule

CASES = [(Cube(n), method) for n in range(1, 10) for method in METHODS] + [
    (Cube(n, q), method) for q, most in [(3, 5), (4, 4)] for n in range(1, most + 1) for method in METHODS[:2]
]


def by_kernel(schedule):
    """What the kernel finds that the schedule's direction reaches, from its weights alone."""
    direction = dbn(schedule, dict.fromkeys(reached(schedule), 0), Direction())
    return stacking_rule(direction, flat=schedule.flat.states if schedule.flat else None)


def some_support(cube, rng):
    return rng.sample(range(cube.size), rng.randint(1, cube.size))


@pytest.mark.parametrize("cube, method", CASES, ids=str)
def test_a_universal_schedule_reaches_the_cube(cube, method):
    schedule = universal_schedule(cube, method)
    assert reached(schedule) == by_kernel(schedule) == set(range(cube.size))
    assert shallowest(cube)[1] <= schedule.depth
    assert universal_schedule(cube, "pairs").depth <= gray_depth(cube)
    if method in ("gray", "pairs"):
        assert not any(move.is_star for layer in schedule.layers for move in layer)


@pytest.mark.parametrize(
    "method, depths",
    [
        ("gray", [1, 2, 4, 4, 8, 16, 16, 32, 64, 128, 256, 256]),
        ("pairs", [1, 1, 1, 2, 3, 6, 9, 16, 29, 52, 94, 172]),
        ("stars", [1, 1, 1, 2, 3, 5, 8, 11, 15, 23, 33, 54, 93]),
        ("hamming", [hamming_depth(n) for n in range(1, 13)]),
    ],
)
def test_depths(method, depths):
    for n, depth in enumerate(depths, 1):
        schedule = universal_schedule(Cube(n), method)
        assert schedule.depth == depth and len(reached(schedule)) == 2**n


def test_softmax_depths():
    for cube, lines, searched in (Cube(5, 3), 14, 9), (Cube(6, 4), 86, 69):
        assert universal_schedule(cube, "gray").depth == gray_depth(cube) == lines
        assert universal_schedule(cube).depth == searched
        assert len(reached(universal_schedule(cube))) == cube.size


@pytest.mark.parametrize("n, k", [(4, 2), (8, 2), (8, 3), (11, 3)])
def test_the_closed_form_has_its_formula_for_each_code(n, k):
    schedule = hamming_schedule(Cube(n), k)
    assert schedule.depth == hamming_depth(n, k) and len(reached(schedule)) == 2**n


def test_the_closed_form_meets_its_bound_and_not_a_smaller_one():
    worst = max(Fraction(hamming_depth(n) * n * n, 2**n) for n in range(1, 300))
    assert DEPTH_CONSTANT - 1 < worst <= DEPTH_CONSTANT


def test_a_search_repeats_itself():
    assert cyclic_schedule(Cube(8)) == cyclic_schedule(Cube(8))
    support = list(range(0, 500, 7))
    assert greedy_schedule(Cube(9), support, True) == greedy_schedule(Cube(9), support, True)


@pytest.mark.parametrize("cube, method", CASES, ids=str)
def test_a_schedule_for_a_support(cube, method):
    rng = random.Random(cube.size)
    for support in some_support(cube, rng), some_support(cube, rng):
        schedule = schedule_for(cube, support, method)
        assert reached(schedule) >= set(support)
        # A flat top keeps all its states, whatever is pruned.
        assert schedule.flat or reached(schedule) == by_kernel(schedule)
        assert schedule.depth <= pruned(universal_schedule(cube, method), support).depth
        if method in ("pairs", "stars") and len(least_cover(cube, support).blocks) <= top_blocks(cube):
            assert schedule.depth == 1


@pytest.mark.parametrize("n", [7, 8, 9, 10])
def test_pruning_keeps_shifts_valid(n):
    whole, rng = universal_schedule(Cube(n)), random.Random(n)
    assert any(move.shift for layer in whole.layers for move in layer)
    for _ in range(15):
        support = some_support(whole.cube, rng)
        schedule = pruned(whole, support)
        assert reached(schedule) >= set(support) and schedule.depth <= whole.depth
    assert by_kernel(schedule) == reached(schedule)


@pytest.mark.parametrize("method", ["gray", "pairs", "hamming"])
def test_pruning_keeps_exactly_the_ancestors(method):
    whole, support = universal_schedule(Cube(7), method), {5, 77, 100, 127}
    ancestors = support.union(*(nx.ancestors(graph(whole), state) for state in support))
    assert reached(pruned(whole, support)) == ancestors


def test_pruning_moves_a_move_up_and_makes_a_pair_of_a_lone_arm():
    layers = (Move(0, 0, ((0, 8),)),), (Move(1, 3, ((1, 5), (2, 6))),)
    schedule = Schedule(Cube(4), ((0, 1), (2,)), layers)
    together = (Move(0, 0, ((0, 8),)), Move(1, 2, ((2, 6),)))
    assert pruned(schedule, [6, 8]) == Schedule(Cube(4), ((0,), (2,)), (together,))
    for support in [], [15]:
        with pytest.raises(InputError, match="support"):
            pruned(schedule, support)


@pytest.mark.parametrize("cube, count", [(Cube(23), 171), (Cube(70), 90), (Cube(14, 3), 60)], ids=str)
def test_a_sparse_support_of_a_large_cube(cube, count):
    rng = random.Random(0)
    support = {rng.randrange(cube.size) for _ in range(count)}
    schedule = schedule_for(cube, support)
    assert reached(schedule) >= support and schedule.depth < count / 2


def test_the_graph_has_an_edge_for_each_share_and_shift():
    schedule = Schedule(Cube(3), ((0, 1), (2,)), ((Move(0, 0, ((1, 5), (2, 6)), shift=True),),))
    assert reached(schedule) == by_kernel(schedule) == {1, 2, 4, 5, 6}
    assert dict(graph(schedule).nodes(data="layer")) == {0: 0, 1: 0, 2: 0, 4: 1, 5: 1, 6: 1}
    assert sorted(graph(schedule).edges(data="shift")) == [(0, 4, True), (1, 5, False), (2, 6, False)]


def test_the_graph_keeps_both_edges_to_a_centre_that_is_filled_twice():
    schedule = universal_schedule(Cube(7), "stars")
    carried = [
        (*share, number)
        for number, layer in enumerate(schedule.layers, 1)
        for move in layer
        for share in move.carried(schedule.cube)
    ]
    assert len({edge[:2] for edge in carried}) < len(carried)
    assert sorted(graph(schedule).edges(data="layer")) == sorted(carried)


@pytest.mark.parametrize(
    "moves, fault",
    [
        ([Move(4, 0, ((0, 8),))], "in the cube"),
        ([Move(0, 0, (), shift=True)], "needs a share"),
        ([Move(0, 4, ((4, 12),))], "must be reached"),
        ([Move(0, 0, ((0, 4),))], "this unit alone"),
        ([Move(3, 0, ((0, 1),))], "reached already"),
        ([Move(2, 1, ((1, 3), (10, 8)))], "agree with the centre"),
        ([Move(1, 1, ((1, 5), (2, 6)))], "one line"),
        ([Move(1, 3, ((1, 5), (0, 4)))], "next to its centre"),
        ([Move(1, 0, ((1, 5), (2, 6)))], "empty, or shift"),
        ([Move(1, 3, ((1, 5), (2, 6)), shift=True)], "must be reached"),
        ([Move(1, 0, ((0, 4),), shift=True)], "alone may shift"),
        ([Move(1, 0, ((0, 4),)), Move(1, 1, ((1, 5),))], "unit is used twice"),
        ([Move(0, 0, ((0, 8),)), Move(1, 0, ((0, 4),))], "source is used twice"),
        ([Move(0, 0, ((0, 8),)), Move(1, 0, ((1, 5),), shift=True)], "source is used twice"),
        ([Move(2, 1, ((1, 3),)), Move(3, 2, ((2, 3),))], "new state is used twice"),
    ],
)
def test_a_layer_that_breaks_a_rule_is_refused(moves, fault):
    with pytest.raises(InputError, match=fault):
        reached(Schedule(Cube(4), ((0, 1), (2, 10)), (tuple(moves),)))


@pytest.mark.parametrize("top", [(), ((0, 3),), ((0, 1), (1, 3)), ((0,), (1,), (2,), (3,)), ((4,),)])
def test_a_top_that_breaks_a_rule_is_refused(top):
    with pytest.raises(InputError):
        reached(Schedule(Cube(2), top, ()))


def test_a_flat_top_holds_only_its_own_states():
    schedule = universal_schedule(Cube(5), "flat")
    with pytest.raises(InputError, match="outside its flat set"):
        reached(Schedule(Cube(5), tuple((x,) for x in range(32)), (), schedule.flat))


def test_refusals_name_what_works():
    for method in "stars", "hamming", "flat", "grey":
        with pytest.raises(InputError, match=r"have gray, pairs$"):
            universal_schedule(Cube(2, 3), method)
    with pytest.raises(InputError, match="empty"):
        schedule_for(Cube(2), [])
    with pytest.raises(LimitError, match="20 units would fit"):
        universal_schedule(Cube(10**9))
    with pytest.raises(LimitError, match="12 units would fit"):
        schedule_for(Cube(13, 3), [0], "gray")
    with pytest.raises(LimitError, match="8,192 states would fit"):
        schedule_for(Cube(64), range(8193))


def test_the_default_is_never_deeper_than_a_named_method():
    rng, cube, pairs_won = random.Random(0), Cube(7), 0
    for _ in range(30):
        support = rng.sample(range(cube.size), rng.randint(15, 100))
        depths = {method: schedule_for(cube, support, method).depth for method in METHODS[:4]}
        assert schedule_for(cube, support).depth == min(depths.values())
        pairs_won += depths["pairs"] < depths["stars"]
    assert pairs_won
