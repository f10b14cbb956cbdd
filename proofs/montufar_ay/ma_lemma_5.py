"""Lemma 5 of Montúfar and Ay (2011), whose proof the paper omits. `slip-lemma-5-zero` treats zeros.

Places count from 0, and step k leads from the paper's layer m − 1 − k to the one below it.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from sympy import Add

from symdbm import Cube
from symdbm.constructions.codes import gray_sequences, prefix_length
from symdbm.constructions.schedules.gray import gray_schedule
from symdbm.lemmas.affine import terms
from symdbm.lemmas.finite_sums import (
    changed_term,
    equal_sums,
    nonnegative_sum,
    single_term,
    swapped_sums,
    zero_sum,
)
from symdbm.lemmas.mixtures import (
    dominated_distribution,
    is_conditional,
    passed_from_one,
    passed_is_distribution,
)
from symdbm.lemmas.partitions import (
    entries_differ,
    entry_is_state,
    fibre,
    is_partition,
    state_is_entry,
    sum_by_fibres,
)
from symdbm.logic import (
    REAL,
    WHOLE,
    Term,
    all_of,
    define,
    forall,
    function,
    if_else,
    implies,
    mapping,
    minimum,
    real,
    total,
    whole,
)
from symdbm.logic.machines import MATRIX, VECTOR, is_distribution, passed
from symdbm.steps import (
    Proof,
    Step,
    Steps,
    cases,
    gathered,
    identity,
    illustration,
    lemma,
    normalised,
    statement,
    unknowns,
)
from symdbm.symbolic.expressions import Expr

N, a, m = whole("N"), whole("a"), whole("m", 1)
i, j, x, u = whole("i", below=a), whole("j", below=a), whole("x", below=N), whole("u", below=N)
k, t, step = whole("k", below=m), whole("t", below=m), whole("k", below=m - 1)
S, target, top = function("S", WHOLE, WHOLE, WHOLE), function("p", VECTOR), function("s", VECTOR)
K, conditionals = function("K", MATRIX), function("K", WHOLE, MATRIX)

tail = define("tail", (m, S, target, i, k), total(m, lambda t: if_else(t >= k, target(S(i, t)), 0)))
"""The target's mass on sequence i, from place k on."""
held = define(
    "held",
    (a, m, S, target, k, x),
    total(a, lambda i: fibre(m, lambda t: S(i, minimum(t, k)), lambda t: target(S(i, t)), x)),
)
"""The distribution after k steps: what is meant for place t has come as far as place min(t, k)."""


def _after(after: Any) -> Term:
    return if_else(k <= 0, top(x), passed(N, conditionals(k - 1), after(N, conditionals, top, k - 1), x))


after = define("after", (N, conditionals, top, k, x), _after, REAL, decreasing=k)
"""The distribution s, passed through K(0), …, K(k − 1) in turn."""

setting = is_partition(N, a, m, S) & is_distribution(N, target)
rest, layer = tail(m, S, target), held(a, m, S, target)
property_1 = is_distribution(N, top) & forall(i, top(S(i, 0)) == rest(i, 0))


def shares(K: Term, k: Term) -> Term:
    """Property 2, for sequence i at step k."""
    here, onward = S(i, k), S(i, k + 1)
    return (K(onward, here) == rest(i, k + 1) / rest(i, k)) & (K(here, here) == target(here) / rest(i, k))


def is_sharing(K: Term, k: Term) -> Term:
    """The conditional K has properties 2 and 3 at step k. Property 2 is asked only of tails with mass."""
    return all_of(
        is_conditional(N, N, K),
        forall(i, implies(rest(i, k) > 0, shares(K, k))),
        forall(u, implies(forall(i, S(i, k) != u), K(u, u) == 1)),
    )


@lemma(
    forall(
        N,
        a,
        m,
        S,
        target,
        i,
        k,
        implies(
            setting,
            all_of(rest(i, k) == target(S(i, k)) + rest(i, k + 1), target(S(i, k)) >= 0, rest(i, k + 1) >= 0),
        ),
    )
)
def tail_splits(p: Proof) -> None:
    """A tail is its first state and the next tail."""
    p.have(forall(t, target(S(i, t)) >= 0), entry_is_state(N, a, m, S, i, t), is_distribution)
    p.apply(nonnegative_sum(m, terms(rest(i, k + 1))))
    p.apply(changed_term(m, terms(rest(i, k)), terms(rest(i, k + 1)), k))
    p.by(tail)


@lemma(
    forall(
        N,
        a,
        m,
        S,
        target,
        k,
        i,
        t,
        implies(
            is_partition(N, a, m, S),
            layer(k, S(i, t)) == if_else(t < k, target(S(i, t)), if_else(t == k, rest(i, k), 0)),
        ),
    )
)
def held_values(p: Proof) -> None:
    """Let the layer after k steps hold the target at the places before k, and each tail at place k."""
    rows, l = terms(layer(k, S(i, t))), whole("l", below=m)
    with p.proving(forall(j, implies(j != i, rows(j) == 0))) as q:
        q.apply(zero_sum(m, rows(j).args[1]), entries_differ(N, a, m, S, i, t, j))
    p.have(layer(k, S(i, t)) == rows(i), p.apply(single_term(a, rows, i)), held)
    own = rows(i).args[1]
    p.have(
        forall(l, own(l) == if_else(minimum(l, k) == t, target(S(i, l)), 0)),
        entries_differ(N, a, m, S, i, t, i, minimum(l, k)),
    )
    p.have(implies(t < k, rows(i) == target(S(i, t))), single_term(m, own, t))
    p.have(implies(t == k, rows(i) == rest(i, k)), equal_sums(m, own, terms(rest(i, k))), tail)
    p.have(implies(t > k, rows(i) == 0), zero_sum(m, own))


@lemma(forall(N, a, m, S, target, x, implies(is_partition(N, a, m, S), layer(m - 1, x) == target(x))))
def held_at_last(p: Proof) -> None:
    """After m − 1 steps that is the target."""
    which, place = p.obtain(state_is_entry(N, a, m, S, x))
    p.apply(single_term(m, terms(rest(which, m - 1)), m - 1))
    p.by(held_values(N, a, m, S, target, m - 1, which, place), tail)


@lemma(
    forall(
        N,
        a,
        m,
        S,
        target,
        k,
        implies(
            is_partition(N, a, m, S),
            total(N, layer(k)) == total(a, lambda i: total(m, lambda t: target(S(i, t)))),
        ),
    )
)
def held_mass(p: Proof) -> None:
    cell, by_sequence = mapping(x, terms(layer(k, x))), p.goal.args[1].args[1]
    with p.proving(forall(i, total(N, lambda x: cell(x, i)) == by_sequence(i))) as q:
        q.apply(
            sum_by_fibres(N, m, lambda t: S(i, minimum(t, k)), lambda t: target(S(i, t))),
            entry_is_state(N, a, m, S, i),
        )
    p.apply(equal_sums(a, lambda i: total(N, lambda x: cell(x, i)), by_sequence))
    p.apply(equal_sums(N, layer(k), lambda x: total(a, cell(x))), held)
    p.by(swapped_sums(N, a, cell))


@lemma(forall(N, a, m, S, target, k, implies(setting, is_distribution(N, layer(k)))))
def held_is_distribution(p: Proof) -> None:
    """Since the sequences partition the states, each layer holds a distribution."""
    with p.proving(forall(x, layer(k, x) >= 0)) as q:
        which, place = q.obtain(state_is_entry(N, a, m, S, x))
        q.by(held_values(N, a, m, S, target, k, which, place), tail_splits(N, a, m, S, target, which, place))
    p.apply(equal_sums(N, layer(m - 1), target), held_at_last(N, a, m, S, target))
    p.have(
        total(N, layer(k)) == total(N, layer(m - 1)), *(held_mass(N, a, m, S, target, l) for l in (k, m - 1))
    )
    p.by(is_distribution)


@lemma(forall(N, a, m, S, target, top, implies(setting, property_1, forall(x, top(x) == layer(0, x)))))
def held_at_first(p: Proof) -> None:
    """By property 1, the top RBM gives the first layer."""
    with p.proving(forall(u, layer(0, u) <= top(u))) as q:
        which, place = q.obtain(state_is_entry(N, a, m, S, u))
        q.have(top(u) >= 0, is_distribution)
        q.by(held_values(N, a, m, S, target, 0, which, place))
    p.apply(dominated_distribution(N, layer(0), top), held_is_distribution(N, a, m, S, target, 0))


own, later, stay, move = map(real, ["own", "later", "stay", "move"])


@lemma(
    forall(
        own,
        later,
        stay,
        move,
        implies(
            own >= 0,
            later >= 0,
            implies(own + later > 0, (stay == own / (own + later)) & (move == later / (own + later))),
            (stay * (own + later) == own) & (move * (own + later) == later),
        ),
    )
)
def tail_is_shared(p: Proof) -> None:
    """By property 2, a state that holds its tail keeps its own mass and passes on the rest."""
    p.by()


@lemma(
    forall(
        N,
        a,
        m,
        S,
        target,
        step,
        K,
        implies(setting, is_sharing(K, step), forall(x, passed(N, K, layer(step), x) == layer(step + 1, x))),
    )
)
def sharing_step(p: Proof) -> None:
    """By property 3 the earlier places keep theirs. So step k takes each layer to the next."""
    before, image = layer(step), passed(N, K, layer(step))
    p.apply(held_is_distribution(N, a, m, S, target, step))
    # Both are distributions, so it is enough to find each state's due at one source.
    with p.proving(forall(u, layer(step + 1, u) <= image(u))) as q:
        which, place = q.obtain(state_is_entry(N, a, m, S, u))
        here, source = S(which, step), S(which, minimum(place, step))
        with q.proving(implies(place < step, K(u, u) == 1)) as r:
            r.have(forall(i, S(i, step) != u), entries_differ(N, a, m, S, which, place, i, step))
        q.apply(tail_splits(N, a, m, S, target, which, step))
        stays, moves = K(here, here), K(S(which, step + 1), here)
        q.apply(tail_is_shared(target(here), rest(which, step + 1), stays, moves))
        q.apply(entry_is_state(N, a, m, S, which, minimum(place, step)))
        q.apply(passed_from_one(N, N, K, before, u, source))
        q.apply(held_values(N, a, m, S, target, step, which, minimum(place, step)))
        q.apply(held_values(N, a, m, S, target, step + 1, which, place))
    p.apply(passed_is_distribution(N, N, K, before))
    p.apply(
        dominated_distribution(N, layer(step + 1), image), held_is_distribution(N, a, m, S, target, step + 1)
    )


properties = all_of(setting, property_1, forall(step, is_sharing(conditionals(step), step)))


@lemma(
    forall(
        N,
        a,
        m,
        S,
        target,
        top,
        conditionals,
        t,
        implies(properties, forall(x, after(N, conditionals, top, t, x) == layer(t, x))),
    )
)
def every_layer(p: Proof) -> None:
    """By induction, the layers are as intended."""
    steps, earlier = p.have(forall(step, is_sharing(conditionals(step), step))), p.induct(t)
    with p.proving(implies(t >= 1, p.goal)) as q:
        q.apply(steps(t - 1))
        q.have(forall(u, after(N, conditionals, top, t - 1, u) == layer(t - 1, u)), earlier(x=u))
        both = (
            passed(N, conditionals(t - 1), s, x) for s in (after(N, conditionals, top, t - 1), layer(t - 1))
        )
        q.apply(equal_sums(N, *map(terms, both)))
        q.apply(q.apply(sharing_step(N, a, m, S, target, t - 1, conditionals(t - 1)))(x))
        q.by(after, passed)
    p.apply(p.apply(held_at_first(N, a, m, S, target, top))(x))
    p.by(after)


@lemma(
    forall(
        N,
        a,
        m,
        S,
        target,
        top,
        conditionals,
        implies(properties, forall(x, after(N, conditionals, top, m - 1, x) == target(x))),
    )
)
def lemma_5(p: Proof) -> None:
    """So the visible layer has the target."""
    p.apply(p.apply(every_layer(N, a, m, S, target, top, conditionals, m - 1))(x))
    p.apply(held_at_last(N, a, m, S, target, x))


Sharing = Callable[[Expr, Expr], tuple[Expr, Expr]]


def sharing(own: Expr, later: Expr) -> tuple[Expr, Expr]:
    """Property 2: the probabilities of staying at S_ik and of moving on, from p* there and after it."""
    return own / (own + later), later / (own + later)


def layers(n: int, p: Mapping[str, Expr], share: Sharing) -> list[dict[str, Expr]]:
    """The distribution at each layer of a DBN with properties 1 to 3, from the top RBM's down."""
    sequences = [list(map(Cube(n).text, sequence)) for sequence in gray_sequences(prefix_length(n), n)]
    found = [{S[0]: Add(*(p[x] for x in S)) for S in sequences}]
    for k in range(len(sequences[0]) - 1):
        mass = defaultdict[str, Any](int, found[-1])
        for S in sequences:
            held, (stay, move) = mass[S[k]], share(p[S[k]], Add(*(p[x] for x in S[k + 1 :])))
            mass[S[k]] = held * stay
            mass[S[k + 1]] += held * move
        found.append(dict(mass))
    return found


@statement(
    "The sharing probabilities give the target",
    claim=lemma_5,
    source="Montúfar and Ay 2011, Lemma 5",
    place=6,
)
def proof(share: Sharing = sharing) -> Steps:
    """Let a sequences of length m partition the states, and let the top layer give each sequence its whole
    mass, at its first state. If step k passes from S_ik to S_i,k+1 the share that lies ahead, wherever that
    tail has mass, and copies all other states, then m − 1 steps give the target p, which may have zeros."""
    yield from (
        held_values,
        held_is_distribution,
        held_at_first,
        tail_is_shared,
        sharing_step,
        every_layer,
        lemma_5,
    )

    def arrives(n: int) -> Step:
        masses = unknowns(Cube(n))
        return identity("The visible layer", layers(n, masses, share)[-1], masses)

    def is_built(n: int) -> Step:
        masses = normalised(unknowns(Cube(n)))
        both = layers(n, masses, share), gathered(gray_schedule(Cube(n)), masses)[::-1]
        return identity("Each layer", *([side.get(x, 0) for side in sides for x in masses] for sides in both))

    yield illustration(cases("The whole chain, for a target of symbols", arrives, n=(2, 4, 7)))
    yield illustration(cases("Its layers are those that the `gray` schedule intends", is_built, n=(2, 3)))


if __name__ == "__main__":
    proof.main()
