"""What every kind of claim provides: its checker, its text and its JSON."""

from abc import ABC, abstractmethod
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from symdbm.errors import InputError, Verdict
from symdbm.exact import shown
from symdbm.model.architecture import Architecture
from symdbm.model.bounds import Bounds
from symdbm.model.variables import Variable
from symdbm.verify.rejection import Rejected


@dataclass(frozen=True, repr=False)
class Finding:
    """What a checker found."""

    verdict: Verdict
    reason: str = ""
    """The witness of a refutation, or why there is no answer."""
    kl: Bounds | None = None
    """The divergence; with inputs, the largest of the conditionals'."""
    rejection: Rejected | None = None
    """Where a certificate fails. That leaves its claim open."""


class Claim(ABC):
    """A claim is only words until its checker has replayed it."""

    keys: ClassVar[tuple[str, ...]]
    """Its keys in a file. The first tells it from every other kind."""
    needs_weights: ClassVar[bool] = True
    is_certificate: ClassVar[bool] = False
    """Whether it is about the architecture, so that any weights are only evidence."""
    scope: ClassVar[str]

    @property
    @abstractmethod
    def rests_on(self) -> str: ...

    @property
    def precision(self) -> tuple[int, int] | None:
        """If `check` needs sums, and so takes a `planner`: bits that may do, and how many more to try."""
        return None

    @abstractmethod
    def check(self, network: Any, executor: Executor | None = None) -> Finding: ...

    @abstractmethod
    def to_json(self) -> dict[str, Any]: ...

    @classmethod
    @abstractmethod
    def from_json(
        cls, data: dict[str, Any], network: Architecture, variables: tuple[Variable, ...]
    ) -> Self: ...

    def facts(self, found: Finding) -> dict[str, Any]:
        """What a result's JSON has for this kind of claim alone."""
        return {}


def read_claim(data: dict[str, Any], network: Architecture, variables: tuple[Variable, ...]) -> Claim:
    kinds = {kind.keys[0]: kind for kind in Claim.__subclasses__()}
    kind = next((kinds[key] for key in sorted(kinds) if key in data), None)
    if kind is None:
        raise InputError(f"the claim is of no known kind: it has none of {', '.join(map(shown, kinds))}")
    # To pass over part of a claim would be to call it proved unread.
    if unknown := data.keys() - kind.keys:
        raise InputError(f"the claim has {shown(min(unknown))}, which cannot be checked with the rest of it")
    return kind.from_json(data, network, variables)
