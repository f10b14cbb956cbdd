"""Consequence, decided by z3.

z3 is told nothing of a symbol but the facts that it is given. A function is a value of a sort of its own,
and each `lambda` is a new symbol with one equation. So `unsat` holds for the true meanings too, while `sat`
proves nothing.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from flint import fmpz

from symdbm.logic.terms import (
    BINDERS,
    REAL,
    TRUTH,
    WHOLE,
    Node,
    Shape,
    Sort,
    Term,
    Variable,
    opened,
    variables,
)

Attempt = tuple[str, Mapping[str, Any]]
"""One of z3's tactics, and its settings."""

ATTEMPTS: Sequence[Attempt] = (
    ("smt", {"rlimit": 150_000, "mbqi": False, "arith.nl": False}),
    ("smt", {"rlimit": 300_000, "mbqi": False}),
    ("qfnra-nlsat", {"rlimit": 300_000}),
    ("smt", {"rlimit": 300_000, "mbqi": False, "arith.solver": 2}),
    ("smt", {"rlimit": 300_000}),
)
"""Each is limited by a count of steps, so that a proof does not depend on the machine."""
BACKSTOP = 10_000
"""Milliseconds. z3 does not count the length of numbers, which a hopeless search can double without end."""

# Once glibc has freed a block this large, it reuses smaller ones. Else each z3 context maps its pages anew.
bytes(30 * 2**20)

SORTS = {WHOLE: "Int", REAL: "Real", TRUTH: "Bool"}
OPERATORS = {op: op for op in ("+", "-", "*", "/", "<", "<=", ">", ">=", "=", "and", "or", "not", "abs")} | {
    "negative": "-",
    "implies": "=>",
    "if": "ite",
    "real": "to_real",
    "floor": "to_int",
}


def is_contradictory(formulas: Sequence[Term], attempts: Sequence[Attempt] = ATTEMPTS) -> bool:
    """True only if no values of the variables make all these hold."""
    problem = Problem(formulas)
    return any(problem.solve(attempt)[0] == "unsat" for attempt in attempts)


def proposed_values(formulas: Sequence[Term], attempt: Attempt = ATTEMPTS[-1]) -> dict[Shape, Fraction]:
    """Numbers at which z3 thinks that these may hold. They count for nothing until they are evaluated."""
    import z3

    problem = Problem(formulas)
    answer, solver = problem.solve(attempt)
    if answer != "sat":
        return {}
    model = solver.model()
    found = {x.name(): model[x] for x in model if not x.arity()}
    values: dict[Shape, Any] = {x.shape: found.get(problem.ground.get(x.shape)) for x in variables(*formulas)}
    exact = {key: x for key, x in values.items() if z3.is_int_value(x) or z3.is_rational_value(x)}
    return {key: Fraction(x.as_string()) for key, x in exact.items() if len(x.as_string()) < 1000}


@cache
def _slot(number: int, sort: Sort) -> Variable:
    return Variable("slot", sort)


class Problem:
    """Formulas in SMT-LIB. Every name is a number in order of appearance, so no user's text is in it."""

    def __init__(self, formulas: Sequence[Term]) -> None:
        self.lines: list[str] = []
        self.sorts: dict[Sort, str] = dict(SORTS)
        self.symbols: dict[Any, str] = {}
        self.ground: dict[Shape, str] = {}
        for formula in formulas:
            self.lines.append(f"(assert {self._term(formula, {})})")

    def solve(self, attempt: Attempt) -> tuple[str, Any]:
        import z3

        tactic, settings = attempt
        solver = z3.Tactic(tactic, z3.Context()).solver()
        solver.set(**settings, timeout=BACKSTOP, ctrl_c=False)
        solver.from_string("\n".join(self.lines))
        return str(solver.check()), solver

    def _sort(self, sort: Sort) -> str:
        if sort not in self.sorts:
            self.sorts[sort] = f"S{len(self.sorts)}"
            self.lines.append(f"(declare-sort {self.sorts[sort]} 0)")
        return self.sorts[sort]

    def _call(self, key: Any, sort: Sort, args: Sequence[Term], bound: Mapping[Shape, str]) -> str:
        if key not in self.symbols:
            signature = f"({' '.join(self._sort(x.sort) for x in args)}) {self._sort(sort)}"
            self.symbols[key] = f"f{len(self.symbols)}"
            self.lines.append(f"(declare-fun {self.symbols[key]} {signature})")
        if not args:
            return self.symbols[key]
        return f"({self.symbols[key]} {' '.join(self._term(x, bound) for x in args)})"

    def _term(self, x: Term, bound: Mapping[Shape, str]) -> str:
        if not x.free.isdisjoint(bound):
            return bound.get(x.shape) or self._written(x, bound)
        if x.shape not in self.ground:
            name = text = self._written(x, {})
            if x.op in ("forall", "exists"):
                # With a name, a formula that stands twice is matched without instantiating it.
                name = self._call(x.shape, TRUTH, (), {})
                self.lines += [f"(assert (=> {name} {text}))", f"(assert (=> {text} {name}))"]
            elif x.args:
                name = f"t{len(self.ground)}"
                self.lines.append(f"(define-fun {name} () {self._sort(x.sort)} {text})")
            self.ground[x.shape] = name
        return self.ground[x.shape]

    def _written(self, x: Term, bound: Mapping[Shape, str]) -> str:
        if x.op == "constant":
            return _constant(x)
        if x.op == "variable":
            return self._call(x.shape, x.sort, (), bound)
        if x.op == "call":
            return self._call((x.data, x.sort, *(y.sort for y in x.args)), x.sort, x.args, bound)
        if x.op == "apply":
            return self._call(("apply", x.args[0].sort), x.sort, x.args, bound)
        if x.op in ("lambda", "choose"):
            return self._lifted(x, bound)
        if x.op in BINDERS:
            return self._quantified(x, bound)
        args = [self._term(y, bound) for y in x.args]
        if x.op in ("//", "%"):
            return _rounded_down(x, *args)
        return f"({OPERATORS[x.op]} {' '.join(args)})"

    def _quantified(self, x: Term, bound: Mapping[Shape, str]) -> str:
        op, inner, domains, fresh = x.op, dict(bound), [], []
        while x.op == op:
            fresh.append(x.data.fresh())
            inner[fresh[-1].shape] = f"x{len(inner)}"
            domain, x = opened(x, fresh[-1])
            domains.append(self._term(domain, inner))
        body = f"({'=>' if op == 'forall' else 'and'} (and true {' '.join(domains)}) {self._term(x, inner)})"
        return f"({op} ({self._declared(fresh, inner)}) {body})"

    def _declared(self, fresh: Sequence[Term], names: Mapping[Shape, str]) -> str:
        return " ".join(f"({names[x.shape]} {self._sort(x.sort)})" for x in fresh)

    def _lifted(self, binder: Term, bound: Mapping[Shape, str]) -> str:
        """A function of the binder's largest parts that do not hold its variable."""
        args: list[Term] = []
        slots: list[Term] = []

        def hollowed(x: Term) -> Term:
            if x.reach or x is binder:
                return Node(x.op, x.sort, tuple(map(hollowed, x.args)), x.data)
            if x.sort == TRUTH and x.op == "constant":
                return x
            args.append(x)
            slots.append(_slot(len(slots), x.sort))
            return slots[-1]

        frame = hollowed(binder)
        key = "lifted", frame.shape
        if key not in self.symbols and binder.op == "lambda":
            x = binder.data.fresh()
            names = {y.shape: f"x{k}" for k, y in enumerate([*slots, x])}
            function = Node("call", binder.sort, tuple(slots), key)
            left, right = (self._term(y, names) for y in (function(x), frame(x)))
            equation = f"(! (= {left} {right}) :pattern ({left}))"
            self.lines.append(f"(assert (forall ({self._declared([*slots, x], names)}) {equation}))")
            self.symbols[key] = "stated"
        return self._written(Node("call", binder.sort, tuple(args), key), bound)


def _constant(x: Term) -> str:
    if x.sort == TRUTH:
        return "true" if x.data else "false"
    top, bottom = fmpz(abs(x.data.numerator)), fmpz(x.data.denominator)
    size = f"{top}" if x.sort == WHOLE else f"(/ {top}.0 {bottom}.0)"
    return f"(- {size})" if x.data < 0 else size


def _rounded_down(x: Term, a: str, b: str) -> str:
    """Python's quotient and remainder. z3's differ from them where the divisor is negative."""
    plain = f"({'div' if x.op == '//' else 'mod'} {a} {b})"
    if x.args[1].op == "constant" and x.args[1].data > 0:
        return plain
    mirrored = f"(div (- {a}) (- {b}))" if x.op == "//" else f"(- (mod (- {a}) (- {b})))"
    return f"(ite (< {b} 0) {mirrored} {plain})"
