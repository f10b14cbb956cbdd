"""Opening a network of any format. A file's content decides which, never its name."""

import os
import re
from dataclasses import replace
from fractions import Fraction
from importlib import import_module
from typing import Any

from symdbm.cube.states import integers
from symdbm.errors import InputError
from symdbm.exact import rational, shown
from symdbm.files.ising import TYPE, from_bqm, from_ising, from_serialised
from symdbm.files.network_file import from_json
from symdbm.files.npz import Opened, from_arrays, read_npz
from symdbm.files.pairwise import Pairwise, Visible, layered
from symdbm.files.text import decode, located, parse_json, read_bytes
from symdbm.files.uai import read_uai
from symdbm.model.bounds import bits_for
from symdbm.network import Network

PLACES = 120
"""The fewest decimal places to which irrational weights, such as the logs of potentials, are taken."""


def load(source: Any, *, digits: int = 15, visible: Visible = None, beta: Any = None) -> Network:
    """The network in a JSON, .npz, UAI or Ising file, or in a model of dimod's; see `open_network`."""
    return open_network(source, digits=digits, visible=visible, beta=beta).network


def open_network(
    source: Any, *, digits: int = 15, visible: Visible = None, beta: Any = None, cheapest: bool = False
) -> Opened:
    """A network, with notes on how it was read. The file of a certificate may hold a `Blueprint` instead.

    A UAI file or an Ising model is read finely enough for answers to `digits` digits, at the inverse
    temperature `beta`. `visible` names its visible variables, or says that so many of the first are.
    `cheapest` lets the cost of a sum choose them, so it is only for ln Z and the variables' marginals.
    """
    places, coldness = max(PLACES, bits_for(digits) // 3 + 60), rational(1 if beta is None else beta)
    if coldness < 0:
        raise InputError(f"--beta must not be negative, but it is {shown(beta)}")

    def ising(model: Pairwise) -> Opened:
        read = f"an Ising model of {len(model.variables)} variables and {len(model.couplings)} couplings"
        return layered(model, places, visible, coldness, read, all_visible=True, cheapest=cheapest)

    if hasattr(source, "spin"):
        return ising(from_bqm(source))
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"a network is read from a path or a {TYPE}, not from a {type(source).__name__}; "
            "a result's own is its `.network`"
        )
    with located(source):
        if (content := read_bytes(source)).startswith(b"DIMODBQM"):
            return ising(from_bqm(_unpacked(content)))
        if content.startswith((b"PK\3\4", b"PK\5\6")):
            opened = from_arrays(read_npz(content))
        elif re.match(r"(?i)(?:\s|#.*+)*+(MARKOV|BAYES)(?![^\s#])", text := decode(content, source)):
            return read_uai(text, source, places, visible, coldness, cheapest)
        elif not re.match(r"\s*[{\[]", text):
            raise InputError("this is not a network file: it is not JSON, .npz, or UAI (which starts MARKOV)")
        elif not isinstance(data := parse_json(text, source), dict) or data.get("type") != TYPE:
            opened = Opened(from_json(data))
        elif isinstance(data.get("info"), dict) and "symdbm" in data["info"]:
            notes = ("read an Ising model; spin +1 is the value 1, and −1 is 0",)
            opened, coldness = Opened(_cooled(from_ising(data), coldness), notes), Fraction(1)
        else:
            return ising(from_serialised(data))
        if coldness != 1:
            raise InputError("--beta is for UAI files and Ising models")
        if visible is not None and str(visible) != str(opened.network.sizes[0]):
            raise InputError(f"--visible is {visible}, but the file says {opened.network.sizes[0]}")
    return opened


def _cooled(network: Network, beta: Fraction) -> Network:
    """The network at this inverse temperature. Its claim is about 1 alone."""
    if beta == 1:
        return network
    W, b = (
        tuple(integers(2, *(a.astype(object) * beta.numerator for a in own)))
        for own in (network.W, network.b)
    )
    denominator = network.denominator * beta.denominator
    return replace(network, W=W, b=b, denominator=denominator, offset=network.offset * beta, claim=None)


def _unpacked(content: bytes) -> Any:
    try:
        return import_module("dimod").BinaryQuadraticModel.from_file(content)
    except Exception as error:  # dimod may be absent, and raises many kinds
        raise InputError(f"this binary file of dimod's cannot be read: {error}") from error
