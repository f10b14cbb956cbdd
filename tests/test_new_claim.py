"""A new kind of claim is one module, and the line that imports it."""

import json
import subprocess
import sys

import pytest

import symdbm

MODULE = """
from dataclasses import dataclass

from symdbm.claims.claim import Claim, Finding
from symdbm.errors import Verdict
from symdbm.model.fields import field


@dataclass(frozen=True)
class Shallow(Claim):
    depth: int

    keys = ("depth_at_most",)
    needs_weights = False
    scope = "this architecture"
    rests_on = "counting"

    def __str__(self):
        return f"the depth is at most {self.depth}"

    def check(self, network, executor=None):
        return Finding(Verdict.PROVED if network.depth <= self.depth else Verdict.REFUTED)

    def to_json(self):
        return {"depth_at_most": self.depth}

    @classmethod
    def from_json(cls, data, network, variables):
        return cls(field(data, "depth_at_most", int))
"""
SCRIPT = """
import shallow, symdbm.cli
symdbm.save(symdbm.load("net"), "copy")
raise SystemExit(symdbm.cli.run(["check", "copy", "--json"]))
"""
HEAD = {"format": "symdbm", "version": 1, "kind": "dbm", "levels": 2, "sizes": [2, 2, 2]}


@pytest.mark.parametrize(("depth", "verdict", "code"), [(2, "proved", 0), (1, "refuted", 1)])
def test_a_new_claim_is_read_saved_checked_and_printed(depth, verdict, code, tmp_path):
    (tmp_path / "shallow.py").write_text(MODULE)
    (tmp_path / "net").write_text(json.dumps(HEAD | {"claim": {"depth_at_most": depth}}))
    done = subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, capture_output=True, text=True)
    printed = json.loads(done.stdout)
    assert (printed["verdict"], done.returncode) == (verdict, code)
    assert (printed["claim"], printed["rests_on"]) == (f"the depth is at most {depth}", "counting")
    with pytest.raises(symdbm.InputError, match="no known kind"):
        symdbm.check(tmp_path / "net")
