"""The schedule of lines for softmax units, as in `constructions.schedules.gray`.

Unit 0 runs along a line, the next κ units give the line's number σ, and the other r units are its tail.
Place e of the tail is its unit e + σ, counted round, so different lines use different units at once.
Layer (d, c) sweeps place d through its values, where the earlier places spell c and the later ones are 0.
"""

from functools import partial

from symdbm.lemmas.digits import (
    digit,
    digit_range,
    digits_of_numeral,
    numeral,
    numeral_of_digits,
    numeral_range,
)
from symdbm.lemmas.partitions import is_below
from symdbm.lemmas.softmax import SoftmaxDBM
from symdbm.lemmas.softmax_layer import passes_on, softmax_layer_rule
from symdbm.lemmas.softmax_lines import Lines
from symdbm.lemmas.softmax_top import softmax_top_rule
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import Term, define, exists, forall, function, if_else, implies, mapping, maximum, whole
from symdbm.logic.machines import MODEL, SET, reaches

q, n, y, k = whole("q", 2), whole("n", 1), whole("y"), whole("k")
prefix = whole("κ", below=n)
N, lines, r = q**n, q**prefix, n - 1 - prefix
x, h, i, j = whole("x", below=N), whole("h", below=N), whole("i", below=n), whole("j", below=n)
d, M, S = whole("d", below=r), function("M", MODEL), function("S", SET)
c, sigma = whole("c", below=q**d), whole("σ", below=lines)
has_room = lines <= maximum(r, 1)


def _prefix(state: Term) -> Term:
    return mapping(k, digit(q, state, k + 1))


def _line(state: Term) -> Term:
    return numeral(q, prefix, _prefix(state))


def _unit(line: Term, place: Term) -> Term:
    return 1 + prefix + if_else(place + line < r, place + line, place + line - r)


def _undone(unit: Term, shift: Term) -> Term:
    """The place of a unit on a line, or the line on which a unit has a place."""
    return if_else(unit - 1 - prefix >= shift, unit - 1 - prefix - shift, unit - 1 - prefix - shift + r)


def _tail(state: Term) -> Term:
    return mapping(k, digit(q, state, _unit(_line(state), k)))


e = whole("e", d, below=r)
is_swept = define("swept", (q, n, prefix, d, y), forall(e, _tail(y)(e) == 0))
"""The state's tail is 0 past d places."""
swept = partial(is_swept, q, n, prefix)
in_stage = define(
    "stage", (q, n, prefix, d, c, y), swept(d, y) | (swept(d + 1, y) & (numeral(q, d, _tail(y)) < c))
)
"""The state is reached before layer (d, c)."""
stage = partial(in_stage, q, n, prefix)


@lemma(
    forall(
        q,
        n,
        prefix,
        y,
        is_below(_line(y), lines)
        & forall(j, implies(j >= 1, j <= prefix, digit(q, _line(y), j - 1) == digit(q, y, j))),
    )
)
def line_number(p: Proof) -> None:
    p.apply(numeral_range(q, prefix, _prefix(y)), digit_range(q, y))
    with p.proving(p.goal.args[-1]) as inner:
        inner.apply(digits_of_numeral(q, prefix, _prefix(y), j - 1), digit_range(q, y))


@lemma(
    forall(
        q,
        n,
        prefix,
        y,
        sigma,
        implies(
            forall(j, implies(j >= 1, j <= prefix, digit(q, y, j) == digit(q, sigma, j - 1))),
            _line(y) == sigma,
        ),
    )
)
def same_line(p: Proof) -> None:
    p.apply(numeral_of_digits(q, prefix, _prefix(y), sigma))


_first = mapping(k, y, if_else(y <= prefix, digit(q, k, y - 1), 0)), mapping(k, k < lines)


@lemma(forall(q, n, prefix, implies(has_room, reaches(SoftmaxDBM(q, n, 1), N, swept(0)))))
def first_stage(p: Proof) -> None:
    """The top RBM reaches the q^κ lines whose tail is 0."""
    watches = Lines(q, n, *_first).watches
    with p.proving(forall(h, i, implies(watches(i, h), _line(h) == i))) as inner:
        inner.apply(same_line(q, n, prefix, h, i))
    with p.proving(forall(x, implies(swept(0)(x), exists(i, watches(i, x))))) as inner:
        zero_tail = inner.unfolded(swept(0)(x))
        inner.apply(line_number(q, n, prefix, x))
        with inner.proving(forall(j, implies(j > prefix, digit(q, x, j) == 0))) as each:
            each.have(is_below(_line(x), r))
            each.by(each.last, zero_tail(_undone(j, _line(x))), only=True)
        inner.take(_line(x))
    p.apply(softmax_top_rule(q, n, *_first, swept(0)))


def _value(line: Term, unit: Term) -> Term:
    place = _undone(unit, line)
    return if_else(unit <= prefix, digit(q, line, unit - 1), if_else(place < d, digit(q, c, place), 0))


_watched = mapping(k, y, _value(_undone(k, d), y)), mapping(k, (k > prefix) & (_undone(k, d) < lines))
_layer = Lines(q, n, *_watched)


@lemma(
    forall(
        q,
        n,
        prefix,
        d,
        c,
        h,
        i,
        implies(has_room, _layer.watches(i, h), (_line(h) == _undone(i, d)) & swept(d)(h)),
    )
)
def watched_states(p: Proof) -> None:
    """Each unit watches one line number, at states that are reached already."""
    values = p.last
    p.apply(same_line(q, n, prefix, h, _undone(i, d)))
    with p.proving(swept(d)(h)) as inner:
        inner.unfold(e)
        inner.by(values(_unit(_line(h), e)))


@lemma(
    forall(
        q,
        n,
        prefix,
        d,
        c,
        x,
        implies(has_room, swept(d + 1)(x), numeral(q, d, _tail(x)) == c, exists(i, _layer.sweeps(i, x))),
    )
)
def new_states(p: Proof) -> None:
    """Each new state of a stage is on a watched line, but for the unit that watches it."""
    zero_tail, own = p.unfolded(swept(d + 1)(x)), _unit(_line(x), d)
    number = p.apply(line_number(q, n, prefix, x))
    line = p.have(_undone(own, d) == _line(x))
    with p.proving(forall(j, implies(j >= 1, j != own, digit(q, x, j) == _value(_line(x), j)))) as inner:
        place = _undone(j, _line(x))
        with inner.proving(implies(j > prefix, place < d, digit(q, c, place) == _tail(x)(place))) as early:
            early.apply(digits_of_numeral(q, d, _tail(x), place), digit_range(q, x))
        inner.by(inner.last, zero_tail(place), number, only=True)
    p.take(own)
    p.by(p.last, line, number, only=True)


@lemma(
    forall(
        q,
        n,
        prefix,
        d,
        c,
        M,
        implies(has_room, passes_on(M, q, n, stage(d, c)), reaches(M, N, stage(d, c + 1))),
    )
)
def next_stage(p: Proof) -> None:
    """One feedforward layer takes each stage to the next."""
    with p.proving(
        forall(h, i, implies(_layer.watches(i, h), (_line(h) == _undone(i, d)) & stage(d, c)(h)))
    ) as inner:
        inner.by(inner.apply(watched_states(q, n, prefix, d, c, h, i)), in_stage)
    watched = p.last
    with p.proving(_layer.are_apart) as inner:
        state, *units = inner.fixed
        inner.by(*(inner.apply(watched(state, unit)) for unit in units), only=True)
    with p.proving(
        forall(x, implies(stage(d, c + 1)(x), stage(d, c)(x) | exists(i, _layer.sweeps(i, x))))
    ) as inner:
        inner.by(new_states(q, n, prefix, d, c, x), in_stage)
    p.apply(softmax_layer_rule(q, n, *_watched, M, stage(d, c), stage(d, c + 1)))


@lemma(forall(q, n, M, S, implies(passes_on(M, q, n, S), reaches(M, N, S))))
def same_stage(p: Proof) -> None:
    """A layer with no busy unit copies."""
    p.apply(softmax_layer_rule(q, n, lambda i, j: 0, lambda i: False, M, S, S))


@lemma(
    forall(
        q, n, prefix, d, x, implies(stage(d, 0)(x), swept(d)(x)) & implies(swept(d + 1)(x), stage(d, q**d)(x))
    )
)
def ends_of_place(p: Proof) -> None:
    """Place d takes q^d layers."""
    p.use(line_number(q, n, prefix, x))
    p.apply(numeral_range(q, d, _tail(x)), digit_range(q, x))
    p.by(in_stage)
