"""A construction is anything that proposes networks for a claim: an iterator of proposals, the best first."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice

import numpy as np

from symdbm.checking import Result
from symdbm.claims.approximates import Approximates
from symdbm.constructions import fitting
from symdbm.constructions.designs import design, smallest_rbm
from symdbm.constructions.rbm import pairs
from symdbm.constructions.steepness import approximate
from symdbm.errors import LimitError
from symdbm.model.architecture import Architecture, Kind
from symdbm.network import Network


@dataclass(frozen=True)
class Proposal:
    """A network that carries its claim."""

    network: Network
    notes: tuple[str, ...]
    checked: Result | None = None
    """The checker's answer, where the construction had to ask it anyway."""


@dataclass(frozen=True)
class Constructions:
    """The ways to a network of one kind for one claim. A size is an RBM's hidden units, or else the depth."""

    kind: Kind
    claim: Approximates
    effort: int = 1
    executor: Executor | None = None

    def smallest(self, at_least: int) -> Iterator[Proposal]:
        """A fit, unless a closed form is smaller. At equal sizes the fit has the smaller weights."""
        fits = list(self.fitted(at_least))
        if fits and self._size(fits[0].network) > at_least:
            with suppress(LimitError):
                if self._closed_size < self._size(fits[0].network):
                    yield from self.closed_form(self._closed_method)
        yield from fits
        yield from self.closed_form(self._closed_method)

    def fitted(self, at_least: int) -> Iterator[Proposal]:
        sizes = range(at_least, self._ample + 1)
        return _fits(fitting.smallest_fits(self.kind, self.claim, sizes, self.effort, self.executor))

    def closed_form(self, method: str | None, bounded: bool = False) -> Iterator[Proposal]:
        result = approximate(self.kind, self.claim, method, bounded, self.executor)
        yield Proposal(result.network, result.notes, result)

    def of_shape(self, shape: Architecture) -> Iterator[Proposal]:
        """Those that may meet the claim, and then fits that claim the looser bound which they reach."""
        meeting, missing = fitting.best_fits(shape, self.claim, self.effort, self.executor)
        return chain(_fits(meeting), self._widened(shape), _fits(missing))

    def _widened(self, shape: Architecture) -> Iterator[Proposal]:
        """A closed form, if it has this shape or idle hidden units give it that."""
        size, target = self._size(shape), self.claim.target
        if shape.sizes != fitting.narrow(self.kind, target.cube, size).sizes:
            return
        if not self.kind.deep and size < min(len(target) // target.cube.q**2 - 1, self._ample):
            return  # it would take a search to learn as much
        with suppress(LimitError):
            if self._closed_size == size:
                yield from self.closed_form(self._closed_method)
            elif self._closed_size < size and not self.kind.deep:
                for proposal in self.closed_form(self._closed_method):
                    yield Proposal(_with_idle_units(proposal.network, size), proposal.notes)

    def _size(self, shape: Architecture) -> int:
        return shape.depth if self.kind.deep else shape.sizes[1]

    @cached_property
    def _ample(self) -> int:
        """A size past which fits are not worth trying."""
        cube, states = self.claim.target.cube, len(self.claim.target)
        if self.kind.deep:
            return min(2 + 2 * cube.size // (cube.n * (cube.q - 1)) ** 2, states)
        return min(smallest_rbm(cube)[1], pairs.hidden_units(states, cube.q))

    @cached_property
    def _closed_method(self) -> str | None:
        """`flat` is asked for by name, where it beats the default."""
        if self.kind.deep:
            return None
        method, units = smallest_rbm(self.claim.target.cube)
        if method == "flat" and units < len(self.claim.target) and units < self._units(None):
            return method
        return None

    @cached_property
    def _closed_size(self) -> int:
        units = self._units(self._closed_method)
        return units // self.claim.target.cube.n if self.kind.deep else units

    def _units(self, method: str | None) -> int:
        return design(self.kind, self.claim.target.cube, list(self.claim.target.counts), method).units


def _fits(roundings: Iterable[Network]) -> Iterator[Proposal]:
    # If the checker disagrees with the floats twice, more digits will not help.
    for network in islice(roundings, 2):
        places = len(str(network.denominator)) - 1
        yield Proposal(network, (f"method fit, {places} decimal {'place' if places == 1 else 'places'}",))


def _with_idle_units(rbm: Network, units: int) -> Network:
    """Units with no weights change nothing. They are kept off, so that a sparse sum can pass over them."""
    extra = (units - rbm.sizes[1]) * (rbm.levels - 1)
    off = np.array([-int(rbm.largest * rbm.denominator)] * extra)
    W = np.hstack([rbm.W[0], np.zeros((len(rbm.W[0]), extra), rbm.W[0].dtype)])
    return replace(rbm, W=(W,), b=(rbm.b[0], np.concatenate([rbm.b[1], off])))
