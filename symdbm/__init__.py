"""A proof assistant for what Boltzmann machines can represent.

Symbolic limits and proof steps are in `symdbm.steps`, which imports sympy; nothing here does.
"""

from symdbm.building import build
from symdbm.checking import Result
from symdbm.cube.states import Cube
from symdbm.errors import InputError, LimitError, Undecided, Verdict
from symdbm.files.export import NotProved, export
from symdbm.files.load import load
from symdbm.files.network_file import save
from symdbm.files.peers import from_sklearn, to_dimod, to_sklearn
from symdbm.files.targets import read_target
from symdbm.impossibility import impossible
from symdbm.model.bounds import Bounds
from symdbm.model.distribution import Distribution
from symdbm.model.variables import Variable
from symdbm.network import Blueprint, Network
from symdbm.plans.evaluation import Evaluation
from symdbm.plans.scoring import Score
from symdbm.recheck import check, evaluate, sample, score
from symdbm.sizes import search, universal

__all__ = [
    "Blueprint",
    "Bounds",
    "Cube",
    "Distribution",
    "Evaluation",
    "InputError",
    "LimitError",
    "Network",
    "NotProved",
    "Result",
    "Score",
    "Undecided",
    "Variable",
    "Verdict",
    "build",
    "check",
    "evaluate",
    "export",
    "from_sklearn",
    "impossible",
    "load",
    "read_target",
    "sample",
    "save",
    "score",
    "search",
    "to_dimod",
    "to_sklearn",
    "universal",
]
