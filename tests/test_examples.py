"""The examples run as a user would run them, and print what they should."""

import json
import re
import runpy
import shutil
from itertools import product
from pathlib import Path

import numpy as np
import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return lambda name: (runpy.run_path(str(EXAMPLES / name), run_name="__main__"), capsys.readouterr().out)


def test_table_to_network(run):
    _, out = run("table_to_network.py")
    assert "proved: KL(target ‖ network) ≤ 1e-12\nnetwork: RBM" in out
    assert "table:   11/62" in out and f"network: {11 / 62:.5f}" in out
    assert out.endswith("the saved claim: proved\na bound of 1e-20: refuted\n")


def test_own_lemma(run):
    right, wrong = run("own_lemma.py")[1].split("With the wrong hidden bias")
    assert "\nproved: all parameters" in right and "refuted" not in right
    assert "\nrefuted: " in wrong and "witness: " in wrong


def test_partition_function(run):
    names, out = run("partition_function.py")
    brute = np.logaddexp.reduce(names["log_weight"](np.array(list(product([0, 1], repeat=12))), 1))
    assert float(re.search(r"ln Z = (\S+)", out)[1]) == pytest.approx(brute, abs=1e-11)
    errors = [abs(float(x)) for x in re.findall(r"error (\S+)", out)]
    assert len(errors) == 4 and errors[-1] < 0.1


def test_ising_gate(run):
    _, out = run("ising_gate.py")
    rows = re.findall(r"(\d) (\d) (\d) -> (\d) (\d) with probability (\S+)", out)
    assert "rounded numbers, proved" in out and "\n8 spins" in out and len(set(rows)) == 8
    for a, b, carry, total, carried, p in (map(float, row) for row in rows):
        assert a + b + carry == total + 2 * carried and p > 0.99


def test_the_notebook_is_clean():
    notebook = json.loads((EXAMPLES / "tour.ipynb").read_text("utf-8"))
    assert list(notebook["metadata"]) == ["kernelspec"]
    assert not any(c.get("outputs") or c.get("execution_count") or c["metadata"] for c in notebook["cells"])


def test_the_notebook_runs(tmp_path):
    nbclient, nbformat, _, _ = map(pytest.importorskip, ["nbclient", "nbformat", "ipykernel", "matplotlib"])
    shutil.copy(EXAMPLES / "lawn.csv", tmp_path)
    notebook = nbformat.read(EXAMPLES / "tour.ipynb", 4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=300)
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in data for data in shown) == 6
    verdicts = [
        re.findall(r"^(proved|refuted|undecided):", data.get("text/plain", ""), re.M) for data in shown
    ]
    assert [word for words in verdicts for word in words] == [
        "proved",
        "proved",
        "refuted",
        "proved",
        "proved",
        "proved",
    ]
