"""The logic's rules, each with a near miss; and z3 against the evaluator."""

import pickle
import random
from fractions import Fraction

import pytest

from symdbm import InputError, Undecided
from symdbm.lemmas.facts import exp_is_positive
from symdbm.lemmas.tactics import Lemma, lemma
from symdbm.logic import (
    REAL,
    WHOLE,
    Theorem,
    ceiling,
    choose,
    define,
    exists,
    exp,
    floor,
    forall,
    function,
    functions,
    if_else,
    implies,
    indicator,
    log,
    machines,
    mapping,
    maximum,
    notation,
    product,
    real,
    term,
    theorems,
    total,
    whole,
)
from symdbm.logic.solver import ATTEMPTS, is_contradictory
from symdbm.logic.values import holds, value
from symdbm.logic.witnesses import counterexample
from symdbm.steps import follows, proved

n, m, z = whole("n"), whole("m"), whole("z", None)
x, y, f = real("x"), real("y"), function("f", WHOLE, REAL)
i = whole("i", below=n)


def random_term(draw, depth, leaves):
    """A whole number. Some parts have no value at some points."""
    if not depth:
        return term(draw.choice([*leaves, *leaves, -2, 0, 1, 3]))
    a, b = (random_term(draw, depth - 1, leaves) for _ in range(2))
    index = whole("i")
    return draw.choice([
        lambda: a + b, lambda: a - b, lambda: a * b, lambda: a // b, lambda: a % b, lambda: abs(a),
        lambda: -a, lambda: floor(a / b), lambda: if_else(random_formula(draw, depth - 1, leaves), a, b),
        lambda: mapping(index, random_term(draw, depth - 1, [*leaves, index]))(a),
    ])()  # fmt: skip


def random_formula(draw, depth, leaves):
    a, b = (random_term(draw, depth, leaves) for _ in range(2))
    if not depth or draw.random() < 0.5:
        return draw.choice([a < b, a <= b, a == b, a != b, a > b, a >= b])
    index = whole("j", draw.randint(-2, 1), below=draw.randint(0, 3))
    p, q = random_formula(draw, depth - 1, leaves), random_formula(draw, depth - 1, [*leaves, index])
    return draw.choice([~p, p & forall(index, q), p | exists(index, q), implies(p, forall(index, q))])


def test_z3_and_the_evaluator_never_disagree():
    draw, agreed = random.Random(1), 0
    for _ in range(200):
        formula, at = random_formula(draw, 2, [z]), draw.randint(-3, 3)
        try:
            truth = holds(formula, {z.shape: at})
        except Undecided:
            continue
        assert not is_contradictory([z == at, formula == truth], ATTEMPTS[:2]), (formula, at)
        agreed += is_contradictory([z == at, formula != truth], ATTEMPTS[:2])
    assert agreed > 100


def test_the_evaluator_is_pythons_arithmetic():
    for a in range(-5, 6):
        for b in (-3, -1, 2):
            found = [value(x) for x in (term(a) // b, term(a) % b, floor(term(a) / b), ceiling(term(a) / b))]
            assert found == [a // b, a % b, a // b, -(-a // b)]
    assert value(total(5000, lambda i: i)) == 5000 * 4999 // 2 and value(product(0, lambda i: 0)) == 1


@pytest.mark.parametrize(
    "formula",
    [
        1 / term(0) == 0,
        term(1) // 0 == 0,
        term(1) % 0 == 1,
        log(0) <= 0,
        2 ** term(-1) == 1,
        2 ** term(-1) == 2 ** term(-2),
        forall(z, 2**z >= 1),
        exp(log(-1)) == -1,
        choose(n, n < 0) >= 0,
        log(6) - log(2) - log(3) > 0,
    ],
    ids=str,
)
def test_what_has_no_value_is_neither_proved_nor_refuted(formula):
    assert follows("", formula, functions.whole_power, functions.exp_of_log).verdict == "undecided"


def test_the_axioms_are_true_at_numbers_and_do_not_prove_false():
    axioms = functions.exp_of_sum, functions.exp_above_tangent, functions.exp_of_log
    assert all(counterexample(axiom.formula) is None for axiom in axioms)
    assert counterexample(forall(x, exp(x) > 1 + x)) == "x = 0"
    with pytest.raises(Undecided):
        theorems.consequence(term(False), [*axioms, exp_is_positive()])


def test_a_theorem_cannot_be_declared_changed_or_smuggled():
    truth = theorems.computed(term(1) == 1)
    with pytest.raises(InputError, match="cannot be declared"):
        Theorem()
    with pytest.raises(AttributeError):
        truth.formula = term(False)
    with pytest.raises(InputError, match="not a theorem"):
        theorems.consequence(term(False), [Lemma(False, print)])
    assert pickle.loads(pickle.dumps(follows("", term(1) == 1))).theorem is None


def test_a_variable_under_a_hypothesis_is_not_arbitrary():
    small = theorems.assumed(n < 3)
    with pytest.raises(InputError, match="not arbitrary"):
        theorems.generalised(small, n)
    assert not theorems.generalised(small, n, n < 3).hypotheses


def test_a_hypothesis_does_not_escape_its_proof():
    @lemma(forall(n, n < 3))
    def escapes(p):
        with p.proving(implies(n < 3, n < 4)) as inner:
            supposed = inner.have(n < 3)
        p.by(supposed)

    with pytest.raises(InputError, match="not arbitrary"):
        proved(escapes)
    with pytest.raises(InputError, match="inside another proof"):
        follows("", term(1) == 2, theorems.assumed(term(False)))


def test_substitution_captures_nothing():
    larger = Lemma(forall(n, exists(m, m > n)), lambda p: p.take(n + 1))
    assert str(larger(m)) == "m ≥ 0 ⇒ for some whole m′ ≥ 0: m′ > m"
    with pytest.raises(InputError, match="outside its binder"):
        larger(larger.claim.args[1].args[1].args[0])
    with pytest.raises(InputError, match="not a whole number"):
        larger(Fraction(1, 2))


def test_an_instance_keeps_the_domain():
    assert not follows("", term(-1) >= 0, Lemma(forall(n, n >= 0), lambda p: None)(-1))


def test_modus_ponens_needs_the_hypothesis():
    with pytest.raises(InputError, match="not the hypothesis"):
        theorems.detached(theorems.assumed(implies(n < 3, n < 4)), theorems.assumed(n < 4))


def by_induction(formula):
    return proved(Lemma(formula, lambda p: (p.induct(n), p.by(total, functions.whole_power))))


def test_induction_needs_its_base_and_its_step():
    assert by_induction(forall(n, total(n, lambda i: 2 * i + 1) == n * n))
    assert (
        by_induction(forall(n, total(n, lambda i: 2 * i + 1) == n * n + 1)).witness == "it is false at n = 1"
    )
    assert by_induction(forall(n, n * n <= 2**n)).witness == "it is false at n = 3"
    circular = Lemma(forall(n, exp(n) < 0), lambda p: p.by(p.induct(n)(n=n)))
    with pytest.raises(Undecided):
        _ = circular.theorem


def test_a_failed_step_shows_its_goal_and_a_true_counterexample():
    @lemma(forall(n, n + 1 > n))
    def detour(p):
        p.have(n < 977)

    step = proved(detour)
    assert step.verdict == "undecided" and step.witness.endswith("the goal n < 977; it is false at n = 977")
    # z3 has a model, since it is not told what the sum means.
    unfolded = follows("", forall(n, total(n, lambda i: 0) == 0))
    assert unfolded.verdict == "undecided" and "false" not in unfolded.witness


def test_a_function_has_one_value_at_each_argument():
    assert counterexample(forall(f, n, f(n % 2) <= maximum(f(0), f(1)))) is None
    assert "f(2) = " in counterexample(forall(f, n, f(n % 3) <= maximum(f(0), f(1))))


@pytest.mark.parametrize(
    ("body", "measure"),
    [
        (lambda g: g(n) + 1, n),
        (lambda g: g(n - 1) + 1, n),
        (lambda g: if_else(n == 0, 0, g(n - 1) + 1), n),
        (lambda g: if_else(n <= 0, 0, g(n + 1)), n),
        (lambda g: if_else(g(n) > 0, 0, 1), n),
        (lambda g: if_else(n <= 0, 0, floor(total(n + 1, g))), n),
        (lambda g: indicator(exists(m, g(m) == 0)), n),
        (lambda g: if_else(n <= 0, 0, g(g(n - 1))), n),
        (lambda g: define("h", (n,), g(n) + 1)(n), n),
    ],
)
def test_a_recursion_must_end(body, measure):
    with pytest.raises(InputError, match="may not end"):
        define("g", (n,), body, WHOLE, decreasing=measure)


def test_a_definition_has_no_other_variable():
    for make in (lambda: define("g", (n,), n + m), lambda: define("g", (n, n), n)):
        with pytest.raises(InputError, match="parameters"):
            make()
    half = define("half", (n,), lambda g: if_else(n < 2, 0, g(n - 2) + 1), WHOLE, decreasing=n)
    assert (
        value(half(9)) == 4 and follows("", half(9) == 4) and follows("", half(9) == 5).verdict == "refuted"
    )


def test_two_definitions_with_one_name_are_two():
    one, other = define("g", (n,), n), define("g", (n,), n + 1)
    assert counterexample(forall(n, one(n) == other(n))) is not None
    for formula in forall(n, one(n) != other(n)), define("exp", (x,), x)(0) == 0:
        with pytest.raises(InputError, match="two different functions"):
            follows("", formula, one, other)
    with pytest.raises(InputError, match="one word"):
        define("1 + g", (n,), n)


@pytest.mark.parametrize(
    "make", [lambda: 0 <= n < 3, lambda: n > 0 and n < 3, lambda: n + 0.5, lambda: n + "1", lambda: x // 2]
)
def test_what_python_would_misread_is_refused(make):
    with pytest.raises(InputError):
        make()


def test_a_lemma_cannot_rest_on_itself():
    @lemma(forall(n, n < 3))
    def circular(p):
        p.by(circular)

    with pytest.raises(InputError, match="itself"):
        proved(circular)


def test_formulas_are_printed_as_they_are_grouped():
    for formula, words in [
        (n - (m - 1), "n − (m − 1)"),
        (x / (x * y), "x/(x·y)"),
        ((-x) ** n, "(−x)^n"),
        (2 ** (2**n), "2^(2^n)"),
        (implies(implies(n > 0, m > 0), n > 1), "(n > 0 ⇒ m > 0) ⇒ n > 1"),
        (~((n > 0) | (m > 0)) & (n > 1), "not (n > 0 or m > 0) and n > 1"),
        (
            forall(n, forall(i, f(i) > 0) | (n == 0)),
            "for all whole n ≥ 0: (for all whole 0 ≤ i < n: f(i) > 0) or n = 0",
        ),
        (total(n, lambda n: f(n) + 1) * 2, "(Σ[n′ < n] (f(n′) + 1))·2"),
        (forall(n, m, x, f, f(n) > x), "for all whole n ≥ 0, m ≥ 0, real x, f ∈ (ℤ→ℝ): f(n) > x"),
        (mapping(n, m, n + m), "(n, m) ↦ n + m"),
        (real("x") == x, "x = x′"),
    ]:
        assert str(formula) == words
    assert notation.latex(real(r"\input{a}") > 0) == r"\mathrm{\backslash input\{a\}} > 0"


def test_names_never_reach_the_solver():
    assert not follows("", forall(real("x) (assert false"), term(False)))


def test_a_conclusion_must_have_a_value():
    c, inverse = real("c"), define("inverse", (x,), 1 / x)
    harmonic = define("harmonic", (n,), lambda h: if_else(n < 0, 0, h(n - 1) + 1 / n), REAL, decreasing=n + 1)
    p, q = function("p", WHOLE, REAL), function("q", WHOLE, REAL)
    for unknowns, value_of, enough in [
        ([x], 1 / x, x > 0),
        ([x], log(x), x > 0),
        ([x], inverse(x), x > 0),
        ([z], 2**z, z > 0),
        ([n, f], total(n, lambda i: 1 / f(i)), forall(i, f(i) > 0)),
        ([n, p, q], machines.divergence(n, p, q), forall(i, q(i) > 0)),
        ([n], harmonic(n), False),
    ]:
        for hypothesis, verdict in (True, "undecided"), (enough, "proved"):
            claim = forall(*unknowns, implies(hypothesis, exists(c, c > value_of)))
            assert proved(Lemma(claim, lambda p, x=value_of: p.take(x + 1))).verdict == verdict


def test_a_deep_machine_with_no_hidden_layer_has_none():
    q = function("q", WHOLE, REAL)
    assert follows("", forall(q, machines.DBN(lambda l: 2, 0, q) == machines.RBM(2, 0, q)), machines.DBN)
