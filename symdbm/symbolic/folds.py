"""The normal forms of finite sums and products. `count` is 0 or more wherever they have values."""

import math
from typing import TYPE_CHECKING

from symdbm.logic.functions import exp, product, total
from symdbm.logic.terms import Term, Variable, if_else, mapping
from symdbm.symbolic.polynomials import Atom, Form, Monomial
from symdbm.symbolic.primitives import binomial, kind, log, natural

if TYPE_CHECKING:
    from symdbm.symbolic.prover import Prover

MAX_WRITTEN_OUT = 1024
MAX_PEELED = 24


def total_form(known: "Prover", count: Term, entry: Term) -> Form:
    if (shorter := _by_pascal(known, count, entry)) is not None:
        return known.form(shorter)
    count, last = _peeled(known, count, entry)
    if not known.form(count):
        return known.ring.total(last)
    i = known.index(count, entry)
    return known.ring.total([_by_linearity(known, count, i, known.given(i < count).form(entry(i))), *last])


def product_form(known: "Prover", count: Term, entry: Term) -> Form:
    count, last = _peeled(known, count, entry)
    i = known.index(count, entry)
    inside = known.given(i < count)
    if not known.form(count):
        first = known.ring.number(1)
    elif inside.shows(entry(i) > 0):
        first = known.form(exp(total(count, mapping(i, log(entry(i))))))
    else:
        first = known.ring.opaque(product(count, mapping(i, inside.form(entry(i)).term)))
    return math.prod(last, start=first)


def _peeled(known: "Prover", count: Term, entry: Term) -> tuple[Term, list[Form]]:
    """A count of n + 2 becomes n, with the last two entries apart."""
    length = known.form(count)
    extra = math.floor(length.terms.get((), 0))
    if extra > (MAX_PEELED if length.constant is None else MAX_WRITTEN_OUT):
        extra %= MAX_PEELED
    last: list[Form] = []
    while len(last) < extra and (length.constant is not None or known.shows(length.term >= 1)):
        length -= 1
        last.append(known.form(entry(natural(length.term))))
    return natural(length.term), last


def _by_linearity(known: "Prover", count: Term, i: Variable, summand: Form) -> Form:
    groups = summand.grouped(lambda atom: i.shape in atom.term.free)
    result = known.ring.total(
        factor * _monomial_sum(known, count, i, moving) for moving, factor in groups.items()
    )
    if known.shows(count > 0) or all(known.has_value(factor.term) for factor in groups.values()):
        return result
    # The sum of 1/n over an empty range is 0, and not n/n.
    return known.form(if_else(count > 0, result.term, 0))


def _monomial_sum(known: "Prover", count: Term, i: Variable, monomial: Monomial) -> Form:
    if not monomial:
        return known.form(count)
    whole = total(count, mapping(i, Form(known.ring, [(monomial, 1)]).term))
    if whole.shape not in known.forms:
        known.forms[whole.shape] = _telescoped(known, count, i, monomial) or known.ring.opaque(whole)
    return known.forms[whole.shape]


def _telescoped(known: "Prover", count: Term, i: Variable, monomial: Monomial) -> Form | None:
    """For m = i^d·q^i. If F(i + 1) − F(i) = c·m + lower terms, then c·Σ m = F(count) − F(0) − Σ those."""

    def moves(atom: Atom) -> bool:
        return i.shape in atom.term.free

    index = known.form(i)
    for atom, e in monomial:
        is_geometric = atom.is_exp and list(atom.inner.grouped(moves)) == list(index.terms)
        if not is_geometric and not (atom in index.atoms and e > 0):
            return None
    m = Form(known.ring, [(monomial, 1)])
    F = mapping(i, (m if any(atom.is_exp for atom in m.atoms) else m * index).term)
    if not known.has_value(F(i)):
        return None
    difference = known.form(F(i + 1) - F(i))
    c = difference.grouped(moves).get(monomial)
    if c is None or not known.shows(c.term != 0):
        return None
    return (known.form(F(count) - F(0)) - _by_linearity(known, count, i, difference - c * m)) * c.inverse


def _by_pascal(known: "Prover", count: Term, entry: Term) -> Term | None:
    """Σ C(n + 1, i)·h(i) is Σ C(n, i)·(h(i) + h(i + 1)), each over the whole of its row."""
    n = known.form(count) - 2
    if n.constant is not None or not 0 <= n.terms.get((), 0) <= MAX_PEELED:
        return None
    i = known.index(count, entry)
    factors = _factors(entry(i))
    for place, factor in enumerate(factors):
        if kind(factor) is not binomial or not known.shows(n.term >= 0):
            continue
        if known.given(i < count).shows((factor.args[0] == n.term + 1) & (factor.args[1] == i)):
            h = mapping(i, math.prod(factors[:place] + factors[place + 1 :]))
            return total(natural(n.term + 1), mapping(i, binomial(n.term, i) * (h(i) + h(i + 1))))
    return None


def _factors(x: Term) -> list[Term]:
    return [factor for part in x.args for factor in _factors(part)] if x.op == "*" else [x]
