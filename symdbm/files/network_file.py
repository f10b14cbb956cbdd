"""The network file: JSON in which every number is exact. docs/format.md specifies it."""

import json
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any

from symdbm.claims.claim import read_claim
from symdbm.errors import InputError
from symdbm.exact import shown
from symdbm.files.text import FilePath, write_atomic
from symdbm.model.architecture import Kind
from symdbm.model.fields import field, number_field, written
from symdbm.model.variables import Variable
from symdbm.network import Blueprint, Network

VERSION = 1


def save(network: Network | Blueprint, path: FilePath) -> None:
    """Write the network with its names and its claim. A failure leaves an existing file as it was."""
    if not isinstance(network, Network | Blueprint):
        raise InputError(f"a {type(network).__name__} is not a network; a result's own is its `.network`")
    write_atomic(path, dumps(network).encode())


def dumps(network: Network | Blueprint) -> str:
    data: dict[str, Any] = {"format": "symdbm", "version": VERSION}
    data |= {"kind": network.kind, "levels": network.levels, "sizes": network.sizes}
    data["variables"] = [vars(variable) for variable in network.variables]
    if isinstance(network, Network):
        word = cache(lambda x: written(Fraction(x, network.denominator)))
        data |= {key: written(x) for key, x in [("offset", network.offset), ("slack", network.slack)] if x}
        data["weights"] = [[list(map(word, row)) for row in matrix.tolist()] for matrix in network.W]
        data["biases"] = [list(map(word, bias.tolist())) for bias in network.b]
    if network.claim:
        data["claim"] = network.claim.to_json()
    return _laid_out(data, "") + "\n"


def _laid_out(value: Any, indent: str) -> str:
    """JSON with a line for each key of an object, and for each row of a table."""
    inner = indent + " "
    if isinstance(value, dict):
        brackets, items = "{}", [f"{json.dumps(key)}: {_laid_out(x, inner)}" for key, x in value.items()]
    elif isinstance(value, list) and value and isinstance(value[0], list | dict):
        brackets, items = "[]", [_laid_out(x, inner) if isinstance(x, list) else json.dumps(x) for x in value]
    else:
        return json.dumps(value, separators=(",", ":"))
    return brackets[0] + ",".join(f"\n{inner}{item}" for item in items) + f"\n{indent}{brackets[1]}"


def from_json(data: Any) -> Any:
    """A `Network`, or a `Blueprint` if the claim needs no weights and the file has none."""
    if not isinstance(data, dict) or data.get("format") != "symdbm":
        raise InputError('this is not a network file: it has no "format": "symdbm"')
    if field(data, "version", int) != VERSION:
        raise InputError(
            f"the file has format version {shown(data['version'])}; this symdbm reads version {VERSION}"
        )
    kind, levels, sizes = (
        Kind(field(data, "kind", str)),
        field(data, "levels", int),
        field(data, "sizes", list),
    )
    variables = tuple(_variable(entry) for entry in field(data, "variables", list, []))
    network: Network | Blueprint
    if "weights" in data or "biases" in data or data.get("claim") is None:
        weights, biases = field(data, "weights", list), field(data, "biases", list)
        offset, slack = number_field(data, "offset", 0), number_field(data, "slack", 0)
        network = Network.of(kind, weights, biases, levels, offset=offset, slack=slack, variables=variables)
        if sizes != list(network.sizes):
            raise InputError(f'"sizes" is {shown(sizes)}, but the weights make {shown(list(network.sizes))}')
    else:
        network = Blueprint(kind, levels, tuple(sizes), variables)
    if data.get("claim") is None:
        return network
    claim = read_claim(field(data, "claim", dict), network, network.variables)
    if claim.needs_weights and not isinstance(network, Network):
        raise InputError('"weights" is missing')
    return replace(network, claim=claim)


def _variable(entry: Any) -> Variable:
    labels = field(entry, "labels", list)
    if not labels or not all(isinstance(label, str) for label in labels):
        raise InputError('the "labels" of a variable are one or more strings')
    return Variable(field(entry, "name", str), tuple(labels))
