"""The normal form of a term. Where the hypotheses hold and the term has a value, its form has that value."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from flint import arb, fmpz

from symdbm.errors import Undecided
from symdbm.logic.functions import exp, product, total
from symdbm.logic.terms import REAL, WHOLE, Node, Term, floor, if_else
from symdbm.symbolic.folds import product_form, total_form
from symdbm.symbolic.polynomials import Atom, Form, Monomial, Number
from symdbm.symbolic.primitives import applied, binomial, cos, kind, log, natural, pi, raised, sin

if TYPE_CHECKING:
    from symdbm.symbolic.prover import Prover

MAX_TURNS = 8
"""The highest multiple of an angle that is written in its sine and cosine."""


def normal_form(x: Term, known: "Prover") -> Form:
    ring, form, op = known.ring, known.form, kind(x)
    if op in ("floor", total, product, binomial) and not x.free:
        with suppress(Undecided):
            if not isinstance(number := known.value(x), arb):
                return ring.number(number)
    match op:
        case "constant":
            return ring.number(int(x.data) if x.data.denominator == 1 else x.data)
        case "variable":
            return ring.opaque(x)
        case "real":
            return form(x.args[0])
        case "negative":
            return form(x.args[0]) * -1
        case "+":
            return form(x.args[0]) + form(x.args[1])
        case "-":
            return form(x.args[0]) - form(x.args[1])
        case "*":
            return form(x.args[0]) * form(x.args[1])
        case "/":
            return form(x.args[0]) * form(x.args[1]).inverse
        case "apply":
            function, arguments = applied(x)
            return ring.opaque(function(*(form(y).term for y in arguments)))
        case "if":
            return _choice(known, *x.args)
        case "floor":
            return _floor(known, x.args[0])
    return RULES[op](known, *x.args)


def _choice(known: "Prover", condition: Term, then: Term, otherwise: Term) -> Form:
    if known.shows(condition):
        return known.form(then)
    if known.shows(~condition):
        return known.form(otherwise)
    branches = known.given(condition).form(then), known.given(~condition).form(otherwise)
    return known.ring.opaque(if_else(_tidied(known, condition), branches[0].term, branches[1].term))


def _tidied(known: "Prover", condition: Term) -> Term:
    if not condition.args:
        return condition
    if condition.op in ("and", "or", "not"):
        return Node(condition.op, condition.sort, tuple(_tidied(known, part) for part in condition.args))
    gap = known.form(condition.args[0] - condition.args[1])
    return Node(condition.op, condition.sort, (gap.term, known.ring.number(0).term))


def _power(known: "Prover", base: Term, exponent: Term) -> Form:
    if (number := known.form(exponent).constant) is not None and number.denominator == 1:
        return known.form(base) ** int(number)
    if known.shows(base > 0):
        return known.form(exp(exponent * log(base)))
    if not is_whole(exponent, known):
        # The exponent may be whole though that is not seen, and then a negative base has a power too.
        if number is None and not known.shows(base >= 0):
            raise Undecided("a base is not known to be 0 or more, nor its exponent to be whole")
        return known.form(if_else(base > 0, exp(exponent * log(base)), if_else(exponent == 0, 1, 0)))
    up, down = (product(natural(count), lambda _: base) for count in (exponent, -exponent))
    return known.form(if_else(exponent >= 0, up, 1 / down))


def _binomial(known: "Prover", n: Term, k: Term) -> Form:
    if known.form(k).constant is None:
        return known.ring.opaque(binomial(known.form(n).term, known.form(k).term))
    return known.form(if_else(k >= 0, product(natural(k), lambda i: (n - i) / (i + 1)), 0))


def _rotation(known: "Prover", angle: Term) -> tuple[Form, Form]:
    """Its cosine and sine, by the addition formulas."""
    ring = known.ring
    c, s = ring.number(1), ring.number(0)
    for monomial, coefficient in known.form(angle).terms.items():
        turns = abs(coefficient.numerator) if abs(coefficient.numerator) <= MAX_TURNS else 1
        part = Form(ring, [(monomial, Fraction(abs(coefficient), turns))]).term
        a, b = ring.opaque(cos(part)), ring.opaque(sin(part)) * (1 if coefficient > 0 else -1)
        for _ in range(turns):
            c, s = c * a - s * b, s * a + c * b
    return c, s


def log_form(x: Form, known: "Prover") -> Form:
    """Each factor of known sign gets a log of its own. The rest together are then positive too."""
    ring = known.ring
    number, exponents = x.factors
    logs = [ring.opaque(log(p), ring.number(p)) * e for p, e in _primes(abs(number))]
    rest = ring.number(1 if number > 0 else -1)
    for atom, e in exponents.items():
        if atom.is_exp:
            logs.append(atom.inner * e)
            continue
        factor = ring.monomial({atom: 1})
        if sign := known.sign(atom.term):
            logs.append(ring.opaque(log((factor * sign).term), factor * sign) * e)
            rest *= sign ** abs(e)
        else:
            rest *= ring.monomial({atom: e})
    if rest.constant is None:
        logs.append(ring.opaque(log(rest.term), rest))
    elif rest.constant != 1:
        raise Undecided("the argument of a log is negative")
    return ring.total(logs)


def _primes(number: Fraction) -> list[tuple[int, int]]:
    """The last factor of a long number may not be prime."""
    found = [
        (int(p), int(e) * sign)
        for part, sign in ((fmpz(number.numerator), 1), (fmpz(number.denominator), -1))
        for p, e in (part.factor() if part < 2**64 else part.factor(trial_limit=1000))
    ]
    assert math.prod(Fraction(p) ** e for p, e in found) == number
    return found


def _floor(known: "Prover", x: Term) -> Form:
    """What is whole comes out of it."""
    form = known.form(x)
    if _is_whole_as_written(x, known):
        return form
    whole = Form(known.ring, ((m, _whole_part(m, c, known)) for m, c in form.terms.items()))
    rest = form - whole
    return whole if rest.constant is not None else whole + known.ring.opaque(floor(rest.term), rest)


def is_whole(x: Term, known: "Prover") -> bool:
    if _is_whole_as_written(x, known):
        return True
    return all(_whole_part(m, c, known) == c for m, c in known.form(x).terms.items())


def _is_whole_as_written(x: Term, known: "Prover") -> bool:
    op = kind(x)
    if x.sort == WHOLE or op == "real":
        return True
    if op == "constant":
        return x.data.denominator == 1
    if op in (total, product):
        return _is_whole_as_written(x.args[1](known.index(x)), known)
    if op not in ("+", "-", "*", "negative", "if", binomial, raised):
        return False
    numbers = (y for y in x.args if y.sort == REAL)
    return all(_is_whole_as_written(y, known) for y in numbers) and (
        op is not raised or known.shows(x.args[1] >= 0)
    )


def _whole_part(monomial: Monomial, coefficient: Number, known: "Prover") -> Number:
    """A c near the coefficient, such that c times the monomial is whole."""
    rest = Fraction(coefficient)
    for atom, e in monomial:
        if power := _as_power(atom):
            base, exponent = power[0], power[1] * e
            # 2ⁿ/4 is 2^(n − 2).
            while (p := base.constant) and rest.denominator % p == 0 and known.shows(exponent.term >= 1):
                rest, exponent = rest * p, exponent - 1
            factor = raised(base.term, exponent.term)
        else:
            factor = raised(atom.term, e)
        if not _is_whole_as_written(factor, known):
            return 0
    return coefficient if rest.denominator == 1 else coefficient // 1


def _as_power(atom: Atom) -> tuple[Form, Form] | None:
    """b and k, for exp(k·log b)."""
    logs = [inner for inner in atom.inner.atoms if kind(inner.term) is log]
    if not atom.is_exp or len(logs) != 1:
        return None
    exponent = atom.inner.coefficient(logs[0])
    return (logs[0].inner, exponent) if exponent else None


RULES: Mapping[Any, Callable[..., Form]] = {
    exp: lambda known, x: known.ring.exp(known.form(x)),
    log: lambda known, x: log_form(known.form(x), known),
    natural: lambda known, x: known.form(x),
    cos: lambda known, x: _rotation(known, x)[0],
    sin: lambda known, x: _rotation(known, x)[1],
    pi: lambda known: known.ring.opaque(pi()),
    raised: _power,
    binomial: _binomial,
    total: total_form,
    product: product_form,
}
