"""Theorem 1 of Montúfar (2015), as its section 5.2 proves it."""

from itertools import count
from typing import Any

from symdbm import Cube
from symdbm.constructions.schedules.gray import gray_schedule
from symdbm.lemmas.bits import added_exponents, doubled_power, power_rises
from symdbm.lemmas.closure import larger_universal_model
from symdbm.lemmas.dbms import one_layer_is_rbm
from symdbm.lemmas.exponentials import log_of_power, log_rises
from symdbm.lemmas.rbms import larger_universal_rbm
from symdbm.lemmas.stacks import deeper_universal, is_stack, narrow
from symdbm.logic import Term, exists, forall, function, if_else, implies, log, whole
from symdbm.logic.functions import whole_power
from symdbm.logic.machines import DBM, RBM, SET, VECTOR, is_universal
from symdbm.proofs._gray_layers import first_states, gray_depth_is_enough, next_states
from symdbm.proofs._parts import universal
from symdbm.proofs.montufar.m_proposition_8 import feedforward_gain
from symdbm.proofs.montufar_ay.ma_corollary_2 import corollary_2
from symdbm.proofs.montufar_ay.ma_counting import necessary_dbm_depth
from symdbm.steps import (
    Proof,
    Step,
    Steps,
    cases,
    each_layer,
    earlier,
    family,
    gathered,
    illustration,
    lemma,
    stages,
    statement,
)

n, k, L, b, m = whole("n", 1), whole("k", 1), whole("L", 1), whole("b", 1), whole("m", 3)
S, q = function("S", SET), function("q", VECTOR)


def width(k: Any) -> Term:
    """n′"""
    return 2**k + k + 1


def divisor(m: Any) -> Term:
    return m - log(m) / log(2) - 1


def sufficient(k: Any) -> Term:
    return 2 ** width(k) / (2 * divisor(width(k)))


def dbm(n: Any, depth: Any) -> Term:
    return DBM(narrow(n), depth)


@lemma(forall(n, is_stack(n, DBM(narrow(n)))))
def dbms_are_a_stack(p: Proof) -> None:
    """By Proposition 8, a DBM can be studied one feedforward layer at a time."""
    p.unfold()
    p.by(one_layer_is_rbm(narrow(n)), feedforward_gain(narrow(n)))


@lemma(forall(n, implies(n >= 2, exists(b, (2 ** (b - 1) + b <= n) & (n < width(b))))))
def prefix_length(p: Proof) -> None:
    """The paper has sequences for n = n′ only. For any other n, take the longest prefix b that fits."""
    earlier, goal = p.induct(n), p.goal
    with p.proving(implies(n == 2, goal)) as inner:
        inner.take(1)
        inner.by(whole_power)
    with p.proving(implies(n > 2, goal)) as inner:
        before = inner.obtain(earlier())
        inner.take(if_else(n < width(before), before, before + 1))
        inner.by(doubled_power(before))


@lemma(forall(n, k, L, implies(n <= width(k), L >= 2**2**k, is_universal(dbm(n, L), 2**n))))
def gray_depth(p: Proof) -> None:
    """That leaves at most 2^k units for the Gray code, so 2^(2^k) layers are enough."""
    goal = p.goal
    p.apply(dbms_are_a_stack(n))
    with p.proving(implies(n >= 2, goal)) as inner:
        prefix = inner.obtain(prefix_length(n))
        inner.have(n - prefix <= 2**k, power_rises(prefix, k))
        inner.have(2 ** (n - prefix) <= L, power_rises(n - prefix, 2**k))
        inner.apply(gray_depth_is_enough(prefix, n - prefix, DBM(narrow(n)), L))
    with p.proving(implies(n == 1, goal)) as inner:
        inner.apply(larger_universal_rbm(n, 2 ** (n - 1) - 1, n), corollary_2(n), whole_power)
        inner.apply(larger_universal_model(RBM(n, n), dbm(n, 1), 2**n), is_stack)
        inner.apply(deeper_universal(n, DBM(narrow(n)), 1, L))


@lemma(forall(m, m < 2 ** (m - 1)))
def _below_power(p: Proof) -> None:
    p.induct(m)
    p.by(whole_power, whole_power, whole_power)


@lemma(forall(k, (divisor(width(k)) > 0) & (divisor(width(k)) <= 2**k)))
def divisor_range(p: Proof) -> None:
    """The formula's divisor is positive, and at most 2^k."""
    size = width(k)
    p.compute(log(2) > 0)
    p.have(size >= 3)
    above = p.have(log(size) > k * log(2), log_rises(2**k, size), log_of_power(k))
    below = p.have(
        log(size) < (size - 1) * log(2),
        _below_power(size),
        log_rises(size, 2 ** (size - 1)),
        log_of_power(size - 1),
    )
    p.by(above, below, p.have(log(2) > 0), only=True)


@lemma(forall(k, sufficient(k) >= 2**2**k))
def formula_is_enough(p: Proof) -> None:
    """So the formula is at least 2^n′/2^(k+1) = 2^(2^k)."""
    whole_count = p.have(
        2 ** width(k) == 2**2**k * (2 * 2**k), added_exponents(2**k, k + 1), doubled_power(k)
    )
    p.by(whole_count, p.apply(divisor_range(k)), only=True)


@lemma(forall(n, k, L, implies(n <= width(k), L >= sufficient(k), is_universal(dbm(n, L), 2**n))))
def sufficient_depth(p: Proof) -> None:
    """The sufficient condition."""
    p.apply(gray_depth(n, k, L), formula_is_enough(k))


@lemma(sufficient_depth.claim & necessary_dbm_depth.claim)
def theorem_1(p: Proof) -> None:
    """The necessary one counts parameters."""
    p.use(sufficient_depth, necessary_dbm_depth)


def layer_by_layer(cube: Cube, digits: int) -> Step:
    target = range(1, cube.size + 1)
    dbm = family("dbm", target, "gray", levels=cube.q)
    parts = each_layer(dbm, gathered(gray_schedule(cube), target))
    return illustration(stages(f"The construction, as a {dbm.architecture}", parts, 40, "1e-15", digits))


@statement(
    "Deep narrow Boltzmann machines are universal",
    claim=theorem_1,
    source="Montúfar 2015, Theorem 1",
    place=19,
)
def proof(digits: int = 15, large: bool = False) -> Steps:
    """A DBM with L hidden layers of n units approximates every distribution on n units, if
    n ≤ n′ = 2^k + k + 1 for some k ≥ 1 and L ≥ 2^n′/(2(n′ − log₂ n′ − 1)). It does so only if
    L ≥ (2ⁿ − n − 1)/(n(n + 1))."""
    yield earlier("m-proposition-8")
    yield earlier("m-proposition-9", "the top RBM gives the first set of states")
    yield earlier("m-proposition-10", "each layer enlarges it")
    yield earlier("ma-lemma-4", "the sets grow along Gray sequences")
    yield from (dbms_are_a_stack, first_states, next_states, gray_depth_is_enough)
    yield from (prefix_length, gray_depth, divisor_range, formula_is_enough, sufficient_depth)
    yield earlier("ma-counting", "a universal model needs as many parameters as the simplex has dimensions")
    yield theorem_1

    def is_accepted(n: int) -> Step | bool:
        return universal("dbm", n, "gray", next(2**2**k for k in count(1) if n <= 2**k + k + 1))

    yield illustration(
        cases(
            "The kernel accepts the Gray schedule at that depth", is_accepted, n=range(1, 17 if large else 11)
        )
    )
    yield layer_by_layer(Cube(4), digits)


if __name__ == "__main__":
    proof.main()
