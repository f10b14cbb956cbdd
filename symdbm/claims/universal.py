"""The claim that an architecture approximates every distribution."""

from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, Self

from symdbm.claims.claim import Claim, Finding
from symdbm.errors import InputError, Rejected, Verdict
from symdbm.model.architecture import Architecture
from symdbm.model.fields import field
from symdbm.model.layers import Exact
from symdbm.model.variables import Variable
from symdbm.verify.kernel import check_universal


@dataclass(frozen=True)
class Universal(Claim):
    """The network's weights are the direction that shows it."""

    helpers: tuple[int, ...] = ()

    keys = "universal", "helpers"
    is_certificate = True
    scope = "all targets, for this architecture"
    rests_on = "the kernel's top, layer and stacking rules, on integers"

    def __str__(self) -> str:
        return "every distribution on the visible units is approximated"

    def check(self, network: Exact, executor: Executor | None = None) -> Finding:
        try:
            check_universal(network, self.helpers)
        except Rejected as rejection:
            return Finding(Verdict.REJECTED, str(rejection), rejection=rejection)
        return Finding(Verdict.PROVED)

    def facts(self, found: Finding) -> dict[str, Any]:
        if found.rejection is None:
            return {}
        return {key: getattr(found.rejection, key) for key in ("layer", "unit", "state")}

    def to_json(self) -> dict[str, Any]:
        return {"universal": True, "helpers": self.helpers}

    @classmethod
    def from_json(cls, data: dict[str, Any], network: Architecture, variables: tuple[Variable, ...]) -> Self:
        helpers = field(data, "helpers", list, [])
        if data["universal"] is not True or not all(type(unit) is int for unit in helpers):
            raise InputError('a certificate claims "universal": true, with "helpers" a list of unit numbers')
        return cls(tuple(helpers))
