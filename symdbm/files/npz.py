"""Networks as named arrays of floats: our own .npz layout, and an RBM under the names that others use."""

import io
import json
import math
import re
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.lib import format as npy

from symdbm.cube.states import Array
from symdbm.errors import InputError, LimitError
from symdbm.exact import rational, shown
from symdbm.files.network_file import dumps, from_json
from symdbm.files.text import MAX_BYTES, parse_json
from symdbm.model.variables import Variable
from symdbm.network import Network

MAX_WEIGHTS = 2**24

# Names are matched in lower case and without underscores.
VISIBLE_FIRST, HIDDEN_FIRST = ("wvh", "vishid"), ("whv", "components")
MATRIX = re.compile("|".join(("w", "weights?", *VISIBLE_FIRST, *HIDDEN_FIRST)))
VISIBLE = re.compile("(v|vis|visible)(b|bias|biases)|(b|bias|biases|intercept)(v|vis|visible)")
HIDDEN = re.compile("(h|hid|hidden)(b|bias|biases)|(b|bias|biases|intercept)(h|hid|hidden)")


@dataclass(frozen=True)
class Opened:
    """A network from a file, and how it was read.

    A UAI file or an Ising model has `variables` of its own, and `order` has the (layer, unit) of each.
    """

    network: Network
    notes: tuple[str, ...] = ()
    order: tuple[tuple[int, int], ...] | None = None
    variables: tuple[Variable, ...] = ()


def limit_weights(count: int) -> None:
    if count > MAX_WEIGHTS:
        raise LimitError(f"{count:,} weights are past the limit of {MAX_WEIGHTS:,}")


def doubles(numerators: Any, denominator: int) -> Array:
    """The nearest float64 to each fraction."""
    try:
        return np.array(np.array(numerators, dtype=object) / denominator, dtype="<f8")
    except OverflowError:
        raise InputError("the weights are past float64's range; build with --bounded") from None


def header(network: Network) -> dict[str, Any]:
    """The network file without its numbers: the kind, sizes, names and claim."""
    top = network.b[0][:0]
    bare = replace(network, W=(network.W[0][:, :0],), b=(network.b[0], top))
    fields = json.loads(dumps(bare)) | {"sizes": list(network.sizes)}
    return {key: fields[key] for key in fields if key not in ("weights", "biases", "offset", "slack")}


def with_header(fields: Any, weights: list[Array], biases: list[Array], offset: Fraction) -> Network:
    if not isinstance(fields, dict):
        raise InputError('"symdbm" is not a JSON object')
    return replace(from_json(fields | {"weights": weights, "biases": biases}), offset=offset)


def to_arrays(network: Network) -> dict[str, Array]:
    arrays = {f"W{l}": doubles(W, network.denominator) for l, W in enumerate(network.W)}
    arrays |= {f"b{l}": doubles(b, network.denominator) for l, b in enumerate(network.b)}
    arrays["offset"] = doubles(*network.offset.as_integer_ratio())
    return arrays | {"symdbm": np.array(json.dumps(header(network)), dtype="<U")}


def from_arrays(arrays: Mapping[str, Array]) -> Opened:
    """Each float counts as its very bits."""
    if "symdbm" not in arrays:
        return _foreign(arrays)
    depth = (len(arrays) - 3) // 2
    W, b = [f"W{l}" for l in range(depth)], [f"b{l}" for l in range(depth + 1)]
    if arrays.keys() != {"symdbm", "offset", *W, *b} or arrays["offset"].shape or arrays["symdbm"].shape:
        raise InputError("beside `symdbm` there must be just `offset`, and W0, W1, … with b0, b1, b2, …")
    try:
        fields = parse_json(str(arrays["symdbm"]), "the array `symdbm`")
    except InputError as error:
        raise type(error)(str(error)) from None  # a fresh error takes the file's name as well
    offset = rational(arrays["offset"].item(), as_typed=False)
    return Opened(with_header(fields, [arrays[name] for name in W], [arrays[name] for name in b], offset))


def _foreign(arrays: Mapping[str, Array]) -> Opened:
    plain = {name: name.lower().replace("_", "") for name in arrays}
    matrix, visible, hidden = (
        [name for name in arrays if pattern.fullmatch(plain[name])] for pattern in (MATRIX, VISIBLE, HIDDEN)
    )
    letters = sorted((name for name in arrays if plain[name] in ("a", "b", "c")), key=str.lower)
    if not visible and not hidden:
        visible, hidden = letters[:1], letters[1:]
    if not len(matrix) == len(visible) == len(hidden) == 1:
        raise InputError(
            f"the arrays are {shown(list(arrays))}, but an RBM needs one matrix and two biases, such as "
            "W_vh (visible by hidden), visible_bias and hidden_bias"
        )
    used = name, b_name, c_name = matrix + visible + hidden
    W, b, c = (arrays[name] for name in used)
    flipped = plain[name] in HIDDEN_FIRST
    if not flipped and plain[name] not in VISIBLE_FIRST:
        flipped = W.shape != (b.size, c.size)
        if W.shape == (b.size, c.size) == (c.size, b.size) and not np.array_equal(W, W.T):
            raise InputError(
                f"the matrix {name} is square, so its shape does not tell which side is visible; "
                "name it W_vh if its rows are the visible units, or W_hv if they are the hidden ones"
            )
    if W.shape != ((c.size, b.size) if flipped else (b.size, c.size)):
        raise InputError(
            f"{name} is of shape {W.shape}, but {b_name} has {b.size} entries and {c_name} {c.size}"
        )
    rest = [name for name in arrays if name not in used]
    notes = [
        f"read an RBM of 0/1 units: {name} is {'hidden by visible' if flipped else 'visible by hidden'}, "
        f"{b_name} is the visible bias and {c_name} the hidden one"
    ]
    if rest:
        notes.append(f"ignored the arrays {shown(rest)}")
    return Opened(Network.of("rbm", [W.T if flipped else W], [b, c]), tuple(notes))


def write_npz(arrays: Mapping[str, Array]) -> bytes:
    """As `numpy.savez`, but with no trace of the time or the platform."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, array in arrays.items():
            entry = zipfile.ZipInfo(f"{name}.npy")
            entry.create_system = 3
            with archive.open(entry, "w") as file:
                npy.write_array(file, array.copy(order="C"), allow_pickle=False)
    return buffer.getvalue()


def read_npz(data: bytes) -> dict[str, Array]:
    """As `numpy.load`, which would allocate whatever shape a header declares."""
    with _sound(".npz"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = archive.infolist()
        if sum(entry.file_size for entry in entries) > MAX_BYTES:
            raise LimitError(f"the arrays are past the limit of {MAX_BYTES >> 20} MB")
        if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
            raise ValueError("NumPy does not compress in this way")
        arrays = {
            e.filename.removesuffix(".npy"): read_npy(archive.open(e).read(e.file_size)) for e in entries
        }
    limit_weights(sum(math.prod(max(n, 1) for n in array.shape) for array in arrays.values()))
    return arrays


def read_npy(data: bytes) -> Array:
    with _sound(".npy"):
        file = io.BytesIO(data)
        short = npy.read_magic(file) == (1, 0)
        shape, fortran, dtype = (npy.read_array_header_1_0 if short else npy.read_array_header_2_0)(file)
        if dtype.kind not in "fiubU":
            raise InputError(f"an array holds {dtype}, not real numbers; nothing is unpickled")
        data = file.read()
        if dtype.kind == "U":
            data.decode("utf-32-be" if dtype.str[0] == ">" else "utf-32-le")  # NumPy would not check it
        return np.frombuffer(data, dtype).reshape(shape, order="F" if fortran else "C")


@contextmanager
def _sound(suffix: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib and NumPy's header parser raise a dozen kinds
        raise InputError(f"this is not a sound {suffix} file: {error}") from error
