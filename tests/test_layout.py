"""Imports run one way, and each module has a name of its own."""

import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent
SOURCES = sorted([*(ROOT / "symdbm").rglob("*.py"), *(ROOT / "proofs").rglob("*.py")])
LEVELS = [
    "errors exact work",
    "cube",
    "model",
    "verify claims plans",
    "network checking deciding",
    "logic",
    "symbolic lemmas",
    "family constructions",
    "files",
    "building recheck sizes impossibility",
    "steps",
    "__init__",
    "proofs",
    "pictures report",
    "cli __main__",
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield node.module
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)


def test_imports_run_one_way():
    level = {name: k for k, names in enumerate(LEVELS) for name in names.split()}
    for path in SOURCES:
        own = path.relative_to(ROOT).with_suffix("").parts
        for package, part, *_ in ([*name.split("."), "__init__"] for name in imports(path)):
            assert package != "symdbm" or level[part] <= level[own[own[0] == "symdbm"]], f"{path}: {part}"


def test_no_two_modules_share_a_name():
    paths = (ROOT / "symdbm").rglob("*.py")
    names = Counter(path.parent.name if path.stem == "__init__" else path.stem for path in paths)
    assert [name for name, count in names.items() if count > 1] == []
