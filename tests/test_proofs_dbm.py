"""The scripts of Montúfar (2015), each with a near miss made from the script itself."""

import subprocess
import sys
from dataclasses import replace
from operator import add, mul
from pathlib import Path

import pytest
from sympy import Rational

from symdbm.proofs.montufar import m_proposition_10, m_theorem_1, m_theorem_4
from symdbm.steps import family
from symdbm.steps.statements import script


def not_neutralised(kind, target, method):
    return replace(family("dbn", target, method), kind=kind)


# The scope, and a change that must be refuted.
SCRIPTS = {
    "m-proposition-5": ("all sizes", {"rest": add}),
    "m-proposition-6": ("all sizes", {"hadamard": lambda r, s: s}),
    "m-proposition-7": ("all sizes", {"neutralise": mul}),
    "m-proposition-8": ("all sizes", {"construct": not_neutralised}),
    "m-proposition-9": (None, {"more": 2}),
    "m-proposition-10": ("all sizes", {"odds": lambda new, kept: kept / new}),
    "m-theorem-1": ("all targets at n = 1 to 12", {"bound": lambda k: m_theorem_1.sufficient(k) / 2}),
    "m-corollary-2": ("all targets at n = 1 to 12", {"claimed": "1e-11"}),
    "m-proposition-3": ("the algebra for all sizes; all cases at n = 3, 5", {"parity": 2}),
    "m-theorem-4": (
        "all targets at q = 3, n = 1 to 5 and q = 4, n = 1 to 6",
        {"bound": lambda q, k: m_theorem_4.sufficient(q, k) * Rational(4, 5)},
    ),
    "slip-depth-formula": ("mended: all targets at n = 1 to 12", {"least": 0}),
    "slip-width-one": ("mended: all cases at n = 3, 5", {"odds": mul}),
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_has_its_verdict_and_scope(name):
    found = script(name)()
    assert found.as_expected and found.verdict == ("refuted" if "slip" in name else "proved")
    assert found.scope == (SCRIPTS[name][0] or script("ma-theorem-1")().scope)
    assert found.words and found.latex and found.source


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_near_miss_is_refuted(name):
    found = script(name)(**SCRIPTS[name][1])
    assert not found.as_expected
    assert any(step.verdict == "refuted" and step.role != "printed" and step.witness for step in found.steps)


def test_proposition_10_needs_disjoint_pairs():
    assert m_proposition_10.layer(2, (("00", "01"), ("10", "11")), ("00", "10"))
    assert not m_proposition_10.layer(2, (("00", "01"), ("00", "10")), ("00",))


def test_the_dimension_argument_is_listed_as_cited():
    assert script("m-corollary-2")().cited == script("m-theorem-1")().cited != ()


def test_a_script_runs_alone():
    path = Path(m_theorem_1.__file__).with_name("m_proposition_6.py")
    run = subprocess.run([sys.executable, "-X", "utf8", path], capture_output=True, encoding="utf-8")
    assert run.returncode == 0 and "proved: all sizes" in run.stdout
