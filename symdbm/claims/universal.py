"""The claim that an architecture approximates every distribution."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, Self

from symdbm.claims.claim import Claim, Finding
from symdbm.errors import InputError, Verdict
from symdbm.model.architecture import Architecture
from symdbm.model.fields import field
from symdbm.model.layers import Exact
from symdbm.model.variables import Variable
from symdbm.verify.kernel import check_universal
from symdbm.verify.rejection import Rejected


@dataclass(frozen=True)
class Universal(Claim):
    """The network's weights are the direction that shows it."""

    helpers: tuple[int, ...] = ()
    flat: bool | tuple[str, ...] = False
    """The states under the top layer that the flat rule is to reach: True for all, False for the top rule."""

    keys = "universal", "helpers", "flat"
    is_certificate = True
    scope = "all targets, for this architecture"

    @property
    def rests_on(self) -> str:
        return (
            f"the kernel's {'top' if self.flat is False else 'flat'}, layer and stacking rules, on integers"
        )

    def flat_states(self, network: Architecture) -> Sequence[int] | None:
        """The flat set as the kernel takes it."""
        cube = network.cube(network.depth - 1)
        if isinstance(self.flat, bool):
            return range(cube.size) if self.flat else None
        return list(map(cube.parse, self.flat))

    def __str__(self) -> str:
        return "every distribution on the visible units is approximated"

    def check(self, network: Exact, executor: Executor | None = None) -> Finding:
        try:
            check_universal(network, self.helpers, self.flat_states(network))
        except Rejected as rejection:
            return Finding(Verdict.REJECTED, str(rejection), rejection=rejection)
        return Finding(Verdict.PROVED)

    def facts(self, found: Finding) -> dict[str, Any]:
        if found.rejection is None:
            return {}
        return {key: getattr(found.rejection, key) for key in ("layer", "unit", "state")}

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"universal": True, "helpers": self.helpers}
        if self.flat is not False:
            data["flat"] = self.flat
        return data

    @classmethod
    def from_json(cls, data: dict[str, Any], network: Architecture, variables: tuple[Variable, ...]) -> Self:
        helpers = field(data, "helpers", list, [])
        if data["universal"] is not True or not all(type(unit) is int for unit in helpers):
            raise InputError('a certificate claims "universal": true, with "helpers" a list of unit numbers')
        flat = data.get("flat", False)
        if not isinstance(flat, bool | list):
            raise InputError('"flat" is true, or a list of states of the layer under the top one')
        return cls(tuple(helpers), flat if isinstance(flat, bool) else tuple(flat))
