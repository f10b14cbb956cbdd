"""A construction is anything that proposes networks for a claim: an iterator of proposals, the best first."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, islice

from symdbm.checking import Result
from symdbm.claims.approximates import Approximates
from symdbm.constructions import fitting
from symdbm.constructions.designs import design, smallest_rbm
from symdbm.constructions.embedding import embedded, holds
from symdbm.constructions.independent import independent_units
from symdbm.constructions.rbm import pairs
from symdbm.constructions.steepness import approximate
from symdbm.errors import InputError, LimitError
from symdbm.exact import shown
from symdbm.model.architecture import Architecture, Kind
from symdbm.network import Network

MAX_EFFORT = 10_000
QUICK_FLAT = 12
"""On more visible units a flat RBM takes over 10 seconds, so it needs more than the default effort."""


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

    def __post_init__(self) -> None:
        if type(self.effort) is not int or not 1 <= self.effort <= MAX_EFFORT:
            raise InputError(
                f"the effort is a whole number from 1 to {MAX_EFFORT:,}, not {shown(self.effort)}"
            )
        if not self.claim.epsilon:
            raise InputError("epsilon must be above 0: finite weights leave some error")

    def smallest(self, at_least: int) -> Iterator[Proposal]:
        """A fit, unless a closed form is smaller. At equal sizes the fit has the smaller weights."""
        fits = list(self.fitted(at_least))
        if not fits or fits[0].network.sizes[1]:
            yield from self._independent()
        if fits and self._size(fits[0].network) > at_least:
            with suppress(LimitError):
                if self._closed_size < self._size(fits[0].network):
                    yield from self._smallest_closed_form()
        yield from fits
        yield from self._smallest_closed_form()

    def fitted(self, at_least: int) -> Iterator[Proposal]:
        sizes = range(at_least, self._largest_fit + 1)
        return _fits(fitting.smallest_fits(self.kind, self.claim, sizes, self.effort, self.executor))

    def closed_form(self, method: str | None, bounded: bool = False) -> Iterator[Proposal]:
        result = approximate(self.kind, self.claim, method, bounded, self.executor)
        yield Proposal(result.network, result.notes, result)

    def of_shape(self, shape: Architecture) -> Iterator[Proposal]:
        """Those that may meet the claim, and then fits that claim the looser bound which they reach."""
        # An RBM is also a deep network, with idle layers.
        kinds = dict.fromkeys([Kind.RBM, self.kind])
        inside = chain.from_iterable(replace(self, kind=kind)._inside(shape) for kind in kinds)
        if self.claim.epsilon < fitting.FINEST:
            yield from inside
        meeting, missing = fitting.best_fits(shape, self.claim, self.effort, self.executor)
        yield from chain(_fits(meeting), inside, _fits(missing))

    def by_size(self, sizes: Sequence[int]) -> Iterator[Iterator[Proposal]]:
        """For each size, fits that claim the bound which they reach."""
        return map(_fits, fitting.fits_by_size(self.kind, self.claim, sizes, self.effort, self.executor))

    def _inside(self, shape: Architecture) -> Iterator[Proposal]:
        """A smaller network of this kind, given the shape by idle units."""
        off = 30 + self.claim.epsilon.denominator.bit_length()
        with suppress(LimitError):
            for proposal in self._smaller(shape):
                if (proposal.network.kind, proposal.network.sizes) == (shape.kind, shape.sizes):
                    yield proposal
                else:
                    yield Proposal(embedded(proposal.network, shape, off), proposal.notes)

    def _smaller(self, shape: Architecture) -> Iterator[Proposal]:
        yield from self._independent()
        target, room = self.claim.target, self._size(shape)
        of_size = partial(fitting.shape_of_size, self.kind, target.cube)
        # It takes a search to learn the closed form's size, so a shape that is far too small goes without.
        least = 1 if self.kind.deep else min(len(target) // target.cube.q**2 - 1, self._largest_fit)
        if holds(shape, of_size(max(least, 0))) and holds(shape, of_size(self._closed_size)):
            yield from self._smallest_closed_form()
        if fitting.step_cost(shape, self.claim) > fitting.MAX_STEP:
            sizes = range(1, min(room, self._largest_fit) + 1)
            while sizes and not holds(shape, of_size(sizes[-1])):
                sizes = sizes[:-1]
            yield from _fits(fitting.smallest_fits(self.kind, self.claim, sizes, self.effort, self.executor))

    def _independent(self) -> Iterator[Proposal]:
        for network in independent_units(self.kind, self.claim):
            yield Proposal(network, ("the target's units are independent, within epsilon",))

    def _size(self, shape: Architecture) -> int:
        return shape.depth if self.kind.deep else shape.sizes[1]

    @cached_property
    def _largest_fit(self) -> int:
        """A size past which fits are not worth trying."""
        cube, states = self.claim.target.cube, len(self.claim.target)
        if self.kind.deep:
            return min(2 + 2 * cube.size // (cube.n * (cube.q - 1)) ** 2, states)
        return min(smallest_rbm(cube)[1], pairs.hidden_units(states, cube.q))

    def _smallest_closed_form(self) -> Iterator[Proposal]:
        if self._flat_size is not None:
            with suppress(LimitError):
                yield from self.closed_form("flat")
        yield from self.closed_form(None)

    @cached_property
    def _closed_size(self) -> int:
        return self._usual_size if self._flat_size is None else self._flat_size

    @cached_property
    def _usual_size(self) -> int:
        return self._size_by(None)

    @cached_property
    def _flat_size(self) -> int | None:
        """If it is less than the usual one. It serves the whole cube, so it cannot gain on a thin support."""
        cube, states = self.claim.target.cube, len(self.claim.target)
        is_slow = not self.kind.deep and cube.n > QUICK_FLAT and self.effort == 1
        if cube.q == 2 and cube.n >= 4 and not is_slow and states * 2 * cube.n >= cube.size:
            with suppress(LimitError):
                size = self._size_by("flat") if self.kind.deep else smallest_rbm(cube)[1]
                if size < self._usual_size:
                    return size
        return None

    def _size_by(self, method: str | None) -> int:
        cube = self.claim.target.cube
        units = design(self.kind, cube, list(self.claim.target.counts), method).units
        return units // cube.n if self.kind.deep else units


def _fits(roundings: Iterable[Network]) -> Iterator[Proposal]:
    # If the checker disagrees with the floats twice, more digits will not help.
    for network in islice(roundings, 2):
        places = len(str(network.denominator)) - 1
        yield Proposal(network, (f"method fit, {places} decimal {'place' if places == 1 else 'places'}",))
