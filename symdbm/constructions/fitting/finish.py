"""From a fit to networks worth saving: small weights first, and then few digits."""

from collections.abc import Iterator
from dataclasses import replace

from symdbm.constructions.fitting.descent import Descent, Fit
from symdbm.constructions.fitting.losses import Loss
from symdbm.constructions.fitting.spins import flat, rounded, split
from symdbm.constructions.threads import one_thread
from symdbm.network import Network

ROOM = 0.93
"""The share of the goal that the fit may use. The rest is for rounding."""
STRENGTHS = 0.1, 1.2, 4
"""Of the penalty at first, in nats. A stronger one may find a better valley, or lose the goal."""
MAX_PLACES = 14


def lightened(loss: Loss, fit: Fit, goal: float, budget: int) -> Fit:
    """The fit with the smallest weights that is found to meet the goal."""
    if not fit.vector.any():
        return fit
    fits = [Descent(loss, ROOM * goal, budget // 4)(fit.vector)]
    budget -= fits[0].cost
    for strength in STRENGTHS:
        if budget > 0:
            fits.append(_eased(loss, fit, ROOM * goal, max(strength, 4 * goal), budget))
            budget -= fits[-1].cost
    roomy = [other for other in fits if other.kl <= max(ROOM * goal, fits[0].kl)]
    return min(roomy, key=lambda other: other.vector @ other.vector)


def _eased(loss: Loss, fit: Fit, aim: float, strength: float, budget: int) -> Fit:
    """Near a tight goal the weights cannot move, so a penalty on them starts strong and is eased."""
    ridge, cost = strength / (1 + fit.vector @ fit.vector), 0
    for _ in range(12):
        fit = Descent(loss, 0, budget // 8, steps=40, stall=1e-2, ridge=ridge)(fit.vector)
        cost += fit.cost
        if fit.kl <= aim or cost > budget // 2:
            break
        ridge *= min(max(0.9 * aim / fit.kl, 0.1), 0.6)
    fit = Descent(loss, aim, budget - cost)(fit.vector)
    return replace(fit, cost=cost + fit.cost)


def polished(loss: Loss, fit: Fit, goal: float, budget: int) -> Fit:
    """The end of the fit's valley. That is often at infinity, so a faint penalty holds the weights."""
    descent = Descent(loss, goal, budget, steps=200, stall=1e-8, ridge=1e-10 * fit.kl, newton=False)
    # Fisher's information is not the Hessian while the target is missed, so Newton steps would crawl.
    better = descent(fit.vector)
    return better if better.kl < fit.kl else replace(fit, cost=better.cost)


def roundings(loss: Loss, fit: Fit, limit: float) -> Iterator[tuple[Network, float]]:
    """The fit with ever more decimal places, and its loss in floats, where that is within the limit."""
    weights = split(fit.vector, loss.shapes)
    for places in range(MAX_PLACES + 1):
        with one_thread():
            network, again = rounded(loss.shape, weights, places)
            kl = loss.at(flat(again)).kl
        if kl <= limit:
            yield network, kl
