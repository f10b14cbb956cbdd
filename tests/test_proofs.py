"""Every shipped script's verdict and scope; and near misses, made from the scripts themselves."""

import re
import subprocess
import sys
from dataclasses import replace
from itertools import combinations, permutations, product

import pytest
from sympy import Rational

from symdbm import InputError, LimitError
from symdbm.constructions.codes import gray_sequences
from symdbm.proofs import ids
from symdbm.proofs.montufar_ay.ma_lemma_5 import sharing
from symdbm.proofs.montufar_ay.ma_pair_unit import COUNTS
from symdbm.steps import cases, family, reaches, subsets, supports
from symdbm.steps.statements import script

ALL = "all sizes"
# The least scope of each statement: ALL, or a noun with the sizes that it must list.
SCOPES = {
    "ma-pair-unit": ALL,
    "ma-theorem-1": ("targets on each support", "n", range(1, 5)),
    "ma-corollary-2": ("targets", "n", range(1, 11)),
    "ma-three-states": ALL,
    "ma-lemma-4": ("cases", "b", range(1, 5)),
    "ma-lemma-5": ALL,
    "ma-theorem-3": ("targets", "n", (2, 4, 7, 12)),
    "ma-counting": ALL,
    "lrb-rbm": ("targets", "n", range(1, 9)),
    "lrb-sharing": ALL,
    "lrb-dbn": ("targets", "n", (2, 4, 8)),
    "sh-dbn": ("targets", "n", range(1, 7)),
    "m-proposition-5": ALL,
    "m-proposition-6": ALL,
    "m-proposition-7": ALL,
    "m-proposition-8": ALL,
    "m-proposition-9": ("targets on each support", "n", range(1, 5)),
    "m-proposition-10": ALL,
    "m-theorem-1": ("targets", "n", range(1, 13)),
    "m-corollary-2": ("targets", "n", range(1, 13)),
    "m-proposition-3": ("cases", "n", (3, 5)),
    "m-theorem-4": ("targets", "q = 4, n", range(1, 7)),
    "slip-pair-weights": ALL,
    "slip-iterated-limit": ("parameters", "n", [2]),
    "slip-lemma-4-indices": ("cases", "b", range(1, 5)),
    "slip-lemma-5-zero": ALL,
    "slip-rbm-parameters": ALL,
    "slip-depth-formula": ("targets", "n", range(1, 13)),
    "slip-general-depth": ("targets", "n", range(3, 13)),
    "slip-width-one": ("cases", "n", (3, 5)),
    "star-unit": ALL,
    "pair-schedules": ("targets", "n", range(4, 13)),
    "star-schedules": ("targets", "n", range(4, 13)),
    "depth-order": ("targets", "n", range(6, 15)),
    "hamming-rbm": ("targets", "n", range(3, 13)),
    "common-scale": None,
    "bounded-dbm": ALL,
}

# Each is a change to a script, and the start of a step that it must break.
NEAR_MISSES = [
    ("ma-pair-unit", {"half": Rational(1, 3)}, "Step 3: w̄·v + c̄"),
    ("ma-theorem-1", {"saved": 2}, "König's witness"),
    ("ma-corollary-2", {"saved": 2}, "Theorem 1's RBM"),
    ("ma-three-states", {"fourth": lambda a, b, c: b + c - a}, "For any weights"),
    (
        "ma-lemma-4",
        {"sequences": lambda b: [replace(s, prefix=s.prefix | 1) for s in gray_sequences(b)]},
        "Property 1",
    ),
    ("ma-lemma-4", {"sequences": lambda b: [replace(s, turn=0) for s in gray_sequences(b)]}, "Property 3"),
    ("ma-lemma-5", {"share": lambda own, later: sharing(later, own)}, "The induction step"),
    ("ma-lemma-5", {"share": lambda own, later: sharing(own, 2 * later)}, "The whole chain"),
    ("ma-theorem-3", {"saved": 1}, "The DBN"),
    ("ma-counting", {"constraints": 0}, "The parameters less"),
    ("lrb-rbm", {"spare": 0}, "With all states"),
    ("lrb-sharing", {"margin": 0}, "The constructions' pair move"),
    ("lrb-dbn", {"more": 0}, "One top unit"),
    ("sh-dbn", {"per_state": 2}, "The DBN"),
    ("slip-pair-weights", {"count": COUNTS[0, 1] + COUNTS[1, 1]}, "Both hold"),
    ("slip-iterated-limit", {"ratio": 1}, "So it does"),
    ("slip-lemma-4-indices", {"last": 2}, "The S_i"),
    ("slip-lemma-5-zero", {"share": sharing}, "With any s"),
    ("slip-rbm-parameters", {"excess": 2}, "It has"),
    ("slip-general-depth", {"method": "gray"}, "The `gray` schedule"),
    ("star-unit", {"height": 0}, "Where h_l = a_l"),
    ("pair-schedules", {"method": "stars"}, "Every move"),
    ("pair-schedules", {"method": "gray"}, "The schedules"),
    ("star-schedules", {"saved": 1}, "From n = 4"),
    ("depth-order", {"C": 15}, "So the last two"),
    ("hamming-rbm", {"kink": 2}, "The parity"),
    ("bounded-dbm", {"mirror": lambda weight: -weight / 2}, "The two signals"),
]


def listed(outcome, noun, name):
    """The sizes that the scope gives for this noun."""
    sizes = " ".join(own for kind, own in outcome.extent.ranges if kind == noun)
    numbers = re.search(rf"{name} = (\d+ to \d+|\d+(, \d+)*)", sizes)[1]
    ends = list(map(int, re.findall(r"\d+", numbers)))
    return set(range(ends[0], ends[1] + 1) if "to" in numbers else ends)


def test_the_scripts_are_these_in_this_order():
    assert ids() == list(SCOPES)


@pytest.mark.parametrize("name", SCOPES)
def test_a_script_has_its_verdict_and_scope(name):
    outcome = script(name)()
    assert outcome.verdict == ("refuted" if name.startswith(("slip", "common")) else "proved")
    assert outcome.as_expected
    if SCOPES[name] and not outcome.scope.endswith(ALL):
        assert SCOPES[name] != ALL
        noun, size, least = SCOPES[name]
        assert listed(outcome, noun, size) >= set(least)


@pytest.mark.parametrize(("name", "change", "broken"), NEAR_MISSES, ids=[miss[0] for miss in NEAR_MISSES])
def test_a_near_miss_is_refuted(name, change, broken):
    outcome = script(name)(**change)
    failed = [step for step in outcome.steps if step.verdict == "refuted" and step.role != "printed"]
    assert any(step.text.startswith(broken) and step.witness for step in failed)
    # A slip with a false mended line is left open.
    assert outcome.verdict == ("undecided" if name.startswith("slip") else "refuted")


def test_one_steepness_diverges_where_nested_ones_converge():
    limit, *instances = script("common-scale")().steps
    assert limit.kind == "limit" and limit.verdict == "refuted"
    lows = [float(re.search(r"at least ([\d.]+)", step.witness)[1]) for step in instances]
    assert 1 < lows[0] < lows[1] < lows[2]
    assert script("common-scale")(steepness="nested").verdict == "proved"


@pytest.mark.parametrize(("name", "counts"), [("depth-order", 4), ("hamming-rbm", 3)])
def test_the_counts_hold_for_all_sizes(name, counts):
    own = [step for step in script(name)().steps if step.kind in ("identity", "inequality")]
    assert [step.scope for step in own] == [ALL] * counts
    assert script(name)().scope.startswith("the count for all sizes; all targets at n = ")


@pytest.mark.parametrize("name", ["ma-lemma-5", "m-proposition-6"])
def test_sympy_has_not_made_the_sides_alike_before_the_step(name):
    (step,) = (step for step in script(name)().steps if step.kind == "identity")
    assert step.latex and all(len(set(both.split(" = "))) == 2 for both in step.latex.split(r",\quad "))


@pytest.mark.parametrize(
    ("name", "parts"),
    [("ma-theorem-1", 3), ("ma-theorem-3", 4), ("lrb-rbm", 6), ("lrb-dbn", 4), ("sh-dbn", 10)],
)
def test_a_limiting_construction_shows_each_stage_to_the_digits_asked(name, parts):
    lines = script(name)(digits=30).steps[-1].details
    assert len(lines) == parts and all("support {" in line for line in lines)
    assert re.search(r"total variation \d\.\d{29}e-", lines[-1])


def test_only_the_dimension_argument_is_cited():
    assert len(script("ma-counting")().cited) == 1
    assert not script("ma-theorem-3")().cited


def test_lemma_4_at_five_bits_on_request():
    assert script("ma-lemma-4")(large=True).scope == "all cases at b = 1 to 5"


@pytest.mark.parametrize("n", [5, 40])
def test_theorem_1_for_a_given_support(n):
    support = [word.ljust(n, "0") for word in ("0", "1", "01", "001", "11111")]
    outcome = script("ma-theorem-1")(support=support)
    assert outcome and outcome.scope == f"all targets on the given states at n = {n}"
    assert outcome.steps[1].text.startswith("k = 4 ")
    assert script("ma-theorem-1")(support=support, saved=2).verdict == "refuted"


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


@pytest.mark.parametrize("name", ["lrb-dbn", "slip-pair-weights"])
def test_a_script_runs_on_its_own(name, tmp_path):
    path = script(name).function.__code__.co_filename
    run = subprocess.run([sys.executable, path], capture_output=True, encoding="utf-8", cwd=tmp_path)
    assert run.returncode == 0 and run.stdout.strip() == repr(script(name)())
