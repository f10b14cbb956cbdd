"""Reading a million rows with an index column, beside pandas: `python benchmarks/tables.py`."""

import tempfile
from pathlib import Path
from time import process_time

import numpy as np
import pandas

from symdbm import read_target

ROWS = 10**6
CASES = [(4, (0, 1)), (10, (0, 1)), (16, (0, 1)), (6, ("no", "yes")), (6, (False, True))]


def with_pandas(path):
    return pandas.read_csv(path, index_col=0).value_counts()


def timed(read, path):
    """The least CPU time of three runs, and the result."""
    times = []
    for _ in range(3):
        start = process_time()
        result = read(path)
        times.append(process_time() - start)
    return min(times), result


def main():
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "samples.csv")
        for n, labels in CASES:
            pandas.DataFrame(rng.choice(labels, (ROWS, n))).add_prefix("v").to_csv(path)
            (ours, reading), (theirs, counts) = timed(read_target, path), timed(with_pandas, path)
            p = reading.distribution
            assert [share * ROWS for share in p.values()] == counts.sort_index().tolist()
            times = f"symdbm {ours:.2f} s, pandas {theirs:.2f} s, ratio {ours / theirs:.1f}"
            print(f"{n} columns of {labels}, {len(p)} states: {times}")


if __name__ == "__main__":
    main()
