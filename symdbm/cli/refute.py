"""The command that proves a network too small."""

from typing import Any

import click

import symdbm
from symdbm.cli import build, options
from symdbm.cli.output import Output
from symdbm.cli.verdicts import verdict


@options.command
@options.kind
@click.argument("target")
@click.option(
    "--hidden", metavar="H", required=True, help="The units of each hidden layer: 2 for an RBM, or 2,3."
)
@click.option("--epsilon", metavar="E", required=True, help="The KL(target ‖ network) to rule out, in nats.")
@click.option("-o", "--output", metavar="FILE", help="Save the certificate, or the network that refutes it.")
@build.effort
@options.inputs
@options.reading
@options.parallel
def impossible(kind: str, target: str, output: str | None, inputs: int | None, **choices: Any) -> Output:
    """Prove that no network of one shape is within epsilon of a target."""
    options.writable(output, target)
    result = symdbm.impossible(kind, target, inputs=inputs or 0, **choices)
    if not output or result.verdict is symdbm.Verdict.UNDECIDED:
        return verdict(result)
    symdbm.save(result.network, output)
    return verdict(result, saved=output)


COMMANDS = (impossible,)
