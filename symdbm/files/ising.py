"""Ising models in and out, in the forms of dimod's BinaryQuadraticModel.

With spins s = 2x − 1, the energy offset + Σ hᵢsᵢ + Σ Jᵢⱼsᵢsⱼ is minus the log of a joint state's weight.
"""

from bisect import bisect_right
from fractions import Fraction
from itertools import accumulate, pairwise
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
    fields, J = [2 * bias for bias in b], []
    for l, matrix in enumerate(W):
        fields[l] += matrix.sum(axis=1)
        fields[l + 1] += matrix.sum(axis=0)
        pairs, values = np.argwhere(matrix) + starts[l : l + 2], doubles(matrix[matrix != 0], scale)
        J += [[*pair, value] for pair, value in zip(pairs.tolist(), values.tolist())]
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
        fields, h, J = data["info"]["symdbm"], data["h"], data["J"]
        sizes, starts = fields["sizes"], [0, *accumulate(fields["sizes"])]
        model = _model(h, J, data["offset"])
        if any(data[key] != model[key] for key in model) or starts[-1] != len(h) or fields["levels"] != 2:
            raise ValueError
        numbers = [data["offset"], *h, *(value for _, _, value in J)]
        (offset, *values), scale = over_one_denominator(Fraction(float(x)) for x in numbers)
        limit_weights(sum(abs(below * above) for below, above in pairwise(sizes)))
        W = [np.zeros(shape, dtype=object) for shape in pairwise(sizes)]
        b, offset = [-2 * value for value in values[: len(h)]], sum(values[: len(h)]) - offset
        for (i, j, _), value in zip(J, values[len(h) :]):
            l = bisect_right(starts, i) - 1
            if not 0 <= i < starts[l + 1] <= j < starts[l + 2]:
                raise ValueError
            W[l][i - starts[l], j - starts[l + 1]] -= Fraction(4 * value, scale)
            b[i], b[j], offset = b[i] + 2 * value, b[j] + 2 * value, offset - value
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        raise InputError(
            "this Ising model is not as `export --to ising` writes it, with its layers in `info`, couplings "
            "between neighbouring layers only, and `h` and `J` equal to dimod's keys"
        ) from error
    biases = [np.array([Fraction(x, scale) for x in b[i:j]]) for i, j in pairwise(starts)]
    if (network := with_header(fields, W, biases, Fraction(offset, scale))).directed_layers:
        raise InputError("an Ising model cannot be a DBN with directed layers")
    return network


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
    variables = [Variable(name_of(label), (str(low), "1")) for label, _ in linear]
    if len({variable.name for variable in variables}) < max(len(variables), 1):
        raise InputError("the model needs one or more variables, with different names")
    terms = [offset, *(h for _, h in linear), *(J for _, _, J in quadratic)]
    (constant, *numbers), scale = over_one_denominator(terms, as_typed=False)
    h = numbers[: len(linear)]
    model = Pairwise(variables, [[-step * own] for own in h], {}, -constant - low * sum(h), scale)
    for (i, j, _), J in zip(quadratic, numbers[len(linear) :]):
        if not 0 <= min(i, j) < max(i, j) < len(variables):
            raise InputError(f"a coupling joins {i} and {j}, which are not two of the model's variables")
        model.couplings.setdefault((min(i, j), max(i, j)), [[0]])[0][0] -= step * step * J
        model.fields[i][0] -= step * low * J
        model.fields[j][0] -= step * low * J
        model.offset -= low * low * J
    return model
