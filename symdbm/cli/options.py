"""What the commands share: options, progress on a terminal, and workers."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from time import monotonic
from typing import Any

import click

from symdbm import work
from symdbm.cli.output import Output
from symdbm.constructions.schedules import METHODS
from symdbm.errors import InputError
from symdbm.files.targets.tables import CHOICES
from symdbm.files.text import STREAM
from symdbm.model.architecture import Kind

Command = Callable[..., Any]
PATIENCE = 0.5
"""Seconds before a loop shows its progress."""
MAX_JOBS = 61 if sys.platform == "win32" else 256
"""Windows cannot wait on more processes at once."""


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(function: Command) -> Command:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def choice(name: str, purpose: str) -> Callable[[Command], Command]:
    return click.option(f"--{name}", type=click.Choice(CHOICES[name], case_sensitive=False), help=purpose)


kind = click.argument("kind", type=click.Choice([kind.value for kind in Kind], case_sensitive=False))
method = click.option(
    "--method",
    type=click.Choice(METHODS, case_sensitive=False),
    help="An RBM has pairs, hamming and flat. The default gives the smallest network.",
)
digits = click.option("--digits", default=15, help="Significant digits.")
inputs = click.option(
    "--inputs",
    type=click.IntRange(0),
    metavar="K",
    help="Bound each conditional, given the first K variables.",
)
table = together(
    click.option("--weight", metavar="COLUMN", help="The column of counts or probabilities, or none."),
    click.option(
        "--columns",
        metavar="A,B,…",
        callback=lambda context, option, names: None if names is None else names.split(","),
        help="The columns that are variables, in order.",
    ),
    click.option("--header/--no-header", default=None, help="Whether the first row names the columns."),
    click.option("--skip", type=int, metavar="N", help="Leave out the first N lines."),
    click.option("--two-way", is_flag=True, default=None, help="Rows and columns are the two variables."),
    choice("separator", "What separates the cells."),
    choice("decimal", "The decimal mark of the weights."),
    click.option("--summaries", metavar="keep|drop|LINES", help="Which possible totals to leave out."),
    choice("labels", "Whether spellings such as Aa and aa are two values (exact) or one."),
)
reading = together(
    table,
    click.option("--softmax", is_flag=True, help="One q-valued unit for each variable."),
    click.option(
        "--units",
        type=int,
        metavar="N",
        help="The width of states that are numbers, or have lost their leading zeros.",
    ),
)


def command(function: Callable[..., Output]) -> click.Command:
    """A command that shows its progress, and prints its Output as text or as JSON."""

    @wraps(function)
    def run(as_json: bool, **arguments: Any) -> int:
        with _progress():
            output = function(**arguments)
        # A file that goes to standard output has it to itself.
        output.write(as_json, aside=STREAM in (arguments.get("output"), arguments.get("report")))
        return output.code

    result = click.command()(run)
    result.params.append(click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON object."))
    return result


def opening(function: Callable[..., Any]) -> Command:
    """Add the options that say how to read a network, and pass them on as `opening`, for `open_network`."""

    @click.option(
        "--visible",
        metavar="N or A,B,…",
        help="The visible variables of a UAI file or an Ising model: the first N, or those named.",
    )
    @click.option("--beta", metavar="B", help="The inverse temperature of such a model.")
    @wraps(function)
    def run(visible: str | None, beta: str | None, **arguments: Any) -> Any:
        return function(opening={"visible": visible, "beta": beta}, **arguments)

    return run


def parallel(function: Callable[..., Output]) -> Command:
    """Add --jobs and --scheduler, and pass on the `executor` that they ask for."""

    @click.option("--jobs", type=click.IntRange(1), default=1, metavar="N", help="Local processes.")
    @click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address.")
    @wraps(function)
    def run(jobs: int, scheduler: str | None, **arguments: Any) -> Output:
        if scheduler and jobs > 1:
            raise InputError("give --jobs or --scheduler, not both")
        if not scheduler and jobs == 1:
            return function(executor=None, **arguments)
        from symdbm.cli.workers import cluster, processes

        with cluster(scheduler) if scheduler else processes(min(jobs, MAX_JOBS)) as executor:
            return function(executor=executor, **arguments)

    return run


def writable(output: str | None, *sources: str | None) -> None:
    """Refuse a bad output path before the work, not after it."""
    if output is None or output == STREAM:
        return
    if not output or os.path.isdir(output) or not os.path.isdir(os.path.dirname(output) or "."):
        raise InputError(f"{output}: cannot be written: it must name a file in a folder that exists")
    if os.path.isfile(output) and any(
        s and os.path.exists(s) and os.path.samefile(s, output) for s in sources
    ):
        raise InputError(f"{output}: this is the input file; choose another name for the output")


@contextmanager
def _progress() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), "{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    start = monotonic()

    class Patient(Progress):
        def get_renderables(self) -> Iterable[Any]:
            return super().get_renderables() if monotonic() - start > PATIENCE else ()

    bars = Patient(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)

    def watch(label: str, total: int | None) -> Iterator[None]:
        task = bars.add_task(label, total=total)
        try:
            while True:
                yield
                bars.advance(task)
        finally:
            bars.remove_task(task)

    with bars, ExitStack() as stack:
        bars.add_task("Working", total=None)
        stack.callback(work.watcher.reset, work.watcher.set(watch))
        yield
