"""The commands about universal architectures."""

import os
from concurrent.futures import Executor
from dataclasses import asdict
from typing import Any

import click

from symdbm import sizes
from symdbm.cli import options, verdicts
from symdbm.cli.output import Exit, Output, table
from symdbm.errors import InputError
from symdbm.files.text import STREAM

visible = click.option("-n", type=int, required=True, help="Visible units.")


@options.command
@options.kind
@visible
@click.option("-q", default=2, help="Values of each unit.")
@verdicts.output
@options.method
def universal(kind: str, n: int, q: int, output: str | None, method: str | None) -> Output:
    """Prove that one architecture approximates every distribution."""
    options.writable(output)
    return verdicts.saved(sizes.universal(kind, n, q, method=method), output)


@options.command
@options.kind
@visible
@click.option("--hidden", type=int, metavar="M", help="Hidden units of an RBM; by default, as many as ours.")
@click.option("--seed", default=0, help="The seed of the first start.")
@click.option("--starts", type=int, metavar="K", help="How many starts; by default, more for a smaller n.")
@click.option("--beam", type=int, metavar="B", help="The width of the search for a deep network's layers.")
@verdicts.output
@click.option("--recipe", metavar="FILE", help="Also save the short form in which directions ship.")
def search(kind: str, n: int, output: str | None, recipe: str | None, **choices: Any) -> Output:
    """Search for a flat direction that proves an architecture universal."""
    options.writable(output)
    options.writable(recipe)
    if recipe == STREAM or (recipe and output and os.path.realpath(recipe) == os.path.realpath(output)):
        raise InputError("--recipe needs a file of its own")
    return verdicts.saved(sizes.search(kind, n, recipe=recipe, **choices), output)


@options.command
@click.option("-n", "up_to", default=12, help="The largest number of visible units.")
@click.option("--check", "replay", is_flag=True, help="Replay our certificates in the kernel.")
@options.parallel
def bounds(up_to: int, replay: bool, executor: Executor | None) -> Output:
    """Show published sizes, our own and the lower bounds side by side."""
    rows = sizes.sizes(up_to, replay=replay, executor=executor)
    header = [name for name, _ in _columns(rows[0])]
    lines = [
        *table(header, ([cell for _, cell in _columns(row)] for row in rows), align="right"),
        "",
        "Hidden units of a universal RBM; hidden layers of a universal DBN or DBM of width n.",
        "= marks a size that meets its lower bound, and so is the least possible.",
        "* marks a lower bound proved by a certificate. The others rest on the cited parameter count.",
        "The papers state their depth for n = 2, 4, 7, 12, …; other rows extend their construction.",
        "Montúfar and Rauh (2017) is cited, not checked.",
    ]
    if not replay:
        lines.append("Ours are counted from constructions; --check replays their certificates.")
    code = Exit.REFUTED if any(row.proved is False for row in rows) else Exit.DONE
    return Output({"bounds": list(map(asdict, rows))}, lines, code)


def _columns(row: sizes.Sizes) -> list[tuple[str, object]]:
    def marked(size: int, mark: str, applies: bool) -> str:
        return f"{mark} {size}" if applies else str(size)

    columns: list[tuple[str, object]] = [
        ("n", row.n),
        ("RBM units:\npapers", row.units_papers),
        ("Montúfar\nand Rauh", row.units_montufar_rauh),
        ("ours", marked(row.units_ours, "=", row.units_exact)),
        ("necessary", marked(row.units_at_least, "*", row.units_at_least_by == "certificate")),
        ("depth:\npapers", row.depth_papers),
        ("ours", marked(row.depth_ours, "=", row.depth_exact)),
        ("necessary", row.depth_necessary),
    ]
    if row.proved is not None:
        columns.append(("certificates", "proved" if row.proved else "rejected"))
    return columns


COMMANDS = universal, search, bounds
