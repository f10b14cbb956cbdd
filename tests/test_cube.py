import itertools
import random
import sys

import networkx as nx
import numpy as np
import pytest

from symdbm.constructions.codes import gray_code, gray_sequences, hamming_code, parity_checks, prefix_length
from symdbm.constructions.covers import Cover, check_cover, least_cover, subgraph
from symdbm.constructions.schedules.forest import spanning_forest
from symdbm.cube.edges import along
from symdbm.cube.states import Cube
from symdbm.errors import InputError, LimitError


def supports(cube, count):
    rng = random.Random(cube.size)
    return [sorted(rng.sample(range(cube.size), rng.randint(1, cube.size))) for _ in range(count)]


@pytest.mark.parametrize("cube", [Cube(0), Cube(1), Cube(5), Cube(3, 3), Cube(2, 4)], ids=str)
def test_a_subgraph_joins_the_states_at_distance_one(cube):
    for support in supports(cube, 10):
        graph = subgraph(cube, support)
        assert sorted(graph) == support
        edges = {
            pair
            for pair in itertools.combinations(support, 2)
            if (cube.table(pair)[0] != cube.table(pair)[1]).sum() == 1
        }
        assert {tuple(sorted(edge)) for edge in graph.edges} == edges
        assert all(b in along(cube, a, unit) for a, b, unit in graph.edges(data="unit"))


@pytest.mark.parametrize("n", range(8))
def test_a_pair_cover_is_the_support_less_a_maximum_matching(n):
    cube = Cube(n)
    for support in supports(cube, 25):
        cover, graph = least_cover(cube, support), subgraph(cube, support)
        assert check_cover(cube, support, cover) and cover.is_least
        assert len(cover.blocks) == len(support) - len(nx.max_weight_matching(graph))
        assert least_cover(cube, reversed(support)) == cover


def test_the_flow_that_stands_in_for_hopcroft_karp_is_least_too(monkeypatch):
    def overflow(*_, **__):
        raise RecursionError

    monkeypatch.setattr("networkx.bipartite.hopcroft_karp_matching", overflow)
    for seed in range(20):
        support = random.Random(seed).sample(range(64), 30)
        cover = least_cover(Cube(6), support)
        assert cover.is_least and check_cover(Cube(6), support, cover)


def test_a_long_augmenting_path_needs_no_recursion():
    # A path whose ends are its two largest states, so the first pass leaves both unmatched.
    n, limit = 1202, sys.getrecursionlimit()
    path = [2**i - 1 for i in range(n + 1)][1:]
    path[0] = path[1] | 1 << n
    cover = least_cover(Cube(n + 1), path)
    assert len(cover.blocks) == n // 2 and cover.is_least
    assert sys.getrecursionlimit() == limit


def test_large_covers():
    rng = random.Random(0)
    assert len(least_cover(Cube(16), range(2**16)).blocks) == 2**15
    wide = [rng.getrandbits(64) for _ in range(500)]
    wide += [state ^ 1 << rng.randrange(64) for state in wide]
    for cube, support in (Cube(12), rng.sample(range(2**12), 2**11)), (Cube(64), wide):
        cover = least_cover(cube, support)
        assert check_cover(cube, support, cover) and cover.is_least


@pytest.mark.parametrize(
    "blocks, witness",
    [
        (((0, 1), (3,)), (0, 3)),  # a state is left out
        (((0, 1), (1, 3), (7,)), (0, 3)),  # blocks overlap
        (((0, 3), (1, 7)), (0, 3)),  # no pairs
        (((0, 1), (3, 7), ()), (0, 3)),
        (((0, 1), (3, 7)), (0, 1)),  # the witness holds a pair
        (((0, 1), (3, 7)), (0, 3, 5)),  # or a state outside the support
        (((0, 1), (3, 7)), (0, 3, 3)),  # or one state twice
    ],
)
def test_a_wrong_cover_or_witness_is_refused(blocks, witness):
    assert check_cover(Cube(3), [0, 1, 3, 7], Cover(((0, 1), (3, 7)), (0, 3)))
    assert not check_cover(Cube(3), [0, 1, 3, 7], Cover(blocks, witness))


@pytest.mark.parametrize("cube", [Cube(1, 3), Cube(2, 3), Cube(2, 4)], ids=str)
def test_a_line_cover_and_its_bound_enclose_the_least(cube):
    lines = {frozenset([s, *along(cube, s, unit)]) for s in range(cube.size) for unit in range(cube.n)}
    for support in supports(cube, 30):
        least = next(
            k
            for k in itertools.count(1)
            if any(set().union(*some) >= set(support) for some in itertools.combinations(lines, k))
        )
        cover = least_cover(cube, support)
        assert check_cover(cube, support, cover)
        assert cover.lower_bound <= least <= len(cover.blocks)


def test_a_full_support_takes_parallel_lines():
    cover = least_cover(Cube(5, 3), range(3**5))
    assert len(cover.blocks) == cover.lower_bound == 3**4


def test_a_state_outside_the_cube_is_refused():
    for state in -1, 8:
        with pytest.raises(InputError, match="outside the cube"):
            least_cover(Cube(3), [0, state])


@pytest.mark.parametrize("cube", [Cube(9), Cube(70), Cube(6, 3)], ids=str)
def test_a_spanning_forest_joins_every_state_to_a_root(cube):
    rng = random.Random(1)
    support = sorted({rng.randrange(cube.size) for _ in range(20)})
    top, heights = spanning_forest(cube, support, 3, rng)
    roots = {state for block in top for state in block}
    assert len(top) == 3 and roots <= set(support) <= set(heights)
    assert all(part & roots for part in nx.connected_components(subgraph(cube, heights)))


@pytest.mark.parametrize("bits", range(7))
def test_a_gray_code_visits_every_word_by_single_flips(bits):
    code = gray_code(bits)
    assert sorted(code) == list(range(2**bits))
    assert all((a ^ b).bit_count() == 1 for a, b in itertools.pairwise(code))


@pytest.mark.parametrize("n", range(1, 13))
def test_lemma_4(n):
    sequences = [list(sequence) for sequence in gray_sequences(prefix_length(n), n)]
    assert sorted(itertools.chain(*sequences)) == list(range(2**n))
    for here, there in itertools.pairwise(zip(*sequences)):
        assert all((a ^ b).bit_count() == 1 for a, b in zip(here, there))
        for (a, b), (c, d) in itertools.combinations(zip(here, there), 2):
            assert a ^ b != c ^ d or (a ^ c).bit_count() == 1


def test_the_sequences_are_lazy():
    sequences = gray_sequences(5)
    last = sequences[-1]
    assert len(sequences) * len(last) == 2**21
    assert last[-3:] == last.at(np.arange(2**16 - 3, 2**16)).tolist() and last[0] == 31 << 16
    with pytest.raises(InputError):
        gray_sequences(3, 6)


@pytest.mark.parametrize("k", [1, 2, 3, 4])
def test_a_hamming_code_is_perfect_and_its_checks_tell_it(k):
    m, code, checks = 2**k - 1, hamming_code(k), parity_checks(k)
    others = [word ^ 1 << j for word in code for j in range(m)]
    assert sorted(code + others) == list(range(2**m)) and len(set(checks)) == m
    violated = (np.bitwise_count(np.arange(2**m)[:, None] & checks) % 2).sum(axis=1)
    assert not violated[code].any() and (violated[others] == 2 ** (k - 1)).all()


def test_a_code_too_long_to_list_is_refused():
    with pytest.raises(LimitError):
        hamming_code(5)
