"""A term as text and as LaTeX. No variable is given the name of another, or of a function."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flint import fmpq

from symdbm.logic.functions import converges, product, real_power, total, whole_power
from symdbm.logic.machines import in_closure, is_distribution, is_supported, is_universal, reaches
from symdbm.logic.terms import (
    REAL,
    TRUE,
    TRUTH,
    WHOLE,
    Shape,
    Sort,
    Term,
    Variable,
    opened,
    parts,
    split,
    variables,
)

BINDER, IMPLIES, OR, AND, RELATION, SUM, PRODUCT, POWER, ATOM = range(9)
"""How tightly each kind of term holds together."""


class Form(NamedTuple):
    """`needs` is how tightly each part must hold together to go without brackets."""

    level: int
    needs: Sequence[int]
    text: str
    latex: str


def _relation(text: str, latex: str) -> Form:
    return Form(RELATION, (SUM, SUM), f"{{0}} {text} {{1}}", f"{{0}} {latex} {{1}}")


def _phrase(text: str, latex: str) -> Form:
    return Form(RELATION, (SUM, SUM, SUM), text, latex)


FORMS = {
    "+": Form(SUM, (SUM, SUM), "{0} + {1}", "{0} + {1}"),
    "-": Form(SUM, (SUM, PRODUCT), "{0} − {1}", "{0} - {1}"),
    "*": Form(PRODUCT, (PRODUCT, POWER), "{0}·{1}", r"{0} \cdot {1}"),
    "/": Form(PRODUCT, (PRODUCT, POWER), "{0}/{1}", "{0} / {1}"),
    "//": Form(ATOM, (PRODUCT, POWER), "⌊{0}/{1}⌋", r"\lfloor {0} / {1} \rfloor"),
    "%": Form(ATOM, (POWER, POWER), "({0} mod {1})", r"({0} \bmod {1})"),
    "negative": Form(SUM, (PRODUCT,), "−{0}", "-{0}"),
    "abs": Form(ATOM, (SUM,), "|{0}|", r"\left| {0} \right|"),
    "floor": Form(ATOM, (SUM,), "⌊{0}⌋", r"\lfloor {0} \rfloor"),
    "=": _relation("=", "="),
    "≠": _relation("≠", r"\ne"),
    "<": _relation("<", "<"),
    "<=": _relation("≤", r"\le"),
    ">": _relation(">", ">"),
    ">=": _relation("≥", r"\ge"),
    "not": Form(RELATION, (ATOM,), "not {0}", r"\neg {0}"),
    "implies": Form(IMPLIES, (OR, BINDER), "{0} ⇒ {1}", r"{0} \quad \Rightarrow {1}"),
    "if": Form(ATOM, (OR, OR, OR), "({1} if {0}, else {2})", r"({1} \text{{ if }} {0} \text{{, else }} {2})"),
    "indicator": Form(ATOM, (OR,), "[{0}]", "[{0}]"),
    "power": Form(POWER, (ATOM, ATOM), "{0}^{1}", "{{{0}}}^{{{1}}}"),
    "forall": Form(BINDER, (), "for all {0}: {1}", r"\forall {0}: \quad {1}"),
    "exists": Form(BINDER, (), "for some {0}: {1}", r"\exists {0}: \quad {1}"),
    "lambda": Form(BINDER, (), "{0} ↦ {1}", r"{0} \mapsto {1}"),
    "choose": Form(ATOM, (), "(some {0} with {1})", r"(\text{{some }} {0} \text{{ with }} {1})"),
    "between": Form(RELATION, (SUM, SUM, SUM), "{0} ≤ {1} < {2}", r"{0} \le {1} < {2}"),
}
JOINTS = {"and": (AND, " and ", r" \wedge "), "or": (OR, " or ", r" \vee ")}
OVER_A_VARIABLE = {
    total: Form(SUM, (PRODUCT, POWER), "Σ[{0} < {2}] {1}", r"\sum_{{{0} < {2}}} {1}"),
    product: Form(SUM, (POWER, POWER), "Π[{0} < {2}] {1}", r"\prod_{{{0} < {2}}} {1}"),
    converges: Form(RELATION, (SUM, SUM), "{1} → {2} as {0} → ∞", r"{1} \to {2} \ ({0} \to \infty)"),
}
PHRASES = {
    is_distribution: _phrase("{1} ∈ Δ({0})", r"{1} \in \Delta_{{{0}}}"),
    is_supported: _phrase("{2} is 0 outside {1} below {0}", r"\mathrm{{supp}}_{{{0}}}({2}) \subseteq {1}"),
    in_closure: _phrase("{0} approximates {2} on {1} states", r"{2} \in \overline{{{0}}}_{{{1}}}"),
    reaches: _phrase("{0} reaches {2} among {1} states", r"\overline{{{0}}} \supseteq \Delta_{{{1}}}({2})"),
    is_universal: _phrase("{0} is universal on {1} states", r"\overline{{{0}}} \supseteq \Delta_{{{1}}}"),
}
SETS = {WHOLE: ("ℤ", r"\mathbb{Z}"), REAL: ("ℝ", r"\mathbb{R}"), TRUTH: ("𝔹", r"\mathbb{B}")}
SORTS = {WHOLE: "whole", REAL: "real", TRUTH: "truth value"}
SPECIAL = {"\\": r"\backslash ", "^": r"\wedge ", "~": r"\sim "} | {mark: "\\" + mark for mark in "{}$&#%_"}


def text(x: Term, named: Mapping[Shape, str] | None = None) -> str:
    """`named` has short names for some of its parts."""
    return Printer("text", x, named or {}).of(x)


def latex(x: Term) -> str:
    return Printer("latex", x, {}).of(x)


def _escaped(name: str) -> str:
    if len(name) == 1 and name.isalpha():
        return name
    if match := re.fullmatch(r"([^\W\d_])_?(\d+)", name):
        return f"{match[1]}_{{{match[2]}}}"
    return r"\mathrm{" + "".join(SPECIAL.get(mark, mark) for mark in name) + "}"


class Printer:
    def __init__(self, style: str, whole: Term, named: Mapping[Shape, str]) -> None:
        self.style, self.names = style, dict(named)
        self.functions = {self._word(x.data.name) for x in parts(whole) if x.op == "call"}
        for x in variables(whole):
            self._name(x)

    def of(self, x: Term, needs: int = BINDER) -> str:
        level, words = self._written(x)
        return words if level >= needs else f"({words})"

    def _name(self, x: Variable) -> Variable:
        name = self._word(x.name)
        while name in self.names.values() or name in self.functions:
            name += "′" if self.style == "text" else "'"
        self.names[x.shape] = name
        return x

    def _word(self, name: str) -> str:
        return name if self.style == "text" else _escaped(name)

    def _filled(self, form: Form, *parts: Term | str) -> tuple[int, str]:
        needs = iter(form.needs)
        words = [x if isinstance(x, str) else self.of(x, next(needs, BINDER)) for x in parts]
        return form.level, getattr(form, self.style).format(*words)

    def _written(self, x: Term) -> tuple[int, str]:
        if x.shape in self.names:
            return ATOM, self.names[x.shape]
        match x.op:
            case "constant":
                return self._constant(x)
            case "bound":
                return ATOM, "·"
            case "real":
                return self._written(x.args[0])
            case "apply":
                arguments: list[Term] = []
                while x.op == "apply":
                    x, arguments = x.args[0], [x.args[1], *arguments]
                return ATOM, f"{self.of(x, ATOM)}({', '.join(map(self.of, arguments))})"
            case "call":
                return self._call(x, x.args)
            case "and" | "or":
                level, *joints = JOINTS[x.op]
                return level, joints[self.style == "latex"].join(self.of(y, RELATION) for y in x.args)
            case "not" if x.args[0].op == "=":
                return self._filled(FORMS["≠"], *x.args[0].args)
            case "if" if [(y.op, y.data) for y in x.args[1:]] == [("constant", 1), ("constant", 0)]:
                return self._filled(FORMS["indicator"], x.args[0])
            case "forall" | "exists" | "lambda" | "choose" if not x.reach:
                return self._binder(x)
        return self._filled(FORMS[x.op], *x.args)

    def _constant(self, x: Term) -> tuple[int, str]:
        if x.sort == TRUTH:
            return ATOM, self._word(str(x.data).lower())
        words = str(fmpq(*x.data.as_integer_ratio()))
        if x.data < 0:
            return SUM, words.replace("-", "−") if self.style == "text" else words
        return PRODUCT if "/" in words else ATOM, words

    def _call(self, x: Term, args: Sequence[Term]) -> tuple[int, str]:
        symbol = x.data
        if symbol in (whole_power, real_power):
            return self._filled(FORMS["power"], *args)
        if symbol in OVER_A_VARIABLE:
            function, other = args if symbol is converges else args[::-1]
            other_words = self.of(other, SUM)
            index = self._name(
                function.data.fresh()
                if function.op == "lambda"
                else Variable("t" if symbol is converges else "i", function.sort[0])
            )
            words = self._filled(
                OVER_A_VARIABLE[symbol], self.names[index.shape], function(index), other_words
            )
            del self.names[index.shape]
            return words
        if symbol in PHRASES and len(args) == len(symbol.parameters):
            return self._filled(PHRASES[symbol], *args)
        return ATOM, f"{self._word(symbol.name)}({', '.join(map(self.of, args))})"

    def _binder(self, x: Term) -> tuple[int, str]:
        op, fresh, ranges = x.op, list[Variable](), list[str]()
        while x.op == op and not (fresh and op == "choose"):
            fresh.append(self._name(x.data.fresh()))
            domain, x = opened(x, fresh[-1])
            ranges.append(self._range(fresh[-1], domain))
            if op != "lambda":
                ranges[-1] = self._sorted(ranges[-1], *(y.sort for y in reversed(fresh[-2:])))
        if op == "lambda" and _is_partial(x, fresh):
            words = self._call(x, x.args[: -len(fresh)])
        else:
            head = ", ".join(ranges)
            words = self._filled(FORMS[op], f"({head})" if op == "lambda" and len(fresh) > 1 else head, x)
        for variable in fresh:
            del self.names[variable.shape]
        return words

    def _sorted(self, words: str, sort: Sort, before: Sort = None) -> str:
        """A sort is said where it changes: x·x ≥ x is true of whole numbers only."""
        if isinstance(sort, tuple):
            return (
                f"{words} ∈ {self._set(sort)}" if self.style == "text" else rf"{words} \in {self._set(sort)}"
            )
        if sort == before:
            return words
        return f"{SORTS[sort]} {words}" if self.style == "text" else rf"\text{{{SORTS[sort]} }} {words}"

    def _set(self, sort: Sort) -> str:
        sets: list[str] = []
        while isinstance(sort, tuple):
            sets, sort = [*sets, self._set(sort[0])], sort[1]
        if not sets:
            return SETS[sort][self.style == "latex"]
        return "(" + ("→" if self.style == "text" else r" \to ").join([*sets, self._set(sort)]) + ")"

    def _range(self, x: Variable, domain: Term) -> str:
        limits = split("and", domain)
        if domain.shape is TRUE.shape:
            return self.of(x)
        if not all(limit.args and limit.args[0].shape is x.shape for limit in limits):
            return f"{self.of(x)} {self.of(domain, ATOM)}"
        if [limit.op for limit in limits] == [">=", "<"]:
            return self._filled(FORMS["between"], limits[0].args[1], x, limits[1].args[1])[1]
        return self.of(domain)


def _is_partial(body: Term, last: Sequence[Variable]) -> bool:
    """Whether a function only gives a symbol its last arguments."""
    if body.op != "call" or body.data in (whole_power, real_power, *OVER_A_VARIABLE):
        return False
    first, shapes = body.args[: -len(last)], [x.shape for x in last]
    return [x.shape for x in body.args[-len(last) :]] == shapes and all(
        x.free.isdisjoint(shapes) for x in first
    )
