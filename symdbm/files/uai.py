"""Pairwise Markov networks in the UAI format, in and out. In a table the last variable varies fastest."""

import math
import re
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import accumulate, islice, pairwise, product
from typing import NoReturn

import numpy as np
from flint import arb, ctx

from symdbm.cube.states import Array, Cube
from symdbm.errors import InputError
from symdbm.exact import decimal, parse, shown
from symdbm.files.npz import Opened
from symdbm.files.pairwise import Pairwise, Visible, layered, name_of
from symdbm.files.text import FilePath, located
from symdbm.model.bounds import nearest
from symdbm.model.intervals import ball
from symdbm.model.variables import Variable
from symdbm.network import Network

Scope = tuple[int, ...]

FLOAT64 = 708
"""e to this power, or to minus this, is a normal float64."""
FLOAT32 = 87
SWEEPS = 30


def read_uai(
    text: str,
    path: FilePath | None,
    places: int,
    visible: Visible = None,
    beta: Fraction = Fraction(1),
    cheapest: bool = False,
) -> Opened:
    """The network whose weights are sums of the potentials' logs, each rounded to so many decimal places."""
    n, q, factors, notes = _factors(re.sub("#.*", "", text), path, places)
    # pyAgrum writes each scope in any order, and the table's own, fastest first, in a comment.
    stated = re.findall(r"(?m)^\d+ # \{(\d{1,9}(?:, \d{1,9})?)\}", text) if "# nbr Nodes" in text else []
    orders = [tuple(map(int, words.split(",")))[::-1] for words in stated]
    if orders and list(map(set, orders)) == [set(scope) for scope, _ in factors]:
        factors = [(order, logs) for order, (_, logs) in zip(orders, factors)]
        notes.append("the order of each table is taken from pyAgrum's comments")
    variables = [Variable(name_of(i), tuple(map(str, range(q)))) for i in range(n)]
    # A joint state's exponent is exactly one rounded log from each factor, and each is within a unit.
    model = Pairwise(
        variables, [[0] * (q - 1) for _ in range(n)], {}, 0, 10**places, Fraction(len(factors), 10**places)
    )
    for scope, logs in factors:
        model.offset += logs[0]
        ends = sorted(zip(reversed(scope), (1, q)))  # each variable, and its stride in the table
        for i, step in ends:
            for x in range(1, q):
                model.fields[i][x - 1] += logs[x * step] - logs[0]
        for (i, down), (j, across) in pairwise(ends):
            table = model.couplings.setdefault((i, j), [[0] * (q - 1) for _ in range(1, q)])
            for x, y in product(range(1, q), repeat=2):
                table[x - 1][y - 1] += (
                    logs[x * down + y * across] + logs[0] - logs[x * down] - logs[y * across]
                )
    read = f"a UAI Markov network of {n} variables and {len(factors)} factors"
    opened = layered(model, places, visible, beta, read, cheapest=cheapest)
    return replace(opened, notes=(*opened.notes, *notes))


def _factors(
    text: str, path: FilePath | None, places: int
) -> tuple[int, int, list[tuple[Scope, list[int]]], list[str]]:
    """The number of variables and of values, each factor's scope and logs times 10^places, and notes."""
    words, at = text.split(), 0

    def take(what: str) -> str:
        nonlocal at
        if at == len(words):
            raise InputError(f"the file ends where {what} should stand")
        at += 1
        return words[at - 1]

    def count(what: str) -> int:
        if not ((word := take(what)).isascii() and word.isdigit() and len(word) < 10):
            raise InputError(f"{shown(word)} cannot be {what}")
        return int(word)

    def scope() -> Scope:
        if (size := count("the size of a scope")) > 2:
            raise InputError(f"a factor joins {size} variables, but only pairs can be weights")
        found = tuple(count("a variable's number") for _ in range(size))
        if len(set(found)) < size or max(found, default=0) >= n:
            raise InputError(f"the scope {found} is not of different variables from 0 to {n - 1}")
        return found

    def table(scope: Scope) -> list[int]:
        if (size := count("the size of a table")) != q ** len(scope):
            raise InputError(f"the table of the scope {scope} needs {q ** len(scope)} entries, not {size}")
        return [log(take("a potential")) for _ in range(size)]

    @cache
    def log(word: str) -> int:
        if (potential := parse(word)) <= 0:
            raise InputError(f"the potential {shown(word)} is not above 0, so no finite weights give it")
        # The log is below 2^20 in size, so at this precision the ball is far narrower than the rounding.
        return int(nearest(ball(potential).log() * scale))

    scale = arb(10**places)
    try:
        if take("MARKOV").upper() != "MARKOV":
            raise InputError("this is a Bayesian network; only a MARKOV file can be a Boltzmann machine")
        n = count("the number of variables")
        levels = sorted({count("a variable's number of values") for _ in range(n)})
        if len(levels) != 1:
            raise InputError(f"all variables need the same number of values, but they have {shown(levels)}")
        q = Cube(1, levels[0]).q
        scopes = [scope() for _ in range(count("the number of factors"))]
        with ctx.workprec(math.ceil(places * math.log2(10)) + 64):
            factors = [(scope, table(scope)) for scope in scopes]
        if at < len(words) and re.match(r"[-+.,]*\d", words[at]):
            raise InputError(f"{shown(take('more'))} stands after the last of the {len(factors)} tables")
    except InputError:
        last = next(islice(re.finditer(r"\S+", text), at - 1, None))
        with located(path, text.count("\n", 0, last.start()) + 1):
            raise
    return n, q, factors, [f"ignored the text after the last table, from {shown(w)}" for w in words[at:][:1]]


def write_uai(network: Network, digits: int) -> tuple[str, list[str]]:
    """The file, with potentials of so many significant digits, and notes for its readers."""
    if not network.sizes[1] and any(network.sizes[2:]):
        raise InputError("a UAI file cannot mark an empty layer; --to npz can")
    if max(network.largest, abs(network.offset)) > 2**40:
        _too_steep(network)
    scale = network.denominator * network.offset.denominator
    scopes, tables = _tables(network)
    exact = tables.astype(object) * network.offset.denominator
    exact[0] += network.offset.numerator * network.denominator
    logs = (exact / scale).astype(float)
    if abs(logs).max() > FLOAT32:
        spread = _spread(logs, scopes, sum(network.sizes))
        exact, logs = exact + np.rint(spread - logs).astype(np.int64).astype(object) * scale, spread
    if (largest := abs(logs).max()) > FLOAT64:
        _too_steep(network)

    @cache
    def potential(log: int) -> str:
        # Plain decimals with a point: pgmpy cannot read an exponent, nor pyAgrum a long integer.
        place = math.floor(log / scale / math.log(10)) - digits + 1
        value = ball(Fraction(log, scale)).exp() / arb(10) ** place
        whole, _, places = decimal(nearest(value), place).partition(".")
        return f"{whole}.{places.rstrip('0') or 0}"

    n = sum(network.sizes)
    lines = ["MARKOV", str(n), " ".join([str(network.levels)] * n), str(len(scopes))]
    lines += [f"1 {x}" for x in range(n)] + [f"2 {j} {i}" for j, i in scopes[n:].tolist()]
    with ctx.workprec(4 * digits + 64):
        for part in exact[:n, :, 0], exact[n:].reshape(-1, network.levels**2):
            lines += [f"\n{len(table)}\n{' '.join(map(potential, table))}" for table in part.tolist()]
    notes = [f"the potentials have {digits} digits"]
    if digits > 17:
        notes[0] += ", more than a float64 reader keeps"
    if largest > FLOAT32:
        notes.append(
            f"they reach e^±{largest:.0f}: past float32, which pyAgrum reads, and a reader that multiplies "
            "them without taking logs may overflow"
        )
    return "\n".join(lines) + "\n", notes


def _tables(network: Network) -> tuple[Array, Array]:
    """Each factor's two variables, and its logs as q × q integers.

    The units' own factors come first, with equal columns and −1 for a second variable. Scopes descend, since
    only then do pgmpy and pyAgrum agree on the order of a table.
    """
    q, k, starts = network.levels, network.levels - 1, [0, *accumulate(network.sizes)]
    scopes, tables = [np.array([(x, -1) for x in range(starts[-1])])], [np.zeros((starts[-1], q, q), object)]
    tables[0][:, 1:] = np.concatenate(network.b).reshape(-1, k, 1)
    for l, (below, above) in enumerate(pairwise(network.sizes)):
        blocks = network.W[l].reshape(below, k, above, k).transpose(0, 2, 3, 1)
        kept = (blocks != 0).any(axis=(2, 3))
        # Even at zero weight, these edges fix where each layer ends and leave no unit alone.
        kept[-1:, :] = kept[:, :1] = True
        scopes.append((np.argwhere(kept) + starts[l : l + 2])[:, ::-1])
        tables.append(np.zeros((kept.sum(), q, q), dtype=blocks.dtype))
        tables[-1][:, 1:, 1:] = blocks[kept]
    return np.concatenate(scopes), np.concatenate(tables)


def _spread(logs: Array, scopes: Array, n: int) -> Array:
    """The tables with whole numbers moved between them, so that they are small and every sum is kept.

    A group is the slices of all tables at one value of one variable, or else all the whole tables. A joint
    state meets every slice of a group or none, so shifts that add up to 0 over a group change no weight.
    """
    cells, flat = np.arange(logs.size).reshape(logs.shape), logs.flatten()
    slices = np.stack([cells, cells.transpose(0, 2, 1)], axis=1).reshape(-1, *logs.shape[1:])
    order = np.argsort(scopes.ravel(), kind="stable")[n:]
    touching = np.split(slices[order], np.searchsorted(scopes.ravel()[order], range(1, n)))
    groups = [group for rows in touching for group in rows.transpose(1, 0, 2)]
    for _ in range(SWEEPS):
        for group in [*groups, cells.reshape(len(cells), -1)]:
            low, high = flat[group].min(axis=1), flat[group].max(axis=1)
            # Centre each slice, then hand the total back in proportion to the room that each has left.
            middle, room = np.rint((low + high) / 2), np.cumsum(np.maximum(FLOAT64 - (high - low) / 2, 1e-3))
            shares = np.diff(np.rint(room / room[-1] * middle.sum()), prepend=0)
            flat[group] += (shares - middle)[:, None]
        if abs(flat).max() <= FLOAT64:
            break
    return flat.reshape(logs.shape)


def _too_steep(network: Network) -> NoReturn:
    bounded = "--bounded or " if network.has_backward_signal else ""
    raise InputError(
        f"a UAI file holds the exponentials of the weights, and these leave float64's range (e^±{FLOAT64}) "
        f"even when spread over the factors. Build with {bounded}a larger "
        "epsilon, or export --to npz, which holds the weights themselves"
    )
