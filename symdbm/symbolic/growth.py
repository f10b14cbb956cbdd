"""The limit of a term as t → ∞, by its leading terms. The other variables are held fixed.

A form is rewritten, with no error, in constants, scales and remainders. A *scale* is t, an iterated log of t,
or the exp of a constant times a product of scales that tends to ∞. A *remainder* is a new atom of which it is
known only that it tends to 0, or only that it is bounded.
"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from symdbm.errors import Undecided
from symdbm.logic.terms import Shape, Term, Variable, real
from symdbm.symbolic.normal import log_form
from symdbm.symbolic.polynomials import Atom, Form, Monomial, Number, quotient
from symdbm.symbolic.primitives import cos, kind, log, sin
from symdbm.symbolic.prover import Prover, sided

MAX_LEADING = 6
"""The most terms of an exponent that tend to ∞."""


class NoLimit(Undecided):
    """It is infinite, or there is none, or the remainders are too coarse to find it."""


@dataclass
class OpenSign(Undecided):
    """The limit turns on the sign of this constant."""

    term: Term


class Eventually(Prover):
    """What holds for all large t. How large may depend on the formula's own variables."""

    def __init__(self, parent: Prover, t: Variable, own: Collection[Shape]) -> None:
        super().__init__(parent, t > 0)
        self.t, self.own = t, own
        self.small: set[Atom] = set()
        self.bounded: set[Atom] = set()
        self.expansions: dict[tuple[Atom, Number], Form] = {}

    def limit(self, x: Term) -> Term:
        """Of a term that has a value for all large t."""
        found = self._limit(self._expanded(self.form(x)))
        number, exponents = found.factors if found.fraction[0] else (0, {})
        return Form(self.ring, [(tuple(exponents.items()), number)]).term

    def _derives(self, goal: Term, thoroughly: bool) -> bool:
        # Not for a sum's index, whose range may grow with t.
        if (relation := sided(goal)) and self.t.shape in goal.free and all(x in self.own for x in goal.free):
            with suppress(Undecided):
                if self._eventual_sign(self._expanded(self.form(relation[0]))) in relation[1]:
                    return True
        return super()._derives(goal, thoroughly)

    def _moves(self, atom: Atom) -> bool:
        return self.t.shape in atom.term.free

    def _remainder(self, among: set[Atom]) -> Form:
        new = self.ring.opaque(real("remainder"))
        among.update(new.atoms)
        return new

    def _expanded(self, x: Form) -> Form:
        products = []
        for monomial, result in x.grouped(self._moves).items():
            for atom, e in monomial:
                key = (atom, e) if atom.is_exp else (atom, 1)
                if key not in self.expansions:
                    self.expansions[key] = self._expansion(*key)
                result *= self.expansions[key] if atom.is_exp else self.expansions[key] ** int(e)
            products.append(result)
        return self.ring.total(products)

    def _expansion(self, atom: Atom, e: Number) -> Form:
        op = kind(atom.term)
        if atom.is_exp:
            return self._exp(self._expanded(atom.inner * e))
        if atom.base:
            return self._expanded(atom.base)
        if op == "variable":
            return self.form(self.t)
        if op is log:
            return self._log(self._expanded(atom.inner))
        if op == "floor":
            return self._expanded(atom.inner) + self._remainder(self.bounded)
        if op in (sin, cos):
            return self._remainder(self.bounded)
        raise NoLimit

    def _exp(self, x: Form) -> Form:
        """exp(w) = 1 + w·(1 + d), where d tends to 0 if w does."""
        large = self.ring.number(0)
        for _ in range(MAX_LEADING):
            with suppress(Undecided):
                finite = self._limit(x - large)
                w = x - large - finite
                return self.ring.exp(large + finite) * (w * (self._remainder(self.small) + 1) + 1)
            coefficient, scale = self._leading(x - large)
            if self._order(scale) < 1:
                break
            large += coefficient * self.ring.monomial(scale)
        raise NoLimit

    def _log(self, x: Form) -> Form:
        """log(1 + w) = w·(1 + d), where d tends to 0 if w does. The coefficient is positive, as x is."""
        coefficient, scale = self._leading(x)
        w = x * (self._nonzero(coefficient) * self.ring.monomial(scale)).inverse - 1
        return log_form(coefficient, self) + self._log_of_scale(scale) + w * (self._remainder(self.small) + 1)

    def _log_of_scale(self, scale: dict[Atom, Number]) -> Form:
        return self.ring.total(
            (atom.inner if atom.is_exp else self.ring.opaque(log(atom.term), self.ring.monomial({atom: 1})))
            * e
            for atom, e in scale.items()
        )

    def _leading(self, x: Form) -> tuple[Form, dict[Atom, Number]]:
        """A constant, and a product of scales over which x tends to it."""
        top, bottom = x.fraction
        a, g = self._largest(top)
        b, h = self._largest(self.ring.monomial(dict(bottom)))
        return a * self._nonzero(b).inverse, quotient(g, h)

    def _limit(self, x: Form) -> Form:
        """The terms above need not be comparable with each other, as those of `_leading` must."""
        top, bottom = x.fraction
        b, h = self._largest(self.ring.monomial(dict(bottom)))
        return self._limit_over(top, h) * self._nonzero(b).inverse

    def _largest(self, x: Form) -> tuple[Form, Monomial]:
        """The same as `_leading`, for a form without divisors."""
        largest, *others = x.grouped(self._is_scale) or [()]
        for scale in others:
            with suppress(Undecided):
                if self._order(quotient(scale, largest)) > 0:
                    largest = scale
        if not (coefficient := self._limit_over(x, largest)):
            raise NoLimit
        return coefficient, largest

    def _nonzero(self, constant: Form) -> Form:
        if not self.proves(constant.term != 0):
            raise OpenSign(constant.term)
        return constant

    def _is_scale(self, atom: Atom) -> bool:
        if self._moves(atom) and atom.base and not atom.is_exp:
            raise NoLimit
        return self._moves(atom)

    def _limit_over(self, x: Form, scale: Monomial) -> Form:
        """The limit of x/scale, for an x without divisors."""
        result = self.ring.number(0)
        for own, coefficient in x.grouped(self._is_scale).items():
            order = self._order(quotient(own, scale))
            if order > 0:
                raise NoLimit
            remainders = coefficient.grouped(lambda atom: atom in self.small or atom in self.bounded)
            for remainder, constant in remainders.items():
                if any(e < 0 for _, e in remainder):
                    raise NoLimit
                if order < 0 or any(atom in self.small for atom, _ in remainder):
                    continue
                if remainder:
                    raise NoLimit
                result += constant
        return result

    def _order(self, scale: dict[Atom, Number]) -> int:
        """1 if a product of scales tends to ∞, −1 if it tends to 0, and 0 if it is 1."""
        if not scale:
            return 0
        if not any(atom.is_exp for atom in scale):
            return 1 if scale[min(scale, key=_logs_in)] > 0 else -1
        return self._eventual_sign(self._log_of_scale(scale))

    def _eventual_sign(self, x: Form) -> int:
        if not x.fraction[0]:
            return 0
        constant = self._leading(x)[0].term
        if not (sign := self.sign(constant)):
            raise OpenSign(constant)
        return sign


def _logs_in(atom: Atom) -> int:
    return 1 + _logs_in(*atom.inner.atoms) if atom.inner else 0
