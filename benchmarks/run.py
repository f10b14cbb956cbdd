"""Measure symdbm beside its alternatives, and how far it reaches: `python benchmarks/run.py [WORD…]`.

Words choose the rows that contain them. A row whose peer is missing (see the `peers` extra) is skipped, and
one row needs the `plot` extra. Times are CPU seconds, so set OPENBLAS_NUM_THREADS=1.
"""

import json
import os
import platform
import random
import subprocess
import sys
import tempfile
from fractions import Fraction
from functools import partial
from itertools import pairwise
from pathlib import Path
from time import process_time

import networkx as nx
import numpy as np
import peers
import sympy

import symdbm
from symdbm.constructions import schedules
from symdbm.files.export import FORMATS
from symdbm.steps import Family
from symdbm.verify import floats

METHODS = {"rbm": "hamming", "dbn": "stars", "dbm": "stars"}
"""The closed forms that are timed. With no method, `build` would search for a smaller network first."""


def timed(work):
    """The result and the least CPU time of up to five runs, each with cold caches."""
    times = []
    while len(times) < 5 and sum(times) < 5:
        schedules._universal.cache_clear()
        floats._bits.cache_clear()
        sympy.core.cache.clear_cache()
        start = process_time()
        result = work()
        times.append(process_time() - start)
    return result, min(times)


def mild(kind, sizes):
    rng = random.Random(str(sizes))

    def draws(count):
        return [Fraction(rng.randint(-1000, 1000), 1000) for _ in range(count)]

    return symdbm.Network.of(
        kind, [[draws(m) for _ in range(n)] for n, m in pairwise(sizes)], list(map(draws, sizes))
    )


def full_support(n):
    rng = random.Random(n)
    return [rng.randint(1, 1000) for _ in range(2**n)]


def agree(ours, theirs, tolerance=1e-8):
    np.testing.assert_allclose(np.array(list(ours), float), np.array(list(theirs), float), rtol=tolerance)


def dense(n, digits, peer):
    net = mild("dbm", [n] * 5)
    theirs, slow = timed(lambda: peer(net))
    ours, fast = timed(lambda: net.marginal(digits=digits))
    agree(ours.values(), theirs)
    return fast, slow


def trained(visible, hidden):
    """An RBM with random float weights of the size that training gives, centred by its biases."""
    rng = np.random.default_rng(visible * hidden)
    W = rng.normal(0, 1, (visible, hidden))
    b, c = rng.normal(0, 1, visible) - W.sum(axis=1) / 2, rng.normal(0, 1, hidden) - W.sum(axis=0) / 2
    return symdbm.Network.of("rbm", [W], [b, c])


def log_partition(visible, digits):
    net = trained(visible, 20)
    theirs, slow = timed(lambda: peers.numpy_log_partition(net))
    ours, fast = timed(lambda: net.log_partition(digits))
    agree([ours], [theirs])
    return fast, slow


def limit():
    rng, t = random.Random(4), sympy.Symbol("t", positive=True)

    def draws():  # with finite parts that are logs, sympy can collect its terms
        return [rng.randint(-2, 2) * t + sympy.log(rng.randint(1, 3)) for _ in range(4)]

    W, b = [[draws() for _ in range(4)] for _ in range(2)], [draws() for _ in range(3)]
    ours, fast = timed(lambda: Family.of("dbm", W, b, t).limit())
    theirs, slow = timed(lambda: peers.sympy_limit(W, b, t))
    assert list(ours.to_sympy()) == theirs
    return fast, slow


def build_and_check(kind):
    target = full_support(10)
    result, fast = timed(lambda: symdbm.check(symdbm.build(kind, target, method=METHODS[kind]).network))
    theirs, slow = timed(lambda: peers.mpmath_sum(result.network, 20))
    assert result
    agree(result.claim.target.values(), theirs, 1e-2)
    return fast, slow


mpmath_50 = partial(peers.mpmath_sum, digits=50)
RATIOS = [
    *(
        (f"Dense DBM, {n} bits, 4 hidden layers, 50 digits", "mpmath", partial(dense, n, 50, mpmath_50))
        for n in (10, 11, 12)
    ),
    ("The same at 12 bits, 9 proved digits", "opt_einsum", partial(dense, 12, 9, peers.einsum_sum)),
    ("The same at 12 bits, 9 proved digits", "pyAgrum", partial(dense, 12, 9, peers.pyagrum_sum)),
    ("The same at 12 bits, 15 proved digits", "opt_einsum", partial(dense, 12, 15, peers.einsum_sum)),
    *(
        (f"ln Z of a {n} × 20 RBM, {digits} proved digits", "NumPy", partial(log_partition, n, digits))
        for digits in (9, 15)
        for n in (20, 784)
    ),
    ("Exact limit of a 4-4-4 DBM", "sympy.limit", limit),
    *(
        (
            f"`build` and `check`, {kind.upper()}, full support, 10 bits",
            "mpmath",
            partial(build_and_check, kind),
        )
        for kind in METHODS
    ),
]


def command(*words):
    """The CPU seconds and peak megabytes of a command that must succeed."""
    process = subprocess.Popen([sys.executable, "-m", "symdbm", *map(str, words)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, words
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def build(kind, make, folder, *options, method=None):
    (folder / "target.json").write_text(json.dumps(make()))
    words = "--method", method or METHODS[kind], "-o", folder / "net.json"
    return command("build", kind, folder / "target.json", *words, *options)


def built(kind, make, folder, method=None):
    return build(kind, make, folder, method=method), command("check", folder / "net.json")


def certified(kind, n, folder):
    return command("universal", kind, "-n", n, "-o", folder / "net.json"), command(
        "check", folder / "net.json"
    )


def scattered(count):
    rng = random.Random(64)
    return {format(rng.getrandbits(64), "064b"): rng.randint(1, 1000) for _ in range(count)}


REACH = [
    *(
        (f"{kind.upper()}, full support, {n} bits", partial(built, kind, partial(full_support, n)))
        for kind, bits in [("rbm", (15, 16, 17)), ("dbn", (15, 16, 17)), ("dbm", (11, 12, 13, 14))]
        for n in bits
    ),
    ("RBM, 1000 states of 64 bits", partial(built, "rbm", partial(scattered, 1000), method="pairs")),
    *(
        (f"{kind.upper()} certificate, {n} bits", partial(certified, kind, n))
        for kind in ("rbm", "dbm")
        for n in (19, 20)
    ),
]


def digits_of(folder):
    net = folder / "net.json"
    return command("evaluate", net), command("evaluate", net, "--digits", 9)


def digits_of_trained(visible, hidden, folder):
    symdbm.save(trained(visible, hidden), folder / "net.json")
    return digits_of(folder)


def digits_of_built(kind, make, options, folder):
    build(kind, make, folder, *options, method="pairs")
    return digits_of(folder)


def scored(folder):
    net, target = folder / "net.json", folder / "target.json"
    symdbm.save(trained(64, 12), net)
    target.write_text(json.dumps(scattered(1800)))
    return command("evaluate", net, "--target", target), command("evaluate", net)


def looser(folder):
    return [build("rbm", partial(full_support, 16), folder, "--epsilon", e) for e in ("0.01", "1e-9")]


def sampled(folder):
    _, check = built("rbm", partial(full_support, 16), folder)
    return command("sample", folder / "net.json", "--count", 1000), check


def exported(to, folder):
    _, check = built("rbm", partial(full_support, 16), folder)
    return command("export", folder / "net.json", "--to", to, "-o", folder / "copy"), check


def plotted(folder):
    return command("plot", "sizes", "-n", 20, "-o", folder / "sizes.png"), command("bounds", "-n", 20)


def grid(folder):
    rng, edges = random.Random(8), nx.convert_node_labels_to_integers(nx.grid_2d_graph(8, 8)).edges
    lines = ["MARKOV", "64", "2 " * 64, str(len(edges)), *(f"2 {i} {j}" for i, j in edges)]
    lines += ["4 " + " ".join(f"{rng.uniform(0.5, 2):.3f}" for _ in range(4)) for _ in edges]
    (folder / "grid.uai").write_text("\n".join(lines))
    return command("evaluate", folder / "grid.uai"), command("evaluate", folder / "grid.uai", "--visible", 1)


def streamed(folder):
    symdbm.save(trained(16, 16), folder / "net.json")
    return [command("sample", folder / "net.json", "--count", count) for count in (2**24, 2**20)]


def one_more_bit(n, folder):
    return [build("dbm", partial(full_support, bits), folder) for bits in (n, n - 1)]


def two_states(folder):
    return [build(kind, partial(scattered, 2), folder) for kind in ("dbm", "dbn")]


NEIGHBOURS = [
    *(
        (f"`evaluate`, a {n} × {m} RBM", "9 digits", partial(digits_of_trained, n, m))
        for n, m in [(784, 16), (64, 20), (784, 20)]
    ),
    (
        "`evaluate`, a DBN for 100 states of 64 bits",
        "9 digits",
        partial(digits_of_built, "dbn", partial(scattered, 100), []),
    ),
    (
        "`evaluate`, a bounded DBM of 12 bits",
        "9 digits",
        partial(digits_of_built, "dbm", partial(full_support, 12), ["--bounded"]),
    ),
    ("`evaluate --target`, 64 × 12, 1,800 states", "no target", scored),
    ("`build rbm`, 16 bits, epsilon 0.01", "1e-9", looser),
    ("`sample`, 1,000 draws from a 16-bit RBM", "`check`", sampled),
    ("`sample`, 2²⁴ draws", "2²⁰ draws", streamed),
    *((f"`build dbm`, {n} bits", f"{n - 1} bits", partial(one_more_bit, n)) for n in (12, 13, 14, 15)),
    ("`build dbm`, two states of 64 bits", "`build dbn`", two_states),
    *((f"`export --to {to}`, a 16-bit RBM", "`check`", partial(exported, to)) for to in FORMATS),
    ("`plot sizes -n 20`", "`bounds -n 20`", plotted),
    ("`evaluate`, an 8 × 8 grid in UAI", "`--visible 1`", grid),
]


def chosen(*texts):
    return all(word.lower() in " ".join(texts).lower() for word in sys.argv[1:])


def main():
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    # Commands run first: a child's peak memory counts from what this process held when it started.
    print("| Reach | Make | `check` | Peak memory |\n| --- | --- | --- | --- |")
    for name, work in REACH:
        if chosen("reach", name):
            with tempfile.TemporaryDirectory() as folder:
                (make, memory), (check, more) = work(Path(folder))
            print(f"| {name} | {make:.1f} s | {check:.1f} s | {max(memory, more):.0f} MB |", flush=True)
    print("\n| Work | Beside | Its time | The other's | Ratio | Their memory |\n" + "| --- " * 6 + "|")
    for name, other, work in NEIGHBOURS:
        if chosen("neighbour", name):
            with tempfile.TemporaryDirectory() as folder:
                (own, memory), (beside, its) = work(Path(folder))
            times = f"{own:.1f} s | {beside:.1f} s | {own / beside:.1f}×"
            print(f"| {name} | {other} | {times} | {memory:.0f}, {its:.0f} MB |", flush=True)
    print("\n| Work | Against | symdbm | Theirs | Ratio |\n| --- | --- | --- | --- | --- |")
    for name, peer, work in RATIOS:
        if chosen("ratio", name, peer):
            try:
                fast, slow = work()
            except ImportError:
                print(f"| {name} | {peer} | | not installed | |")
                continue
            ratio = f"{slow / fast:.1f}×"
            print(f"| {name} | {peer} | {fast:.3g} s | {slow:.3g} s | {ratio} |", flush=True)


if __name__ == "__main__":
    main()
