"""What is assumed of a symbol, of an array's entries or of a function's values."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import sympy

from symdbm.logic.terms import Term, all_of, floor
from symdbm.symbolic.size import Size

SIGNS = {"negative": -1, "zero": 0, "positive": 1}


@dataclass(frozen=True)
class Assumed:
    """A proof uses the sign, wholeness, parity and least value. A witness meets all of the `facts`."""

    facts: frozenset[tuple[str, bool]]
    """In sympy's words, with all that they imply."""
    least: int | None = None

    @classmethod
    def of(cls, unknown: Any) -> "Assumed":
        """From a symbol, an `IndexedBase` or an undefined `Function`."""
        if isinstance(unknown, sympy.Idx):
            unknown = unknown.label
        is_function = isinstance(unknown, sympy.FunctionClass)
        facts = unknown.default_assumptions if is_function else unknown.assumptions0
        known = frozenset((fact, holds) for fact, holds in facts.items() if holds is not None)
        return cls(known, unknown.least if isinstance(unknown, Size) else None)

    def says(self, fact: str, holds: bool = True) -> bool:
        return (fact, holds) in self.facts

    @cached_property
    def signs(self) -> frozenset[int]:
        excluded = [sign for fact, sign in SIGNS.items() if self.says("real") and self.says(fact, False)]
        return frozenset(SIGNS.values()).difference(excluded)

    @property
    def stride(self) -> int:
        return 2 if self.says("even") or self.says("odd") else 1

    @property
    def first(self) -> int | None:
        """The least value, if the values are the whole numbers from there on in steps of `stride`."""
        if not self.says("integer") or 1 not in self.signs:
            return None
        if -1 in self.signs:
            return self.least
        if 0 in self.signs:
            return 0
        return max(self.least or 1, 2 if self.says("even") else 1)

    def formula(self, x: Term) -> Term:
        """What a proof may use, but for x being whole."""
        parts = [other for sign, other in ((-1, x >= 0), (0, x != 0), (1, x <= 0)) if sign not in self.signs]
        if self.least is not None:
            parts.append(x >= self.least)
        if self.stride == 2:
            parts.append(x == 2 * floor(x / 2) + int(self.says("odd")))
        return all_of(*parts)

    def is_formula(self, whole: bool) -> bool:
        """Whether a real or whole number that meets `formula` meets all of the facts."""
        used = {fact: False for fact, sign in SIGNS.items() if sign not in self.signs}
        used |= {fact: True for fact in ("even", "odd") if self.says(fact)}
        used["integer" if whole else "real"] = True
        if self.says("integer", False) and whole:
            return False
        return self.facts <= Assumed.of(sympy.Dummy(**used)).facts

    def admits(self, value: Fraction | int) -> bool:
        number = sympy.Rational(*value.as_integer_ratio())
        if self.least is not None and value < self.least:
            return False
        return all(getattr(number, f"is_{fact}") is holds for fact, holds in self.facts)


def from_on(least: int) -> Assumed:
    return Assumed.of(Size("", least))


REAL_NUMBER = Assumed.of(sympy.Dummy(real=True))
