"""A goal as polynomial arithmetic for z3: each atom is a variable, of which it is told true facts.

A fact is stated under the conditions of the branches that lead to its atom, since only there need the atom
have a value. So each counterexample to the goal satisfies the formulas, but a model of them proves nothing.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from operator import add, mul
from typing import TYPE_CHECKING, Any, NamedTuple

from symdbm.errors import Undecided
from symdbm.logic.functions import exp, product, total
from symdbm.logic.terms import (
    REAL,
    TRUE,
    Node,
    Shape,
    Term,
    Variable,
    all_of,
    floor,
    implies,
    parts,
    real,
    term,
)
from symdbm.logic.values import enclosed
from symdbm.symbolic.normal import is_whole
from symdbm.symbolic.polynomials import Atom, Form, Number
from symdbm.symbolic.primitives import applied, binomial, cos, factorial, joined, kind, log, raised, sin

if TYPE_CHECKING:
    from symdbm.symbolic.prover import Prover

MAX_DEGREE = 12
"""A higher power is a variable of its own."""
MAX_PAIRED = 12
"""Facts about pairs are given for only so many points, and so many values of a function."""


class Place(NamedTuple):
    """The hypotheses under which a part is reached, and those of them that belong to branches."""

    known: "Prover"
    guard: Term


class Point(NamedTuple):
    """v = exp(u), where the guard holds."""

    guard: Term
    u: Term
    v: Term


class Entry(NamedTuple):
    """v is a function's value at the arguments, where the guard holds."""

    guard: Term
    arguments: list[Term]
    v: Term


ORIGIN = Point(TRUE, term(0, REAL), term(1, REAL))


class Abstraction:
    def __init__(self, goal: Term, known: "Prover") -> None:
        self.ring = known.ring
        self.facts: list[Term] = []
        self.variables: dict[Any, Term] = {}
        self.visited: set[tuple[Atom, Shape]] = set()
        self.points: dict[tuple[Shape, Shape], Point] = {}
        self.exponents: dict[Atom, list[Number]] = {}
        self.entries: dict[Any, list[Entry]] = {}
        self.top = Place(known, TRUE)
        self.goal = goal
        self.facts.append(~self._formula(goal, self.top))
        for hypothesis, before in known.hypotheses:
            self.facts.append(self._formula(hypothesis, Place(before, TRUE)))

    def plain(self) -> list[Term]:
        """The goal's negation, with the facts that are quick to use."""
        points = list(self.points.values())
        facts = [implies(p.guard, p.v > 0) for p in points] + [_tangent(p, ORIGIN) for p in points]
        facts += [_monotone(p, q) for p, q in combinations([ORIGIN, *points[:MAX_PAIRED]], 2)]
        return [*self.facts, *self._laws(), *self._links(), *facts]

    def stages(self) -> Iterator[list[Term]]:
        """Then more and more facts about exp. Each makes z3 slower, so they do not come all at once."""
        yield self.plain()
        if not self.points:
            return
        for u in self._exponents_as_written(self.goal):
            self._point(self.top, u, self._value(self.ring.exp(u), self.top))
        yield (facts := self.plain())
        points = list(self.points.values())[:MAX_PAIRED]
        yield (facts := facts + [_tangent(ORIGIN, p) for p in points])
        yield facts + [_second_order(p) for p in points]
        yield facts + [_tangent(*pair) for p, q in combinations(points, 2) for pair in ((p, q), (q, p))]

    def _exponents_as_written(self, x: Term) -> Iterator[Form]:
        """The normal form splits exp(x + y) and log(x·y), whose own points may be the ones that count."""
        known, op = self.top.known, kind(x)
        if op is exp or op is log:
            yield known.form(x.args[0] if op is exp else x)
        elif op is raised and x.args[1].op != "constant" and known.shows(x.args[0] > 0):
            yield known.form(log(x))
        elif op in ("<", "<=", ">", ">="):
            gap, _ = known.form(x.args[0] - x.args[1]).fraction
            logs = [atom for atom in gap.atoms if kind(atom.term) is log]
            yield from (self.ring.monomial({atom: 1}) * -1 for atom in logs if not atom.term.free)
            # A sum of logs has the sign of their product less 1.
            if logs and all(abs(c) <= MAX_DEGREE for c in gap.terms.values()):
                new = [a for a in self.ring.exp(gap).atoms if a.is_exp and a not in self.exponents]
                if len(new) < 2:
                    yield gap
        if op not in ("if", total, product):
            for part in x.args:
                yield from self._exponents_as_written(part)

    def _state(self, place: Place, *facts: Term) -> None:
        self.facts.append(implies(place.guard, all_of(*facts)))

    def _point(self, place: Place, u: Form, v: Term) -> None:
        if u and (key := (u.term.shape, place.guard.shape)) not in self.points:
            self.points[key] = Point(place.guard, self._value(u, place), v)

    def _formula(self, x: Term, place: Place) -> Term:
        if not x.args:
            return x
        if x.op in ("and", "or", "not"):
            return Node(x.op, x.sort, tuple(self._formula(part, place) for part in x.args))
        top, bottom = place.known.form(x.args[0] - x.args[1]).fraction
        gap = self._value(top * top.scale, place)
        for atom, e in bottom:
            if not atom.is_exp and place.known.signs(atom.term) != {1}:
                divisor = self._atom(atom, place)
                self._state(place, divisor != 0)
                if e % 2 and x.op != "=":
                    gap *= divisor
        return Node(x.op, x.sort, (gap, term(0, gap.sort)))

    def _term(self, x: Term, place: Place) -> Term:
        return self._value(place.known.form(x), place)

    def _value(self, form: Form, place: Place) -> Term:
        products = []
        for monomial, coefficient in form.terms.items():
            self.ring.spend(20 * len(monomial))
            factors = [self._power(atom, e, place) for atom, e in monomial]
            products.append(joined(mul, factors if coefficient == 1 else [term(coefficient), *factors], 1))
        return joined(add, products)

    def _variable(self, *key: Any) -> Term:
        return self.variables.setdefault(key, real("v"))

    def _power(self, atom: Atom, e: Number, place: Place) -> Term:
        if atom.is_exp:
            return self._exp(atom, e, place)
        base = self._atom(atom, place)
        if e < 0:
            inverse = self._variable(atom, -1)
            self._state(place, inverse * base == 1)
            base = inverse
        if abs(e) <= MAX_DEGREE:
            return joined(mul, [base] * abs(int(e)))
        high = self._variable(atom, e)
        signed = base if e % 2 else base * base
        self._state(place, (high > 0) == (signed > 0), (high == 0) == (base == 0))
        return high

    def _exp(self, atom: Atom, e: Number, place: Place) -> Term:
        v = self._variable(atom, e)
        if e not in self.exponents.setdefault(atom, []):
            self.exponents[atom].append(e)
            self._bound(v, raised(atom.term, e))
        self._point(place, atom.inner * e, v)
        if e < 0:
            self._exp(atom, -e, place)
        elif atom.base and e != 1:
            self._state(place, self._exp(atom, 1, place) == self._value(atom.base, place))
        return v

    def _atom(self, atom: Atom, place: Place) -> Term:
        x = atom.term
        if atom.base:
            return self._value(atom.base, place)
        v = x if isinstance(x, Variable) else self.variables.setdefault(atom, Variable("v", x.sort))
        if {(atom, TRUE.shape), (atom, place.guard.shape)}.isdisjoint(self.visited):
            self.visited.add((atom, place.guard.shape))
            self._bound(v, x)
            self._describe(atom, v, place)
        return v

    def _bound(self, v: Term, x: Term) -> None:
        """Arb's bounds on a constant, rounded outwards to a few digits."""
        if x.free:
            return
        with suppress(Undecided):
            ball = enclosed(self.top.known.value(x))
            (low, a), (high, b) = (map(int, end.man_exp()) for end in (ball.lower(), ball.upper()))
            if max(abs(a), abs(b)) < 2000:
                unit = Fraction(2) ** (max(low.bit_length() + a, high.bit_length() + b) - 30)
                below, above = low * Fraction(2) ** a // unit, -(-high * Fraction(2) ** b // unit)
                self.facts += [v >= below * unit, v <= above * unit]

    def _describe(self, atom: Atom, v: Term, place: Place) -> None:
        x, known, op = atom.term, place.known, kind(atom.term)
        if op in ("variable", "apply"):
            function, arguments = applied(x)
            self.facts.append(known.assumed[function.shape].formula(v))
            if arguments:
                self._entry(function.shape, arguments, v, place)
        elif op is binomial:
            self._binomial(x, v, place)
        elif op is log:
            self._point(place, self.ring.monomial({atom: 1}), self._value(atom.inner, place))
        elif op == "floor":
            scale = atom.inner.scale  # z3 does far better with whole coefficients
            inner = self._value(atom.inner * scale, place)
            self._state(place, scale * v <= inner, inner < scale * (v + 1))
        elif op == "if":
            holds = self._formula(x.args[0], place)
            for condition, guard, branch in (x.args[0], holds, x.args[1]), (~x.args[0], ~holds, x.args[2]):
                inside = Place(known.given(condition), place.guard & guard)
                self._state(inside, v == self._term(branch, inside))
        elif op in (sin, cos):
            s, c, angle = (self._term(y, place) for y in (sin(*x.args), cos(*x.args), x.args[0]))
            self._state(place, s * s + c * c == 1, s * s <= angle * angle)
        elif op in (total, product):
            self._state(place, *self._fold(x, v, place))

    def _entry(self, function: Any, arguments: Sequence[Term], v: Term, place: Place) -> Entry:
        entry = Entry(place.guard, [self._term(y, place) for y in arguments], v)
        self.entries.setdefault(function, []).append(entry)
        return entry

    def _binomial(self, x: Term, v: Term, place: Place) -> None:
        n, k = self._entry(binomial, x.args, v, place).arguments
        self._state(place, implies(k < 0, v == 0), implies(k == 0, v == 1))
        if is_whole(x.args[0], place.known):
            self._state(place, implies(n >= 0, k > n, v == 0), implies(k >= 0, k <= n, v >= 1))
            self._state(place, implies(n >= 0, k == n, v == 1))
            top, bottom = x.args
            has_factorials = any(kind(part) is product for part in parts(self.goal))
            if has_factorials and place.known.shows((bottom >= 0) & (bottom <= top)):
                ratio = factorial(top) / factorial(bottom) / factorial(top - bottom)
                self._state(place, v == self._term(ratio, place))

    def _fold(self, x: Term, v: Term, place: Place) -> Iterator[Term]:
        """A sum or a product inherits each of these properties from its entries."""
        i, count = place.known.index(x), self._term(x.args[0], place)
        inside, entry = place.known.given(i < x.args[0]), x.args[1](i)
        yield implies(count <= 0, v == (0 if x.data is total else 1))
        for has in INHERITED[x.data]:
            if inside.shows(has(entry)):
                yield implies(count > 0, has(v))
        if x.data is product and inside.form(entry).constant == -1:
            yield v == self._term(1 - 2 * x.args[0] + 4 * floor(x.args[0] / 2), place)

    def _laws(self) -> Iterator[Term]:
        """exp(k·u) = exp(u)^k."""
        for atom, exponents in self.exponents.items():
            tops, bottoms = zip(*(e.as_integer_ratio() for e in exponents))
            units = [Fraction(math.gcd(*tops), math.lcm(*bottoms)), *sorted(map(abs, exponents))]
            for e in exponents:
                unit = next(unit for unit in units if e % unit == 0 and abs(e) <= unit * MAX_DEGREE)
                root, v = self._variable(atom, unit), self._variable(atom, e)
                power = joined(mul, [root] * (abs(e) // unit))
                yield from (root > 0, v == power if e > 0 else v * power == 1)

    def _links(self) -> Iterator[Term]:
        """One entry has one value, and binomials have their laws."""
        for function, entries in self.entries.items():
            for p, q in combinations(entries[:MAX_PAIRED], 2):
                facts = [implies(*(a == b for a, b in zip(p.arguments, q.arguments)), p.v == q.v)]
                if function is binomial:
                    facts += [*_neighbours(p, q), *_neighbours(q, p)]
                yield implies(p.guard, q.guard, all_of(*facts))


INHERITED = {
    total: [lambda y: y >= 0, lambda y: y <= 0, lambda y: y > 0, lambda y: y < 0],
    product: [lambda y: y >= 0, lambda y: y != 0, lambda y: (y >= -1) & (y <= 1)],
}


def _neighbours(p: Entry, q: Entry) -> Iterator[Term]:
    """Between C(n, k) and C(m, j), where k and j are whole."""
    (n, k), (m, j) = p.arguments, q.arguments
    yield implies(m == n, j == k + 1, j * q.v == (n - k) * p.v)
    yield implies(m == n + 1, j == k + 1, j * q.v == m * p.v)
    yield implies(m == n + 1, j == k, (m - k) * q.v == m * p.v)
    yield implies(m == n, n >= 0, j + k == n, q.v == p.v)


def _monotone(p: Point, q: Point) -> Term:
    return implies(p.guard, q.guard, ((p.u < q.u) == (p.v < q.v)) & ((p.u > q.u) == (p.v > q.v)))


def _tangent(p: Point, q: Point) -> Term:
    """p lies above the tangent at q."""
    return implies(p.guard, q.guard, p.u != q.u, p.v > q.v * (1 + p.u - q.u))


def _second_order(p: Point) -> Term:
    """exp(u) − 1 − u − u²/2 and (2 + u) − (2 − u)·exp(u) both have the sign of u."""
    gaps = p.v - 1 - p.u - p.u * p.u / 2, 2 + p.u - (2 - p.u) * p.v
    return implies(p.guard, all_of(*(implies(p.u > 0, y > 0) & implies(p.u < 0, y < 0) for y in gaps)))
