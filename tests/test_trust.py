"""What each kind of result rests on, found from the imports. `python tests/test_trust.py` prints the sizes.

A *checker* is all code from which a false `proved` could come, given the weights and the claim as exact
numbers: the modules that give the verdict and all that they import, each counted whole.
"""

import ast
from pathlib import Path

import pytest

from symdbm import work

PACKAGE = Path(__file__).parent.parent / "symdbm"
NUMERIC = {"errors", "work", "cube", "verify", "model.architecture", "model.layers", "model.intervals"}
"""All that the checker of a claim may import."""
TRUSTED = NUMERIC | {"exact", "model", "claims", "checking", "logic", "symbolic"}
"""With the code that states a claim and prints its verdict, the logic, and the sympy steps."""
CLAIMS = sorted(
    f"claims.{path.stem}" for path in (PACKAGE / "claims").glob("[!_]*.py") if path.stem != "claim"
)


def source(module):
    path = PACKAGE.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def imported(text):
    """The modules of symdbm that a file imports, even inside a function. The package itself is ""."""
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


def outside(parts, modules):
    return sorted(module for module in modules if not parts & {module, module.partition(".")[0]})


def modules_of(package=""):
    paths = (path.relative_to(PACKAGE).with_suffix("") for path in (PACKAGE / package).rglob("*.py"))
    return {".".join(path.parts).removesuffix(".__init__") for path in paths}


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
def test_a_checker_takes_plain_numbers(claim):
    assert checker(claim) and outside(NUMERIC, checker(claim)) == []


def test_no_trusted_module_imports_an_untrusted_one():
    trusted = modules_of() - set(outside(TRUSTED, modules_of()))
    assert {"logic.theorems", "symbolic.algebra", "verify.kernel"} <= trusted
    assert outside(TRUSTED, rests_on(*trusted)) == []


def test_a_theorem_does_not_rest_on_sympy_steps():
    assert outside(TRUSTED - {"symbolic"}, rests_on(*modules_of("logic"))) == []


@pytest.mark.parametrize(
    "text",
    ["def f():\n    from symdbm.plans import costs", "import symdbm.plans.costs", "from symdbm import build"],
)
def test_an_untrusted_import_is_seen(text):
    assert outside(TRUSTED, imported(text))


def test_the_checker_of_a_kl_bound_does_not_grow_unnoticed():
    assert {"verify.divergence", "verify.sparse"} <= checker("claims.approximates")
    assert code_lines(checker("claims.approximates")) < 1200


def test_a_progress_bar_cannot_drop_a_term():
    token = work.watcher.set(lambda label, total: iter([None, None]))
    try:
        with pytest.raises(RuntimeError):
            list(work.track([1, 2, 3], "Summing"))
    finally:
        work.watcher.reset(token)


if __name__ == "__main__":
    print("| Claim | Its checker | With the code that states and prints it |\n| --- | --- | --- |")
    for name in CLAIMS:
        print(f"| {name} | {code_lines(checker(name)):,} | {code_lines(rests_on(name, 'checking')):,} |")
    print("\n| Result | Its own folder | With all that it imports |\n| --- | --- | --- |")
    for name, package in ("A theorem", "logic"), ("A sympy step", "symbolic"):
        own = modules_of(package)
        print(f"| {name} | {code_lines(own):,} | {code_lines(rests_on(*own)):,} |")
    # A step may call any trusted code. The constructions and plans that it imports only propose.
    own = modules_of("steps") | {"family", "deciding", "network"}
    trusted = modules_of() - set(outside(TRUSTED, modules_of()))
    print(f"| A statement | {code_lines(modules_of('steps')):,} | {code_lines(own | trusted):,} |")
