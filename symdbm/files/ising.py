"""Ising models in and out, in the forms of dimod's BinaryQuadraticModel.

With spins s = 2x − 1, the energy offset + Σ hᵢsᵢ + Σ Jᵢⱼsᵢsⱼ is minus the log of a joint state's weight.
"""

from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, pairwise
from numbers import Integral
from operator import index
from typing import Any

import numpy as np

from symdbm.errors import InputError
from symdbm.exact import over_one_denominator
from symdbm.files.npz import doubles, header, limit_weights, with_header
from symdbm.files.pairwise import Pairwise, name_of
from symdbm.model.variables import Variable
from symdbm.network import Network

TYPE = "BinaryQuadraticModel"


def to_ising(network: Network) -> dict[str, Any]:
    if network.levels > 2:
        raise InputError(
            f"a spin has 2 values and these units have {network.levels}; "
            "export --to uai or npz, or build without --softmax"
        )
    W, b = ([array.astype(object) for array in part] for part in (network.W, network.b))
    scale, starts = -4 * network.denominator, [0, *accumulate(network.sizes)]
    fields, J = [2 * bias for bias in b], list[Any]()
    for l, matrix in enumerate(W):
        fields[l] += matrix.sum(axis=1)
        fields[l + 1] += matrix.sum(axis=0)
        pairs, values = np.argwhere(matrix) + starts[l : l + 2], doubles(matrix[matrix != 0], scale)
        J += zip(*pairs.T.tolist(), values.tolist())
    constant = Fraction(2 * sum(bias.sum() for bias in b) + sum(matrix.sum() for matrix in W), scale)
    offset = doubles(*(constant - network.offset).as_integer_ratio()).item()
    model = _model((doubles(np.concatenate(fields), scale) + 0.0).tolist(), J, offset)
    return model | {"info": {"symdbm": header(network)}}


def _model(h: list[Any], J: list[Any], offset: Any) -> dict[str, Any]:
    return {
        "type": TYPE,
        "version": {"bqm_schema": "3.0.0"},
        "variable_type": "SPIN",
        "use_bytes": False,
        "index_type": "int32",
        "bias_type": "float64",
        "num_variables": len(h),
        "num_interactions": len(J),
        "offset": offset,
        "h": h,
        "J": J,
        "variable_labels": list(range(len(h))),
        "linear_biases": h,
        "quadratic_head": [i for i, _, _ in J],
        "quadratic_tail": [j for _, j, _ in J],
        "quadratic_biases": [value for _, _, value in J],
    }


def from_ising(data: dict[str, Any]) -> Network:
    """The network of an exported model, exactly, with each number taken as the float64 that dimod reads."""
    try:
        info, h, J = data["info"]["symdbm"], data["h"], data["J"]
        sizes, starts = info["sizes"], [0, *accumulate(info["sizes"])]
        model = _model(h, J, data["offset"])
        if any(data[key] != model[key] for key in model) or starts[-1] != len(h) or info["levels"] != 2:
            raise ValueError
        limit_weights(sum(abs(below * above) for below, above in pairwise(sizes)))
        heads, tails = (np.array(model[key], dtype=np.int64) for key in ("quadratic_head", "quadratic_tail"))
        # A large model repeats a few numbers.
        floats = np.array([data["offset"], *h, *model["quadratic_biases"]], dtype=float)
        distinct, places = np.unique(floats, return_inverse=True)
        numerators, scale = over_one_denominator(distinct.tolist(), as_typed=False)
        (offset,), fields, couplings = np.split(np.array(numerators, dtype=object)[places], [1, 1 + len(h)])
        W, b, offset = [], -2 * fields, fields.sum() - couplings.sum() - offset
        unplaced = len(J)
        for start, middle, end in zip(starts, starts[1:], starts[2:]):
            own = (start <= heads) & (heads < middle) & (middle <= tails) & (tails < end)
            W.append(np.zeros((middle - start, end - middle), dtype=object))
            np.add.at(W[-1], (heads[own] - start, tails[own] - middle), -4 * couplings[own])
            b[start:middle] -= W[-1].sum(axis=1) // 2
            b[middle:end] -= W[-1].sum(axis=0) // 2
            unplaced -= own.sum()
        if unplaced:
            raise ValueError
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        raise InputError(
            "this Ising model is not as `export --to ising` writes it, with its layers in `info`, couplings "
            "between neighbouring layers only, and `h` and `J` equal to dimod's keys"
        ) from error
    network = with_header(info, W, np.split(b, starts[1:-1]), Fraction(offset, scale))
    if network.directed_layers:
        raise InputError("an Ising model cannot be a DBN with directed layers")
    return replace(network, denominator=scale)


def from_serialised(data: dict[str, Any]) -> Pairwise:
    """The model that dimod's `to_serializable` has written. Each number is the float64 that dimod reads."""
    try:
        ends = zip(data["quadratic_head"], data["quadratic_tail"], data["quadratic_biases"], strict=True)
        linear = [
            (label, float(h)) for label, h in zip(data["variable_labels"], data["linear_biases"], strict=True)
        ]
        quadratic = [(index(i), index(j), float(J)) for i, j, J in ends]
        return _pairwise(data["variable_type"], linear, quadratic, float(data["offset"]))
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        raise InputError("this model is not as dimod's `to_serializable` writes it") from error


def from_bqm(bqm: Any) -> Pairwise:
    """A BinaryQuadraticModel. Each float counts as its very bits."""
    numbers = {label: i for i, label in enumerate(bqm.variables)}
    quadratic = [(numbers[u], numbers[v], J) for (u, v), J in bqm.quadratic.items()]
    return _pairwise(
        bqm.vartype.name, [(label, bqm.linear[label]) for label in numbers], quadratic, bqm.offset
    )


def _pairwise(
    vartype: str, linear: list[tuple[Any, Any]], quadratic: list[tuple[int, int, Any]], offset: Any
) -> Pairwise:
    """Minus the energy, in variables x of 0 and 1. The model's own variables are s = step·x + low."""
    low, step = {"SPIN": (-1, 2), "BINARY": (0, 1)}[vartype]
    names = [name_of(label) for label, _ in linear]
    if len(set(names)) < max(len(names), 1):
        raise InputError("the model needs one or more variables, with different names")
    order = list(range(len(names)))
    # dimod keeps labels in the order of their first use, but to a user the label 0 is a state's first place.
    if all(isinstance(label, Integral) for label, _ in linear):
        order.sort(key=lambda i: linear[i][0])
    variables, places = [Variable(names[i], (str(low), "1")) for i in order], np.argsort(order).tolist()
    terms = [offset, *(h for _, h in linear), *(J for _, _, J in quadratic)]
    (constant, *numbers), scale = over_one_denominator(terms, as_typed=False)
    h = [numbers[i] for i in order]
    model = Pairwise(variables, [[-step * own] for own in h], {}, -constant - low * sum(h), scale)
    for (i, j, _), J in zip(quadratic, numbers[len(linear) :]):
        if not 0 <= min(i, j) < max(i, j) < len(variables):
            raise InputError(f"a coupling joins {i} and {j}, which are not two of the model's variables")
        i, j = places[i], places[j]
        model.couplings.setdefault((min(i, j), max(i, j)), [[0]])[0][0] -= step * step * J
        model.fields[i][0] -= step * low * J
        model.fields[j][0] -= step * low * J
        model.offset -= low * low * J
    return model
