"""Counterexamples. Guesses and z3 propose values, and only evaluating the formula at them refutes it."""

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from flint import arb

from symdbm.errors import Undecided
from symdbm.logic.notation import text
from symdbm.logic.solver import proposed_values
from symdbm.logic.terms import (
    REAL,
    TRUTH,
    WHOLE,
    Shape,
    Sort,
    Term,
    Variable,
    implies,
    opened,
    term,
    variables,
)
from symdbm.logic.values import Value, holds

GUESSES: Mapping[Sort, Sequence[Value]] = {
    WHOLE: [1, 2, 0, 3, 4, 5, 6, -1, 7, 8, -2, 9, 10, 12, 15, 16],
    REAL: [1, 2, 0, Fraction(1, 2), -1, 3, Fraction(1, 10), -2, 5, Fraction(-1, 3), Fraction(9, 10), 10],
    TRUTH: [False, True],
}
POINTS = 300
STEPS = 20_000
"""The most steps of evaluation at one point."""
HOPELESS = 40
"""The search ends after so many points at which the formula could not be evaluated."""

Point = dict[Shape, Value]


class Table:
    """A function whose value at an argument is drawn when it is first asked for, and then kept."""

    def __init__(self, sort: Sort, values: Sequence[Value], draw: random.Random) -> None:
        self.sort, self.values, self.draw = sort, values, draw
        self.entries: dict[Value, Value] = {}

    def __call__(self, argument: Value) -> Value:
        if isinstance(argument, arb) or callable(argument):
            raise Undecided("it cannot be told whether two arguments of a function are equal")
        if argument not in self.entries:
            rest = self.sort[1]
            is_last = not isinstance(rest, tuple)
            self.entries[argument] = (
                self.draw.choice(self.values) if is_last else Table(rest, self.values, self.draw)
            )
        return self.entries[argument]


def unquantified(formula: Term) -> tuple[Term, list[Variable]]:
    """The formula with its leading `forall`s opened, those after a hypothesis too; and all its variables."""
    hypotheses, found = [], variables(formula)
    while formula.op in ("forall", "implies"):
        if formula.op == "forall":
            found.append(formula.data.fresh())
            hypothesis, formula = opened(formula, found[-1])
        else:
            hypothesis, formula = formula.args
        hypotheses.append(hypothesis)
    return implies(*hypotheses, formula), found


def counterexample(formula: Term) -> str | None:
    """The values at which the formula is false, in words; None if none are found."""
    body, unknowns = unquantified(formula)
    doubts = 0
    for point in points(body, unknowns):
        try:
            if not holds(body, point, STEPS):
                return described(unknowns, point)
        except Undecided:
            doubts += 1
            if doubts >= HOPELESS:
                break
    return None


def points(
    formula: Term, unknowns: Sequence[Variable], guesses: Mapping[Shape, Sequence[Value]] | None = None
) -> Iterator[Point]:
    """Values that may make the formula false: small ones, then z3's, then some at random.

    `guesses` has the only values that a variable may take; for a function, those of its entries.
    """
    draw, guesses = random.Random(0), guesses or {}
    choices = [guesses.get(x.shape, GUESSES[_last(x.sort)]) for x in unknowns]
    if not all(choices):
        return

    def point(values: Sequence[Value]) -> Point:
        # A function draws on a few values, so that it often meets a hypothesis such as being positive.
        return {
            x.shape: Table(x.sort, own[: draw.randint(2, len(own) + 1)], draw)
            if isinstance(x.sort, tuple)
            else value
            for x, own, value in zip(unknowns, choices, values)
        }

    depth = max(2, round((POINTS / 3) ** (1 / max(len(unknowns), 1))))
    yield from map(point, islice(product(*(own[:depth] for own in choices)), POINTS // 3))
    if not unknowns:
        return
    with suppress(Undecided):
        proposed = proposed_values([~formula])
        free = {x.shape: x.sort for x in unknowns if x.shape not in guesses and x.shape in proposed}
        yield point([own[0] for own in choices]) | {
            key: int(proposed[key]) if sort == WHOLE else proposed[key] for key, sort in free.items()
        }
    for _ in range(POINTS):
        yield point([draw.choice(own) for own in choices])


def _last(sort: Sort) -> Sort:
    return _last(sort[1]) if isinstance(sort, tuple) else sort


def described(unknowns: Sequence[Variable], point: Point) -> str:
    """Such as `n = 2, f(0) = 1/2`. A function shows the entries that were used."""

    def entries(x: Term, value: Value) -> Iterator[str]:
        if isinstance(value, Table):
            for argument in sorted(value.entries):
                yield from entries(x(argument), value.entries[argument])
        else:
            yield f"{text(x)} = {text(term(value))}".replace("−", "-")

    return ", ".join(entry for x in unknowns for entry in entries(x, point[x.shape]))
