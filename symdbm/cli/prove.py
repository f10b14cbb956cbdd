"""The commands that speak of the papers' statements."""

from typing import Any

import click

from symdbm.cli import options
from symdbm.cli.output import Exit, Output, table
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
    from symdbm.steps.statements import exit_code

    options.writable(report, *names)
    outcomes = prove(names, **choices)
    surprises = [outcome for outcome in outcomes if not outcome.as_expected]
    if names:
        lines = [f"{outcome}\n" for outcome in outcomes]
    else:
        lines = [*table(["statement", "verdict", "scope"], map(_row, outcomes)), ""]
        lines += [f"{outcome}\n" for outcome in surprises]
        lines += ["`symdbm prove ID` shows a statement's claim, its steps and all that it rests on."]
    lines += [
        f"{len(outcomes) - len(surprises)} of {len(outcomes)} have the verdict that their script expects"
    ]
    if report:
        from symdbm.report import html

        write_atomic(report, html(outcomes).encode(errors="backslashreplace"))
        lines += [f"saved: {report}"]
    return Output(
        {"statements": [outcome.to_json() for outcome in outcomes]}, lines, Exit(exit_code(outcomes))
    )


def _row(outcome: Any) -> tuple[str, str, str]:
    asides = [outcome.slip, "" if outcome.as_expected else "unexpected"]
    verdict = f"{outcome.verdict} ({', '.join(filter(None, asides))})" if any(asides) else outcome.verdict
    counts = {"cited": len(outcome.cited), "unchecked": len(outcome.unchecked)}
    return outcome.id, verdict, "; ".join([outcome.scope, *(f"{n} {x}" for x, n in counts.items() if n)])


COMMANDS = (prove,)
