"""The command that makes a network."""

from typing import Any

import click

import symdbm
from symdbm.cli import options, verdicts
from symdbm.cli.output import Output


@options.command
@options.kind
@click.argument("target")
@click.option("--epsilon", default="1e-9", help="The bound on KL(target ‖ network), in nats.")
@verdicts.output
@options.method
@options.inputs
@click.option("--bounded", is_flag=True, help="A deeper DBM whose weights do not grow with depth.")
@options.reading
@options.parallel
def build(kind: str, target: str, output: str | None, inputs: int | None, **choices: Any) -> Output:
    """Build a network for a target, with a proved error."""
    options.writable(output, target)
    return verdicts.saved(symdbm.build(kind, target, inputs=inputs or 0, **choices), output)


COMMANDS = (build,)
