"""Proved errors against size and steepness, and universal sizes against the visible units."""

from collections.abc import Iterable
from concurrent.futures import Executor
from itertools import islice
from typing import Any

from symdbm.building import bounds_by_size
from symdbm.constructions.steepness import divergence_by_steepness
from symdbm.errors import InputError, LimitError
from symdbm.exact import rational
from symdbm.files.targets import read_target
from symdbm.model.architecture import Kind
from symdbm.model.intervals import ball
from symdbm.pictures.canvas import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    Figure,
    divergence,
    log10,
    new_figure,
    powers,
    style,
)
from symdbm.sizes import sizes as counted

MAX_POINTS, MAX_SIZE = 200, 1000


@style()
def tradeoff(
    kind: str,
    target: Any,
    sizes: Iterable[int] | None = None,
    *,
    inputs: int = 0,
    effort: int = 1,
    executor: Executor | None = None,
) -> Figure:
    """The proved KL of the best fit at each size: the hidden units of an RBM, or else the depth.

    By default the sizes rise to 12 units or 4 layers, and end sooner if the KL falls to 1e-12.
    """
    kind = Kind(kind)
    if sizes is None:
        sizes = range(1, 5) if kind.deep else range(13)
    sizes = sorted(set(_points(sizes, "size")))
    if not all(type(size) is int and 0 <= size <= MAX_SIZE for size in sizes):
        raise InputError(f"a size is a whole number from 0 to {MAX_SIZE:,}")
    bounds = bounds_by_size(kind, target, sizes, inputs, effort, executor)
    figure = new_figure(6.4, 4.2, f"The proved error of the best {kind.upper()} found")
    axes = figure.subplots()
    axes.plot(sizes[: len(bounds)], [log10(ball(bound)) for bound in bounds], "o-", color=BLUE, ms=5)
    axes.set(xlabel="hidden layers" if kind.deep else "hidden units", ylabel=f"{divergence(inputs)}, in nats")
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    powers(axes.yaxis)
    return figure


@style()
def steepness(
    kind: str,
    target: Any,
    ts: Iterable[Any] = range(2, 41, 2),
    *,
    method: str | None = None,
    bounded: bool = False,
) -> Figure:
    """The proved bounds on KL(target ‖ network) of a construction, at each steepness t."""
    ts = sorted(map(rational, _points(ts, "steepness")))
    curve = divergence_by_steepness(kind, read_target(target).distribution, ts, method, bounded)
    name = f"bounded {kind.upper()}" if bounded else kind.upper()
    figure = new_figure(6.4, 4.2, f"The proved error of the {name}")
    axes, xs = figure.subplots(), list(map(float, ts))
    axes.plot(xs, [log10(kl.ends[1]) for kl in curve], "o-", color=BLUE, ms=5, label="upper bound")
    if any(kl.above(0) for kl in curve):
        axes.plot(
            xs, [log10(kl.ends[0]) for kl in curve], "+", color=ORANGE, ms=9, label="lower bound, if above 0"
        )
    axes.set(xlabel="steepness t", ylabel="KL(target ‖ network), in nats")
    powers(axes.yaxis)
    axes.legend()
    return figure


@style()
def sizes(up_to: int = 12) -> Figure:
    """Sizes of universal networks against the number of visible units: published, ours and necessary."""
    rows, figure = counted(up_to), new_figure(9, 4.2, "Sizes of universal networks")
    lines = {
        "papers": ("Montúfar and Ay; Montúfar (extended to every n)", "s-", ORANGE),
        "montufar_rauh": ("Montúfar and Rauh (cited)", "^-", GREEN),
        "ours": ("symdbm", "o-", BLUE),
        "necessary": ("necessary", ".--", GREY),
    }
    titles = {"units": "hidden units of an RBM", "depth": "hidden layers of a DBN or DBM of width n"}
    for axes, (what, title) in zip(figure.subplots(1, 2), titles.items()):
        for whose, (label, line, colour) in lines.items():
            name = "units_at_least" if (what, whose) == ("units", "necessary") else f"{what}_{whose}"
            points = [(row.n, y) for row in rows if (y := getattr(row, name, None)) is not None]
            if points:
                axes.plot(*zip(*points), line, color=colour, ms=4, label=label if what == "units" else None)
        axes.set_yscale("symlog", linthresh=1, linscale=0.3)  # the smallest sizes are 0
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.set(title=title, xlabel="visible units n", xticks=range(1, up_to + 1), ylim=(-0.2, None))
        axes.set_ylim(top=max(axes.get_ylim()[1], 1.2))
        axes.grid()
    figure.legend(loc="outside lower center", ncols=4)
    return figure


def _points(values: Iterable[Any], noun: str) -> list[Any]:
    points = list(islice(values, MAX_POINTS + 1))
    if not points:
        raise InputError(f"give at least one {noun}")
    if len(points) > MAX_POINTS:
        raise LimitError(f"a curve is limited to {MAX_POINTS} points")
    return points
