"""Functions that keep their arguments.

sympy's own of these names rewrite themselves as they are made, by floats or by rules that may be wrong, so a
step would not see what was written. These print like sympy's, whose printers go by a class's name.
"""

from typing import Any

import sympy
from sympy.printing.precedence import PRECEDENCE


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
