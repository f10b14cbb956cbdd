"""Every shipped script's verdict and scope; and near misses, made from the scripts' own lemmas."""

import re
import subprocess
import sys
from dataclasses import replace
from itertools import combinations, permutations, product

import pytest
from mutants import changed

from symdbm import InputError, LimitError, Undecided
from symdbm.logic import forall, whole
from symdbm.proofs import _gray_layers, ids
from symdbm.proofs.beyond import least_rbms, star_schedules, star_unit
from symdbm.proofs.le_roux_bengio import lrb_dbn, lrb_sharing
from symdbm.proofs.montufar import m_proposition_9, m_proposition_10, m_theorem_1
from symdbm.proofs.montufar_ay import ma_corollary_2, ma_pair_unit, ma_theorem_1, ma_theorem_3
from symdbm.proofs.sutskever_hinton import sh_dbn
from symdbm.steps import cases, family, proved, reaches, subsets, supports
from symdbm.steps.statements import script

MISPRINTS = {"slip-pair-weights", "slip-rbm-parameters"}
CITING = {"ma-counting", "m-theorem-1", "m-corollary-2", "m-theorem-4", "least-rbms"}
LIMITED = dict.fromkeys(MISPRINTS, "a counterexample") | {
    "slip-iterated-limit": "these instances",
    "slip-general-depth": "all n = 3 to 12 with L ≥ 2^n/(2·(n − log(n)/log(2) − 1))",
    "slip-width-one": "these instances",
    "pair-schedules": "all n = 4 to 12",
    "star-schedules": "all n = 4 to 12",
    "common-scale": "these instances",
    "small-rbms": "these instances",
    "least-rbms": "all n = 3 to 4; all n = 8 to 11",
}


def test_the_scripts_are_in_reading_order():
    assert len(ids()) == 41 and ids()[:3] == ["ma-pair-unit", "ma-theorem-1", "ma-corollary-2"]


@pytest.mark.parametrize("name", ids())
def test_a_script_has_its_verdict_and_scope(name):
    outcome = script(name)()
    assert outcome.verdict == ("refuted" if name in MISPRINTS else "proved") and outcome.as_expected
    assert outcome.claim and outcome.latex and not outcome.unchecked
    assert bool(outcome.cited) == (name in CITING) and bool(outcome.slip) == name.startswith("slip")
    assert outcome.for_all_sizes == (name not in LIMITED)
    assert outcome.scope == LIMITED.get(name, outcome.scope)


@pytest.mark.parametrize("name", ids())
def test_a_false_claim_is_not_proved_by_the_same_steps(name):
    own, n = script(name), whole("n")
    false = replace(own, claim=forall(n, n * n <= 2**n), function=lambda: own().steps)
    assert (
        false().verdict in ("refuted", "undecided") and false().conclusion.witness == "it is false at n = 3"
    )


def test_the_claims_are_the_papers():
    assert (
        script("ma-corollary-2")().claim
        == "for all whole n ≥ 1: RBM(n, 2^(n − 1) − 1) is universal on 2^n states"
    )
    assert script("m-theorem-1")().claim.startswith(
        "(for all whole n ≥ 1, k ≥ 1, L ≥ 1: n ≤ 2^k + k + 1 and "
        "L ≥ 2^(2^k + k + 1)/(2·(2^k + k + 1 − log(2^k + k + 1)/log(2) − 1)) ⇒ "
        "DBM(l ↦ n, L) is universal on 2^n states) and "
    )
    assert not proved(m_theorem_1.sufficient_depth).cited


def near_misses():
    own = ma_pair_unit
    yield "a pair for no unit", changed(own.raises_pair, own.m + 1, own.m)
    yield "any factors", changed(own.raises_pair, own.ON_PAIR, True)
    own = ma_theorem_1
    yield "k − 2 units", changed(own.theorem_1, own.k - 1, own.k - 2)
    yield "pairs along no unit", changed(own.theorem_1, own.are_pairs(own.k), True)
    own = m_proposition_9
    yield "m + 2 pairs", changed(own.proposition_9, own.m + 1, own.m + 2)
    own = ma_corollary_2
    yield "2^(n−1) − 2 units", changed(own.corollary_2, 2 ** (own.n - 1) - 1, 2 ** (own.n - 1) - 2)
    own = lrb_sharing
    yield "a pair along l", changed(own.sharing_theorem, own.j != own.l, True)
    own = star_unit
    yield "an arm along l", changed(own.star_move, ~own.J(own.l), True)
    own = m_proposition_10
    yield "pairs that meet", changed(own.proposition_10, own.DISJOINT, True)
    yield "one direction twice", changed(own.proposition_10, own.DIRECTIONS, True)
    own = _gray_layers
    yield "too short a suffix", changed(own.gray_depth_is_enough, own.room, True)
    yield "2^r − 1 layers", changed(own.gray_depth_is_enough, 2**own.r, 2**own.r - 1)
    own = ma_theorem_3
    bound = 2**own.width / (2 * (own.width - own.b))
    yield "Theorem 3, a layer less", changed(own.theorem_3, bound, bound - 1)
    own = lrb_dbn
    yield "2ⁿ/n − 1 layers", changed(own.theorem_4, 2**own.n / own.n, 2**own.n / own.n - 1)
    own = sh_dbn
    yield "one hidden layer", changed(own.flagged_dbn, own.DEPTH, 1)
    own = m_theorem_1
    yield (
        "n′ + 1 units",
        changed(own.sufficient_depth, own.n <= own.width(own.k), own.n <= own.width(own.k) + 1),
    )
    yield "2^(2^k) − 1 layers", changed(own.gray_depth, 2**2**own.k, 2**2**own.k - 1)
    yield "any depth", changed(own.sufficient_depth, own.L >= own.sufficient(own.k), True)
    own = star_schedules
    yield "stars, a layer less", changed(own.star_depths, own.depth(own.n), own.depth(own.n) - 1)
    own = least_rbms
    for shift in (-1, 1):
        yield f"least {shift:+}", changed(own.by_cases, own.least(own.small), own.least(own.small) + shift)


@pytest.mark.parametrize("miss", [pytest.param(lemma, id=name) for name, lemma in near_misses()])
def test_a_near_miss_is_not_proved(miss):
    with pytest.raises(Undecided, match="no proof was found"):
        _ = miss.theorem


@pytest.mark.parametrize(
    ("name", "parts"),
    [("ma-theorem-1", 3), ("ma-theorem-3", 4), ("lrb-rbm", 6), ("lrb-dbn", 4), ("sh-dbn", 10)],
)
def test_a_limiting_construction_shows_each_stage_to_the_digits_asked(name, parts):
    lines = script(name)(digits=30).steps[-1].details
    assert len(lines) == parts and all("support {" in line for line in lines)
    assert re.search(r"total variation \d\.\d{29}e-", lines[-1])


@pytest.mark.parametrize("n", [5, 40])
def test_theorem_1_shows_the_cover_of_a_given_support(n):
    outcome = script("ma-theorem-1")(
        support=[word.ljust(n, "0") for word in ("0", "1", "01", "001", "11111")]
    )
    assert outcome and any(step.text.startswith("k = 4 ") for step in outcome.steps)


@pytest.mark.parametrize("support", [[], ["0", "01"], ["0x"]])
def test_theorem_1_refuses_what_is_no_support(support):
    with pytest.raises(InputError):
        script("ma-theorem-1")(support=support)


def orbit(n, support):
    return {
        frozenset("".join(str(int(x[i]) ^ flip[i]) for i in order) for x in support)
        for order in permutations(range(n))
        for flip in product((0, 1), repeat=n)
    }


@pytest.mark.parametrize("n", [1, 2, 3])
def test_every_support_is_in_the_orbit_of_exactly_one_that_is_listed(n):
    cube = ["".join(bits) for bits in product("01", repeat=n)]
    every = [sorted(part) for count in range(1, 2**n + 1) for part in combinations(cube, count)]
    assert sorted(sorted(image) for support in supports(n) for image in orbit(n, support)) == sorted(every)


def test_the_classes_of_four_units_are_those_of_oeis_a000616():
    assert len(list(supports(4))) == 402 - 1  # less the empty set
    with pytest.raises(LimitError):
        supports(5)


def test_a_scope_up_to_symmetry_says_so_and_claims_no_more():
    step = cases("", lambda n, S: reaches("", family("rbm", dict.fromkeys(S, 1)), S), n=[2], S=supports)
    assert step.scope == "all targets on each support at n = 2, up to symmetry"
    assert cases("", lambda S, T: S != () != T, S=supports(2), T=supports(2)).scope == "these instances"
    assert cases("", lambda both: len(both) == 2, both=subsets(supports(2), 2)).scope == "these instances"


@pytest.mark.parametrize("name", ["ma-pair-unit", "slip-pair-weights"])
def test_a_script_runs_on_its_own(name, tmp_path):
    path = script(name).function.__code__.co_filename
    run = subprocess.run([sys.executable, path], capture_output=True, encoding="utf-8", cwd=tmp_path)
    assert run.returncode == 0 and run.stdout.strip() == repr(script(name)())
