"""A network beside its target, state by state."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from flint import ctx

from symdbm.claims.approximates import Approximates
from symdbm.errors import InputError
from symdbm.files.text import FilePath
from symdbm.model.bounds import Bounds, bits_for
from symdbm.model.distribution import Distribution
from symdbm.model.intervals import ball
from symdbm.model.variables import decoded, named
from symdbm.network import Network
from symdbm.pictures.canvas import (
    BLUE,
    GREY,
    MAX_UNITS,
    ORANGE,
    PALE,
    Figure,
    afford,
    divergence,
    log10,
    new_figure,
    powers,
    style,
)
from symdbm.plans.evaluation import target_probabilities
from symdbm.recheck import check, read_against, with_weights

MAX_COMPARED = 4096
LABELLED = 64
"""The most states that a comparison names."""


@style()
def compare(network: Network | FilePath, target: Any = None, **reading: Any) -> Figure:
    """A network beside a target, by default its claim's. `weight` and `columns` are those of `check`."""
    network = with_weights(network)
    own = network.claim if isinstance(network.claim, Approximates) else None
    given = read_against(network, target, **reading)[0]
    target = given or (own and own.target)
    if not target:
        raise InputError("the network has no target of its own, so give --target")
    afford(states=(len(target), MAX_COMPARED))
    result = check(network, given, None if own else "1e-9")
    assert result.kl and isinstance(result.claim, Approximates)
    rows, inputs = _probabilities(network, result.claim), result.claim.inputs
    labelled = len(rows) <= LABELLED
    states = list(rows) if labelled else sorted(rows, key=lambda state: -rows[state][0])
    heading, labels = _labels(target, states if labelled else [])
    figure = new_figure(
        7 + 0.067 * max(map(len, [heading, *labels])),
        1.8 + 0.22 * (len(rows) if labelled else 16),
        f"{network.architecture}\n{divergence(inputs)} in {result.kl.interval()}",
    )
    left, right = figure.subplots(1, 2, sharey=True, width_ratios=[3, 2])
    wanted, got, errors = zip(*map(rows.__getitem__, states))
    ys, dot = range(1, len(rows) + 1), {"ls": "", "marker": "o", "ms": 5 if labelled else 1.5}
    if labelled:
        left.barh(ys, wanted, color=PALE, edgecolor=BLUE, lw=0.6, label="target")
        left.set_yticks(ys, labels, family="monospace", size=8, parse_math=False)
        left.annotate(
            heading, (0, 1), (-7, 3), "axes fraction", "offset points", ha="right", size=8, parse_math=False
        )
        right.grid(axis="y")
    else:
        left.fill_betweenx(ys, wanted, step="mid", color=PALE, label="target")
        left.set_ylabel("states, the likeliest first")
    left.plot(got, ys, **dot, color=ORANGE, label="network", clip_on=False)
    left.set(xlim=(0, None), ylim=(len(rows) + 0.7, 0.3))
    left.set_xlabel("probability given the inputs" if inputs else "probability")
    right.plot(errors, ys, **dot, color=GREY)
    right.set_xlabel("proved bound on the difference")
    powers(right.xaxis)
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def _probabilities(network: Network, claim: Approximates) -> dict[int, tuple[float, float, float]]:
    """By state: both probabilities given the inputs, and log₁₀ of a bound on their difference."""
    groups = claim.conditionals()
    exact = {
        s: Fraction(c, total)
        for own in groups.values()
        for total in [sum(own.values())]
        for s, c in own.items()
    }
    digits = 3 + (int(min(max(-log10(ball(claim.epsilon)), 3), 300)) if claim.epsilon else 12)
    values: list[Bounds] = target_probabilities(network, claim.grouped(), digits)
    with ctx.workprec(bits_for(digits) + 32):
        return {
            state: (float(p), float(q), log10(abs(q.ball() - ball(p)).upper()))
            for (state, p), q in zip(exact.items(), values)
        }


def _labels(target: Distribution, states: Sequence[int]) -> tuple[str, list[str]]:
    """The variables' names, and each state with their values."""
    cube, variables = target.cube, target.variables
    if not states or variables == named((), cube):
        return "", [_plain(cube.text(state), MAX_UNITS) for state in states]
    room, lines = max(60 // len(variables), 8), []
    for state in states:
        labels = decoded(variables, cube.q, cube.digits(state))
        words = ["?" if label is None else _plain(label, room) for label in labels]
        lines.append(f"{_plain(', '.join(words), 80)}  {_plain(cube.text(state), 24)}")
    return _plain(", ".join(_plain(variable.name, room) for variable in variables), 80), lines


def _plain(words: str, room: int) -> str:
    """Text cut in the middle to fit, with escapes for the characters that the font cannot draw."""
    from matplotlib.font_manager import findfont, get_font

    font = get_font(findfont("DejaVu Sans Mono"))
    words = "".join(c if c.isprintable() and font.get_char_index(ord(c)) else ascii(c)[1:-1] for c in words)
    return words if len(words) <= room else words[: (room - 1) // 2] + "…" + words[-(room // 2) :]
