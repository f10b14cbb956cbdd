"""Where descents start: at random, or from a fit of a nearby size."""

import numpy as np

from symdbm.constructions.fitting.losses import Loss, Wide
from symdbm.constructions.fitting.spins import Weights, corners, shapes
from symdbm.model.architecture import Architecture

COPY = 3.0
"""The weight with which a lower layer starts to copy the one above. Weaker ones seldom reach a tight goal."""
MILD = 4.0
"""A unit with longer weights is saturated, and hardly moves."""


def fresh(loss: Loss, random: np.random.Generator) -> Weights:
    is_wide, q = isinstance(loss, Wide), loss.shape.levels
    spread = 0.5 if is_wide or loss.shape.depth > 1 else random.uniform(1, 2.5)
    weights = [random.normal(0, spread / np.sqrt(size[0]), size) for size in loss.shapes]
    for matrix in weights[:-1]:
        if matrix.shape[0] == matrix.shape[1]:
            matrix *= 0.5
            matrix += COPY / (q - 1) * np.eye(len(matrix))
    if is_wide:
        # Otherwise the few hidden units are spent on doing what the visible biases can.
        marginals = (1 + (loss.p @ loss.tables[0])[1:].reshape(-1, q - 1) @ corners(q).T) / q
        weights[0][1:, 0] = (np.log(marginals + 0.01) @ corners(q) / q).ravel()
    return weights


def reused(shape: Architecture, old: Weights, renew: int, random: np.random.Generator) -> Weights:
    """Old weights, with top units dropped or added to give this shape, and `renew` of them replaced."""
    width, units = shape.levels - 1, shape.sizes[-1]
    had = (old[-1].shape[1] - 1) // width
    kept = np.sort(random.permutation(had)[: max(min(had, units) - renew, 0)])
    columns = [0, *(1 + unit * width + k for unit in kept for k in range(width))]
    top = random.normal(0, 1.5 / np.sqrt(len(old[-1])), shapes(shape)[-1])
    top[:, : len(columns)] = old[-1][:, columns]
    return [*old[:-1], top]


def softened(weights: Weights) -> Weights:
    lengths = [np.sqrt((matrix[1:, 1:] ** 2).sum() / max(matrix.shape[1] - 1, 1)) for matrix in weights]
    return [matrix * MILD / max(length, MILD) for matrix, length in zip(weights, lengths)]
