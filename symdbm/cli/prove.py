"""The commands that speak of the papers' statements."""

from typing import Any

import click

from symdbm.cli import options
from symdbm.cli.output import Exit, Output, table
from symdbm.errors import Verdict
from symdbm.files.text import write_atomic


@options.command
@click.argument("names", nargs=-1, metavar="[ID or SCRIPT.py]…")
@options.digits
@click.option("--large", is_flag=True, help="Go to larger sizes.")
@click.option("--report", metavar="FILE.html", help="Also write one page with every statement and step.")
@options.parallel
def prove(names: tuple[str, ...], report: str | None, **choices: Any) -> Output:
    """Run proof scripts: all that are shipped, or the steps of those named."""
    from symdbm.proofs import prove  # with sympy, which no other command should pay for

    options.writable(report, *names)
    outcomes = prove(names, **choices)
    surprises = [outcome for outcome in outcomes if not outcome.as_expected]
    if names:
        lines = [f"{outcome}\n" for outcome in outcomes]
    else:
        rows = [
            (o.id, o.verdict + " (unexpected)" * (not o.as_expected), o.scope + "; cites" * bool(o.cited))
            for o in outcomes
        ]
        lines = [*table(["statement", "verdict", "scope"], rows), ""]
        lines += [f"{outcome}\n" for outcome in surprises]
        lines += ["A slip is refuted as printed and proved as mended. `symdbm prove ID` shows the steps."]
    lines += [
        f"{len(outcomes) - len(surprises)} of {len(outcomes)} have the verdict that their script expects"
    ]
    if report:
        from symdbm.report import html

        write_atomic(report, html(outcomes).encode(errors="backslashreplace"))
        lines += [f"saved: {report}"]
    wrong = any(outcome.verdict is not Verdict.UNDECIDED for outcome in surprises)
    code = Exit.REFUTED if wrong else Exit.UNDECIDED if surprises else Exit.DONE
    return Output({"statements": [outcome.to_json() for outcome in outcomes]}, lines, code)


COMMANDS = (prove,)
