"""How many numbers below N a set has, and its members in rising order."""

from typing import Any

from symdbm.lemmas.facts import Fact
from symdbm.lemmas.finite_sums import single_term
from symdbm.lemmas.partitions import is_below
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import (
    Term,
    define,
    exists,
    floor,
    forall,
    function,
    if_else,
    implies,
    indicator,
    term,
    total,
    whole,
)
from symdbm.logic.machines import SET, VECTOR

N, S, T = whole("N"), function("S", SET), function("T", SET)
x, y, c = whole("x", below=N), whole("y"), whole("c")


def ones(N: Any, S: Any) -> Term:
    return total(N, lambda x: indicator(S(x)))


count = define("count", (N, S), floor(ones(N, S)))
"""The sum of the set's indicator, as a whole number."""


def _picked(c: Term) -> Term:
    return term(lambda x: if_else(S(x) & (count(x, S) == c), x, 0), VECTOR)


nth = define("nth", (N, S, c), floor(total(N, _picked(c))))
"""The member below N that has c smaller members."""


@lemma(forall(N, S, (count(N, S) == ones(N, S)) & (count(N, S) >= 0)))
def count_is_sum(p: Proof) -> None:
    p.induct(N)
    step = if_else(N == 0, 0, count(N - 1, S) + indicator(S(N - 1)))
    p.have(ones(N, S) == step, total)
    p.by(p.have(count(N, S) == step, p.last, Fact(count.equation)(N, S), only=True))


@lemma(forall(N, S, count(N, S) == if_else(N == 0, 0, count(N - 1, S) + indicator(S(N - 1)))))
def count_step(p: Proof) -> None:
    p.by(count_is_sum(N, S), count_is_sum(N - 1, S), total)


@lemma(forall(S, count(0, S) == 0))
def count_of_none(p: Proof) -> None:
    p.by(count_step(0, S))


@lemma(forall(N, S, T, implies(forall(x, implies(S(x), T(x))), is_below(count(N, S), count(N, T) + 1))))
def smaller_count(p: Proof) -> None:
    p.induct(N)
    p.by(count_step(N, S), count_step(N, T))


@lemma(forall(N, S, x, implies(S(x), count(x, S) < count(N, S))))
def count_rises(p: Proof) -> None:
    p.induct(N)
    p.by(count_step(N, S))


@lemma(forall(N, S, x, implies(S(x), is_below(count(x, S), count(N, S)) & (nth(N, S, count(x, S)) == x))))
def member_is_nth(p: Proof) -> None:
    other, picked = whole("y", below=N), _picked(count(x, S))
    with p.proving(forall(other, implies(other != x, picked(other) == 0))) as q:
        q.by(count_rises(x, S, other), count_rises(other, S, x))
    p.apply(single_term(N, picked, x))
    p.by(nth, count_rises(N, S, x), count_is_sum(x, S))


@lemma(forall(N, S, c, implies(c < count(N, S), exists(x, S(x) & (count(x, S) == c)))))
def count_skips_nothing(p: Proof) -> None:
    earlier, goal = p.induct(N), p.goal
    p.use(count_step(N, S))
    with p.proving(implies(c < count(N - 1, S), goal)) as q:
        q.take(q.obtain(earlier()))
    with p.proving(implies(c >= count(N - 1, S), goal)) as q:
        q.take(N - 1)


_found = nth(N, S, c)


@lemma(forall(N, S, c, implies(c < count(N, S), is_below(_found, N) & S(_found) & (count(_found, S) == c))))
def nth_member(p: Proof) -> None:
    p.apply(member_is_nth(N, S, p.obtain(count_skips_nothing(N, S, c))))
