"""The commands that draw."""

from collections.abc import Callable
from fractions import Fraction
from functools import wraps
from typing import Any

import click

from symdbm import pictures
from symdbm.cli import options
from symdbm.cli.build import effort
from symdbm.cli.output import Output
from symdbm.constructions.schedules import schedule_for, universal_schedule
from symdbm.cube.states import Cube
from symdbm.errors import InputError
from symdbm.files.load import load
from symdbm.files.targets import read_target
from symdbm.model.architecture import Kind
from symdbm.pictures.canvas import MAX_STATES, MAX_UNITS, Figure, afford, file_format
from symdbm.pictures.curves import MAX_POINTS
from symdbm.recheck import read_against

Drawn = tuple[Figure, tuple[str, ...]]
"""A figure, and notes on how its target was read."""


@click.group()
def plot() -> None:
    """Draw a picture as png, svg or pdf."""


def picture(draw: Callable[..., Drawn]) -> None:
    @click.option("-o", "--output", metavar="FILE", required=True, help="A .png, .svg or .pdf file.")
    @wraps(draw)
    def run(output: str, **arguments: Any) -> Output:
        options.writable(output, arguments.get("net"), arguments.get("target"))
        file_format(output)
        figure, notes = draw(**arguments)
        pictures.save(figure, output)
        return Output({"notes": notes, "output": output}, [*notes, f"saved: {output}"])

    plot.add_command(options.command(run))


@picture
@click.argument("target")
@options.reading
def cover(target: str, **choices: Any) -> Drawn:
    """A support in its cube, with its least pair cover."""
    read = read_target(target, **choices)
    return pictures.cover(read.distribution), read.notes


@picture
@click.argument("target", required=False)
@click.option("-n", type=int, help="Visible units of a universal schedule, in place of a target.")
@click.option("-q", default=2, help="Values of each unit, with -n.")
@options.method
@options.reading
def schedule(target: str | None, n: int | None, q: int, method: str | None, **choices: Any) -> Drawn:
    """The schedule of a DBN or DBM, layer by layer."""
    if target is None and n is not None and n > 0:
        afford(units=(n, MAX_UNITS))
        afford(states=(Cube(n, q).size, MAX_STATES))
        return pictures.schedule(universal_schedule(Cube(n, q), method)), ()
    if target is None or n is not None:
        raise InputError("give either a target or -n, which is 1 or more")
    read = read_target(target, **choices)
    cube, support = read.distribution.cube, read.distribution.counts
    afford(states=(len(support), MAX_STATES), units=(cube.n, MAX_UNITS))
    return pictures.schedule(schedule_for(cube, support, method), support), read.notes


@picture
@click.argument("net")
@click.option("--target", metavar="FILE", help="Compare with this target, not the file's own.")
@options.table
@options.opening
def compare(net: str, target: str | None, opening: dict[str, Any], **choices: Any) -> Drawn:
    """A target against a network, state by state."""
    network = load(net, **opening)
    distribution, notes = read_against(network, target, **choices)
    return pictures.compare(network, distribution), notes


@picture
@options.kind
@click.argument("target")
@click.option("--up-to", type=click.IntRange(1), metavar="N", help="The largest size: 12 units, or 4 layers.")
@effort
@options.inputs
@options.reading
@options.parallel  # type: ignore[arg-type]
def tradeoff(
    kind: str, target: str, up_to: int | None, effort: int, inputs: int | None, executor: Any, **choices: Any
) -> Drawn:
    """The proved KL of the best fit against its size."""
    read, sizes = read_target(target, **choices), None
    if up_to:
        sizes = range(1 if Kind(kind).deep else 0, up_to + 1)
    figure = pictures.tradeoff(
        kind, read.distribution, sizes, inputs=inputs or 0, effort=effort, executor=executor
    )
    return figure, read.notes


@picture
@options.kind
@click.argument("target")
@click.option("-t", "largest", default=40, help="The largest steepness.")
@click.option("--points", type=click.IntRange(1, MAX_POINTS), default=20, help="Values of t.")
@options.method
@click.option("--bounded", is_flag=True, help="A DBM whose weights do not grow with depth.")
@options.reading
def steepness(
    kind: str, target: str, largest: int, points: int, method: str | None, bounded: bool, **choices: Any
) -> Drawn:
    """The proved KL of a construction against its steepness t."""
    read, ts = read_target(target, **choices), [Fraction(largest * (k + 1), points) for k in range(points)]
    return pictures.steepness(kind, read.distribution, ts, method=method, bounded=bounded), read.notes


@picture
@click.option("-n", "up_to", default=12, help="The largest number of visible units.")
def sizes(up_to: int) -> Drawn:
    """Published, our own and necessary sizes against n."""
    return pictures.sizes(up_to), ()
