"""A result as a command prints it."""

from collections.abc import Sequence

import click

from symdbm.checking import Result
from symdbm.cli.output import Exit, Output
from symdbm.errors import Verdict
from symdbm.files.network_file import save

EXITS = {
    Verdict.PROVED: Exit.DONE,
    Verdict.REFUTED: Exit.REFUTED,
    Verdict.REJECTED: Exit.REFUTED,
    Verdict.UNDECIDED: Exit.UNDECIDED,
    Verdict.INCOMPLETE: Exit.UNDECIDED,
}

output = click.option("-o", "--output", metavar="FILE", help="Save the network here; - is standard output.")


def verdict(result: Result, before: Sequence[str] = (), saved: str | None = None) -> Output:
    notes = [*before, *result.notes]
    data = result.to_json() | {"notes": notes}
    lines = [*before, repr(result), f"scope: {result.scope}; rests on {result.rests_on}"]
    if saved:
        data["output"] = saved
        lines.append(f"saved: {saved}")
    return Output(data, lines, EXITS[result.verdict])


def saved(result: Result, path: str | None) -> Output:
    """Only what is proved is saved."""
    if not (result and path):
        return verdict(result)
    save(result.network, path)
    return verdict(result, saved=path)
