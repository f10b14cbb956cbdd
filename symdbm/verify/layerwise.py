"""The unit marginals of all of a DBM's layers, from one pass down and one pass up."""

from concurrent.futures import Executor

from symdbm.model.intervals import ball
from symdbm.verify.dense import DenseAttempt, project, total
from symdbm.verify.enclosing import Attempt
from symdbm.verify.events import Between, Enclosure, Question
from symdbm.verify.sparse import Work
from symdbm.verify.sums import Coupling, bias_weights


def every_unit(question: Question, attempt: Attempt, executor: Executor | None) -> tuple[Enclosure, Work]:
    """For each unit, from the visible layer up, the probability of each of its values.

    A layer's weights are what comes from above, times what comes from below; both count its bias.
    """
    network = question.network
    if network.directed_layers or not isinstance(attempt, DenseAttempt):
        raise ValueError("this is a dense sum over undirected layers")
    arithmetic, q, W, b = attempt.over(network.denominator), network.levels, network.W, network.b
    above = [bias_weights(network.cube(-1), b[-1], arithmetic)]
    for l in reversed(range(network.depth)):
        above.append(Coupling(W[l], b[l], q, arithmetic).mix(above[-1]))
    Z, below = total(network.cube(), above[-1]), bias_weights(network.cube(), b[0], arithmetic)
    probabilities: list[list[Between]] = []
    for l, message in enumerate(reversed(above)):
        cube = network.cube(l)
        if l:
            below = Coupling(W[l - 1].T, b[l], q, arithmetic).mix(below)
        weights = message * below / bias_weights(cube, b[l], arithmetic)
        for unit in range(cube.n):
            probabilities.append([(w / Z, w / Z) for w in project(cube, weights, [unit]).tolist()])
    return Enclosure(Z.log() + ball(network.offset), probabilities), Work(0, 0)
