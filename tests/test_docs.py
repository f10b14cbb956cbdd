"""The README and the docs run as written."""

import doctest
import importlib
import json
import pkgutil
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import symdbm
from symdbm import cli
from symdbm.files.network_file import from_json

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OPTIONAL = {"dimod": "dimod", "sklearn": "sklearn", "pictures": "matplotlib", "symdbm plot": "matplotlib"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_runs_as_written(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for word, library in OPTIONAL.items():
        if any(word in block for block in blocks(page, "python") + blocks(page, "sh")):
            pytest.importorskip(library)
    for block in blocks(page, "sh"):
        for command, code in re.findall(r"(?:^|/)symdbm (.*?)(?:\s+# exits (\d).*|\s+#.*)?$", block, re.M):
            assert cli.run(shlex.split(command)) == int(code or 0), command
    printed = capsys.readouterr().out
    assert page.name != "README.md" or all(block in printed for block in blocks(page, "text"))
    names = {"__name__": "page"}
    for block in blocks(page, "python"):
        if block.startswith(">>>"):
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, clear_globs=False).failed
            names = test.globs
        else:
            exec(block, names)
    for link in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8")):
        assert (page.parent / link).exists(), link


def test_the_formats_example_is_true():
    assert symdbm.check(from_json(json.loads(blocks(ROOT / "docs/format.md", "json")[0])))


def test_docstrings():
    for module in pkgutil.walk_packages(symdbm.__path__, "symdbm."):
        if ">>>" in Path(importlib.util.find_spec(module.name).origin).read_text(encoding="utf-8"):
            assert not doctest.testmod(importlib.import_module(module.name)).failed, module.name


def test_the_tutorials_tests_pass_when_saved_as_it_says(tmp_path):
    code = "\n".join(x for x in blocks(ROOT / "docs/proving.md", "python") if not x.startswith(">>>"))
    (path := tmp_path / "test_claims.py").write_text(code, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "2 passed" in done.stdout and cli.run(["prove", str(path)]) == 0
