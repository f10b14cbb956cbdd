"""Verdicts and scopes, however steps are nested and combined."""

import os
import subprocess
import sys

import pytest
import sympy

from symdbm import InputError, Network, logic, universal
from symdbm.cli import run
from symdbm.logic import exists, forall, implies, whole
from symdbm.steps import (
    cases,
    cite,
    earlier,
    follows,
    identity,
    illustration,
    impossible,
    inequality,
    limit_of,
    printed,
    reaches,
    reader,
    size,
    statement,
    states,
    units,
)

n, x = size("n"), sympy.Symbol("x", real=True)
a, b = whole("n", 1), whole("k", 1)


def unsure():
    """True, but not decided."""
    return reaches("", Network.of("rbm", [[[0]]], [[1], [0]]))


def false():
    return identity("", 1, 2)


def outcome(*steps, **options):
    return statement("title", **options)(lambda: steps)()


OPEN = unsure()


@pytest.mark.parametrize(
    "check",
    [
        lambda n: unsure() or false(),
        lambda n: OPEN or false(),
        lambda n: false() or unsure(),
        lambda n: any([unsure(), false()]),
        lambda n: not OPEN,
        lambda n: false() if not OPEN else True,
        lambda n: OPEN.verdict == "proved",
        lambda n: OPEN.word == "proved",
        lambda n: bool(OPEN) == bool(false()),
        lambda n: max(OPEN, false(), key=bool),
        lambda n: bool(outcome(OPEN)),
        lambda n: not outcome(OPEN),
        lambda n: cases("", lambda m: OPEN or false(), m=[1]),
        lambda n: limit_of(sympy.sin(x), x) == 0,
    ],
)
def test_an_open_step_is_never_taken_as_false(check):
    assert cases("", check, n=[1]).verdict == "undecided"


def test_an_open_step_cannot_steer_a_domain_or_a_statement():
    assert cases("", lambda n, m: m < 2, n=[1], m=lambda n: [1, 2] if OPEN else [1]).verdict == "undecided"
    assert cases("", lambda n: n < 2, n=[1, 2], where=lambda n: n < 2 or OPEN).verdict == "undecided"
    with pytest.raises(InputError, match="does not yield"):
        statement("title")(lambda: [OPEN or false()])()


def test_a_scope_keeps_its_lower_limit():
    late = size("n", 4)
    assert inequality("", late**2, "<=", 2**late).scope == "all n ≥ 4"
    assert outcome(identity("", late, late), identity("", x, x), identity("", n, n)).scope == "all n ≥ 4"
    assert (
        cases("", lambda q: identity("", q * late, late * q), q=[2, 3]).scope
        == "all sizes at q = 2, 3 with n ≥ 4"
    )


def test_an_outer_size_does_not_hide_an_inner_one():
    both = cases("", lambda q: cases("", lambda n: True, n=[1, 2]), q=[2, 3])
    assert both.scope == "all cases at q = 2, 3 and n = 1, 2 for each"
    ragged = cases("", lambda q: cases("", lambda n: True, n=range(1, 7 - q)), q=[2, 4])
    assert ragged.scope == "all cases at q = 2, n = 1 to 4 and q = 4, n = 1, 2"
    ten, four = (statement("")(lambda top=top: cases("", lambda n: True, n=range(1, top))) for top in (11, 5))
    assert cases("", lambda n: earlier(ten), n=range(1, 100)).scope == "all cases at n = 1 to 10"
    assert "n = 1 to 4" in cases("", lambda n: earlier(ten) and earlier(four), n=range(1, 100)).scope
    assert cases("", lambda n: earlier(four), n=[9]).scope == "these instances"
    assert cases("", lambda n: earlier("star-schedules"), n=range(1, 100)).scope == "all cases at n = 4 to 12"


def test_a_scope_does_not_turn_on_a_name():
    for check in (lambda n: True, lambda n: reaches("", universal("rbm", n).network)):
        assert cases("", check, N=range(1, 5)).scope == cases("", check, n=range(1, 5)).scope.replace(
            "n =", "N ="
        )


def test_a_domain_that_does_not_follow_the_listed_size_shows_its_own():
    assert (
        cases("", lambda k: inequality("", k, "<=", n + 3), k=units(5)).scope == "all sizes at units of k = 5"
    )
    capped = cases("", lambda n, s: s.count("1") < 3, n=range(1, 4), s=lambda n: states(min(n, 2)))
    assert capped.scope.endswith("n = 3, units of s = 2")
    diagonal = cases("", lambda q, n: q == n, q=[2, 3], n=lambda q: [q])
    assert diagonal.scope == "all cases at q = 2, n = 2 and q = 3, n = 3"


def test_no_way_of_consulting_a_statement_loses_what_it_cites():
    citing = statement("citing")(lambda: [identity("", n, n), cite("a fact", "a book")])

    @statement("asserts")
    def asserts():
        assert citing()
        yield identity("", n, n)

    for found in [
        asserts(),
        cases("", lambda m: True, m=[1, 5], where=lambda m: m < 3 or not earlier(citing)),
        cases("", lambda m, k: True, m=[1], k=lambda m: [1] if earlier(citing) else []),
    ]:
        assert found and found.cited == ("a fact (a book)",)
    with pytest.raises(InputError, match="false at n = 3"):
        cite("", "a book", forall(a, a < 3))


def test_each_run_of_a_consulted_statement_counts():
    @statement("lemma")
    def lemma(more=()):
        return [identity("", n, n), *more]

    def resting(step):
        return statement("")(lambda: [identity("", n, n)] if all([lemma(more=[step]), lemma()]) else [])()

    assert resting(cite("a fact", "a book")).cited == ("a fact (a book)",)
    assert resting(identity("", 1, 1)).scope == "these instances"
    assert len(statement("")(lambda: [earlier(lemma)] if lemma() else [])().steps) == 1


def test_a_range_that_varies_with_a_state_shows_in_the_scope():
    for some in [
        cases("", lambda s, j: j == int(s, 2), s=states(2), j=lambda s: [int(s, 2)]),
        cases("", lambda s, j: s == "00", s=states(2), j=lambda s: [0] if s == "00" else []),
        cases("", lambda s: cases("", lambda j: j == int(s, 2), j=[int(s, 2)]), s=states(2)),
    ]:
        assert some and some.scope.endswith("with ranges that vary by case")
    with pytest.raises(InputError, match="is a collection"):
        cases("", lambda n: True, n=5)


def test_a_hypothesis_shows_in_the_scope():
    assert (
        cases("", lambda n: True, n=range(1, 6), where=lambda n: n != 3).scope
        == "all cases at n = 1, 2, 4, 5"
    )
    some = cases("", lambda n, s: True, n=[2], s=states, where=lambda n, s: s == "00")
    assert some.scope == "all cases at n = 2 with the hypothesis"


def test_prose_is_no_proof():
    wordy = statement("wordy")(lambda: [identity("", n, n), reader("The rest is routine")])
    heirs = [
        wordy(),
        outcome(earlier(wordy)),
        outcome(identity("", n, n), illustration(earlier(wordy))),
        outcome(identity("", n, n), illustration(reader("The rest is routine"))),
        outcome(cases("", lambda n: earlier(wordy), n=[1])),
        outcome(cases("", lambda n: reader("The rest is routine") or True, n=[1])),
        outcome(printed(false()), earlier(wordy)),
    ]
    for found in heirs:
        assert not found and found.verdict == "incomplete"
        assert found.to_json()["unchecked"] == ["The rest is routine"] and "unchecked: The rest" in repr(
            found
        )


def test_an_illustration_does_not_hide_a_dependency():
    small = statement("small")(lambda: cases("", lambda n: True, n=[1, 2]))
    assert outcome(identity("", n, n), illustration(earlier(small))).scope == "all cases at n = 1, 2"


def test_a_statement_is_proved_only_if_a_step_yields_its_claim():
    claim, weaker = forall(a, a + a > a), forall(a, a + a >= a)
    assert outcome(follows("", claim), claim=claim)
    assert outcome(follows("", forall(b, b + b > b)), claim=claim)
    for steps in (
        [follows("", weaker)],
        [identity("", n, n)],
        [follows("", claim), false()],
        [cite("", "me", claim)],
    ):
        assert outcome(*steps, claim=claim).verdict == "undecided"
    assert outcome(follows("", weaker), claim=forall(a, a + a > a + 1)).verdict == "refuted"
    assert outcome(follows("", ~exists(a, a < 0)), claim=exists(a, a < 0)).verdict == "refuted"
    assert "the steps are proved" in repr(outcome(identity("", n, n)))
    assert "the steps are proved" not in repr(outcome(follows("", claim), claim=claim))


def test_what_a_theorem_takes_on_trust_stays_on_it():
    claim = forall(a, logic.exp(a) > a)
    told, quoted = reader("plainly", claim), cite("known", "a book", claim)
    assert outcome(follows("", claim, told), claim=claim).unchecked == ("plainly",)
    assert outcome(follows("", claim, told), claim=claim).verdict == "incomplete"
    assert outcome(follows("", claim, quoted), claim=claim).cited == ("known (a book)",)
    assert outcome(follows("", ~claim, reader("no", ~claim)), claim=claim).verdict == "undecided"


def test_a_claim_shows_its_own_definitions():
    easy = logic.define("enough", (a,), a > 0)
    found = outcome(follows("", forall(a, easy(a)), easy), claim=forall(a, easy(a)))
    assert found and "where for all whole n: enough(n) = (n > 0)" in repr(found)


level, capped = logic.real("x"), whole("k", below=logic.minimum(a, 5))
small = logic.define("small", (a, level), (a < 5) & (level > 0))
width = logic.function("w", logic.WHOLE, logic.WHOLE)
narrow = logic.define("narrow", (width,), forall(b, width(b) < 9))
index, late, few = whole("i", below=a), whole("n", 4), whole("n", 1, below=11)


@pytest.mark.parametrize(
    ("claim", "scope", "unlimited"),
    [
        (forall(a, index, index < a), "all sizes", True),
        (forall(late, late > 3), "all n ≥ 4", True),
        (forall(a, implies(a >= 4, a > 3)), "all n ≥ 4", True),
        (forall(a, b, implies(a <= 2**b + b, a > 0)), "all sizes with n ≤ 2^k + k", True),
        (forall(few, few > 0), "all n = 1 to 10", False),
        (forall(a, implies(a <= 10, a > 0)), "all sizes with n ≤ 10", False),
        (forall(a, implies(a * a < 2 ** logic.term(99), a > 0)), "all sizes with n·n < 2^99", False),
        (
            forall(a, b, implies(a <= logic.minimum(b, 5), a > 0)),
            "all sizes with n ≤ (k if k ≤ 5, else 5)",
            False,
        ),
        (forall(a, b, implies(a > b, b > a, False)), "all sizes with n > k, k > n", False),
        (forall(a, (a > 10) | (a > 0)), "all sizes with not (n > 10), not (n > 0)", False),
        (forall(a, a > 0) & forall(few, few > 0), "all n = 1 to 10", False),
        (
            forall(a, index, implies(index == a - 1, index < 9, a < 10)),
            "all sizes with the claim's hypotheses",
            False,
        ),
        (forall(a, width, implies(width(0) >= 2, a > 0)), "all sizes with w(0) ≥ 2", True),
        (
            forall(a, width, implies(forall(b, width(b) < 9), a > 0)),
            f"all sizes with {forall(b, width(b) < 9)}",
            False,
        ),
        (forall(a, ~((a < 5) & (a > 5))), "all n = 1 to 4", False),
        (forall(a, index, implies(index < 2, index < 3)), "all sizes with the claim's hypotheses", False),
        (forall(a, capped, capped < 5), "all sizes with the claim's hypotheses", False),
        (forall(a, level, implies(small(a, level), a > 0)), "all sizes with small(n, x)", False),
        (logic.term(2) > 1, "these instances", False),
        (forall(a, logic.term(2) > 1), "these instances", False),
        (forall(a, logic.if_else(a < 5, a * a < 30, True)), "all n = 1 to 4", False),
        (forall(a, logic.exists(level, implies(a < 5, a * a < 30))), "all n = 1 to 4", False),
        (forall(a, ~logic.exists(level, (a < 5) & (a * a > 30))), "all n = 1 to 4", False),
        (forall(a, level, (a != 3) | (level * a == 3 * level)), "all sizes with n = 3", False),
        (forall(a, level, implies(2**a < level, level < 9, a > 0)), "all sizes with 2^n < x", False),
        (forall(a, width, implies(narrow(width), a > 0)), "all sizes with narrow(w)", False),
        (forall(a, width, implies(width(a) / 2 < 5, a > 0)), "all sizes with w(n)/2 < 5", False),
        (
            forall(a, width, implies(logic.indicator(width(0) < 5) > 0, a > 0)),
            "all sizes with [w(0) < 5] > 0",
            False,
        ),
        (
            forall(a, index, implies(a > 2, index == a - 1, index < 9, a < 10)),
            "all sizes with n > 2, the claim's hypotheses",
            False,
        ),
        (
            forall(level, (level != 2) | (level * level > level)),
            "all parameters with the claim's hypotheses",
            False,
        ),
        (forall(late, a, implies(a < late, a > 0)), "all n ≥ 4 with n′ < n", False),
        (forall(level, implies(level == 2, level > 1)), "all parameters with the claim's hypotheses", False),
    ],
    ids=lambda x: x if isinstance(x, str) else "",
)
def test_a_claims_scope_is_read_from_its_formula(claim, scope, unlimited):
    found = outcome(follows("", claim), claim=claim)
    assert found and (found.scope, found.for_all_sizes) == (scope, unlimited)


def test_a_limit_inside_a_concluded_definition_is_in_the_scope():
    holds = logic.define("holds", (a,), implies(a < 5, a * a < 30))
    found = outcome(follows("", forall(a, holds(a)), holds), claim=forall(a, holds(a)))
    assert found and found.scope == "all n = 1 to 4" and not found.for_all_sizes


def test_a_variable_is_not_printed_with_the_name_of_a_function():
    same = logic.define("w", (a,), a)
    assert str(forall(width, same(0) <= abs(width(0)))) == "for all w′ ∈ (ℤ→ℤ): w(0) ≤ |w′(0)|"


def test_a_range_a_choice_and_each_alternative_need_a_value():
    y, m = logic.real("y"), whole("m")
    inverse, root = logic.exists(y, y == 1 / level), logic.choose(level, level * level == -1)
    assert follows("", forall(level, inverse | (level == 0)))
    assert follows("", logic.exists(y, y == logic.choose(level, level > 1)))
    for claim in (
        forall(level, inverse | logic.exists(y, y == 2 / level)),
        forall(m, logic.exists(whole("j", 10 // m), True)),
        logic.exists(y, y == root),
    ):
        assert "may have no value" in follows("", claim).witness


def test_a_step_with_the_same_text_does_not_stand_in_for_another():
    @statement("")
    def forgetful():
        reader("known")
        yield cite("known", "A")

    with pytest.raises(InputError, match="does not yield"):
        forgetful()


def test_both_new_rules_are_steps():
    W, b, c = [[6, -2, 2, 5], [-3, 2, -2, 5], [-4, -4, 4, 2], [0, -4, -4, 0]], [-6, -2, -1, 4], [-1, 3, 1, -4]
    assert reaches("", Network.of("rbm", [W], [b, c]), flat=True).scope == "all targets at n = 4"
    assert not reaches("", Network.of("rbm", [W], [b, [-2, *c[1:]]]), flat=True)
    xor = dict.fromkeys(["000", "011", "101", "110"], 1)
    assert impossible("", "rbm", xor, 2, "0.01").scope == "all weights of the RBM 3-2"
    assert impossible("", "rbm", xor, 3, "0.01").verdict == "undecided"


SCRIPT = """from symdbm.steps import *
@statement("σ", expect={expect!r})
def proof():
    yield identity("‖", 1, 1)
    {last}
if __name__ == "__main__":
    proof.main()
"""


@pytest.mark.parametrize(
    ("expect", "last", "code"),
    [
        ("proved", "", 0),
        ("proved", "yield reader('')", 3),
        ("incomplete", "yield reader('')", 0),
        ("proved", "1 / 0", 2),
    ],
)
def test_a_script_exits_with_its_verdict_in_any_encoding(tmp_path, expect, last, code):
    (path := tmp_path / "own.py").write_text(SCRIPT.format(expect=expect, last=last), encoding="utf-8")
    done = subprocess.run(
        [sys.executable, path], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert done.returncode == run(["prove", str(path)]) == code
