"""Opening a network file of any format. Its content decides which, never its name."""

import re

from symdbm.errors import InputError
from symdbm.files.ising import TYPE, from_ising
from symdbm.files.network_file import from_json
from symdbm.files.npz import Opened, from_arrays, read_npz
from symdbm.files.text import FilePath, decode, located, parse_json, read_bytes
from symdbm.files.uai import read_uai
from symdbm.model.bounds import bits_for
from symdbm.network import Network

PLACES = 120
"""The fewest decimal places to which the logs of a UAI file's potentials are taken."""


def load(path: FilePath, *, digits: int = 15, visible: int | None = None) -> Network:
    """The network in a JSON, .npz, UAI or exported Ising file; see `open_network`."""
    return open_network(path, digits=digits, visible=visible).network


def open_network(path: FilePath, *, digits: int = 15, visible: int | None = None) -> Opened:
    """A file's network, with notes on how it was read.

    A UAI file is read finely enough for answers to `digits` digits; `visible` says that so many of its first
    variables are the visible layer.
    """
    places = max(PLACES, bits_for(digits) // 3 + 60)
    with located(path):
        if (data := read_bytes(path)).startswith((b"PK\3\4", b"PK\5\6")):
            opened = from_arrays(read_npz(data))
        elif re.match(r"(?:\s|#.*+)*+(MARKOV|BAYES)(?![^\s#])", text := decode(data, path), re.IGNORECASE):
            opened = read_uai(text, path, places, visible)
        elif re.match(r"\s*[{\[]", text):
            opened = _json(text, path)
        else:
            raise InputError("this is not a network file: it is not JSON, .npz, or UAI (which starts MARKOV)")
        if visible not in (None, opened.network.sizes[0]):
            raise InputError(f"--visible is {visible}, but the file says {opened.network.sizes[0]}")
    return opened


def _json(text: str, path: FilePath) -> Opened:
    data = parse_json(text, path)
    if isinstance(data, dict) and data.get("type") == TYPE:
        return Opened(from_ising(data), ("read an Ising model; spin +1 is the value 1, and −1 is 0",))
    return Opened(from_json(data))
