"""A network against a target, to a number of digits, with no bound to decide."""

from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial

from symdbm.model.bounds import Bounds
from symdbm.model.distribution import Distribution
from symdbm.model.layers import Exact
from symdbm.plans.evaluation import refine, weighted
from symdbm.verify.divergence import Conditionals
from symdbm.verify.scores import scores


@dataclass(frozen=True, repr=False)
class Score:
    kl: Bounds
    """KL(target ‖ network), in nats."""
    log_likelihood: Bounds
    """The mean over the target of ln network(state): nats for one sample."""
    total_variation: Bounds
    sharp: bool
    """False if the cap on cost came before the digits asked for. The bounds hold either way."""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """How the target was read."""

    def __repr__(self) -> str:
        lines = [
            f"KL(target ‖ network) = {self.kl}",
            f"mean log-likelihood = {self.log_likelihood}",
            f"total variation = {self.total_variation}",
        ]
        return "\n".join([*self.notes, *lines])


def score(
    network: Exact, target: Distribution, digits: int | None = None, executor: Executor | None = None
) -> Score:
    weighted(network).match(target.cube)
    joint = Conditionals(target.cube, target.counts)
    (kl, likelihood, variation), sharp = refine(
        network, joint.events, digits, partial(scores, joint), 0, executor
    )
    return Score(kl, likelihood, variation, sharp)
