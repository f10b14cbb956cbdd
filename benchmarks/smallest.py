"""Measure the default `build`, and `--hidden` beside scikit-learn: `python benchmarks/smallest.py [FOLDER]`.

FOLDER holds public tables, which are not part of this project; docs/speed.md says where they come from.
A row whose file is missing is skipped. Times are CPU seconds in Python, on one thread.
"""

import random
import sys
from itertools import product
from pathlib import Path
from time import process_time

import numpy as np
import scipy.optimize  # noqa: F401
from threadpoolctl import threadpool_limits

import symdbm
from symdbm.constructions.designs import design

FILES = {
    "Titanic": "Titanic.csv",
    "lsat6": "lsat6.csv",
    "carcinoma": "carcinoma.csv",
    "Rochdale": "Rochdale.csv",
    "tfim1d": "tfim1d_data.txt",
    "nltcs": "nltcs_train_counts.csv",
    "SPECT": "SPECT.test",
    "house-votes": "house-votes-84.data",
}


def gate(inputs, outputs):
    """Uniform on the rows of a truth table."""
    return {"".join(map(str, [*x, *outputs(*x)])): 1 for x in product((0, 1), repeat=inputs)}


def parity(n):
    return gate(n - 1, lambda *x: [sum(x) % 2])


def generic(n):
    rng = random.Random(n)
    return [rng.randint(1, 1000) for _ in range(2**n)]


MADE_UP = {
    "Uniform, 8 bits": [1] * 256,
    "AND": gate(2, lambda a, b: [a & b]),
    "XOR": parity(3),
    "Full adder": gate(3, lambda *x: f"{sum(x):02b}"),
    **{f"Parity, {n} bits": parity(n) for n in (4, 5, 6, 8)},
    "2 × 2 multiplier": gate(4, lambda a, b, c, d: f"{(2 * a + b) * (2 * c + d):04b}"),
    "Hamming code (7, 4)": gate(4, lambda a, b, c, d: [a ^ b ^ d, a ^ c ^ d, b ^ c ^ d]),
    **{f"Random, {n} bits": generic(n) for n in (6, 7, 8)},
    "Majority of 5": gate(5, lambda *x: [int(sum(x) > 2)]),
}
SMALL_TABLES = ["Titanic", "lsat6", "carcinoma", "Rochdale"]
RBMS = [
    *((name, "1e-9", 0) for name in [*MADE_UP, *SMALL_TABLES] if name != "Majority of 5"),
    *((name, "0.01", 0) for name in SMALL_TABLES),
    ("tfim1d", "0.05", 0),
    ("nltcs", "0.3", 0),
    ("Majority of 5", "1e-9", 5),
]
DEEP = [*SMALL_TABLES, "Random, 6 bits", "Random, 7 bits"]
SHAPES = [
    ("Rochdale", 8),
    ("tfim1d", 10),
    ("nltcs", 8),
    ("nltcs", 16),
    ("SPECT", 12),
    ("house-votes", 12),
    ("digits", 12),
]
GRID = [{"learning_rate": rate, "batch_size": batch} for rate in (0.1, 0.01) for batch in (10, 100)]


def timed(work, *arguments, **options):
    start = process_time()
    return work(*arguments, **options), process_time() - start


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names):
    print()
    row(*names)
    row(*["---"] * len(names))


def closed_form_units(kind, target):
    return design(kind, target.cube, list(target.counts)).units


def smallest_rbms(targets):
    header("Target", "Epsilon", "Pairs or Hamming", "`build`", "At least", "Largest weight", "Seconds")
    for name, epsilon, inputs in RBMS:
        if name in targets:
            result, seconds = timed(symdbm.build, "rbm", targets[name], epsilon, inputs=inputs)
            assert result
            sizes = closed_form_units("rbm", targets[name]), result.network.sizes[1], result.hidden_at_least
            row(name, epsilon, *sizes, round(result.network.largest), f"{seconds:.1f}")


def shallowest(targets):
    header("Target", "Kind", "Closed form", "`build`", "Largest weight", "Seconds")
    for name, kind in product(DEEP, ["dbn", "dbm"]):
        if name in targets:
            result, seconds = timed(symdbm.build, kind, targets[name])
            assert result
            depths = closed_form_units(kind, targets[name]) // targets[name].cube.n, result.network.depth
            row(name, kind.upper(), *depths, round(result.network.largest), f"{seconds:.1f}")


def beside_scikit_learn(targets):
    from sklearn.datasets import load_digits
    from sklearn.neural_network import BernoulliRBM

    pixels = (load_digits().data > 7).astype(int)
    targets["digits"] = symdbm.read_target(["".join(map(str, image)) for image in pixels]).distribution
    header("Target", "Hidden units", "KL", "Theirs", "Ratio", "Seconds", "Their grid", "Their best run")
    for name, units in SHAPES:
        if name in targets:
            target = targets[name]
            ours, seconds = timed(symdbm.build, "rbm", target, hidden=units)
            samples = np.repeat(target.cube.table(list(target.counts)), list(target.counts.values()), axis=0)
            samples = np.random.default_rng(0).permutation(samples).astype(float)
            runs = [
                timed(BernoulliRBM(units, n_iter=100, random_state=0, **own).fit, samples) for own in GRID
            ]
            theirs, once = min((float(target.kl(symdbm.from_sklearn(rbm), 4)), time) for rbm, time in runs)
            kls = [f"{x:.3g}" for x in (float(ours.kl), theirs)]
            times = [f"{x:.2f}" for x in (seconds, sum(time for _, time in runs), once)]
            row(name, units, *kls, f"{float(ours.kl) / theirs:.2f}", *times)


def main():
    paths = {name: Path(folder, file) for folder in sys.argv[1:2] for name, file in FILES.items()}
    sources = MADE_UP | {name: path for name, path in paths.items() if path.exists()}
    targets = {name: symdbm.read_target(source).distribution for name, source in sources.items()}
    with threadpool_limits(1):
        smallest_rbms(targets)
        shallowest(targets)
        beside_scikit_learn(targets)


if __name__ == "__main__":
    main()
