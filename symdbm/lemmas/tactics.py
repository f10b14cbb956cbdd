"""A proof as one writes it: fix the variables, suppose the hypotheses, and go on in small steps."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from symdbm.errors import InputError, Undecided
from symdbm.lemmas.facts import Fact, evident, for_all, theorem_of, unfoldings
from symdbm.logic import theorems
from symdbm.logic.notation import text
from symdbm.logic.terms import (
    TRUE,
    TRUTH,
    Shape,
    Sort,
    Term,
    Variable,
    all_of,
    bind,
    implies,
    mapping,
    opened,
    parts,
    split,
    term,
    variables,
)
from symdbm.logic.theorems import Definition, Theorem


class Unproved(Undecided):
    """A goal for which no proof was found, and the hypotheses under which it stood."""

    def __init__(self, goal: Term, hypotheses: Sequence[Term], names: dict[Shape, str]) -> None:
        super().__init__(f"no proof was found of the goal {text(goal, names)}")
        self.formula = implies(*hypotheses, goal)


class Proof:
    """A goal, and what is known on the way to it. Each step may use all that is known.

    A step's `by` lists what else it needs: lemmas, their instances, and definitions to unfold once each.
    """

    def __init__(self, formula: Any, outer: "Proof | None" = None) -> None:
        self.formula = self.goal = term(formula, TRUTH)
        self.known: list[Theorem] = list(outer.known) if outer else []
        self.names: dict[Shape, str] = outer.names if outer else {}
        self.by_name: dict[tuple[str, Sort], Variable] = dict(outer.by_name) if outer else {}
        self.fixed: list[Variable] = []
        self.supposed: list[Term] = []
        self.closers: list[Callable[[Theorem], Theorem]] = []
        """Each takes a theorem of the goal to one of the goal before it."""
        self.result: Theorem | None = None

    @property
    def theorem(self) -> Theorem:
        if self.result is None:
            self.by()
        assert self.result
        return self.result

    def introduce(self, *chosen: Variable, strictly: bool = True) -> "Proof":
        """Fix the goal's variables, as these or as it was written, and suppose its hypotheses."""
        spare = list(chosen)
        while self.goal.op in ("forall", "implies"):
            if self.goal.op == "implies":
                self._suppose(*self.goal.args)
                continue
            x = spare.pop(0) if spare else self.goal.data
            if any(
                x.shape in y.free for y in [self.goal, *self.fixed, *(fact.formula for fact in self.known)]
            ):
                if strictly:
                    raise InputError(f"the variable {x} is in use here; quantify over another")
                x = x.fresh()
            self._fix(x)
        return self

    def _suppose(self, hypothesis: Term, goal: Term) -> None:
        self._assume(hypothesis, goal)
        self.closers.append(lambda theorem: theorems.discharged(theorem, hypothesis))

    def _fix(self, x: Variable) -> None:
        domain, goal = opened(self.goal, x)
        self._assume(domain, goal)
        self.fixed.append(x)
        self.by_name[x.name, x.sort] = x
        self.closers.append(lambda theorem: theorems.generalised(theorem, x, domain))

    def _assume(self, hypothesis: Term, goal: Term) -> None:
        new = [x for x in split("and", hypothesis) if x.shape is not TRUE.shape]
        self.goal, self.supposed = goal, self.supposed + new
        self.known += [theorems.assumed(x) for x in new if self._lookup(x) is None]

    def _lookup(self, formula: Term) -> Theorem | None:
        return next((fact for fact in self.known if fact.formula.shape is formula.shape), None)

    def knows(self, formula: Term) -> bool:
        return self._lookup(formula) is not None

    @property
    def last(self) -> Fact:
        """The latest thing that is known."""
        return Fact(self.known[-1])

    def by(self, *by: Any, only: bool = False) -> None:
        """End the proof. With `only`, it uses just what `by` lists and the hypotheses with no quantifier."""
        goals = split("and", self.goal)
        if len(goals) > 1:
            theorem = theorems.consequence(self.goal, [self._shown(goal, by, only) for goal in goals])
        else:
            theorem = self._solved(by, only)
        self.result = self.closed(theorem)

    def closed(self, theorem: Theorem) -> Theorem:
        """With the suppositions discharged, and for all values of the variables that were fixed."""
        for close in reversed(self.closers):
            theorem = close(theorem)
        return theorem

    def _solved(self, by: Sequence[Any], only: bool) -> Theorem:
        if theorem := self._lookup(self.goal):
            return theorem
        known = [fact for fact in self.known if not only or _is_plain_hypothesis(fact)]
        facts = [*known, *(theorem_of(fact) for fact in by if not isinstance(fact, Definition))]
        facts += filter(None, map(self._at_namesakes, facts[:]))
        for definition in (fact for fact in by if isinstance(fact, Definition)):
            facts += unfoldings(definition, [self.goal, *(fact.formula for fact in facts)])
        facts += evident([self.goal, *(fact.formula for fact in facts)])
        try:
            return theorems.consequence(self.goal, list({x.formula.shape: x for x in facts}.values()))
        except Undecided:
            raise Unproved(
                self.goal, [x for fact in self.known for x in fact.hypotheses], self.names
            ) from None

    def _at_namesakes(self, fact: Theorem) -> Theorem | None:
        """The instance at the fixed variables with the names of its own, as a reader would take it."""
        formula, values = fact.formula, []
        while formula.op == "forall" and (key := (formula.data.name, formula.data.sort)) in self.by_name:
            formula = formula.args[1]
            values.append(self.by_name[key])
        return theorems.instance(fact, values) if values and formula.op != "forall" else None

    def _shown(self, formula: Term, by: Sequence[Any], only: bool = False) -> Theorem:
        if theorem := self._lookup(formula):
            return theorem
        inner = Proof(formula, self).introduce(strictly=False)
        inner.by(*by, only=only)
        return inner.theorem

    def use(self, *facts: Any) -> Fact:
        """Keep these facts in sight from here on."""
        self.known += map(theorem_of, facts)
        return self.last

    def have(self, formula: Any, *by: Any, only: bool = False) -> Fact:
        return self.use(self._shown(term(formula, TRUTH), by, only))

    def compute(self, formula: Term) -> Fact:
        """A formula with no variables and only finite ranges, by evaluating it."""
        try:
            return self.use(theorems.computed(formula))
        except Undecided:
            raise Unproved(formula, [], self.names) from None

    @contextmanager
    def proving(self, formula: Any) -> Iterator["Proof"]:
        """A proof within this one. Afterwards its formula is known, and its steps are forgotten."""
        inner = Proof(formula, self).introduce()
        yield inner
        self.use(inner.theorem)

    def apply(self, fact: Any, *by: Any) -> Fact:
        """Prove the hypotheses of a fact, and so know its conclusion."""
        return self.use(self._applied(fact, by))

    def _applied(self, fact: Any, by: Sequence[Any]) -> Theorem:
        theorem = self._shown(fact, by) if isinstance(fact, Term) else theorem_of(fact)
        while theorem.formula.op == "implies":
            theorem = theorems.detached(theorem, self._shown(theorem.formula.args[0], by))
        return theorem

    def unfolded(self, fact: Any, *by: Any) -> Fact:
        """What a fact or a provable formula says, by its definition. Call that to take an instance."""
        theorem = self._applied(fact, by)
        equation = _equation(theorem.formula)
        return Fact(theorems.consequence(equation.formula.args[1], [theorem, equation]))

    def obtain(self, fact: Any, *by: Any) -> Any:
        """Values such as a fact or a provable formula says there are. What it says of them is then known."""
        theorem, values = self._applied(fact, by), []
        while theorem.formula.op != "exists":
            theorem = self.unfolded(theorem).theorem
        while theorem.formula.op == "exists":
            value, choice = theorems.chosen(theorem.formula)
            name = theorem.formula.data.name
            while self.names.get(value.shape) != name and name in self.names.values():
                name += "′"
            self.names[value.shape] = name
            values.append(value)
            domain, body = opened(theorem.formula, value)
            both = theorems.detached(choice, theorem)
            if domain.shape is not TRUE.shape:
                self.use(theorems.consequence(domain, [both]))
            theorem = both if both.formula.shape is body.shape else theorems.consequence(body, [both])
        for part in split("and", theorem.formula):
            self.use(theorem if part is theorem.formula else theorems.consequence(part, [theorem]))
        return values[0] if len(values) == 1 else tuple(values)

    def obtain_function(self, fact: Any, *by: Any) -> Any:
        """From "for all x there is a y": a function that gives such a y for each x."""
        theorem = self._shown(fact, by) if isinstance(fact, Term) else theorem_of(fact)
        inner = Proof(theorem.formula, self).introduce(strictly=False)
        inner.have(inner.goal, theorems.instance(theorem, inner.fixed))
        start = len(inner.known)
        value = inner.obtain(inner.goal)
        self.use(*map(inner.closed, inner.known[start:]))
        if isinstance(value, tuple):
            return tuple(mapping(*inner.fixed, own) for own in value)
        return mapping(*inner.fixed, value)

    def unfold(self, *chosen: Variable) -> None:
        """Replace the goal by its definition, and introduce that with these variables."""
        equation = _equation(self.goal)
        self._reduce(equation.formula.args[1], equation)
        self.introduce(*chosen, strictly=bool(chosen))

    def take(self, *values: Any) -> None:
        """Give the values that the goal says there are."""
        while self.goal.op != "exists":
            equation = _equation(self.goal)
            self._reduce(equation.formula.args[1], equation)
        enough = theorems.witnessed(self.goal, values)
        self._reduce(enough.formula.args[0], enough)

    def _reduce(self, goal: Term, reason: Theorem) -> None:
        before, self.goal = self.goal, goal
        self.closers.append(lambda theorem: theorems.consequence(before, [theorem, reason]))

    def induct(self, n: Variable) -> Callable[..., Fact]:
        """Suppose the claim at n − 1, with the other variables as they are.

        The result gives it at any of 0 to n − 1 and any other values, by name: `earlier(n=n // 2, x=2 * x)`.
        """
        if not any(x.shape is n.shape for x in self.fixed):
            raise InputError(f"an induction is on a variable that this proof has fixed, and {n} is not one")
        order = [n, *(x for x in self.fixed if x.shape is not n.shape)]
        goal, supposed = self.goal, all_of(*self.supposed)
        claim = implies(supposed, goal)
        for x in reversed(order[1:]):
            claim = bind("forall", x, TRUE, claim)
        rule = theorems.induction(n, claim)
        hypothesis = opened(rule.formula.args[0], n)[1].args[0]
        hypotheses = [theorems.assumed(x) for x in self.supposed]

        def close(theorem: Theorem) -> Theorem:
            step = theorems.discharged(for_all(order[1:], theorems.discharged(theorem, supposed)), hypothesis)
            everywhere = theorems.detached(rule, for_all([n], step))
            return theorems.consequence(goal, [theorems.instance(everywhere, order), *hypotheses])

        def earlier(**values: Any) -> Fact:
            if unknown := values.keys() - {x.name for x in order}:
                raise InputError(f"this proof has fixed no variable {min(unknown)}")
            values = {n.name: n - 1} | values
            return Fact(
                theorems.instance(theorems.assumed(hypothesis), [values.get(x.name, x) for x in order])
            )

        self.closers.append(close)
        self.use(earlier())
        return earlier


def _is_plain_hypothesis(fact: Theorem) -> bool:
    is_supposed = [x.shape for x in fact.hypotheses] == [fact.formula.shape]
    return is_supposed and not any(x.op in ("forall", "exists") for x in parts(fact.formula))


def _equation(formula: Term) -> Theorem:
    if formula.op != "call" or not isinstance(formula.data, Definition):
        raise InputError(f"{formula} has no definition to unfold")
    return theorems.instance(formula.data.equation, formula.args)


class Lemma(Fact):
    """A formula with its proof, which is checked when the lemma is first used."""

    def __init__(self, formula: Any, proof: Callable[[Proof], None], words: str = "") -> None:
        self.claim, self.proof, self.words = term(formula, TRUTH), proof, " ".join(words.split())
        self.statement = ""
        """The id of the statement whose claim this is."""
        self.running = False
        self.known: list[Theorem] = []
        """What its proof came to know."""
        if free := variables(self.claim):
            raise InputError(f"the variable {free[0]} is not quantified in {self.claim}")

    @property
    def formula(self) -> Term:
        return self.claim

    @cached_property
    def theorem(self) -> Theorem:  # type: ignore[override]
        if self.running:
            raise InputError(f"the lemma {self.claim} rests on itself")
        self.running = True
        try:
            proof = Proof(self.claim).introduce()
            self.proof(proof)
            theorem, self.known = proof.theorem, proof.known
        finally:
            self.running = False
        if theorem.hypotheses or theorem.formula.shape is not self.claim.shape:
            raise InputError(f"the proof of {self.claim} uses a fact from inside another proof")
        return theorems.labelled(theorem, self)


def lemma(formula: Any) -> Callable[[Callable[[Proof], None]], Lemma]:
    """Make a lemma of a function that is given the `Proof`. Its docstring says the lemma in words."""
    return lambda proof: Lemma(formula, proof, proof.__doc__ or proof.__name__.replace("_", " "))
