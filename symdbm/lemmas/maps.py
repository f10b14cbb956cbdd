"""Stochastic maps, as conditionals of a joint distribution. Input i and output o are the state i + I·o."""

from symdbm.lemmas.closure import approaching_family
from symdbm.lemmas.convergence import limit_of_quotient, limit_of_total, uniform_limit
from symdbm.lemmas.finite_sums import (
    constant_sum,
    equal_sums,
    positive_sum,
    single_term,
    split_sum,
    swapped_sums,
)
from symdbm.lemmas.mixtures import conditional_is_nonnegative, is_conditional
from symdbm.lemmas.partitions import is_below
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.lemmas.termwise import is_positive, once, termwise
from symdbm.logic import (
    WHOLE,
    Term,
    converges,
    define,
    exists,
    forall,
    function,
    implies,
    indicator,
    mapping,
    positive,
    real,
    total,
    whole,
)
from symdbm.logic.machines import MATRIX, MODEL, VECTOR, is_distribution, is_universal

inputs, outputs, t, epsilon = whole("I", 1), whole("O", 1), real("t"), positive("ε")
i, o, x = whole("i", below=inputs), whole("o", below=outputs), whole("x", below=inputs * outputs)
M, K, q, f = function("M", MODEL), function("K", MATRIX), function("q", VECTOR), function("f", WHOLE, WHOLE)
rows, y = whole("m"), whole("y")


def _mass(q: Term, i: Term) -> Term:
    return total(outputs, lambda o: q(i + inputs * o))


def given(q: Term, o: Term, i: Term) -> Term:
    return q(i + inputs * o) / _mass(q, i)


def _is_near(q: Term) -> Term:
    return forall(i, o, (_mass(q, i) > 0) & (abs(given(q, o, i) - K(o, i)) < epsilon))


approximates_map = define(
    "approximates_map", (M, inputs, outputs, K), forall(epsilon, exists(q, M(q) & _is_near(q)))
)
"""The conditionals q(o | i) of the model's members come as close as we like to K(o, i)."""


@lemma(
    forall(
        inputs,
        rows,
        q,
        total(inputs * rows, q) == total(rows, lambda o: total(inputs, lambda i: q(i + inputs * o))),
    )
)
def sum_by_rows(p: Proof) -> None:
    p.induct(rows)
    start = inputs * (rows - 1)
    with p.proving(implies(rows >= 1, p.goal)) as inner:
        inner.have((start >= 0) & (start + inputs == inputs * rows), only=True)
        inner.apply(equal_sums(inputs, lambda i: q(start + i), lambda i: q(i + start)))
        inner.by(split_sum(start, inputs, q), once(inner.goal.args[1]))
    p.have(implies(rows == 0, p.goal), total)


_state = i + inputs * o


@lemma(
    forall(
        inputs,
        outputs,
        i,
        o,
        (_state >= 0) & (_state < inputs * outputs) & (_state // inputs == o) & (_state % inputs == i),
    )
)
def joint_state(p: Proof) -> None:
    p.by()


@lemma(
    forall(
        inputs,
        outputs,
        x,
        is_below(x // inputs, outputs)
        & is_below(x % inputs, inputs)
        & (x % inputs + inputs * (x // inputs) == x),
    )
)
def parts_of_state(p: Proof) -> None:
    p.by()


joint = mapping(y, K(y // inputs, y % inputs) / inputs)


@lemma(
    forall(
        inputs,
        outputs,
        K,
        i,
        o,
        implies(
            is_conditional(outputs, inputs, K),
            (_mass(joint, i) == 1 / inputs) & (given(joint, o, i) == K(o, i)),
        ),
    )
)
def equally_likely_inputs(p: Proof) -> None:
    """With equally likely inputs, each has positive mass, and the joint distribution has the map as its
    conditional."""
    column = total(outputs, lambda o: K(o, i))
    one = p.have(column == 1, p.apply(p.unfolded(is_conditional(outputs, inputs, K))(i)), is_distribution)
    with termwise(p, _mass(joint, i) == 1 / inputs * column) as (inner, output):
        inner.by(joint_state(inputs, outputs, i, output), only=True)
    mass = p.have(_mass(joint, i) == 1 / inputs, p.last, one, only=True)
    entry = p.have(joint(_state) == K(o, i) / inputs, joint_state(inputs, outputs, i, o), only=True)
    p.by(mass, entry, only=True)


@lemma(
    forall(
        inputs,
        outputs,
        K,
        implies(is_conditional(outputs, inputs, K), is_distribution(inputs * outputs, joint)),
    )
)
def joint_is_distribution(p: Proof) -> None:
    with p.proving(forall(x, joint(x) >= 0)) as inner:
        inner.use(parts_of_state(inputs, outputs, x))
        inner.by(
            inner.apply(conditional_is_nonnegative(outputs, inputs, K, x // inputs, x % inputs)), only=True
        )
    masses = mapping(y, _mass(joint, y))
    p.apply(constant_sum(inputs, masses, 1 / inputs), equally_likely_inputs(inputs, outputs, K, o=0))
    p.have(total(inputs, masses) == 1, p.last, only=True)
    p.unfold()
    p.by(
        sum_by_rows(inputs, outputs, joint), swapped_sums(inputs, outputs, lambda i, o: joint(i + inputs * o))
    )


@lemma(
    forall(
        M,
        inputs,
        outputs,
        K,
        implies(
            is_universal(M, inputs * outputs),
            forall(q, implies(M(q), is_positive(inputs * outputs, q))),
            is_conditional(outputs, inputs, K),
            approximates_map(M, inputs, outputs, K),
        ),
    )
)
def universal_conditionals(p: Proof) -> None:
    """A universal model of positive distributions approximates that joint distribution, at which the
    conditional is continuous. So it approximates every stochastic map."""
    count = inputs * outputs
    p.unfold(epsilon)
    p.have(count >= 1, only=True)
    p.apply(joint_is_distribution(inputs, outputs, K))
    p.apply(p.unfolded(is_universal(M, count))(joint))
    family = p.obtain(approaching_family(M, count, joint))
    limits = p.last
    with p.proving(forall(i, o, converges(lambda t: family(t, _state), joint(_state)))) as inner:
        inner.by(limits(_state), joint_state(inputs, outputs, i, o), only=True)
    entries = p.last
    with p.proving(forall(i, o, converges(lambda t: given(family(t), o, i), K(o, i)))) as inner:
        values, entry = (
            inner.apply(equally_likely_inputs(inputs, outputs, K, i, o)),
            inner.apply(entries(i, o)),
        )
        mass = inner.apply(
            limit_of_total(outputs, lambda t, o: family(t, i + inputs * o), lambda o: joint(i + inputs * o)),
            entries(i),
        )
        inner.have(_mass(joint, i) != 0, values, only=True)
        (f, a), (g, b) = entry.formula.args, mass.formula.args
        inner.by(inner.apply(limit_of_quotient(f, g, a, b)), values, only=True)
    conditionals = p.last
    by_state, wanted = (
        mapping(t, y, given(family(t), y // inputs, y % inputs)),
        mapping(y, K(y // inputs, y % inputs)),
    )
    with p.proving(forall(x, converges(lambda t: by_state(t, x), wanted(x)))) as inner:
        inner.by(conditionals(x % inputs, x // inputs), parts_of_state(inputs, outputs, x), only=True)
    late = p.obtain(uniform_limit(count, by_state, wanted, epsilon))
    close, near = p.last, family(late)
    p.take(near)
    p.have(M(near))
    positive_member = p.have(is_positive(count, near))
    with p.proving(_is_near(near)) as inner:
        inner.apply(positive_sum(*_mass(near, i).args), positive_member, joint_state(inputs, outputs, i))
        inner.by(close(late, _state), joint_state(inputs, outputs, i, o), only=True)


@lemma(
    forall(
        inputs,
        outputs,
        f,
        implies(
            forall(i, is_below(f(i), outputs)),
            is_conditional(outputs, inputs, lambda o, i: indicator(o == f(i))),
        ),
    )
)
def deterministic_map(p: Proof) -> None:
    """A deterministic map is a stochastic one, which gives f(i) the probability 1."""
    p.unfold(i)
    p.apply(single_term(outputs, lambda o: indicator(o == f(i)), f(i)))
    p.unfold()
