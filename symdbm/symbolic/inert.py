"""Functions that keep their arguments.

sympy's own of these names rewrite themselves as they are made, by floats or by rules that may be wrong, so a
step would not see what was written. These print like sympy's, whose printers go by a class's name.
"""

from typing import Any

import sympy
from sympy.printing.precedence import PRECEDENCE, precedence


class Inert(sympy.Function):
    is_number = False  # or sympy would take its sign from a float


class Abs(Inert):
    nargs = 1


class floor(Inert):
    nargs = 1


class ceiling(Inert):
    nargs = 1


class Mod(Inert):
    """The remainder, with the sign of the divisor."""

    nargs = 2

    def _latex(self, printer: Any, exp: str = "") -> str:
        """In brackets, since sympy's form does not show where a product or an inner remainder ends."""
        a, b = (printer.parenthesize(x, PRECEDENCE["Mul"]) for x in self.args)
        words = rf"\left({a} \bmod {b}\right)"
        return f"{words}^{{{exp}}}" if exp else words


class Max(Inert):
    pass


class Min(Inert):
    pass


class Kept(Inert):
    """A real number as it was written, which sympy's rules for exp, log and powers cannot look into."""

    nargs = 1
    is_real = True

    def doit(self, **hints: Any) -> Any:
        return self.args[0].doit(**hints)

    def _eval_evalf(self, precision: int) -> Any:
        return self.args[0]._eval_evalf(precision)

    @property
    def precedence(self) -> int:
        return precedence(self.args[0])

    def _sympystr(self, printer: Any) -> str:
        return printer.doprint(self.args[0])

    def _latex(self, printer: Any, exp: str = "") -> str:
        words = printer.parenthesize(self.args[0], PRECEDENCE["Pow" if exp else "Add"])
        return f"{{{words}}}^{{{exp}}}" if exp else words
