"""The README and the docs run as written, and their links lead somewhere."""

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
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
OPTIONAL = {"dimod": "dimod", "sklearn": "sklearn", "pictures": "matplotlib", "symdbm plot": "matplotlib"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        linked = page.parent / path if path else page
        if not linked.exists() or (anchor and anchor not in anchors(linked)):
            yield path, anchor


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
    for block in blocks(page, "text"):
        assert doctest.OutputChecker().check_output(f"...{block}...", printed, doctest.ELLIPSIS), block
    names = {"__name__": "page"}
    for block in blocks(page, "python"):
        if block.startswith(">>>"):
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, clear_globs=False).failed
            names = test.globs
        else:
            exec(block, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_their_anchors(page):
    assert list(broken_links(page)) == []


def test_a_broken_link_is_seen(tmp_path):
    links = "[a](#the-kernels-rules) [b](#comment) [c](page.md#rules) [d](gone.md)"
    (page := tmp_path / "page.md").write_text(f"# The kernel's `rules`\n```sh\n# comment\n```\n{links}")
    assert list(broken_links(page)) == [("", "comment"), ("page.md", "rules"), ("gone.md", "")]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"{page.name})" not in prose(PAGES[0])] == []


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
