"""What all pictures share: their look, their limits, and files with the same bytes every time."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

from flint import arb

from symdbm.errors import InputError, LimitError
from symdbm.files.text import FilePath, write_atomic

Figure = Any

MAX_STATES, MAX_UNITS = 256, 48
"""The limits of a picture that spells out every state."""
MAX_PIXELS = 40_000_000
BLUE, PALE, ORANGE, GREEN, GREY = "#0b62a4", "#cfe3f3", "#d55e00", "#00875f", "#8a8f98"
UNDATED = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


@contextmanager
def style() -> Iterator[None]:
    """The same look whatever the caller's rcParams, which are put back."""
    try:
        import matplotlib.style
    except ImportError as error:
        raise InputError("pictures need matplotlib: install symdbm with its `plot` extra") from error
    own = {"svg.hashsalt": "symdbm", "axes.spines.top": False, "axes.spines.right": False, "font.size": 9}
    with matplotlib.style.context(["default", own | {"legend.frameon": False, "grid.color": "#e6e8eb"}]):
        yield


def file_format(path: FilePath) -> str:
    if (ending := Path(path).suffix.lower()[1:]) not in UNDATED:
        raise InputError(f"{path}: the name of a picture must end in .png, .svg or .pdf")
    return ending


def save(figure: Figure, path: FilePath) -> None:
    """Write png, svg or pdf, as the name ends. The same picture gives the same bytes."""
    write_atomic(path, _bytes(figure, file_format(path)))


@style()
def _bytes(figure: Figure, ending: str, dpi: int = 150) -> bytes:
    # Each drawing moves a constrained layout a little, so it is settled once and then kept.
    if figure.get_constrained_layout():
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
    dpi = min(dpi, int((MAX_PIXELS / figure.get_size_inches().prod()) ** 0.5))
    figure.savefig(file := BytesIO(), format=ending, dpi=dpi, metadata=UNDATED[ending])
    return file.getvalue()


def new_figure(width: float, height: float, title: str) -> Figure:
    from matplotlib.figure import Figure

    figure = Figure((max(width, 5.6), height), layout="constrained")
    figure.suptitle(title, y=1 - 0.1 / height, size=11).set_in_layout(False)
    figure.get_layout_engine().set(rect=(0, 0, 1, 1 - (0.35 + 0.2 * title.count("\n")) / height))
    figure._repr_png_ = partial(_bytes, figure, "png", 100)  # Jupyter shows only pyplot's figures unasked
    return figure


def afford(**counts: tuple[int, int]) -> None:
    for noun, (count, limit) in counts.items():
        if count > limit:
            raise LimitError(
                f"a picture of {count:,} {noun} is past the limit of {limit:,}; use fewer variables"
            )


def divergence(inputs: int) -> str:
    return "largest KL(target(·|x) ‖ network(·|x))" if inputs else "KL(target ‖ network)"


def log10(x: arb) -> float:
    """Bounds may lie past the range of floats, so their logs are what is drawn."""
    return float(x.log() / arb(10).log()) if x > 0 else float("nan")


def powers(axis: Any) -> None:
    from matplotlib.ticker import MaxNLocator

    low, high = axis.get_view_interval()
    axis.axes.set(**{f"{axis.axis_name}lim": (low // 1, -(-high // 1))})
    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda power, _: f"$10^{{{round(power)}}}$")
    axis.grid(True)
