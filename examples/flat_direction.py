"""Check that an RBM with 4 visible and 4 hidden units is universal, with the standard library alone.

Let g(v) = b·v + Σ_j max(0, act_j(v)), and let A have the row (1, v) ⊗ (1, [act_j(v) > 0]) for each state v.
If no activation is zero, g is constant and A has rank 16, then the weights t·θ + A⁺·ln p tend to any
positive distribution p as t grows. Here θ is the direction below, and A⁺ a right inverse of A.
"""

from fractions import Fraction
from itertools import product

BIAS = (0, -6, -2, -1, 4)  # each is a constant, then the coefficients of v₁ to v₄
UNITS = [(-1, 6, -3, -4, 0), (3, -2, 2, -4, -4), (1, 2, -2, 4, -4), (-4, 5, 5, 2, 0)]


def rank(rows):
    found, rows = 0, [list(map(Fraction, row)) for row in rows]
    while rows:
        pivot = rows.pop()
        k = next((k for k, entry in enumerate(pivot) if entry), None)
        if k is not None:
            rows = [[a - b * row[k] / pivot[k] for a, b in zip(row, pivot)] for row in rows]
            found += 1
    return found


def is_flat(bias, units):
    heights, A = set(), []
    for v in product((0, 1), repeat=len(bias) - 1):
        linear, *activations = (sum(w * x for w, x in zip(row, (1, *v))) for row in (bias, *units))
        if 0 in activations:
            return False
        heights.add(linear + sum(max(0, a) for a in activations))
        A.append([x * h for x in (1, *v) for h in (1, *(a > 0 for a in activations))])
    return len(heights) == 1 and rank(A) == len(A)


if __name__ == "__main__":
    print("RBM(4, 4) is universal" if is_flat(BIAS, UNITS) else "The direction is rejected")
