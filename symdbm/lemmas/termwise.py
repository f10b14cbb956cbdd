"""Short forms for proofs that go state by state, or term by term."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from symdbm.lemmas.facts import Fact
from symdbm.lemmas.finite_sums import equal_sums, scaled_sum
from symdbm.lemmas.tactics import Proof
from symdbm.logic import Term, forall, total, whole
from symdbm.logic.terms import parts


def alike(count: Any, f: Any, g: Any) -> Term:
    """Two functions agree on so many states."""
    state = whole("x", below=count)
    return forall(state, f(state) == g(state))


def is_positive(count: Any, f: Any) -> Term:
    state = whole("x", below=count)
    return forall(state, f(state) > 0)


@contextmanager
def termwise(p: Proof, equation: Term) -> Iterator[tuple[Proof, Term]]:
    """Prove Σf = Σg or Σf = c·Σg at one index, which is given with the proof there."""
    left, right = equation.args
    (count, f), index = left.args, whole("i", below=left.args[0])
    if right.op == "*":
        factor, g = right.args[0], right.args[1].args[1]
        rule, step = scaled_sum(count, factor, g, f), f(index) == factor * g(index)
    else:
        rule, step = equal_sums(count, f, right.args[1]), f(index) == right.args[1](index)
    with p.proving(equation) as outer:
        with outer.proving(forall(index, step)) as inner:
            yield inner, index
        outer.apply(rule)


def sum_in(call: Term) -> Term:
    """The outermost sum in what a call stands for."""
    return next(x for x in parts(call.data.function(*call.args)) if x.op == "call" and x.data is total)


def once(call: Term) -> Fact:
    """The definition of this call alone."""
    return Fact(call.data.equation)(*call.args)
