"""Layered Markov networks in the UAI format, in and out. In a table the last variable varies fastest."""

import math
import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate, islice, pairwise
from operator import neg
from typing import NoReturn

import numpy as np
from flint import arb, ctx

from symdbm.cube.states import Array, Cube, integers
from symdbm.errors import InputError
from symdbm.exact import parse, shown
from symdbm.files.npz import Opened, limit_weights
from symdbm.files.text import FilePath, located
from symdbm.model.architecture import Kind
from symdbm.model.bounds import ball, nearest
from symdbm.model.variables import Variable
from symdbm.network import Network

Scope = tuple[int, ...]

FLOAT64 = 708
"""e to this power, or to minus this, is a normal float64."""
FLOAT32 = 87
SWEEPS = 30


def read_uai(text: str, path: FilePath | None, places: int, visible: int | None = None) -> Opened:
    """The network whose weights are sums of the potentials' logs, each rounded to so many decimal places."""
    n, q, factors, notes = _factors(re.sub("#.*", "", text), path, places)
    layers, how = _layers(n, {(min(scope), max(scope)) for scope, _ in factors if len(scope) == 2}, visible)
    sizes, order = [0] * max(max(layers) + 1, 2), []
    for l in layers:
        order.append((l, sizes[l]))
        sizes[l] += 1
    k, offset = q - 1, 0
    limit_weights(sum(below * above * k * k for below, above in pairwise(sizes)))
    W = [np.zeros((below * k, above * k), dtype=object) for below, above in pairwise(sizes)]
    b = [np.zeros(size * k, dtype=object) for size in sizes]
    for scope, logs in factors:
        offset += logs[0]
        # Each variable's layer, its first row, and its stride in the table; the lower layer first.
        ends = sorted((order[x][0], order[x][1] * k, step) for x, step in zip(reversed(scope), (1, q)))
        for l, row, step in ends:
            for x in range(1, q):
                b[l][row + x - 1] += logs[x * step] - logs[0]
        for (l, row, down), (_, column, across) in pairwise(ends):
            for x in range(1, q):
                for y in range(1, q):
                    both = logs[x * down + y * across] + logs[0]
                    W[l][row + x - 1, column + y - 1] += both - logs[x * down] - logs[y * across]
    # A joint state's exponent is exactly one rounded log from each factor, and each is within a unit.
    scale, arrays = 10**places, integers(2, *W, *b)
    network = Network(
        Kind.RBM if len(W) == 1 else Kind.DBM,
        q,
        tuple(arrays[: len(W)]),
        tuple(arrays[len(W) :]),
        scale,
        offset=Fraction(offset, scale),
        slack=Fraction(len(factors), scale),
        variables=tuple(Variable(f"x{i}", tuple(map(str, range(q)))) for i in range(n) if not layers[i]),
    )
    read = f"read a UAI Markov network of {n} variables and {len(factors)} factors as {network.architecture}"
    return Opened(network, (read, how, *notes), tuple(order))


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
            raise InputError(f"a factor joins {size} variables, so this is not a layered network")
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


def _layers(n: int, edges: set[tuple[int, int]], visible: int | None) -> tuple[list[int], str]:
    """Each variable's layer, and how they were found."""
    if visible is not None and not 1 <= visible <= n:
        raise InputError(f"--visible must be from 1 to {n}, the number of variables")
    hint = "; --visible N makes the first N variables visible instead" * (visible is None)
    if cuts := _cuts(n, edges, visible):
        layers = [l for l, (start, stop) in enumerate(pairwise(cuts)) for _ in range(start, stop)]
        return layers, f"the layers are ranges of variables, and 0 to {cuts[1] - 1} are visible{hint}"
    neighbours: list[list[int]] = [[] for _ in range(n)]
    for i, j in sorted(edges):
        neighbours[i].append(j)
        neighbours[j].append(i)
    layers = [0] * (visible or 0) + [-1] * (n - (visible or 0))
    queue = deque(range(visible or 0))
    for root in range(n):
        if layers[root] < 0:
            layers[root] = 1 if visible else 0
            queue.append(root)
        while queue:
            for j in neighbours[i := queue.popleft()]:
                if layers[j] < 0:
                    layers[j] = layers[i] + 1 if visible else 1 - layers[i]
                    queue.append(j)
                elif layers[j] == layers[i]:
                    why = f"with the first {visible} visible" if visible else "on a cycle of odd length"
                    raise InputError(
                        f"this is not a layered network: {why}, a factor joins variables {i} and {j} "
                        "within one layer"
                    )
    if visible:
        return layers, f"variables 0 to {visible - 1} are visible, and the rest lie by distance from them"
    seen = [str(i) for i in range(n) if not layers[i]]
    listed = ", ".join(seen[:20]) + ", …" * (len(seen) > 20)
    return layers, f"the layers are the two sides of the graph, and {listed} are visible{hint}"


def _cuts(n: int, edges: Iterable[tuple[int, int]], visible: int | None) -> list[int] | None:
    """Cuts from 0 to n, each as late as it can be, such that every edge i < j crosses exactly one."""
    farthest, nearest = [0] * (n + 1), [n] * (n + 1)
    for i, j in edges:
        farthest[i + 1], nearest[i] = max(farthest[i + 1], j), min(nearest[i], j)
    # A layer that starts at c takes in all that the earlier ones reach, and ends before an edge closes in it.
    reach, stop = list(accumulate(farthest, max)), list(accumulate(reversed(nearest), min))[::-1]
    good, following = [n], {}
    for c in reversed(range(n)):
        place = bisect_left(good, -stop[c], key=neg)
        if place < len(good) and good[place] > reach[c]:
            following[c] = good[place]
            good.append(c)
    cuts = [0, visible or following.get(0, 0)]
    if cuts[1] not in good or cuts[1] > stop[0]:
        return None
    while cuts[-1] < n:
        cuts.append(following[cuts[-1]])
    return cuts


def write_uai(network: Network, digits: int) -> tuple[str, list[str]]:
    """The file, with potentials of so many significant digits, and notes for its readers."""
    if not network.sizes[1] and any(network.sizes[2:]):
        raise InputError("a UAI file cannot mark an empty layer; --to npz can")
    if max(network.largest, abs(network.offset)) > 2**40:
        _too_steep(network)
    scale = network.denominator * network.offset.denominator
    scopes, tables = zip(*_tables(network))
    exact = np.array(tables, dtype=object) * network.offset.denominator
    exact[0] += network.offset.numerator * network.denominator
    logs = (exact / scale).astype(float)
    if abs(logs).max() > FLOAT32:
        spread = _spread(logs, scopes)
        exact, logs = exact + np.rint(spread - logs).astype(np.int64).astype(object) * scale, spread
    if (largest := abs(logs).max()) > FLOAT64:
        _too_steep(network)

    @cache
    def potential(log: int) -> str:
        # Plain decimals with a point: pgmpy cannot read an exponent, nor pyAgrum a long integer.
        place = math.floor(log / scale / math.log(10)) - digits + 1
        value = ball(Fraction(log, scale)).exp() / arb(10) ** place
        word = (str(nearest(value)) + "0" * place).zfill(1 - place)
        point = len(word) + min(place, 0)
        return f"{word[:point]}.{word[point:].rstrip('0') or 0}"

    n = sum(network.sizes)
    lines = ["MARKOV", str(n), " ".join([str(network.levels)] * n), str(len(scopes))]
    lines += [" ".join(map(str, (len(scope), *scope))) for scope in scopes]
    with ctx.workprec(4 * digits + 64):
        for scope, table in zip(scopes, exact):
            entries = table.ravel() if len(scope) == 2 else table[:, 0]
            lines += ["", str(len(entries)), " ".join(map(potential, entries))]
    notes = [f"the potentials have {digits} digits" + ", more than a float64 reader keeps" * (digits > 17)]
    if largest > FLOAT32:
        notes.append(
            f"they reach e^±{largest:.0f}: past float32, which pyAgrum reads, and a reader that multiplies "
            "them without taking logs may overflow"
        )
    return "\n".join(lines) + "\n", notes


def _tables(network: Network) -> Iterator[tuple[Scope, list[list[int]]]]:
    """Each factor's logs, as q × q integers; a unit's own factor has equal columns.

    Scopes descend, since only then do pgmpy and pyAgrum agree on the order of a table.
    """
    q, k, starts = network.levels, network.levels - 1, [0, *accumulate(network.sizes)]
    for x, bias in enumerate(np.concatenate(network.b).reshape(-1, k).tolist()):
        yield (x,), [[value] * q for value in (0, *bias)]
    for l, (below, above) in enumerate(pairwise(network.sizes)):
        blocks = network.W[l].reshape(below, k, above, k).transpose(0, 2, 3, 1)
        kept = (blocks != 0).any(axis=(2, 3))
        # Even at zero weight, these edges fix where each layer ends and leave no unit alone.
        kept[-1:, :] = kept[:, :1] = True
        for (i, j), block in zip(np.argwhere(kept).tolist(), blocks[kept].tolist()):
            yield (starts[l + 1] + j, starts[l] + i), [[0] * q, *([0, *row] for row in block)]


def _spread(logs: Array, scopes: Sequence[Scope]) -> Array:
    """The tables with whole numbers moved between them, so that they are small and every sum is kept.

    A group is the slices of all tables at one value of one variable, or else all the whole tables. A joint
    state meets every slice of a group or none, so shifts that add up to 0 over a group change no weight.
    """
    cells, flat = np.arange(logs.size).reshape(logs.shape), logs.flatten()
    touching: dict[int, list[Array]] = {}
    for scope, table in zip(scopes, cells):
        for x, rows in zip(scope, (table, table.T)):
            touching.setdefault(x, []).append(rows)
    groups = [group for rows in touching.values() for group in np.stack(rows, axis=1)]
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
    raise InputError(
        f"a UAI file holds the exponentials of the weights, and these leave float64's range (e^±{FLOAT64}) "
        f"even when spread over the factors. Build with {'--bounded or ' * (network.depth > 1)}a larger "
        "epsilon, or export --to npz, which holds the weights themselves"
    )
