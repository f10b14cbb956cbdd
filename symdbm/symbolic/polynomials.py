"""Laurent polynomials with rational coefficients, over terms that are not taken further apart.

Each operation is an identity wherever its operands have values. A form has a value where its atoms have, and
those with negative exponents are not zero.
"""

import math
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import add, mul
from typing import Any

from flint import fmpz_mpoly_ctx

from symdbm.errors import Undecided
from symdbm.logic.functions import exp
from symdbm.logic.terms import REAL, Shape, Term, Variable, term
from symdbm.symbolic.primitives import joined, kind, log, raised

WORK = 1_000_000
"""The work allowed for one relation, counted in products of two short monomials."""
MAX_BITS = 2**16
"""The longest coefficient."""
MAX_FACTORED = 300, 40, 24
"""The most monomials, atoms and degree of a polynomial that is factored."""

Number = Any
"""An int or a Fraction."""
Monomial = tuple[tuple["Atom", Number], ...]
"""In the order of the atoms' numbers. Only an exp has an exponent that is not whole."""


class Exhausted(Exception):
    """The work that was allowed is spent."""


@dataclass(eq=False)
class Atom:
    term: Term
    number: int
    inner: "Form"
    """The argument of an exp, a log or a floor."""
    base: "Form | None" = None
    """A form of the same value, which takes the place of its whole positive powers: P for the divisor P, and
    for exp(log P)."""

    @cached_property
    def is_exp(self) -> bool:
        return kind(self.term) is exp

    def whole_power(self, exponent: Number) -> int:
        """What goes to the base: a root keeps an exponent in [0, 1), and a divisor a negative one."""
        if self.base is None or abs(exponent) > MAX_BITS:
            return 0
        return math.floor(exponent) if self.is_exp else max(int(exponent), 0)


class Ring:
    """The atoms that forms share, and the work that is left."""

    def __init__(self) -> None:
        self.atoms: dict[Shape, Atom] = {}
        self.digests: dict[Shape, int] = {}
        self.powers: dict[Monomial, Form] = {}
        self.work = WORK

    def spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise Exhausted

    def number(self, value: Number) -> "Form":
        return Form(self, [((), value)])

    def total(self, forms: Iterable["Form"]) -> "Form":
        return Form(self, (entry for form in forms for entry in form.terms.items()))

    def atom(self, x: Term, inner: "Form | None" = None, base: "Form | None" = None) -> Atom:
        if x.shape not in self.atoms:
            self.atoms[x.shape] = Atom(x, len(self.atoms), inner or self.number(0), base)
        return self.atoms[x.shape]

    def opaque(self, x: Term, inner: "Form | None" = None) -> "Form":
        return self.monomial({self.atom(x, inner): 1})

    def monomial(self, exponents: Mapping[Atom, Number]) -> "Form":
        whole = {atom: atom.whole_power(e) for atom, e in exponents.items()}
        rest = Form(self, [(_ordered({atom: e - whole[atom] for atom, e in exponents.items()}), 1)])
        if not (bases := _ordered(whole)):
            return rest
        if bases not in self.powers:
            self.powers[bases] = math.prod((atom.base**e for atom, e in bases), start=self.number(1))
        return rest * self.powers[bases]

    def exp(self, x: "Form") -> "Form":
        """The product of the exps of its monomials."""
        exponents = {}
        for monomial, coefficient in x.terms.items():
            inner = Form(self, [(monomial, 1)])
            is_log = len(monomial) == 1 and monomial[0][1] == 1 and kind(monomial[0][0].term) is log
            base = monomial[0][0].inner if is_log else None
            exponents[self.atom(exp(inner.term), inner, base)] = coefficient
        return self.monomial(exponents)

    def digest(self, x: Term) -> int:
        """An order for terms that does not depend on which was made first, nor on the run."""
        if x.shape not in self.digests:
            label = x.data if x.op in ("constant", "bound") else 0
            name = x.name if isinstance(x, Variable) else getattr(kind(x), "name", x.op)
            self.digests[x.shape] = hash((zlib.crc32(ascii(name).encode()), label, *map(self.digest, x.args)))
        return self.digests[x.shape]


def _ordered(exponents: Mapping[Atom, Number]) -> Monomial:
    entries = ((atom, int(e) if e.denominator == 1 else e) for atom, e in exponents.items() if e)
    return tuple(sorted(entries, key=lambda entry: entry[0].number))


def quotient(a: Monomial, b: Monomial) -> dict[Atom, Number]:
    exponents = dict(a)
    for atom, e in b:
        exponents[atom] = exponents.get(atom, 0) - e
    return {atom: e for atom, e in exponents.items() if e}


class Form:
    def __init__(self, ring: Ring, entries: Iterable[tuple[Monomial, Number]]) -> None:
        terms: dict[Monomial, Number] = {}
        for monomial, coefficient in entries:
            terms[monomial] = terms.get(monomial, 0) + coefficient
        self.ring, self.terms = ring, {monomial: c for monomial, c in terms.items() if c}
        ring.spend(sum(map(len, terms)) // 2 + 1)

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: "Form | Number") -> "Form":
        return self.ring.total([self, other if isinstance(other, Form) else self.ring.number(other)])

    def __sub__(self, other: "Form | Number") -> "Form":
        return self + other * -1

    def __mul__(self, other: "Form | Number") -> "Form":
        other = other if isinstance(other, Form) else self.ring.number(other)
        bits = self._bits + other._bits
        if bits > MAX_BITS:
            raise Exhausted
        length = sum(max(map(len, form.terms), default=0) for form in (self, other))
        self.ring.spend(len(self.terms) * len(other.terms) * (1 + length // 3 + (bits >> 10) ** 2))
        return Form(self.ring, self._products(other))

    def _products(self, other: "Form") -> Iterator[tuple[Monomial, Number]]:
        for a, c in self.terms.items():
            for b, d in other.terms.items():
                exponents = dict(a)
                for atom, e in b:
                    exponents[atom] = exponents.get(atom, 0) + e
                if any(atom.base and atom.whole_power(e) for atom, e in exponents.items()):
                    yield from ((m, k * c * d) for m, k in self.ring.monomial(exponents).terms.items())
                else:
                    yield _ordered(exponents), c * d

    def __pow__(self, exponent: int) -> "Form":
        if exponent < 0:
            return self.inverse**-exponent
        if exponent < 2:
            return self if exponent else self.ring.number(1)
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    @cached_property
    def _bits(self) -> int:
        return max(
            (c.numerator.bit_length() + c.denominator.bit_length() for c in self.terms.values()), default=0
        )

    @property
    def constant(self) -> Number | None:
        return None if any(self.terms) else self.terms.get((), 0)

    @cached_property
    def scale(self) -> int:
        """The least number that makes the coefficients whole."""
        return math.lcm(*(c.denominator for c in self.terms.values()))

    @cached_property
    def atoms(self) -> list[Atom]:
        return list(dict.fromkeys(atom for monomial in self.terms for atom, _ in monomial))

    @cached_property
    def term(self) -> Term:
        """Equal forms are written alike."""
        products = []
        for monomial, coefficient in self.terms.items():
            self.ring.spend(8 * len(monomial))
            powers = [term(atom.term, REAL) if e == 1 else raised(atom.term, e) for atom, e in monomial]
            if coefficient != 1:
                powers.append(term(coefficient, REAL))
            products.append(joined(mul, sorted(powers, key=self.ring.digest), 1))
        return joined(add, sorted(products, key=self.ring.digest))

    def grouped(self, moves: Callable[[Atom], bool]) -> dict[Monomial, "Form"]:
        """As a polynomial in the atoms that move: the coefficient of each of their monomials."""
        groups: dict[Monomial, list[tuple[Monomial, Number]]] = {}
        for monomial, coefficient in self.terms.items():
            moving = tuple(entry for entry in monomial if moves(entry[0]))
            fixed = tuple(entry for entry in monomial if not moves(entry[0]))
            groups.setdefault(moving, []).append((fixed, coefficient))
        return {moving: Form(self.ring, entries) for moving, entries in groups.items()}

    def coefficient(self, atom: Atom) -> "Form":
        """Of the atom's first power."""
        return self.grouped(lambda other: other is atom).get(((atom, 1),), self.ring.number(0))

    @cached_property
    def fraction(self) -> tuple["Form", Monomial]:
        """A numerator, and a denominator whose atoms are not zero."""
        lowest: dict[Atom, Number] = {}
        for atom, e in (entry for monomial in self.terms for entry in monomial):
            lowest[atom] = max(lowest.get(atom, 0), -e)
        denominator = _ordered(lowest)
        return (self * Form(self.ring, [(denominator, 1)]) if denominator else self), denominator

    @cached_property
    def factors(self) -> tuple[Fraction, dict[Atom, Number]]:
        """A number and powers of atoms with this product; each polynomial factor is a divisor's atom."""
        top, bottom = self.fraction
        if not top:
            raise Undecided("a divisor or the argument of a log is zero")
        rows = [dict(monomial) for monomial in top.terms]
        common = {atom: min(row.get(atom, 0) for row in rows) for atom in top.atoms}
        rest = Form(self.ring, ((_ordered(quotient(m, _ordered(common))), c) for m, c in top.terms.items()))
        exponents = quotient(_ordered(common), bottom)
        number, polynomials = rest._factored()
        for polynomial, e in polynomials:
            atom = self.ring.atom(polynomial.term, base=polynomial)
            exponents[atom] = exponents.get(atom, 0) + e
        return number, exponents

    def _factored(self) -> tuple[Fraction, list[tuple["Form", int]]]:
        if (number := self.constant) is not None:
            return Fraction(number), []
        atoms = sorted(self.atoms, key=lambda atom: self.ring.digest(atom.term))
        rows = [dict(monomial) for monomial in self.terms]
        units = [math.lcm(*(row.get(atom, 0).denominator for row in rows)) for atom in atoms]
        degrees = [tuple(int(row.get(atom, 0) * unit) for atom, unit in zip(atoms, units)) for row in rows]
        sizes = len(rows), len(atoms), max(map(max, degrees))
        if self._bits > 256 or any(size > most for size, most in zip(sizes, MAX_FACTORED)):
            leading = Fraction(max(zip(degrees, self.terms.values()))[1])
            return leading, [(self * (1 / leading), 1)]
        self.ring.spend(len(rows) * len(atoms))
        whole = {degree: int(c * self.scale) for degree, c in zip(degrees, self.terms.values())}
        content, factors = fmpz_mpoly_ctx.get(("x", len(atoms))).from_dict(whole).factor()

        def read(factor: Any) -> Form:
            entries = [
                (
                    _ordered({atom: Fraction(int(k), unit) for atom, k, unit in zip(atoms, degree, units)}),
                    int(c),
                )
                for degree, c in factor.terms()
            ]
            return Form(self.ring, entries)

        return Fraction(int(content), self.scale), [(read(factor), int(e)) for factor, e in factors]

    @cached_property
    def inverse(self) -> "Form":
        number, exponents = self.factors
        return self.ring.monomial({atom: -e for atom, e in exponents.items()}) * (1 / number)
