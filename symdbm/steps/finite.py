"""All cases of a finite set."""

import numbers
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from symdbm.errors import InputError, Undecided, Verdict
from symdbm.exact import shown
from symdbm.steps.domains import Every, is_complete
from symdbm.steps.outcomes import Outcome
from symdbm.steps.results import Step, recording, worst
from symdbm.steps.scopes import INSTANCES, Region, Row, Scope, distinct

Branches = dict[tuple[int, Row], set[frozenset[Any]]]
"""By the number of variables left and the row so far: each set of rows that some case goes on to."""


class Case(NamedTuple):
    values: dict[str, Any]
    row: Row = ()
    """The whole numbers that the user listed, and the sizes of the other domains. The scope names them."""
    sampled: bool = False
    by_class: int = 0
    """How many of its variables are listed only up to symmetry."""

    def chosen(self, name: str, value: Any, domain: Any) -> "Case":
        if _has_float(value):
            raise InputError(f"{name} = {shown(value)} has a float, and floats prove nothing")
        case = self._replace(values=self.values | {name: value})
        if isinstance(domain, Every):
            case = case._replace(row=self.row + tuple((f"{what} of {name}", x) for what, x in domain.sizes))
        if is_complete(domain):
            return case
        if isinstance(domain, Every) and domain.up_to_symmetry:
            # One symmetry cannot be spent on two variables.
            return case._replace(by_class=self.by_class + 1, sampled=self.sampled or self.by_class > 0)
        if isinstance(value, numbers.Integral):
            return case._replace(row=(*case.row, (name, int(value))))
        if isinstance(value, tuple) and value and all(isinstance(x, numbers.Integral) for x in value):
            return case._replace(row=(*case.row, (name, tuple(map(int, value)))))
        return case._replace(sampled=True)


def cases(
    text: str, check: Callable[..., Any], *, where: Callable[..., Any] | None = None, **domains: Any
) -> Step:
    """`check` holds at every choice of the named variables for which the hypothesis `where` does.

    A domain is a collection, or a function of the variables before it. `check` returns a bool or a step.
    """
    # An iterator would be used up by the first value of the variable before it.
    listed = [(name, list(x) if isinstance(x, Iterator) else x) for name, x in domains.items()]
    checks: list[tuple[str, Verdict, str]] = []
    covered: dict[tuple[Row, tuple[Region, ...]], None] = {}
    grounds: dict[tuple[Any, ...], Step] = {}
    left_out: set[Row] = set()
    branches: Branches = defaultdict(set)
    count, skipped, sampled = 0, 0, not domains
    with recording() as listing:
        for case in _choices(Case({}), listed, branches):
            applies, used = _run(where, case) if where else (True, [])
            grounds |= {(step.cited, step.unchecked, step.depends): step for step in used}
            # A hypothesis that rests on an open step excuses no case.
            if not applies and not any(map(_is_open, used)):
                skipped += 1
                left_out.add(case.row)
                continue
            found, checked = _run(check, case)
            used = [*(step for step in used if step.found is not Verdict.REFUTED), *checked]
            with recording():
                verdict, reason = _judged(found, used)
            count, regions = count + 1, _regions(used, case)
            sampled |= case.sampled or regions is None
            covered[case.row, regions or ()] = None
            branches[0, case.row].add(frozenset(region.rows for region in regions or ()))
            grounds |= {(step.cited, step.unchecked, step.depends): step for step in used}
            if not (verdict and checks):
                named = ", ".join(f"{name} = {x}" for name, x in case.values.items())
                checks.append((named, verdict, f": {reason}" if reason else ""))
            if verdict is Verdict.REFUTED:
                break
    # A domain that turned on an open step may lack some of its cases.
    with recording():
        consulted = _as_steps(listing)
    grounds |= {(step.cited, step.unchecked, step.depends): step for step in consulted}
    doubts = list(filter(_is_open, consulted))
    if doubts:
        checks.append(("", Verdict.UNDECIDED, "a domain rests on a step that is not decided"))

    open_first = sorted(checks, key=lambda check: check[1] is Verdict.INCOMPLETE)
    verdict, witness = worst(open_first) if count else (Verdict.UNDECIDED, "there are no cases")
    details = f"{count:,} case{'' if count == 1 else 's'}"
    if skipped:
        details += f"; the hypothesis leaves out {skipped:,}"
    scope = INSTANCES if sampled or not count else Scope.over(covered, set(domains))
    limits = ["the hypothesis"] if left_out & {row for row, _ in covered} else []
    # The scope joins the rows of all states, though each state may have been checked at only some.
    if any(len(own) > 1 for own in branches.values()):
        limits.append("ranges that vary by case")
    scope = Scope(tuple(replace(x, conditions=distinct([x.conditions, limits])) for x in scope.regions))
    return Step(
        "cases",
        text,
        verdict,
        scope,
        (details,),
        witness,
        cited=distinct(step.cited for step in grounds.values()),
        unchecked=distinct(step.unchecked for step in grounds.values()),
        depends=distinct(step.depends for step in grounds.values()),
    )


def _choices(case: Case, domains: Sequence[tuple[str, Any]], branches: Branches) -> Iterator[Case]:
    if not domains:
        yield case
        return
    name, domain = domains[0]
    values = domain(*case.values.values()) if callable(domain) else domain
    if not np.iterable(values):
        raise InputError(f"the domain of {name} is a collection, and {shown(values)} is not one")
    rows = set()
    for value in values:
        chosen = case.chosen(name, value, values)
        rows.add(chosen.row)
        yield from _choices(chosen, domains[1:], branches)
    branches[len(domains), case.row].add(frozenset(rows))


def _run(function: Callable[..., Any], case: Case) -> tuple[bool, list[Step]]:
    """What the function says of the case, and every step that it made, looked at or gave back."""
    with recording() as seen:
        try:
            found = function(*case.values.values())
        except Undecided as error:
            found = Step("case", "", Verdict.UNDECIDED, witness=str(error))
        if not isinstance(found, bool | np.bool_ | Step | Outcome):
            raise InputError(
                f"a case gave {shown(str(found))} of type {type(found).__name__}, not a bool or a step; "
                "compare sympy expressions with `identity` or `inequality`"
            )
        holds = bool(found)
    with recording():
        return holds, _as_steps(seen)


def _as_steps(seen: Sequence[Any]) -> list[Step]:
    each = {id(x): x for x in seen if isinstance(x, Step | Outcome)}.values()
    return [x.as_step() if isinstance(x, Outcome) else x for x in each]


def _is_open(step: Step) -> bool:
    return step.found not in (Verdict.PROVED, Verdict.REFUTED)


def _judged(holds: bool, used: Sequence[Step]) -> tuple[Verdict, str]:
    """One case's verdict. Python takes an open step as false, so nothing is concluded beside one."""
    refuted = [step for step in used if step.found is Verdict.REFUTED]
    # A citation that was only mentioned stands aside; one that decided the case leaves it open.
    doubts = [step for step in used if _is_open(step) and (step.kind != "citation" or not holds)]
    undecided = [
        step for step in doubts if not step.unchecked or (step.checked and step.found is Verdict.UNDECIDED)
    ]
    if failed := undecided or (refuted if holds or doubts else []):
        return Verdict.UNDECIDED, f"the case rests on a step that is {failed[0].word}: {failed[0].witness}"
    if doubts:
        return Verdict.INCOMPLETE, "the case rests on an argument in words"
    if holds:
        return Verdict.PROVED, ""
    return Verdict.REFUTED, refuted[0].witness if refuted else ""


def _regions(used: Sequence[Step], case: Case) -> tuple[Region, ...] | None:
    """Those of the steps, or None if one is about instances. A relation between numbers is a mere case."""
    scopes = [
        x.extent for x in used if x.checked and (x.extent.regions or x.kind not in ("identity", "enclosure"))
    ]
    if not all(scope.regions for scope in scopes):
        return None
    regions = distinct(scope.regions for scope in scopes) or (Region("cases"),)
    if case.by_class:
        nouns = {
            "targets": "targets on each support",
            "targets on the given states": "targets on each support",
        }
        return tuple(replace(x, noun=nouns.get(x.noun, x.noun), up_to_symmetry=True) for x in regions)
    return regions


def _has_float(value: Any) -> bool:
    if isinstance(value, tuple | list | set | frozenset | Mapping):
        return any(map(_has_float, value.values() if isinstance(value, Mapping) else value))
    return isinstance(value, float) or (hasattr(value, "dtype") and value.dtype.kind == "f")
