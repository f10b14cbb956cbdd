"""From a fit to networks worth saving: small weights first, and then few digits."""

from collections.abc import Iterator

from symdbm.constructions.fitting.descent import Descent, Fit, one_thread
from symdbm.constructions.fitting.losses import Loss
from symdbm.constructions.fitting.spins import flat, rounded, split
from symdbm.network import Network

ROOM = 0.8
"""The share of the goal that the fit may use. The rest is for rounding."""
MAX_PLACES = 14


def lightened(loss: Loss, fit: Fit, goal: float, budget: int) -> Fit:
    """A fit that still meets the goal, with weights as small as a penalty on their squares can make them.

    At a tight goal the weights have no room to move, so the penalty starts strong and is eased.
    """
    aim = ROOM * goal
    if not fit.vector.any():
        return fit
    size = fit.vector @ fit.vector
    trial, ridge, left = fit, max(goal, 0.02) * 4 / (size + 1), budget
    for _ in range(40):
        trial = Descent(loss, 0, left // 4, steps=40, stall=1e-2, ridge=ridge)(trial.vector)
        left -= trial.cost
        if trial.kl <= aim or left < budget // 4:
            break
        ridge *= min(max(0.9 * aim / trial.kl, 0.1), 0.6)
    trial = Descent(loss, aim, budget // 2)(trial.vector)
    plain = Descent(loss, aim, budget // 4)(fit.vector)
    if trial.kl <= max(aim, plain.kl) and trial.vector @ trial.vector < plain.vector @ plain.vector:
        return trial
    return plain


def polished(loss: Loss, fit: Fit, goal: float, budget: int) -> Fit:
    """The end of the fit's valley. That is often at infinity, so a faint penalty holds the weights."""
    better = Descent(loss, goal, budget, stall=1e-9, ridge=1e-10 * fit.kl)(fit.vector)
    return better if better.kl < fit.kl else fit


def roundings(loss: Loss, fit: Fit, limit: float) -> Iterator[tuple[Network, float]]:
    """The fit with ever more decimal places, and its loss in floats, where that is within the limit."""
    weights = split(fit.vector, loss.shapes)
    for places in range(MAX_PLACES + 1):
        with one_thread():
            network, again = rounded(loss.shape, weights, places)
            kl = loss.at(flat(again)).kl
        if kl <= limit:
            yield network, kl
