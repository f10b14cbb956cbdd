"""The command that makes a network."""

from typing import Any

import click

import symdbm
from symdbm.cli import options, verdicts
from symdbm.cli.output import Output
from symdbm.constructions.schedules import METHODS

hidden = click.option(
    "--hidden", metavar="H", help="The units of each hidden layer: 8 for an RBM, 8,8 for a deep network."
)
effort = click.option("--effort", default=1, metavar="N", help="Search N times as long.")


@options.command
@options.kind
@click.argument("target")
@click.option(
    "--epsilon",
    metavar="E",
    help="The bound on KL(target ‖ network), in nats: 1e-9, or with --hidden the least that is found.",
)
@verdicts.output
@hidden
@effort
@click.option(
    "--method",
    type=click.Choice(("fit", *METHODS), case_sensitive=False),
    help="Use one construction alone. An RBM has fit, pairs, hamming and flat.",
)
@options.inputs
@click.option("--bounded", is_flag=True, help="A closed-form DBM whose weights do not grow with depth.")
@options.reading
@options.parallel
def build(kind: str, target: str, output: str | None, inputs: int | None, **choices: Any) -> Output:
    """Build the smallest network found for a target, or the best of one shape, with a proved error."""
    options.writable(output, target)
    return verdicts.saved(symdbm.build(kind, target, inputs=inputs or 0, **choices), output)


COMMANDS = (build,)
