"""Trusted: what decides a sympy formula, and families in t with their limits.

`algebra` is the way in for formulas. `translation` reads one as a term of the logic. `prover` proves it, with
`normal`, `folds` and `polynomials` for its normal form and `abstraction` for what z3 is told. `refutation`
looks for a witness, and `growth` takes limits. `limits` takes those of networks, for `symdbm.family`.
"""
