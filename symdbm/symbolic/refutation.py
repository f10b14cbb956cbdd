"""Witnesses against a relation. Each meets all assumptions, and the sides are evaluated there as written."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import islice

from flint import arb, ctx

from symdbm.errors import Undecided
from symdbm.logic.solver import proposed_values
from symdbm.logic.terms import REAL, TRUE, WHOLE, Term, Variable, substitute, term, variables
from symdbm.logic.values import (
    ORDERS,
    PRECISIONS,
    Evaluation,
    Imprecise,
    NoValue,
    Value,
    enclosed,
    sign,
)
from symdbm.logic.witnesses import GUESSES, POINTS, Point, Table, points
from symdbm.symbolic.abstraction import Abstraction
from symdbm.symbolic.assumptions import Assumed
from symdbm.symbolic.polynomials import Exhausted
from symdbm.symbolic.prover import THOROUGH, Prover
from symdbm.symbolic.translation import Translation

FAR: list[Value] = [20, -10, Fraction(1, 1000), 64, 100]


@cache
def _guesses(assumed: Assumed) -> list[Value]:
    if assumed.least not in (None, 0, 1):
        return [assumed.least + k for k in (*range(10), 16, 20, 64)]
    values = GUESSES[WHOLE if assumed.says("integer") else REAL]
    return [value for value in (*values, *FAR) if assumed.admits(value)]


class ExactEvaluation(Evaluation):
    """No ball shows that log 8 / log 2 is 3. The normal form may, for a part that has a value."""

    def __init__(self, point: Point, steps: int, known: Prover) -> None:
        super().__init__(point, steps)
        self.prover = known
        self.numbers = {shape: term(x) for shape, x in point.items() if not isinstance(x, Table)}

    def of(self, x: Term, bound: tuple[Value, ...]) -> Value:
        found = super().of(x, bound)
        if isinstance(found, arb) and not x.reach and (whole := found.unique_fmpz()) is not None:
            with suppress(Undecided):
                if self.prover.is_plain(substitute(x, self.numbers) == int(whole)):
                    return int(whole)
        return found


class Refutation:
    def __init__(self, translation: Translation, left: Term, relation: str, right: Term, steps: int) -> None:
        """`steps` of evaluation are allowed, of which one point among many may take a tenth."""
        self.translation, self.known = translation, translation.known.line[-1]
        self.sides, self.gap, self.relation = (left, right), left - right, relation
        self.unknowns = sorted(variables(left, right), key=lambda x: (isinstance(x.sort, tuple), x.name))
        self.steps, self.share = steps, steps // (10 if self.unknowns else 2)

    def guessed(self) -> Iterator[Point]:
        guesses = {x.shape: _guesses(self.known.assumed[x.shape]) for x in self.unknowns}
        found = points(TRUE, self.unknowns, guesses)
        yield from islice(found, 2)
        # With many variables, the grid that comes first would vary only the last few.
        yield from islice(found, POINTS // 3 if len(self.unknowns) > 6 else 0, None)

    def proposed(self, goal: Term) -> Iterator[Point]:
        """Where z3 could not rule out that the goal fails."""
        with suppress(Undecided, Exhausted, StopIteration):
            values = proposed_values(Abstraction(goal, self.known).plain(), THOROUGH[0])
            point, assumed = next(self.guessed()), self.known.assumed
            for x in self.unknowns:
                if (value := values.get(x.shape)) is not None and assumed[x.shape].admits(value):
                    point[x.shape] = int(value) if x.sort == WHOLE else value
            self.steps = self.share
            yield point

    def witness(self, candidates: Iterable[Point]) -> str:
        """The first of these points at which the relation fails, in words; nothing if there is none."""
        for point in candidates:
            if self.steps <= 0:
                break
            with suppress(Undecided, Exhausted):
                if words := self._failure(point):
                    entries = [entry for x in self.unknowns for entry in self._entries(x, (), point[x.shape])]
                    return f"at {', '.join(entries)}, {words}" if entries else words
        return ""

    def _failure(self, point: Point) -> str:
        for bits in PRECISIONS:
            evaluation = Evaluation(point, self.share)
            if bits == PRECISIONS[-1]:
                evaluation = ExactEvaluation(point, self.share, self.known)
            try:
                with ctx.workprec(bits), suppress(Imprecise):
                    left, right, gap = (evaluation.of(x, ()) for x in (*self.sides, self.gap))
                    return failure(left, self.relation, right, gap)
            except NoValue as error:
                return f"a side has no value: {error}"
            finally:
                self.steps -= (self.share - evaluation.steps) * (1 + bits // 512) + 100
        return ""

    def _entries(self, x: Variable, arguments: tuple[Value, ...], value: Value) -> Iterator[str]:
        if isinstance(value, Table):
            for argument in sorted(value.entries):
                yield from self._entries(x, (*arguments, argument), value.entries[argument])
        elif arguments:
            opening, closing = "()" if callable(self.translation.sources[x.shape]) else "[]"
            yield f"{x.name}{opening}{', '.join(map(_number, arguments))}{closing} = {_number(value)}"
        else:
            yield f"{x.name} = {_number(value)}"


def failure(left: Value, relation: str, right: Value, gap: Value) -> str:
    """In words, or nothing if the relation holds. `gap` is left − right."""
    if sign(gap) in ORDERS[relation]:
        return ""
    words = f"the left side is {_number(left)} and the right side is {_number(right)}"
    is_close = sign(gap) and abs(enclosed(gap)) < abs(enclosed(left)) / 10**9
    return f"{words}; they differ by {_number(abs(gap))}" if is_close else words


def _number(x: Value) -> str:
    """Exact if that is short."""
    if not isinstance(x, arb) and max(abs(x.numerator), x.denominator) < 10**40:
        return str(x)
    with ctx.workprec(PRECISIONS[0]):
        return f"about {enclosed(x).str(15, radius=False)}"
