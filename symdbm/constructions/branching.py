"""The search for a tree of cases: one linear program at each node, whose Farkas ray is the leaf."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import numpy as np

from symdbm.cube.states import Cube
from symdbm.verify.cases import MAX_FIXED, Case, Cases, Joint, Leaf
from symdbm.verify.closeness import PLACES, Flaw
from symdbm.work import track

WHOLE_CUBE = 64
"""Up to so many visible states, the program has them all; above, the support and its neighbours."""
MAX_ENTRIES = 2**20


class Stuck(Exception):
    """Why the search has no tree."""


@dataclass
class Budget:
    """Work is counted in entries of a linear program times its pivots, about 10⁸ of which take a second."""

    left: int

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise Stuck("the search for a tree of cases ran past its budget")


def find_cases(family: Joint, support: Sequence[str], budget: Budget) -> Cases:
    """A tree on as much of the support, from its start, as the budget allows; or else Stuck is raised."""
    nodes = track(Program(family, support, budget).nodes({}), "Closing cases")
    return Cases(len(family.sizes) - 1, tuple(nodes))


class Program:
    """The unknowns are the weights and, for each visible state, the log of its likeliest joint state.

    A row says that a joint state is no likelier than that. A case makes some rows equalities.
    """

    def __init__(self, family: Joint, support: Sequence[str], budget: Budget) -> None:
        self.family, self.budget = family, budget
        budget.spend(0)
        self.states = _states(family, support, min(budget.left // 500, MAX_ENTRIES))
        ranges = [family.close.log_range(state) for state in self.states]
        self.low = np.array(
            [-np.inf if x is None else (x - family.log_hidden) / 2**PLACES for x, _ in ranges]
        )
        if not np.isfinite(self.low).any():
            raise Stuck("a tree of cases needs a smaller epsilon, or a smaller network")
        layers = [Cube(size, family.q) for size in family.sizes[1:]]
        hidden = [list(map(cube.text, range(cube.size))) for cube in layers]
        self.joints = list(map(" ".join, product(self.states, *hidden)))
        self.rows = {joint: row for row, joint in enumerate(self.joints)}
        self._load([high / 2**PLACES for _, high in ranges])
        self.blame = np.zeros(len(self.states))
        """How often each state has closed a case of late."""

    def _load(self, high: list[float]) -> None:
        from highspy import Highs

        columns, count = dict[Hashable, int](), len(self.states)
        rows = [
            [row // self.family.hidden_states]
            + [
                columns.setdefault(statistic, count + len(columns))
                for statistic in self.family.statistics(joint)
            ]
            for row, joint in enumerate(self.joints)
        ]
        starts, entries = np.cumsum([0, *map(len, rows[:-1])]), np.concatenate(rows)
        self.size = len(entries)
        self.budget.spend(100 * self.size)
        self.solver = Highs()
        self.solver.setOptionValue("output_flag", False)
        self.solver.setOptionValue("presolve", "off")  # it would lose the warm starts and the rays
        free, zeros = np.full(len(columns), np.inf), np.zeros(len(rows))
        self.solver.addVars(count + len(columns), np.r_[self.low, -free], np.r_[high, free])
        signs = np.where(entries < count, -1.0, 1.0)
        self.solver.addRows(len(rows), zeros - np.inf, zeros, self.size, starts, entries, signs)

    def nodes(self, case: Case) -> Iterator[str | Leaf]:
        """The tree below this case, in depth-first order."""
        if not self._feasible():
            yield self._leaf(case)
            return
        if len(case) == MAX_FIXED:
            raise Stuck(f"a case is still open with {MAX_FIXED} states fixed")
        yield (state := self._worst())
        for joint in self.family.options(case, state):
            self.solver.changeRowBounds(self.rows[joint], 0, 0)
            yield from self.nodes({**case, state: joint})
            self.solver.changeRowBounds(self.rows[joint], -np.inf, 0)

    def _feasible(self) -> bool:
        for _ in range(2):
            self.solver.setOptionValue("simplex_iteration_limit", min(self.budget.left // self.size, 2**30))
            self.solver.run()
            pivots = max(self.solver.getInfoValue("simplex_iteration_count")[1], 0)
            self.budget.spend(10_000 + self.size * (pivots + 4))
            if (status := self.solver.getModelStatus().name) in ("kOptimal", "kInfeasible"):
                return status == "kOptimal"
            self.solver.clearSolver()  # a warm start fails now and then
        raise Stuck("the linear program of a case could not be solved")

    def _worst(self) -> str:
        """The state to split on. Weighing its shortfall gives smaller trees than a fixed or nearest order."""
        solution, count = self.solver.getSolution(), len(self.states)
        likeliest = np.reshape(solution.row_value, (count, -1)).max(axis=1) + solution.col_value[:count]
        shortfall = np.maximum(self.low - likeliest, 0)
        if shortfall.max() < 1e-6:
            raise Stuck("a tree of cases leaves one open")
        return self.states[np.argmax(shortfall**2 * (1 + self.blame))]

    def _leaf(self, case: Case) -> Leaf:
        ray = self.solver.getDualRay()[2]
        rows = np.flatnonzero(abs(ray) > 1e-9 * abs(ray).max())
        leaf = {self.joints[row]: whole for row, whole in zip(rows, _whole(ray[rows].tolist()))}
        try:
            self.family.contradict(case, leaf)
        except Flaw:
            raise Stuck("a case is too close to call in floating point") from None
        self.blame *= 0.95
        self.blame[rows[ray[rows] > 0] // self.family.hidden_states] += 1
        return leaf


def _whole(numbers: list[float]) -> list[int]:
    """Small integers in about these proportions."""
    scale = 1 / min(map(abs, numbers), default=1)
    for number in numbers:
        if abs(number * scale - round(number * scale)) > 1e-6 and scale < 1e12:
            scale *= Fraction(number * scale).limit_denominator(10_000).denominator
    return [round(number * scale) for number in numbers]


def _states(family: Joint, support: Sequence[str], entries: int) -> list[str]:
    """The visible states for a program of about so many entries: the support, with its neighbours."""
    close, cube = family.close, family.close.cube
    most = entries // (family.hidden_states * (2 + (cube.n + 2) * (sum(family.sizes[1:]) + 2) // 4))
    states: dict[str, None] = {}
    for state in support:
        more = [x for x in (state, *close.neighbours(state)) if x not in states]
        if len(states) + len(more) > most:
            return list(states)
        states |= dict.fromkeys(more)
    if cube.size <= min(WHOLE_CUBE, most):
        states |= dict.fromkeys(x for x in map(cube.text, range(cube.size)) if close.input(x) in close.totals)
    return list(states)
