"""Networks out to other tools. A claim goes with them only once it is proved for the rounded numbers."""

import json
from concurrent.futures import Executor
from dataclasses import dataclass, replace

from symdbm.checking import Result
from symdbm.claims.approximates import Approximates
from symdbm.deciding import decide
from symdbm.errors import InputError, Verdict
from symdbm.exact import shown
from symdbm.files.ising import from_ising, to_ising
from symdbm.files.npz import from_arrays, to_arrays, write_npz
from symdbm.files.text import FilePath, write_atomic
from symdbm.files.uai import read_uai, write_uai
from symdbm.network import Network

FORMATS = ("npz", "uai", "ising")


class NotProved(InputError):
    """An export refused for its claim. `result` is of the network itself if that fails, else of the copy."""

    result: Result


@dataclass(frozen=True)
class Exported:
    """`result` is the claim proved for the numbers that were written; None if the network has no claim."""

    result: Result | None
    notes: tuple[str, ...]


def export(network: Network, to: str, path: FilePath, *, executor: Executor | None = None) -> Exported:
    """Write `npz`, `uai` or `ising`. On any refusal nothing is written."""
    if to not in FORMATS:
        raise InputError(f"the format is {shown(to)}, not one of {', '.join(FORMATS)}")
    admit(network, directed=to == "npz")
    if to == "uai":
        digits = _digits(network)
        text, notes = write_uai(network, digits)
        data = text.encode()
        copy = read_uai(text, None, 2 * digits, network.sizes[0]).network if network.claim else network
        notes += ["a UAI file holds no names and no claim: to check it, give --target and --epsilon"]
    else:
        if to == "npz":
            arrays = to_arrays(network)
            data, copy = write_npz(arrays), from_arrays(arrays).network
        else:
            model = to_ising(network)
            data, copy = json.dumps(model).encode() + b"\n", from_ising(model)
        pairs = zip(network.W + network.b, copy.W + copy.b)
        same = all(
            (a.astype(object) * copy.denominator == c.astype(object) * network.denominator).all()
            for a, c in pairs
        )
        exact = same and (copy.offset, copy.slack) == (network.offset, network.slack)
        notes = ["float64 holds every number exactly" if exact else "numbers are rounded to float64"]
    result = reproved(network, copy, executor)
    write_atomic(path, data)
    return Exported(result, tuple(notes))


def admit(network: Network, directed: bool = False) -> None:
    """Refuse what no format holds and, unless the format has `directed` layers, a deep belief network."""
    if not isinstance(network, Network) or (network.claim and network.claim.is_certificate):
        raise InputError(
            "a certificate is about an architecture, and holds no weights for any one distribution; "
            "export a network from `symdbm build`"
        )
    if network.directed_layers and not directed:
        raise InputError(
            "the lower layers of a DBN are directed, so its weights would give another distribution in an "
            "undirected model; export --to npz, or build an rbm or dbm"
        )


def reproved(network: Network, copy: Network, executor: Executor | None = None) -> Result | None:
    """The network's claim, proved for its rounded copy."""
    if network.claim is None:
        return None
    if result := decide(replace(copy, variables=network.variables), copy.claim or network.claim, executor):
        return result
    if own := decide(network, network.claim, executor):
        lost = "loses the bound" if result.verdict is Verdict.REFUTED else "leaves the bound undecided"
        bounded = "--bounded or " if network.has_backward_signal else ""
        error = NotProved(
            f"rounding {lost} {network.claim}: {result.reason}. Build with {bounded}a larger epsilon, "
            "or keep the JSON file, which is exact"
        )
    else:
        error = NotProved(
            f"the claim {network.claim} is {own.word} even before rounding: {own.reason}. "
            "Build the network again, or claim a larger epsilon"
        )
    error.result = result if own else own
    raise error


def _digits(network: Network) -> int:
    """An error of δ in the logs costs about δ·√ε + δ², so half of epsilon's digits and a margin will do."""
    if not isinstance(network.claim, Approximates):
        return 17
    top, bottom = network.claim.epsilon.as_integer_ratio()
    return max(17, (bottom.bit_length() - top.bit_length()) * 151 // 1000 + 10)
