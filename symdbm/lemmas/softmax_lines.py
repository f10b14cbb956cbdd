"""Softmax units that each watch one line of states.

A line is the q states that differ only at unit 0. Each busy unit i watches the line on which unit j has the
value u(i, j), and no two of these lines meet.
"""

from dataclasses import dataclass
from typing import Any

from symdbm.lemmas.affine import terms
from symdbm.lemmas.digits import digit
from symdbm.lemmas.finite_sums import added_sums, scaled_sum
from symdbm.lemmas.partitions import is_below
from symdbm.lemmas.softmax import TABLES, additive, softmax_coupling
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.lemmas.termwise import once
from symdbm.logic import (
    WHOLE,
    Term,
    define,
    exists,
    forall,
    function,
    if_else,
    implies,
    indicator,
    mapping,
    real,
    term,
    total,
    whole,
)
from symdbm.logic.machines import MATRIX, SET, VECTOR

q, n, m, k, y, z, a = whole("q", 2), whole("n", 1), whole("m"), whole("k"), whole("y"), whole("z"), whole("a")
N = q**n
x, h, i, j = whole("x", below=N), whole("h", below=N), whole("i", below=n), whole("j", below=n)
u, v, busy = function("u", WHOLE, WHOLE, WHOLE), function("v", WHOLE, WHOLE), function("busy", SET)
W = function("W", TABLES)
t, fall, hold = real("t"), real("α"), real("γ")
f, g, height = (function(name, VECTOR) for name in ("f", "g", "β"))
finite = function("φ", WHOLE, MATRIX)

off_line = define(
    "off_line", (q, m, v, y), total(m, lambda j: indicator((j >= 1) & (digit(q, y, j) != v(j))))
)


def on_line(q: Term, n: Term, v: Term, state: Term) -> Term:
    unit = whole("j", 1, below=n)
    return forall(unit, digit(q, state, unit) == v(unit))


@lemma(
    forall(
        q,
        m,
        v,
        y,
        is_below(off_line(q, m, v, y), m + 1)
        & if_else(on_line(q, m, v, y), off_line(q, m, v, y) == 0, off_line(q, m, v, y) >= 1),
    )
)
def distance_from_line(p: Proof) -> None:
    p.induct(m)
    p.by(off_line, total)


_row = term(
    lambda j, c: (
        if_else((j >= 1) & (c != v(j)), fall, 0) + if_else(j == 0, f(c), 0) + if_else(j == k, g(c), 0)
    ),
    MATRIX,
)


@lemma(
    forall(
        q,
        m,
        v,
        fall,
        f,
        g,
        k,
        y,
        additive(q, m, _row, y)
        == fall * off_line(q, m, v, y)
        + if_else(m >= 1, f(digit(q, y, 0)), 0)
        + if_else(k < m, g(digit(q, y, k)), 0),
    )
)
def unit_input(p: Proof) -> None:
    """A unit can see the distance from a line, and the values of unit 0 and of one other unit."""
    p.induct(m)
    p.by(additive, off_line, total)


def slope(height: Any, fall: Any, hold: Any) -> Term:
    """How fast the input to the value a of unit k grows with t, given the state z of the other layer."""
    own = height(k) - fall * off_line(q, n, u(k), z) + if_else(digit(q, z, k) == a, hold, 0)
    return mapping(z, k, a, if_else(a == 0, 0, own))


def over_units(table: Any, state: Term) -> Term:
    return total(n, lambda i: table(i, digit(q, state, i)))


def finite_part(finite: Any, state: Term, given: Term) -> Term:
    return over_units(finite(digit(q, given, 0)), state)


_steep = t * over_units(slope(height, fall, hold)(z), y) + finite_part(finite, y, z)


@lemma(
    forall(
        q,
        n,
        u,
        height,
        fall,
        hold,
        finite,
        t,
        exists(W, forall(y, z, softmax_coupling(q, n, W, y, z) == _steep)),
    )
)
def steep_tables(p: Proof) -> None:
    def parts(i: Term, a: Term) -> tuple[Any, ...]:
        scale = if_else(a == 0, 0, t)
        first, own = (
            mapping(k, scale * height(i) + finite(k, i, a)),
            mapping(k, if_else(k == a, scale * hold, 0)),
        )
        return u(i), -scale * fall, first, own, i

    tables = term(lambda i, a: mapping(v, fall, f, g, k, _row)(*parts(i, a)), TABLES)
    p.take(tables)
    p.introduce()
    slopes, rest = (part.args[1] for part in (_steep.args[0].args[1], _steep.args[1]))
    outer = softmax_coupling.function(q, n, tables, y, z)
    with p.proving(forall(i, terms(outer)(i) == t * slopes(i) + rest(i))) as inner:
        inner.by(unit_input(q, n, *parts(i, digit(q, y, i)), z), only=True)
    p.apply(added_sums(n, lambda i: t * slopes(i), rest, terms(outer)))
    p.apply(scaled_sum(n, t, slopes, lambda i: t * slopes(i)))
    p.by(once(p.goal.args[0]), once(outer))


@dataclass(frozen=True, eq=False)
class Lines:
    """Formulas on the lines that the busy units watch."""

    q: Term
    n: Term
    u: Term
    busy: Term

    def watches(self, unit: Term, state: Term) -> Term:
        return self.busy(unit) & on_line(self.q, self.n, self.u(unit), state)

    def sweeps(self, unit: Term, state: Term) -> Term:
        """The state is on the unit's line, but for the value of that unit."""
        j = whole("j", 1, below=self.n)
        return self.busy(unit) & forall(j, implies(j != unit, digit(self.q, state, j) == self.u(unit, j)))

    @property
    def are_apart(self) -> Term:
        h, i, j = whole("h", below=self.q**self.n), whole("i", below=self.n), whole("j", below=self.n)
        return forall(h, i, j, implies(self.watches(i, h), self.watches(j, h), i == j))


_lines = Lines(q, n, u, busy)
watches, sweeps, apart = _lines.watches, _lines.sweeps, _lines.are_apart
