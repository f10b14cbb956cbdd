"""Deciding relations and limits of sympy expressions. Only the prover proves, and only a witness refutes."""

import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import Any

import sympy

from symdbm.errors import InputError, Undecided, Verdict
from symdbm.exact import rational
from symdbm.logic.functions import exp, product, total
from symdbm.logic.terms import TRUTH, Node, Shape, Term, Variable
from symdbm.symbolic import inert
from symdbm.symbolic.assumptions import Assumed
from symdbm.symbolic.growth import Eventually, NoLimit, OpenSign
from symdbm.symbolic.polynomials import WORK, Exhausted
from symdbm.symbolic.primitives import applied, binomial, cos, kind, log, natural, pi, raised, sin
from symdbm.symbolic.printing import quoted
from symdbm.symbolic.refutation import Refutation, failure
from symdbm.symbolic.translation import Expr, Translation

FIRST_POINTS = 24
"""So many points are tried before z3 is, and the others after it."""

Answer = tuple[Verdict, str]
"""With the witness or the reason."""


class Decider(Translation):
    """For expressions that share their symbols. Each question may take `WORK`, until one is left open."""

    def __init__(self, t: Expr = None) -> None:
        """`t` is the symbol that grows, for limits."""
        super().__init__()
        self.allowance, self.always = WORK, self.known
        if t is not None:
            assumed = Assumed.of(t)
            positive = replace(assumed, facts=assumed.facts | Assumed.of(sympy.Dummy(positive=True)).facts)
            self.known = self.eventually = Eventually(self.always, self.declare(t, positive), self.sources)

    @contextmanager
    def _working(self, share: Fraction | int = 1) -> Iterator[None]:
        self.known.ring.work = int(self.allowance * share)
        try:
            yield
        except (Exhausted, RecursionError):
            raise Undecided("neither a proof nor a witness was found within the limit of work") from None

    def relation(self, left: Expr, relation: str, right: Expr) -> Answer:
        """For all values that the assumptions allow."""
        if isinstance(left, sympy.Rational) and isinstance(right, sympy.Rational):
            witness = failure(rational(left), relation, rational(right), rational(left) - rational(right))
            return Verdict.REFUTED if witness else Verdict.PROVED, witness
        try:
            with self._working():
                sides = self.of(left), self.of(right)
            if relation != "=" and (symbol := self.not_real(*sides)) is not None:
                raise InputError(f"{quoted(symbol)} is not known to be real; make it with real=True")
            return self._decided(sides[0], relation, sides[1], [left, right])
        except Undecided as error:
            return Verdict.UNDECIDED, str(error)

    def tends(self, x: Expr, value: Expr) -> Answer:
        try:
            with self._working():
                sides = self._limit(x), self.of(value)
            return self._decided(sides[0], "=", sides[1], [value])
        except Undecided as error:
            return Verdict.UNDECIDED, str(error)

    def _decided(self, left: Term, relation: str, right: Term, written: list[Expr]) -> Answer:
        goal = Node(relation, TRUTH, (left, right))
        reason = ""
        try:
            with self._working():
                reason = next(filter(None, map(self.doubt, written)), "")
                if not reason and self.always.is_plain(goal):
                    return Verdict.PROVED, ""
        except Undecided as error:
            reason = reason or str(error)
        refutation = Refutation(self, left, relation, right, self.allowance // 5)
        guesses = refutation.guessed()
        with self._working(Fraction(1, 8)):
            if witness := refutation.witness(islice(guesses, FIRST_POINTS)):
                return Verdict.REFUTED, witness
        try:
            with self._working():
                if not reason and self.always.proves(goal):
                    return Verdict.PROVED, ""
        except Undecided as error:
            reason = reason or str(error)
        with self._working(Fraction(1, 8)):
            if witness := refutation.witness(guesses) or refutation.witness(refutation.proposed(goal)):
                return Verdict.REFUTED, witness
        # The step cannot be proved any more, so the rest of a long list gets little time.
        self.allowance = max(self.allowance // 4, WORK // 64)
        return Verdict.UNDECIDED, reason or "neither a proof nor a witness was found"

    def _limit(self, x: Expr) -> Term:
        read = self.of(x)
        if doubt := self.doubt(x):
            raise Undecided(doubt)
        # A limit extends to complex values only through sums and products of what does not grow.
        for y, part, _ in self.parts_of(x):
            is_mixed = self.eventually.t.shape in part.free and (symbol := self.not_real(part)) is not None
            if is_mixed and type(y) not in (sympy.Add, sympy.Mul):
                raise Undecided(f"{quoted(symbol)} is not known to be real, which {quoted(y)} needs")
        try:
            return self.eventually.limit(read)
        except NoLimit:
            raise Undecided(f"no finite limit was found for {quoted(x)}") from None
        except OpenSign as error:
            raise Undecided(
                f"the assumptions do not fix the sign of {self._written(error.term, {})}"
            ) from None

    def limit(self, x: Expr) -> Expr:
        with self._working():
            found = self._limit(x)
            written = self._written(found, {})
            # sympy may have changed it as it was made.
            if self.doubt(written) or not self.always.proves(self.of(written) == found):
                raise Undecided(f"sympy cannot hold the limit of {quoted(x)}; `tends` can check it")
        return written

    def _written(self, x: Term, indices: Mapping[Shape, Expr]) -> Expr:
        op = kind(x)
        if op == "constant":
            return sympy.Rational(*x.data.as_integer_ratio())
        if op in ("variable", "apply"):
            function, arguments = applied(x)
            source = indices.get(function.shape) or self.sources[function.shape]
            written = tuple(self._written(y, indices) for y in arguments)
            if not arguments:
                return source
            return source(*written) if callable(source) else source[written]
        if op in (total, product):
            i, index = Variable("i", x.args[0].sort), sympy.Dummy("i", integer=True)
            entry = self._written(x.args[1](i), {**indices, i.shape: index})
            fold = sympy.Sum if op is total else sympy.Product
            return fold(entry, (index, 0, self._written(x.args[0], indices) - 1))
        return WRITTEN[op](*(self._written(y, indices) for y in x.args))

    def why_not_real(self, x: Expr) -> str:
        """Nothing if x always has a real value."""
        try:
            with self._working():
                if (symbol := self.not_real(self.of(x))) is not None:
                    return f"{quoted(symbol)} is not known to be real; make it with real=True"
                return self.doubt(x)
        except Undecided as error:
            return str(error)

    def admits(self, symbol: Expr, value: Expr) -> bool:
        """Whether a number is known to meet all that is assumed of a symbol."""
        if isinstance(value, sympy.Rational):
            return Assumed.of(symbol).admits(rational(value))
        with self._working():
            return not self.why_not_real(value) and self.meets(self.of(value), Assumed.of(symbol))

    def sign(self, x: Expr) -> int | None:
        """−1, 0 or 1, or None if none is known to hold throughout."""
        with suppress(Undecided), self._working():
            return None if self.why_not_real(x) else self.known.sign(self.of(x))
        return None


def _written_exp(x: Expr) -> Expr:
    """2**n, for exp(n·log 2)."""
    logs = [factor for factor in sympy.Mul.make_args(x) if isinstance(factor, sympy.log)]
    return logs[0].args[0] ** (x / logs[0]) if len(logs) == 1 else sympy.exp(x)


WRITTEN: Mapping[Any, Callable[..., Expr]] = {
    "+": operator.add,
    "*": operator.mul,
    "real": lambda x: x,
    "floor": inert.floor,
    "if": lambda condition, then, otherwise: sympy.Piecewise((then, condition), (otherwise, True)),
    "and": sympy.And,
    "or": sympy.Or,
    "not": sympy.Not,
    **{"=": sympy.Eq, "<": sympy.Lt, "<=": sympy.Le, ">": sympy.Gt, ">=": sympy.Ge},
    natural: lambda x: x,
    raised: operator.pow,
    binomial: sympy.binomial,
    exp: _written_exp,
    log: sympy.log,
    sin: sympy.sin,
    cos: sympy.cos,
    pi: lambda: sympy.pi,
}
"""What a normal form is made of, in sympy."""


def decide(left: Expr, relation: str, right: Expr) -> Answer:
    return Decider().relation(left, relation, right)
