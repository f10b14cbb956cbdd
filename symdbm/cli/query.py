"""The commands that check and read networks."""

from collections.abc import Iterator
from concurrent.futures import Executor
from typing import Any

import click

import symdbm
from symdbm.cli import options
from symdbm.cli.output import Exit, Output
from symdbm.cli.verdicts import verdict
from symdbm.files.export import FORMATS
from symdbm.files.load import open_network
from symdbm.model.variables import unit_names
from symdbm.plans.evaluation import weighted


@options.command
@click.argument("file")
@click.option("--target", metavar="FILE", help="Check against this target, not the file's own.")
@click.option("--epsilon", help="Check this bound, not the file's own.")
@options.inputs
@options.table
@options.opening
@options.parallel
def check(file: str, opening: dict[str, Any], **choices: Any) -> Output:
    """Check a claim again from the weights alone."""
    opened = open_network(file, **opening)
    return verdict(symdbm.check(opened.network, **choices), opened.notes)


@options.command
@click.argument("net")
@options.digits
@click.option("--table", is_flag=True, help="Also give the probability of every state.")
@click.option("--layer", default=0, help="The layer to describe; 0 is the visible one.")
@options.opening
@options.parallel
def evaluate(
    net: str, digits: int, table: bool, layer: int, opening: dict[str, Any], executor: Executor | None
) -> Output:
    """Give ln Z and unit marginals, with every digit proved."""
    opened = open_network(net, digits=digits, **opening)
    network = weighted(opened.network)
    found = {layer: symdbm.evaluate(network, digits, table=table, layer=layer, executor=executor)}
    # A UAI file has no hidden variables, so each of them gets its marginal.
    order = opened.order if opened.order and not layer else [(layer, i) for i in range(network.sizes[layer])]
    for other in sorted({l for l, _ in order} - {layer}):
        found[other] = symdbm.evaluate(network, digits, layer=other, executor=executor)
    marginals = [found[l].marginals[unit] for l, unit in order]
    data: dict[str, Any] = {
        "log_partition": str(found[layer].log_partition),
        "marginals": [list(map(str, m)) if isinstance(m, tuple) else str(m) for m in marginals],
        "notes": list(opened.notes),
    }
    if table:
        data["probabilities"] = {state: str(p) for state, p in (found[layer].probabilities or {}).items()}
    if not (sharp := all(evaluation.sharp for evaluation in found.values())):
        data["reason"] = f"{digits} digits are past the cap on cost; the digits shown are the ones proved"

    def lines() -> Iterator[str]:
        yield from opened.notes
        yield f"network: {network}"
        yield f"ln Z{' of the top RBM' * (network.kind == 'dbn')} = {data['log_partition']}"
        names = unit_names(network.variables, network.levels)
        for k, ((l, unit), marginal) in enumerate(zip(order, data["marginals"])):
            name, labels = names[unit] if not l and not opened.order else (f"{'h' if layer else 'x'}{k}", ())
            for value, p in enumerate(marginal) if isinstance(marginal, list) else [(1, marginal)]:
                yield f"P({name} = {labels[value] if value < len(labels) else value}) = {p}"
        yield from (f"{state} {p}" for state, p in data.get("probabilities", {}).items())
        yield from [] if sharp else [f"undecided: {data['reason']}"]

    return Output(data, lines(), Exit.DONE if sharp else Exit.UNDECIDED)


@options.command
@click.argument("net")
@click.option("--count", default=1, help="The number of draws.")
@click.option("--seed", default=0, help="The same seed gives the same draws.")
@options.opening
def sample(net: str, count: int, seed: int, opening: dict[str, Any]) -> Output:
    """Draw independent visible states, one to a line."""
    draws = symdbm.sample(symdbm.load(net, **opening), count, seed)
    return Output({"seed": seed, "samples": draws}, draws)


@options.command
@click.argument("net")
@click.option("--to", type=click.Choice(FORMATS, case_sensitive=False), required=True)
@click.option("-o", "--output", metavar="FILE", required=True)
@options.opening
@options.parallel
def export(net: str, to: str, output: str, opening: dict[str, Any], executor: Executor | None) -> Output:
    """Write another tool's format, with the bound proved again."""
    options.writable(output, net)
    done = symdbm.export(symdbm.load(net, **opening), to, output, executor=executor)
    if done.result is not None:
        return verdict(done.result, done.notes, output)
    return Output({"notes": done.notes, "output": output}, [*done.notes, f"saved: {output}"])


COMMANDS = check, evaluate, export, sample
