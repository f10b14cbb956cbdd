"""Any pairwise model as a DBM with the same partition function and the same law for its variables."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np
from flint import arb, ctx

from symdbm.cube.states import integers
from symdbm.errors import InputError
from symdbm.exact import integer, parse, shown
from symdbm.files.layering import Edge, cheapened, indirect, layer_sizes, layering
from symdbm.files.npz import Opened, limit_weights
from symdbm.files.targets.tables import listed
from symdbm.model.architecture import Kind
from symdbm.model.bounds import nearest
from symdbm.model.intervals import ball
from symdbm.model.variables import Variable, matches
from symdbm.network import Network

Visible = int | str | Iterable[object] | None
"""A number of first variables, or names: in a list, or with commas between them."""


@dataclass
class Pairwise:
    """A joint state x has the weight exp((offset + Σ fields[i][xᵢ] + Σ couplings[i, j][xᵢ][xⱼ]) / scale).

    The tables leave out the value 0, where they are 0, and i < j. The exponent is right to within `slack`.
    """

    variables: list[Variable]
    fields: list[list[int]]
    couplings: dict[Edge, list[list[int]]]
    offset: int
    scale: int
    slack: Fraction = Fraction(0)


def name_of(label: object) -> str:
    """A variable's name, from its label or number in another tool."""
    word = str(tuple(label) if isinstance(label, list) else label)
    return f"x{word}" if word.isdecimal() else word


def layered(
    model: Pairwise,
    places: int,
    visible: Visible,
    beta: Fraction,
    read: str,
    *,
    all_visible: bool = False,
    cheapest: bool = False,
) -> Opened:
    """The model's DBM at inverse temperature beta, with irrational weights rounded to so many places."""
    n, q, edges = len(model.variables), len(model.variables[0].labels), model.couplings.keys()
    chosen = _chosen(model.variables, visible)
    layers = layering(n, q, edges, range(n) if chosen is None and all_visible else chosen)
    usual = layers
    if cheapest and chosen is None:
        layers = cheapened(layers, q, edges)
    if (hidden := indirect(layers, edges)) and q > 2:
        raise InputError(
            f"this is not a layered network: a factor joins variables {' and '.join(map(str, min(hidden)))} "
            "within one layer, which only variables of two values may do"
        )
    sizes, k = layer_sizes(layers, edges), q - 1
    limit_weights(sum(below * above * k * k for below, above in pairwise(sizes)))
    taken = Counter[int]()

    def place(l: int) -> tuple[int, int]:
        taken[l] += 1
        return l, taken[l] - 1

    where = {i: place(layers[i]) for i in dict.fromkeys([*(chosen or ()), *range(n)])}
    scale = model.scale * beta.denominator
    # Edge units need halves of the couplings, and the rounded numbers.
    finer = 2 * 10**places // math.gcd(scale, 10**places) if hidden else 1
    scale, factor = scale * finer, beta.numerator * finer
    W = [np.zeros((below * k, above * k), dtype=object) for below, above in pairwise(sizes)]
    b, offset = [np.zeros(size * k, dtype=object) for size in sizes], factor * model.offset

    def join(one: tuple[int, int], other: tuple[int, int], table: Sequence[Sequence[int]]) -> None:
        for x, row in enumerate(table):
            for y, weight in enumerate(row):
                (l, below), (_, above) = sorted([(one[0], one[1] * k + x), (other[0], other[1] * k + y)])
                W[l][below, above] = weight

    for i, (l, unit) in where.items():
        b[l][unit * k : (unit + 1) * k] = [factor * field for field in model.fields[i]]
    for (i, j), table in model.couplings.items():
        if (i, j) not in hidden:
            join(where[i], where[j], [[factor * weight for weight in row] for row in table])
            continue
        l, unit = place(hidden[i, j])
        weights, fields, b[l][unit], constant = _edge_unit(factor * table[0][0], scale, places)
        offset += constant
        for end, weight, field in zip((where[i], where[j]), weights, fields):
            join(end, (l, unit), [[weight]])
            b[end[0]][end[1]] += field
    arrays, seen = integers(2, *W, *b), [model.variables[i] for i in where if not layers[i]]
    network = Network(
        Kind.RBM if len(W) == 1 else Kind.DBM,
        q,
        tuple(arrays[: len(W)]),
        tuple(arrays[len(W) :]),
        scale,
        offset=Fraction(offset, scale),
        slack=model.slack * beta + Fraction(2 * len(hidden), 10**places),
        variables=tuple(seen),
    )
    notes = [
        f"read {read} as {network.architecture}",
        f"visible: {listed([variable.name for variable in seen])}",
    ]
    if layers != usual:
        notes[-1] = "the layers are chosen for a quick sum, and are not those of other commands"
    elif chosen is None:
        notes[-1] += "; --visible chooses others"
    if hidden:
        notes.append(f"{len(hidden)} hidden unit(s) each stand for one coupling")
    if beta != 1:
        notes.append(f"the inverse temperature is {beta}")
    return Opened(network, tuple(notes), tuple(where[i] for i in range(n)), tuple(model.variables))


def _edge_unit(w: int, scale: int, places: int) -> tuple[tuple[int, int], tuple[int, int], int, int]:
    """A unit h for the term w·x·y: its two weights, what it adds to the fields, its bias, and a constant.

    Let cosh u = exp(|w|/2), and let d be x + y − 1 if w > 0, or else x − y. As d is 0 or ±1,

        exp(w·x·y) = exp((w/2)·(x + y − [w > 0])) · ½ Σₕ exp((2h − 1)·u·d).

    All numbers are over `scale`. Only u and ln 2 are rounded, each by less than a unit in the last place.
    """
    step = scale // 10**places
    excess, log_two = _logs(abs(Fraction(w, scale)), places)
    half, u = w // 2, abs(w) // 2 + step * excess
    if w > 0:
        return (2 * u, 2 * u), (half - u, half - u), -2 * u, u - half - step * log_two
    return (2 * u, -2 * u), (half - u, half + u), 0, -step * log_two


def _logs(w: Fraction, places: int) -> tuple[int, int]:
    """arcosh exp(w/2) − w/2 and ln 2, times 10^places."""
    # Both lie in [0, ln 2], and past this w the first has all its places.
    with ctx.workprec(4 * places + 64):
        excess = (-(-ball(min(w, Fraction(3 * places + 10)))).expm1()).sqrt().log1p()
        return int(nearest(excess * 10**places)), int(nearest(arb(2).log() * 10**places))


def _chosen(variables: Sequence[Variable], visible: Visible) -> list[int] | None:
    if visible is None:
        return None
    if isinstance(visible, str):
        visible = (
            int(parse(visible)) if visible.isdecimal() else [word for word in visible.split(",") if word]
        )
    if not isinstance(visible, Iterable):
        if not 1 <= integer(visible, "--visible") <= len(variables):
            raise InputError(f"--visible must be from 1 to {len(variables)}, the number of variables")
        return list(range(visible))
    names, chosen = [variable.name for variable in variables], []
    for label in visible:
        if len(found := matches(name_of(label), names)) != 1:
            raise InputError(f"--visible names {shown(label)}, but the variables are {listed(names)}")
        chosen.append(found[0])
    if not chosen or len(set(chosen)) < len(chosen):
        raise InputError("--visible must name one or more variables, each once")
    return chosen
