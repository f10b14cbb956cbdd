"""A target and an epsilon as the user gives them, irrational ones included, as claims about rationals."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from symdbm.checking import Result
from symdbm.claims.approximates import Approximates
from symdbm.errors import Verdict
from symdbm.exact import integer, rational, text
from symdbm.files.targets import read_target
from symdbm.files.targets.tables import listed

DIGITS = 30
"""Of an irrational epsilon. Irrational weights get so many more than epsilon has leading zeros."""


@dataclass(frozen=True)
class Goal:
    """`claim` implies what was asked. The true epsilon lies between its own and `ceiling`."""

    claim: Approximates
    ceiling: Fraction
    notes: tuple[str, ...] = ()

    @property
    def implied(self) -> Approximates:
        """A claim about the rational target alone, which a network that meets the goal also meets."""
        claim = self.claim
        return replace(claim, epsilon=self.ceiling + claim.drift * (self.ceiling + 3), within=Fraction(0))

    def at(self, epsilon: Fraction) -> "Goal":
        return Goal(replace(self.claim, epsilon=epsilon), epsilon, self.notes)

    def answer(self, result: Result) -> Result:
        """From the verdict on `claim`, the verdict on what was asked."""
        result = replace(result, notes=self.notes)
        if result.verdict is Verdict.REFUTED and not (result.kl and result.kl.above(self.ceiling)):
            reason = f"the KL was not told apart from epsilon, which is known to {DIGITS} digits"
            return replace(result, verdict=Verdict.UNDECIDED, reason=reason)
        return result


def read_goal(target: Any, epsilon: Any, inputs: int = 0, **reading: Any) -> Goal:
    """Epsilon, and the weights of a mapping or a vector, may be exact sympy numbers."""
    low, high, notes = _epsilon(epsilon)
    digits = DIGITS + max(low.denominator.bit_length() - low.numerator.bit_length(), 0) * 3 // 10
    target, within = _rounded(target, digits)
    if within:
        notes += (f"the claim has decimals for the irrational weights, each right to a share {text(within)}",)
    read = read_target(target, **reading)
    claim = Approximates(read.distribution, low, integer(inputs, "inputs"), within)
    return Goal(claim, high, read.notes + notes + _inputs(claim))


def amended(claim: Approximates, epsilon: Any, inputs: int) -> Goal:
    """A new question about a claim's own target."""
    low, high, notes = _epsilon(epsilon)
    claim = replace(claim, epsilon=low, inputs=integer(inputs, "inputs"))
    return Goal(claim, high, notes + _inputs(claim))


def _inputs(claim: Approximates) -> tuple[str, ...]:
    """Their names, since a network puts a table's columns in its own order before the first are taken."""
    names = [variable.name for variable in claim.target.variables[: claim.inputs]]
    return (f"inputs: {listed(names)}",) if names else ()


def _epsilon(epsilon: Any) -> tuple[Fraction, Fraction, tuple[str, ...]]:
    if not _is_symbolic(epsilon):
        return rational(epsilon), rational(epsilon), ()
    low, high = _bracket(epsilon, DIGITS)
    return low, high, (f"epsilon is {epsilon}, and the claim rounds it down",)


def _rounded(target: Any, digits: int) -> tuple[Any, Fraction]:
    """The target with decimals for its irrational weights, and a bound on their relative error."""
    if isinstance(target, Mapping):
        weights = list(target.values())
    elif _may_be_vector(target):
        weights = list(target)
    else:
        return target, Fraction(0)
    if not any(map(_is_symbolic, weights)):
        return target, Fraction(0)
    within = Fraction(1, 10**digits)

    @cache
    def decimal(weight: Any) -> Fraction:
        low, high = _bracket(weight, digits + 2)
        assert high <= low * (1 + within)
        return low

    weights = [decimal(weight) if _is_symbolic(weight) else weight for weight in weights]
    return dict(zip(target, weights)) if isinstance(target, Mapping) else weights, within


def _may_be_vector(target: Any) -> bool:
    if isinstance(target, np.ndarray):
        return target.dtype == object and target.ndim == 1
    return isinstance(target, list | tuple) or (getattr(target, "is_Matrix", False) and 1 in target.shape)


def _is_symbolic(value: Any) -> bool:
    """Whether it is a sympy expression other than a plain number, without importing sympy to ask."""
    return hasattr(value, "as_coeff_Mul") and not value.is_Number


def _bracket(number: Any, digits: int) -> tuple[Fraction, Fraction]:
    from symdbm.symbolic.reals import bracket

    return bracket(number, digits)
