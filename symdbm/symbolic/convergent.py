"""A family's limit, found by leading terms, as a theorem of the logic."""

from collections.abc import Sequence
from typing import Any

from symdbm.errors import InputError
from symdbm.logic import Term, Theorem, converges, define, forall, if_else, mapping, real, term, whole
from symdbm.logic.certificates import listed
from symdbm.logic.machines import dbm_marginal
from symdbm.logic.theorems import _theorem
from symdbm.symbolic.expressions import logic_term
from symdbm.symbolic.limits import limit_of_layer
from symdbm.symbolic.linear import LinearLayers


class Convergent:
    """An undirected family of binary units, whose only symbol is t. `marginal(t, x)` is its visible one."""

    def __init__(self, family: LinearLayers) -> None:
        if family.directed_layers or family.levels != 2 or family.symbols:
            raise InputError("the logic takes the limit of a binary RBM or DBM with no symbol but t")
        t, (l, i, j, x) = real("t"), map(whole, "lijx")

        def table(entries: Any, indices: Sequence[Term]) -> Term:
            if not indices:
                return logic_term(entries, {family.t: t})
            value = term(0)
            # The logic counts a layer's units from the lowest bit.
            for k, entry in reversed(list(enumerate(entries if indices[0] is l else entries[::-1]))):
                value = if_else(indices[0] == k, table(entry, indices[1:]), value)
            return value

        W = define("W", (t, l, i, j), table(family.W, (l, i, j)))
        b = define("b", (t, l, i), table(family.b, (l, i)))
        sizes = listed(dict(enumerate(family.sizes)), family.sizes[0], "l")
        self.family, self.marginal = (
            family,
            mapping(t, x, dbm_marginal(sizes, W(t), b(t), family.depth, 0, x)),
        )

    def limit(self) -> Theorem:
        found, x = limit_of_layer(self.family, 0), whole("x", below=self.family.cube().size)
        masses = listed({state: logic_term(mass, {}) for state, mass in found.masses.items()})
        formula = forall(x, converges(lambda t: self.marginal(t, x), masses(x)))
        return _theorem(formula, sources=["rests on the limit of a family, by leading terms"])
