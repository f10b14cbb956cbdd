"""Proofs about real terms: by signs, by the normal form, by z3 and by induction. It never refutes."""

import itertools
from contextlib import suppress
from functools import partial

from flint import ctx

from symdbm.errors import Undecided
from symdbm.logic.functions import exp, product, total
from symdbm.logic.solver import Attempt, Problem
from symdbm.logic.terms import (
    REAL,
    TRUTH,
    WHOLE,
    Node,
    Shape,
    Term,
    Variable,
    all_of,
    floor,
    rebuilt,
    substitute,
    term,
    variables,
)
from symdbm.logic.values import ORDERS, PRECISIONS, Evaluation, Imprecise, Value, sign
from symdbm.symbolic.abstraction import Abstraction
from symdbm.symbolic.assumptions import REAL_NUMBER, Assumed, from_on
from symdbm.symbolic.normal import is_whole, normal_form
from symdbm.symbolic.polynomials import Form, Ring
from symdbm.symbolic.primitives import applied, binomial, kind, log, natural, raised

ANY = frozenset({-1, 0, 1})
INDEX = from_on(0)
INDUCTIONS = 4
"""How deeply inductions may nest."""
QUICK: list[Attempt] = [("smt", {"rlimit": 10_000})]
THOROUGH: list[Attempt] = [("smt", {"rlimit": 30_000}), ("qfnra-nlsat", {"rlimit": 100_000})]
STEPS = 100_000
"""The most steps in evaluating a constant."""


class Prover:
    """What follows from the assumptions on the variables, and from some hypotheses."""

    def __init__(self, parent: "Prover | None" = None, hypothesis: Term | None = None) -> None:
        self.ring: Ring = parent.ring if parent else Ring()
        self.assumed: dict[Shape, Assumed] = parent.assumed if parent else {}
        self._signs: dict[Shape, frozenset[int]] = parent._signs if parent else {}
        self._indices: list[Variable] = parent._indices if parent else []
        self.hypotheses: list[tuple[Term, Prover]] = []
        """Each with what was known before it."""
        if parent and hypothesis is not None:
            self.hypotheses = [*parent.hypotheses, (hypothesis, parent)]
        self.line = [self, *(before for _, before in reversed(self.hypotheses))]
        self.forms: dict[Shape, Form] = {}
        self._shown: dict[Shape, bool] = {}
        self._valued: dict[Shape, bool] = {}
        self._children: dict[Shape, Prover] = {}

    def variable(self, name: str, assumed: Assumed, arguments: int = 0) -> Variable:
        sort = WHOLE if assumed.says("integer") else REAL
        for _ in range(arguments):
            sort = REAL, sort  # type: ignore[assignment]
        new = Variable(name, sort)
        self.assumed[new.shape] = assumed
        return new

    def index(self, *terms: Term) -> Variable:
        """A whole number from 0 up, of which neither these terms nor the hypotheses speak.

        The same few are used again and again, so that what was shown of a sum's entries is remembered.
        """
        taken = [*terms, *(hypothesis for hypothesis, _ in self.hypotheses)]
        for i in self._indices:
            if all(i.shape not in x.free for x in taken):
                return i
        self._indices.append(self.variable("i", INDEX))
        return self._indices[-1]

    def given(self, hypothesis: Term) -> "Prover":
        if hypothesis.shape not in self._children:
            self._children[hypothesis.shape] = Prover(self, hypothesis)
        return self._children[hypothesis.shape]

    def form(self, x: Term) -> Form:
        for known in self.line:
            if x.shape in known.forms:
                return known.forms[x.shape]
        self.ring.spend(10)
        self.forms[x.shape] = normal_form(x, self)
        return self.forms[x.shape]

    def value(self, x: Term, bits: int = PRECISIONS[0]) -> Value:
        """Of a term without variables."""
        evaluation = Evaluation({}, STEPS)
        try:
            with ctx.workprec(bits):
                return evaluation.of(x, ())
        finally:
            self.ring.spend(2 * (STEPS - evaluation.steps))

    def signs(self, x: Term) -> frozenset[int]:
        """Those that x may have, by Arb for a constant and otherwise by its parts' signs."""
        if x.shape not in self._signs:
            self._signs[x.shape] = frozenset(self._evaluated_sign(x) or self._signs_by_parts(x))
        return self._signs[x.shape]

    def _evaluated_sign(self, x: Term) -> set[int]:
        with suppress(Undecided):
            for bits in () if x.free else PRECISIONS:
                with suppress(Imprecise):
                    return {sign(self.value(x, bits))}
        return set()

    def _signs_by_parts(self, x: Term) -> frozenset[int] | set[int]:
        op = kind(x)
        if op in ("variable", "apply"):
            return self.assumed[applied(x)[0].shape].signs
        if op in ("real", natural):
            return self.signs(x.args[0])
        if op == "negative":
            return {-s for s in self.signs(x.args[0])}
        if op is exp:
            return {1}
        if op not in ("+", "-", "*", "/", raised):
            return ANY
        a, b = map(self.signs, x.args)
        if op in ("*", "/"):
            return {s * t for s in a for t in b if t or op == "*"}
        if op is raised:
            e = x.args[1].data if x.args[1].op == "constant" else None
            if e is not None and e.denominator == 1:
                return {s ** (2 - int(e) % 2) if e else 1 for s in a if s or e >= 0}
            return ANY if -1 in a else a | {1}
        pairs = [(s, t if op == "+" else -t) for s in a for t in b]
        return ANY if any(s * t < 0 for s, t in pairs) else {s or t for s, t in pairs}

    def sign(self, x: Term) -> int | None:
        """The one sign that x is shown to have."""
        if len(signs := self.signs(x)) == 1:
            return min(signs)
        return next((s for s, goal in ((1, x > 0), (-1, x < 0), (0, x == 0)) if self.shows(goal)), None)

    def shows(self, goal: Term, thoroughly: bool = False) -> bool:
        """True only if the goal holds at each point where the hypotheses hold and it has a value."""
        if any(known._shown.get(goal.shape) for known in self.line):
            return True
        if thoroughly or goal.shape not in self._shown:
            self._shown[goal.shape] = False  # should it be needed in its own proof
            with suppress(Undecided):
                self._shown[goal.shape] = self._derives(goal, thoroughly)
        return self._shown[goal.shape]

    def _derives(self, goal: Term, thoroughly: bool) -> bool:
        if goal.op == "and":
            return all(self.shows(part, thoroughly) for part in goal.args)
        if self.is_plain(goal):
            return True
        abstraction = Abstraction(goal, self)
        if not thoroughly:
            return self._is_contradictory(abstraction.plain(), QUICK)
        if any(self._is_contradictory(formulas, THOROUGH) for formulas in abstraction.stages()):
            return True
        return self._by_tangents(goal)

    def _by_tangents(self, goal: Term) -> bool:
        """With nothing known of each log x as written, but that it lies between 1 − 1/x and x − 1."""
        bounds: list[Term] = []

        def replaced(x: Term, _: int) -> Term | None:
            if kind(x) is not log or not x.free:
                return x if not x.args or kind(x) in ("if", total, product) else None
            y = self.variable("log", REAL_NUMBER)
            bounds.append((y >= 1 - 1 / x.args[0]) & (y <= x.args[0] - 1))
            return y

        goal = rebuilt(goal, replaced)
        return bool(bounds) and self._is_contradictory(
            Abstraction(goal, self.given(all_of(*bounds))).plain(), THOROUGH
        )

    def is_plain(self, goal: Term) -> bool:
        """Whether signs and the normal form are enough to show it."""
        if not (relation := sided(goal)):
            return False
        gap, allowed = relation
        if self.signs(gap) <= allowed or (0 in allowed and gap.args[0].shape is gap.args[1].shape):
            return True
        top, bottom = self.form(gap).fraction
        if not top:
            return 0 in allowed
        return allowed != {0} and self.signs(top.term / Form(self.ring, [(bottom, 1)]).term) <= allowed

    def _is_contradictory(self, formulas: list[Term], attempts: list[Attempt]) -> bool:
        problem = Problem(formulas)
        for attempt in attempts:
            answer, solver = problem.solve(attempt)
            self.ring.spend(
                1000 + 20 * len(problem.lines) + getattr(solver.statistics(), "rlimit_count", 0) // 4
            )
            if answer != "unknown":
                return answer == "unsat"
        return False

    def proves(self, goal: Term, depth: int = INDUCTIONS) -> bool:
        """The same as `shows`, with all means."""
        if self.shows(goal, thoroughly=True):
            return True
        if goal.op == "and":
            return all(self.proves(part, depth) for part in goal.args)
        if not (relation := sided(goal)):
            return False
        gap, allowed = relation
        if allowed == {-1, 1}:
            return self.proves(gap > 0, depth) or self.proves(gap < 0, depth)
        if -1 in allowed:
            gap, allowed = -gap, {-s for s in allowed}
        op = next(op for op in ORDERS if ORDERS[op] == allowed)
        counters = [n for n in variables(gap) if n.sort == WHOLE and self.assumed[n.shape].first is not None]
        # One induction on each variable comes before nested ones on any.
        for levels, n in itertools.product(sorted({1, depth}) if depth else (), counters):
            # A hypothesis about n might hold at n + 1 and not at n.
            known = next(k for k in self.line if all(n.shape not in h.free for h, _ in k.hypotheses))
            # Induction needs a value at every n. The goals of an outer one have theirs already.
            has_values = (known is self and depth < INDUCTIONS) or known.has_value(gap)
            if has_values and known._by_induction(gap, op, n, levels):
                self._shown[goal.shape] = True
                return True
        return False

    def _by_induction(self, gap: Term, op: str, n: Variable, depth: int) -> bool:
        """gap = 0, gap ≥ 0 or gap > 0, at each value of n."""
        first, stride = self.assumed[n.shape].first or 0, self.assumed[n.shape].stride
        # With k from 0, a sum of n − 1 terms has k + c of them, and is peeled like its successor.
        k = self.variable(n.name, from_on(start := max(0, (first - 8) // stride)))
        at = (term(first), *(stride * (k - start + step) + first for step in (0, 1)))
        base, here, after = (substitute(gap, {n.shape: value}) for value in at)
        holds, weakly = partial(_against_zero, op), partial(_against_zero, "=" if op == "=" else ">=")
        if not self.proves(holds(base), depth):
            return False
        try:
            steps = [weakly(after - ratio * here) for ratio in self._ratios(here, after, k, op)]
        except Undecided:
            return False
        if any(map(self.shows, steps)) or self.given(holds(here)).shows(holds(after), thoroughly=True):
            return True
        return any(self.proves(goal, depth - 1) for goal in [*steps, holds(after)])

    def _ratios(self, here: Term, after: Term, k: Variable, op: str) -> list[Term]:
        """Factors c for after − c·here: those that cancel a sum, a product or else an exp, and 1."""
        forms = self.form(here), self.form(after)
        atoms = [atom for atom in forms[0].atoms if k.shape in atom.term.free]
        folds = [atom for atom in atoms if kind(atom.term) in (total, product)]
        ratios = []
        for atom in folds[:2] or [atom for atom in atoms if atom.is_exp][:1]:
            a, b = (form.coefficient(atom) for form in forms)
            if a and b and self.shows(a.term != 0):
                ratios.append((b * a.inverse).term)
        usable = (c for c in [*ratios, term(1, REAL)] if op == "=" or self.shows(c > 0))
        return list({c.shape: c for c in usable}.values())

    def is_whole(self, x: Term) -> bool:
        return is_whole(x, self) or self.proves(floor(x) == x)

    def has_value(self, x: Term) -> bool:
        """True only if x has a real value wherever the hypotheses hold."""
        if not x.args or any(known._valued.get(x.shape) for known in self.line):
            return True
        if x.shape not in self._valued:
            self._valued[x.shape] = False
            with suppress(Undecided):
                self._valued[x.shape] = self._parts_have_values(x) and self._is_in_domain(x)
        return self._valued[x.shape]

    def _parts_have_values(self, x: Term) -> bool:
        if x.op == "if":
            condition, *branches = x.args
            return self.has_value(condition) and all(
                self.given(case).has_value(y) or self.shows(~case)
                for case, y in zip((condition, ~condition), branches)
            )
        if kind(x) in (total, product):
            i = self.index(x)
            return self.has_value(x.args[0]) and self.given(i < x.args[0]).has_value(x.args[1](i))
        return all(map(self.has_value, x.args))

    def _is_in_domain(self, x: Term) -> bool:
        op, a, b = kind(x), x.args[0], x.args[-1]
        if op == "/":
            return self.proves(b != 0)
        if op is log:
            return self.proves(a > 0)
        if op is natural:
            return self.is_whole(a) and self.proves(a >= 0)
        if op is binomial:
            return self.is_whole(b)
        if op is not raised or self.signs(a) == {1}:
            return True
        if is_whole(b, self):
            return self.signs(b) <= {0, 1} or self.shows((b >= 0) | (a != 0)) or self.proves(a != 0)
        return self.proves((a >= 0) & (b >= 0)) or self.proves(a > 0)


def _against_zero(op: str, gap: Term) -> Term:
    return Node(op, TRUTH, (gap, term(0, gap.sort)))


def sided(goal: Term) -> tuple[Term, set[int]] | None:
    """For a relation, left − right and the signs that it may have."""
    if goal.op == "not" and (inner := sided(goal.args[0])):
        return inner[0], set(ANY - inner[1])
    return (goal.args[0] - goal.args[1], ORDERS[goal.op]) if goal.op in ORDERS else None
