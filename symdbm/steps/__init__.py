"""Families in t, their exact limits, and the steps that proofs are made of. See docs/steps.md."""

from symdbm.constructions.lines import family
from symdbm.errors import Undecided, Verdict
from symdbm.steps.finite import cases, pairs, states, subsets, supports, tuples, units
from symdbm.steps.reach import (
    Stage,
    each_layer,
    each_unit,
    gathered,
    reach,
    reaches,
    share,
    shares,
    stages,
    within,
)
from symdbm.steps.relations import identity, inequality, limit_of, size, tends
from symdbm.steps.results import Outcome, Step, illustration, part, printed
from symdbm.steps.statements import Statement, cite, earlier, reader, statement
from symdbm.symbolic.family import Family
from symdbm.symbolic.limits import Limit, limit
from symdbm.symbolic.masses import normalised, unknowns
from symdbm.verify.kernel import Rejected

__all__ = [
    "Family",
    "Limit",
    "Outcome",
    "Rejected",
    "Stage",
    "Statement",
    "Step",
    "Undecided",
    "Verdict",
    "cases",
    "cite",
    "each_layer",
    "each_unit",
    "earlier",
    "family",
    "gathered",
    "identity",
    "illustration",
    "inequality",
    "limit",
    "limit_of",
    "normalised",
    "pairs",
    "part",
    "printed",
    "reach",
    "reaches",
    "reader",
    "share",
    "shares",
    "size",
    "stages",
    "statement",
    "states",
    "subsets",
    "supports",
    "tends",
    "tuples",
    "units",
    "unknowns",
    "within",
]
