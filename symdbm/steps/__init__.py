"""Families in t, their exact limits, and the steps that proofs are made of. See docs/steps.md."""

from symdbm.constructions.lines import family
from symdbm.errors import Undecided, Verdict
from symdbm.family import Family, limit
from symdbm.lemmas.tactics import Lemma, Proof, lemma
from symdbm.steps.domains import pairs, states, subsets, supports, tuples, units
from symdbm.steps.finite import cases
from symdbm.steps.formulas import cite, follows, proved, reader
from symdbm.steps.outcomes import Outcome
from symdbm.steps.reach import (
    Stage,
    each_layer,
    each_unit,
    gathered,
    impossible,
    reach,
    reaches,
    share,
    shares,
    stages,
    within,
)
from symdbm.steps.relations import identity, inequality, limit_of, tends
from symdbm.steps.results import Step, illustration, part, printed
from symdbm.steps.statements import Statement, Steps, earlier, statement

# These are left out of `__all__`, so that `import *` does not shadow sympy's.
from symdbm.symbolic.inert import Abs, Max, Min, Mod, ceiling, floor  # noqa: F401
from symdbm.symbolic.limits import Limit
from symdbm.symbolic.masses import normalised, unknowns
from symdbm.symbolic.size import size
from symdbm.verify.rejection import Rejected

__all__ = [
    "Family",
    "Lemma",
    "Limit",
    "Outcome",
    "Proof",
    "Rejected",
    "Stage",
    "Statement",
    "Step",
    "Steps",
    "Undecided",
    "Verdict",
    "cases",
    "cite",
    "each_layer",
    "each_unit",
    "earlier",
    "family",
    "follows",
    "gathered",
    "identity",
    "illustration",
    "impossible",
    "inequality",
    "lemma",
    "limit",
    "limit_of",
    "normalised",
    "pairs",
    "part",
    "printed",
    "proved",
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
