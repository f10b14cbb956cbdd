"""The commands that check and read networks."""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any, NamedTuple

import click

import symdbm
from symdbm.cli import options
from symdbm.cli.output import Exit, Output
from symdbm.cli.verdicts import verdict
from symdbm.files.export import FORMATS
from symdbm.files.load import open_network
from symdbm.files.npz import Opened
from symdbm.model.bounds import Bounds
from symdbm.model.variables import unit_names
from symdbm.plans.evaluation import DIGITS, marginals_by_layer, weighted
from symdbm.plans.sampling import draws
from symdbm.recheck import read_against, score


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
@click.option(
    "--digits", type=int, help=f"Significant digits. By default {DIGITS}, or as many as come cheaply."
)
@click.option(
    "--target", metavar="FILE", help="Also give the KL, log-likelihood and total variation on this."
)
@options.table
@click.option("--table", is_flag=True, help="Also give the probability of every state.")
@click.option("--layer", default=0, help="The layer to describe; 0 is the visible one.")
@options.opening
@options.parallel
def evaluate(
    net: str,
    digits: int | None,
    target: str | None,
    table: bool,
    layer: int,
    opening: dict[str, Any],
    executor: Executor | None,
    **reading: Any,
) -> Output:
    """Give ln Z and unit marginals, with every digit proved."""
    wanted = DIGITS if digits is None else digits
    # ln Z and the marginals are the same whichever variables are visible; nothing else is.
    opened = open_network(net, digits=wanted, cheapest=target is None and not (table or layer), **opening)
    network, notes, fit = weighted(opened.network), list(opened.notes), None
    if target is None:
        read_against(network, None, **reading)  # refuses table options that have no table
    else:
        fit = score(network, target, digits, executor=executor, **reading)
        notes += fit.notes
    found = {layer: symdbm.evaluate(network, digits, table=table, layer=layer, executor=executor)}
    units = _units(opened, layer)
    found |= marginals_by_layer(network, sorted({unit.layer for unit in units} - {layer}), digits, executor)
    marginals = [found[unit.layer].marginals[unit.number] for unit in units]
    data: dict[str, Any] = {
        "log_partition": str(found[layer].log_partition),
        "marginals": [list(map(str, m)) if isinstance(m, tuple) else str(m) for m in marginals],
        "notes": notes,
    }
    if opened.order and not layer:
        data["variables"] = [unit.name for unit in units]
    scores = {key: getattr(fit, key) for key in ("kl", "log_likelihood", "total_variation") if fit}
    data |= {key: str(value) for key, value in scores.items()}
    if table:
        data["probabilities"] = {state: str(p) for state, p in (found[layer].probabilities or {}).items()}
    code = Exit.DONE
    if not all(part.sharp for part in (*found.values(), fit) if part):
        data["reason"] = f"{wanted} digits are past the cap on cost; the digits shown are the ones proved"
        # Where no digits were asked for, fewer are an answer too, unless a score has none.
        if digits is not None or not all(map(_says_something, scores.values())):
            code = Exit.UNDECIDED

    def lines() -> Iterator[str]:
        yield from notes
        yield f"network: {network}"
        yield f"ln Z{' of the top RBM' if network.kind.directed else ''} = {data['log_partition']}"
        for unit, marginal in zip(units, data["marginals"]):
            for value, p in enumerate(marginal) if isinstance(marginal, list) else [(1, marginal)]:
                yield f"P({unit.name} = {unit.labels[value] if value < len(unit.labels) else value}) = {p}"
        yield from (f"{state} {p}" for state, p in data.get("probabilities", {}).items())
        if fit:
            yield from repr(replace(fit, notes=())).splitlines()
        if "reason" in data:
            yield f"{'note' if code is Exit.DONE else 'undecided'}: {data['reason']}"

    return Output(data, lines(), code)


class Unit(NamedTuple):
    layer: int
    number: int
    name: str
    labels: tuple[str, ...] = ()


def _units(opened: Opened, layer: int) -> list[Unit]:
    """Those whose marginals are given. A UAI or Ising model has one for each of its own variables."""
    network = opened.network
    if layer:
        return [Unit(layer, k, f"h{k}") for k in range(network.sizes[layer])]
    if opened.order:
        return [Unit(*place, own.name, own.labels) for place, own in zip(opened.order, opened.variables)]
    return [Unit(0, k, *named) for k, named in enumerate(unit_names(network.variables, network.levels))]


def _says_something(value: Bounds) -> bool:
    low, high = value.ends
    return high - low < 1


@options.command
@click.argument("net")
@click.option("--count", default=1, help="The number of draws.")
@click.option("--seed", default=0, help="The same seed gives the same draws.")
@options.opening
def sample(net: str, count: int, seed: int, opening: dict[str, Any]) -> Output:
    """Draw independent visible states, one to a line."""
    states = draws(symdbm.load(net, **opening), count, seed)
    return Output({"seed": seed, "samples": states}, states)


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
