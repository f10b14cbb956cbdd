"""sympy expressions as text for steps and messages."""

from itertools import islice
from typing import Any

import sympy

from symdbm.exact import shown

MAX_NODES = 200
MAX_LENGTH = 400


def is_short(x: Any) -> bool:
    """A long one is not printed: its parts may be shared, and its text far longer than it is."""
    parts = list(islice(sympy.preorder_traversal(x), MAX_NODES))
    numbers = (max(abs(y.p), y.q) for y in parts if isinstance(y, sympy.Rational))
    return len(parts) < MAX_NODES and all(number < 10**MAX_LENGTH for number in numbers)


def brief(x: Any) -> str:
    words = str(x) if is_short(x) else "…"
    return words if len(words) <= MAX_LENGTH else f"{words[:MAX_LENGTH]}…"


def quoted(x: Any) -> str:
    return shown(str(x)) if is_short(x) else "a long formula"
