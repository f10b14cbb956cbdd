"""What each kind of result rests on, found from the imports. `python tests/test_trust.py` prints the sizes."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "symdbm"
TRUSTED = {"errors", "exact", "work", "cube", "model", "verify", "claims", "checking"}
CLAIMS = sorted(
    f"claims.{path.stem}" for path in (PACKAGE / "claims").glob("[!_]*.py") if path.stem != "claim"
)


def source(module):
    path = PACKAGE.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def imported(text):
    """The modules of symdbm that a file imports anywhere, even inside a function. The package itself is ""."""
    for node in ast.walk(ast.parse(text)):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import | ast.ImportFrom) else []
        if isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            names = [f"{node.module}.{name}" for name in names]
        for package, _, module in (name.partition(".") for name in names):
            assert package != "importlib", "an import by name cannot be followed"
            if package == "symdbm":
                yield module if source(module).exists() else module.rpartition(".")[0]


def rests_on(*modules):
    found, waiting = set(), list(modules)
    while waiting:
        if (module := waiting.pop()) not in found:
            found.add(module)
            waiting += imported(source(module).read_text(encoding="utf-8"))
    return found


def untrusted(modules):
    return sorted(module for module in modules if module.partition(".")[0] not in TRUSTED)


def code_lines(modules):
    """Lines that are not blank, comments or docstrings."""
    count = 0
    for module in modules:
        text = source(module).read_text(encoding="utf-8")
        strings = (
            n
            for n in ast.walk(ast.parse(text))
            if isinstance(n, ast.Expr) and isinstance(n.value, ast.Constant)
        )
        prose = {line for node in strings for line in range(node.lineno, node.end_lineno + 1)}
        lines = enumerate(map(str.strip, text.splitlines()), 1)
        count += sum(1 for number, line in lines if line and line[0] != "#" and number not in prose)
    return count


def checker(claim):
    """The modules of verify/ that a claim calls, and all that they import."""
    own = imported(source(claim).read_text(encoding="utf-8"))
    return rests_on(*(module for module in own if module.startswith("verify.")))


@pytest.mark.parametrize("claim", CLAIMS)
def test_a_claim_rests_on_trusted_code_alone(claim):
    assert untrusted(rests_on(claim, "checking")) == []


def test_no_trusted_module_imports_an_untrusted_one():
    modules = [".".join(path.relative_to(PACKAGE).with_suffix("").parts) for path in PACKAGE.rglob("*.py")]
    assert untrusted(rests_on(*set(modules) - set(untrusted(modules)))) == []


@pytest.mark.parametrize(
    "text",
    ["def f():\n    from symdbm.plans import costs", "import symdbm.plans.costs", "from symdbm import build"],
)
def test_an_untrusted_import_is_seen(text):
    assert untrusted(imported(text))


def test_the_checker_of_a_kl_bound_does_not_grow_unnoticed():
    assert "verify.sparse" in checker("claims.approximates")
    assert code_lines(checker("claims.approximates")) < 1400


if __name__ == "__main__":
    print("| Claim | Its checker | With reading and printing |\n| --- | --- | --- |")
    for name in CLAIMS:
        print(f"| {name} | {code_lines(checker(name)):,} | {code_lines(rests_on(name, 'checking')):,} |")
