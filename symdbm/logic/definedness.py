"""What must hold for a formula's conclusions to have a value.

In the logic 1/0 is some number, so "for each x some c is 1/x" is a theorem. A step does not call it proved.
A hypothesis needs no value: a theorem holds however its hypotheses are read.
"""

from collections.abc import Iterator

from symdbm.logic import functions, machines
from symdbm.logic.functions import log, product, real_power, total, whole_power
from symdbm.logic.terms import BINDERS, TRUE, Term, all_of, bind, forall, implies, opened, parts, whole
from symdbm.logic.theorems import Definition

STANDARD = {x for module in (functions, machines) for x in vars(module).values() if isinstance(x, Definition)}
"""The definitions that the logic comes with."""
TOTAL = STANDARD - {machines.divergence}
"""Those that are not looked into. `normalised` is one: as in the papers, its weights must not sum to 0."""


def conditions(x: Term, within: frozenset[Definition] = frozenset()) -> Iterator[Term]:
    """Wherever it counts: no divisor is 0, logs are of positives, no exponent is negative, choices exist."""

    def under(hypothesis: Term, part: Term) -> Iterator[Term]:
        return (implies(hypothesis, own) for own in conditions(part, within))

    if x.op in BINDERS:
        fresh = x.data.fresh()
        domain, body = opened(x, fresh)
        yield from (bind("forall", fresh, domain, own) for own in conditions(body, within))
        if x.op in ("exists", "choose"):  # their range is concluded, not supposed
            yield from (bind("forall", fresh, TRUE, own) for own in conditions(domain, within))
        if x.op == "choose":
            yield bind("exists", fresh, domain, body)
    elif x.op == "implies":
        yield from under(*x.args)
    elif x.op == "if":
        condition, then, otherwise = x.args
        yield from (*conditions(condition, within), *under(condition, then), *under(~condition, otherwise))
    elif x.op in ("and", "or"):
        needs = [list(conditions(part, within)) for part in x.args]
        for k, needed in enumerate(needs):
            # Two parts with no value must not excuse each other.
            others = (y for j, y in enumerate(x.args) if j < k or not needs[j])
            counts = all_of(*(y if x.op == "and" else ~y for y in others))
            yield from (implies(counts, own) for own in needed)
    elif x.data in (total, product, machines.normalised):
        (count, entry), i = x.args[:2], whole("i", below=x.args[0])
        yield from conditions(count, within)
        yield from (bind("forall", i, i.domain, own) for own in conditions(entry(i), within))
    elif x.op == "call" and _is_open_to_doubt(x, within):
        yield from _of_definition(x, within)
    else:
        yield from (own for part in x.args for own in conditions(part, within))
        yield from _own(x)


def _own(x: Term) -> Iterator[Term]:
    if x.op in ("/", "//", "%") and not (x.args[1].op == "constant" and x.args[1].data):
        yield x.args[1] != 0
    if x.data is log:
        yield x.args[0] > 0
    if x.data in (whole_power, real_power):
        yield x.args[1] >= 0


def _is_open_to_doubt(call: Term, within: frozenset[Definition]) -> bool:
    return isinstance(call.data, Definition) and call.data not in TOTAL | within


def _of_definition(call: Term, within: frozenset[Definition]) -> Iterator[Term]:
    """Those of its body: at these arguments, and at any for those that a recursion changes."""
    definition = call.data
    if not any(x.data is definition for x in parts(definition.function)):
        yield from conditions(definition.function(*call.args), within)
        return
    yield from (own for part in call.args for own in conditions(part, within))
    inner = [x for x in parts(definition.function(*definition.parameters)) if x.data is definition]
    moving = [
        x for k, x in enumerate(definition.parameters) if any(y.args[k].shape is not x.shape for y in inner)
    ]
    fresh = {x.shape: x.fresh() for x in moving}
    args = [fresh.get(x.shape, given) for x, given in zip(definition.parameters, call.args)]
    for own in conditions(definition.function(*args), within | {definition}):
        yield forall(*fresh.values(), own)
