"""Running the attempts that a planner proposes.

An attempt is plain data, and each one that runs to its end gives true bounds. So a planner may waste time
or miss an answer, but it cannot forge one.
"""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor
from fractions import Fraction

from flint import ctx

from symdbm.errors import LimitError
from symdbm.model.intervals import ball
from symdbm.verify.dense import Dense, DenseAttempt
from symdbm.verify.events import Enclosure, Question
from symdbm.verify.floats import OutOfRange
from symdbm.verify.sparse import Sparse, SparseAttempt, Work

Attempt = DenseAttempt | SparseAttempt
Planner = Callable[[Question], Generator[Attempt, Work | None, None]]
"""After each attempt it is sent the sparse work that was done, or None if the attempt gave no bounds."""
Run = Callable[[Question, Attempt, Executor | None], tuple[Enclosure, Work]]


def answer(question: Question, attempt: Attempt, executor: Executor | None) -> tuple[Enclosure, Work]:
    if isinstance(attempt, DenseAttempt):
        return Dense(question, attempt).enclose(executor), Work(0, 0)
    sparse = Sparse(question, attempt)
    return sparse.enclose(), sparse.work


def enclosures(
    question: Question, planner: Planner, executor: Executor | None = None, run: Run = answer
) -> Iterator[tuple[int, Enclosure]]:
    """The enclosure from each attempt that succeeds, with the precision to read it at."""
    attempts, work = planner(question), None
    while True:
        try:
            attempt = attempts.send(work)
        except StopIteration:
            return
        try:
            with ctx.workprec(attempt.precision):
                found, work = run(question, attempt, executor)
                found = _widened(found, question.network.slack)
        except (LimitError, OutOfRange):
            work = None
        else:
            yield attempt.precision, found


def _widened(found: Enclosure, slack: Fraction) -> Enclosure:
    """If the exponent is off by `slack` at most, so is ln Z, and the log of a probability by twice that."""
    if not slack:
        return found
    error = ball(slack).union(-ball(slack))
    factor = (2 * error).exp()
    widened = [[(low * factor, high * factor) for low, high in answers] for answers in found.probabilities]
    listed = found.listed and {state: low * factor for state, low in found.listed.items()}
    return Enclosure(found.log_partition + error, widened, listed)
