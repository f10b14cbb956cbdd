"""The figures of docs/speed.md, with their CPU time: `python benchmarks/lower_bounds.py`."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from itertools import permutations
from time import process_time

import numpy as np

from symdbm import Distribution
from symdbm.building import best_network, shape_of
from symdbm.claims.approximates import Approximates
from symdbm.constructions.obstacles import rule_out
from symdbm.deciding import decide


def uniform(states: Iterable[str]) -> Distribution:
    return Distribution(dict.fromkeys(states, 1))


def parity(n: int) -> Distribution:
    return uniform(f"{x:0{n}b}" for x in range(2**n) if x.bit_count() % 2 == 0)


ADDER = uniform(f"{x:03b}{x.bit_count():02b}" for x in range(8))
MULTIPLIER = uniform(f"{a:02b}{b:02b}{a * b:04b}" for a in range(4) for b in range(4))
NINE = uniform(["0000", "0001", "0010", "0011", "0101", "0110", "0111", "1011", "1100"])
TABLE = [
    ("AND", uniform(["000", "010", "100", "111"]), 1, "0.01"),
    ("XOR", parity(3), 2, "0.01"),
    ("parity on 4 bits", parity(4), 2, "0.01"),
    ("the full adder", ADDER, 2, "0.01"),
    ("parity on 5 bits", parity(5), 3, "0.001"),
    ("the 2 × 2 multiplier", MULTIPLIER, 2, "0.001"),
    ("the 2 × 2 multiplier", MULTIPLIER, 3, "0.001"),
    ("nine states of 4 bits", NINE, 3, "0.001"),
    ("parity on 16 bits", parity(16), 14, "0.01"),
]
"""A name, a target, the hidden units of an RBM that cannot do, and epsilon."""
OUTCOMES = {
    (True, False): "out of reach",
    (False, True): "fitted",
    (False, False): "open",
    (True, True): "BOTH",
}


def supports(n: int) -> list[Distribution]:
    """The uniform distribution on each set of states, up to permuting and flipping the units."""
    sets, states = np.arange(1, 2**2**n), np.arange(2**n)
    for order in permutations(range(n)):
        moved = sum((states >> old & 1) << new for new, old in enumerate(order))
        for flip in states:
            images = (sets[:, None] >> states & 1) @ (1 << (moved ^ flip))
            sets = sets[images >= sets]
    return [uniform(f"{x:0{n}b}" for x in states if members >> x & 1) for members in sets]


def census(n: int, hidden: int) -> Counter[str]:
    """How many supports are proved out of reach, how many are fitted, and how many both or neither."""
    counts = Counter[str]()
    for target in supports(n):
        goal = Approximates(target, Fraction("1e-9"))
        proof, fit = (
            rule_out("rbm", (hidden,), goal),
            best_network(shape_of("rbm", target.cube, hidden), goal),
        )
        counts[OUTCOMES[bool(proof), bool(fit)]] += 1
    return counts


def main() -> None:
    rule_out("rbm", (2,), Approximates(parity(3), Fraction(1, 100)))  # imports HiGHS
    for name, target, hidden, epsilon in TABLE:
        start = process_time()
        result = rule_out("rbm", (hidden,), Approximates(target, Fraction(epsilon)))
        found = process_time()
        again = decide(result.network, result.claim)
        times = f"{found - start:.3f} s to find, {process_time() - found:.3f} s to replay"
        print(f"{name}, {result.network}, epsilon {epsilon}: {again.word} ({result.reason}); {times}")
    for n, hidden in (3, 1), (3, 2), (3, 3), (4, 2), (4, 3), (4, 4):
        start = process_time()
        counts = census(n, hidden)
        print(f"RBM {n}-{hidden}, {counts.total()} supports: {dict(counts)}; {process_time() - start:.1f} s")


if __name__ == "__main__":
    main()
