"""The commands about universal architectures."""

from concurrent.futures import Executor
from dataclasses import asdict, astuple

import click

import symdbm
from symdbm.cli import options, verdicts
from symdbm.cli.output import Exit, Output, table
from symdbm.sizes import sizes


@options.command
@options.kind
@click.option("-n", type=int, required=True, help="Visible units.")
@click.option("-q", default=2, help="Values of each unit.")
@verdicts.output
@options.method
def universal(kind: str, n: int, q: int, output: str | None, method: str | None) -> Output:
    """Prove that one architecture approximates every distribution."""
    options.writable(output)
    return verdicts.saved(symdbm.universal(kind, n, q, method=method), output)


@options.command
@click.option("-n", "up_to", default=12, help="The largest number of visible units.")
@click.option("--check", "replay", is_flag=True, help="Replay our certificates in the kernel.")
@options.parallel
def bounds(up_to: int, replay: bool, executor: Executor | None) -> Output:
    """Show published, our own and necessary sizes side by side."""
    rows = sizes(up_to, replay=replay, executor=executor)
    header = [
        "n",
        "RBM units:\npapers",
        "Montúfar\nand Rauh",
        "ours",
        "necessary",
        "depth:\npapers",
        "ours",
        "necessary",
    ]
    cells = [[*astuple(row)[:-1], *["proved" if row.proved else "rejected"] * replay] for row in rows]
    lines = table(header + ["certificates"] * replay, cells, align="right")
    lines += [
        "",
        "Hidden units of a universal RBM; hidden layers of a universal DBN or DBM of width n.",
        "The papers state their depth for n = 2, 4, 7, 12, …; other rows extend their construction.",
        "Montúfar and Rauh (2017) is cited, not checked. Necessary sizes count parameters.",
    ]
    lines += ["Ours are counted from constructions; --check replays their certificates."] * (not replay)
    code = Exit.REFUTED if any(row.proved is False for row in rows) else Exit.DONE
    return Output({"bounds": list(map(asdict, rows))}, lines, code)


COMMANDS = universal, bounds
