"""A network as the user holds it: exact weights, the names of its variables, and what is claimed of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import numpy as np
from flint import arb, ctx

from symdbm.claims.claim import Claim
from symdbm.cube.states import Array, Cube, integers
from symdbm.errors import InputError, LimitError
from symdbm.exact import over_one_denominator, text
from symdbm.model.architecture import Architecture, Kind
from symdbm.model.arrays import arrays
from symdbm.model.bounds import Bounds
from symdbm.model.distribution import Distribution
from symdbm.model.intervals import ball
from symdbm.model.layers import Exact, Layers
from symdbm.model.variables import Variable, assignment, named
from symdbm.plans import costs
from symdbm.plans.attempts import MAX_SECONDS
from symdbm.plans.evaluation import MAX_TABLE, evaluate, no_weights, refine
from symdbm.plans.scoring import score
from symdbm.verify.closeness import MAX_VISIBLE
from symdbm.verify.events import Between, Enclosure, Events, conditional
from symdbm.verify.sums import Arithmetic, layer_weights

SHOWN = 400
"""The most weights that are typeset."""


@dataclass(frozen=True, eq=False, repr=False)
class Blueprint(Architecture):
    """An architecture with no weights, the names of its variables, and what is claimed of it."""

    variables: tuple[Variable, ...] = ()
    claim: Claim | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sizes[0] > MAX_VISIBLE:  # a short file must not make us invent a billion names
            raise LimitError(f"a network with no weights is limited to {MAX_VISIBLE:,} visible units")
        object.__setattr__(self, "variables", named(self.variables, self.cube()))

    def kl_from(self, target: Distribution, digits: int = 15) -> Bounds:
        raise no_weights(self)

    def __repr__(self) -> str:
        return f"<{self}, with no weights>"


@dataclass(frozen=True, eq=False, repr=False)
class Network(Exact):
    """An RBM, DBN or DBM; make one with `Network.of(kind, weights, biases)`.

    >>> net = Network.of("rbm", [[[1000]]], [[0], [0]])
    >>> print(net.probability("0", digits=11))
    1.0151917795e-434
    """

    variables: tuple[Variable, ...] = ()
    claim: Claim | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "variables", named(self.variables, self.cube()))

    @classmethod
    def of(
        cls, kind: str, weights: Sequence[Any], biases: Sequence[Any], levels: int = 2, **more: Any
    ) -> Self:
        """From any numbers: integers, fractions, their text, or floats, which count as their very bits."""
        shape = Layers(Kind(kind), levels, *arrays(weights, biases))
        entries = np.concatenate([array.ravel() for array in shape.W + shape.b]).tolist()
        try:  # large networks repeat a few numbers, so each is read once
            distinct = dict.fromkeys(entries, 0)
        except TypeError as error:
            raise InputError("a weight or bias is a list or an object, not a number") from error
        if bool in map(type, distinct):
            raise InputError("a weight or bias is true or false, not a number")
        numerators, denominator = over_one_denominator(distinct, as_typed=False)
        if len(distinct) < len(entries):
            distinct.update(zip(list(distinct), numerators))
            numerators = list(map(distinct.__getitem__, entries))
        (values,) = integers(2, np.array(numerators, dtype=object))
        parts = iter(np.split(values, np.cumsum([array.size for array in shape.W + shape.b])))
        W, b = (tuple(next(parts).reshape(array.shape) for array in group) for group in (shape.W, shape.b))
        return cls(shape.kind, levels, W, b, denominator, **more)

    @cached_property
    def weights(self) -> tuple[tuple[tuple[Fraction, ...], ...], ...]:
        return tuple(tuple(map(self._fractions, matrix)) for matrix in self.W)

    @cached_property
    def biases(self) -> tuple[tuple[Fraction, ...], ...]:
        return tuple(map(self._fractions, self.b))

    def _fractions(self, row: Array) -> tuple[Fraction, ...]:
        return tuple(Fraction(x, self.denominator) for x in row.tolist())

    def _key(self) -> tuple[Any, ...]:
        return self.kind, self.levels, self.weights, self.biases, self.offset, self.slack

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def claiming(self, claim: Claim | None) -> "Network":
        return replace(self, claim=claim)

    def log_partition(self, digits: int = 15) -> Bounds:
        """ln Z; of the top RBM, for a DBN."""
        return evaluate(self, digits, marginals=False).log_partition

    def marginal(self, layer: int = 0, digits: int = 15) -> Mapping[str, Bounds]:
        """The distribution of one layer, by state."""
        return evaluate(self, digits, table=True, marginals=False, layer=layer).probabilities or {}

    def probability(
        self, event: str | Mapping[str, object], given: Mapping[str, object] | None = None, digits: int = 15
    ) -> Bounds:
        """The probability of a visible state or of `{name: label}`, perhaps given other variables."""
        cube, condition = self.cube(), assignment(self.variables, self.levels, given or {})
        if isinstance(event, str):
            asked = dict(enumerate(cube.digits(cube.parse(event))))
        else:
            asked = assignment(self.variables, self.levels, event)
        if any(condition.get(unit, value) != value for unit, value in asked.items()):
            return Bounds.of(arb(0), digits=digits)
        if asked.keys() <= condition.keys():
            return Bounds.of(arb(1), digits=digits)

        def read(found: Enclosure) -> list[Between]:
            joint, *given = (answers[0] for answers in found.probabilities)
            return [conditional(joint, *given) if given else joint]

        events = [_event(values, self.levels) for values in (asked | condition, condition) if values]
        return refine(self, events, digits, read)[0][0]

    def kl_from(self, target: Distribution, digits: int = 15) -> Bounds:
        """KL(target ‖ network), in nats."""
        return score(self, target, digits).kl

    def to_mpmath(self, context: Any) -> list[Any]:
        """The visible probabilities by state number, summed in an mpmath context. This proves nothing."""
        seconds = costs.dense_seconds(self, costs.layer_operations(self, 0), "balls", context.prec)
        if seconds > MAX_SECONDS // 100 or self.cube().size > MAX_TABLE:
            raise LimitError(f"this {self.architecture} is too large for mpmath; `marginal` is far faster")
        exp = np.frompyfunc(lambda x: context.exp(context.mpf(x) / self.denominator), 1, 1)
        weights = layer_weights(self, 0, Arithmetic(exp))
        return list(weights / context.fsum(weights))

    def to_sympy(self) -> tuple[list[Any], list[Any]]:
        """The weight matrices and the bias columns, as sympy matrices of rationals."""
        import sympy

        def matrix(array: Any) -> Any:
            entries = [sympy.Rational(x, self.denominator) for x in array.ravel().tolist()]
            return sympy.ImmutableMatrix(*(*array.shape, 1)[:2], entries)

        return list(map(matrix, self.W)), list(map(matrix, self.b))

    def __str__(self) -> str:
        with ctx.workprec(53):
            return f"{self.architecture}, weights up to {Bounds.of(ball(self.largest)).end(upper=True)}"

    def __repr__(self) -> str:
        return f"<{self}>"

    def _repr_latex_(self) -> str:
        def matrix(rows: Any) -> str:
            body = r" \\ ".join(" & ".join(rf"\text{{{text(x)}}}" for x in row) for row in rows)
            return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"

        parts = [rf"\text{{{self}}}"]
        if sum(W.size for W in self.W) <= SHOWN:
            parts += [f"W_{{{l}}} = {matrix(W)}" for l, W in enumerate(self.weights)]
            parts += [rf"b_{{{l}}}^\top = {matrix([b])}" for l, b in enumerate(self.biases)]
        return r"$\begin{array}{l} " + r" \\ ".join(parts) + r" \end{array}$"


def _event(values: Mapping[int, int], q: int) -> Events:
    """The one event that these units have these values."""
    units = tuple(sorted(values))
    return Events(units, [Cube(len(units), q).state(values[unit] for unit in units)])
