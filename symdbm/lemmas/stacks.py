"""Networks of one width, studied one feedforward layer at a time."""

from typing import Any

from symdbm.lemmas.affine import constant_is_affine
from symdbm.lemmas.closure import (
    any_support,
    carried,
    closure_is_closed,
    larger_model,
    member_in_closure,
    same_point,
    whole_support,
)
from symdbm.lemmas.facts import Fact
from symdbm.lemmas.moves import can_share, layer_rule
from symdbm.lemmas.sharing import Unit, sharing_unit
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import WHOLE, Term, define, forall, function, implies, indicator, mapping, term, whole
from symdbm.logic.machines import (
    DBN,
    FF,
    MODEL,
    RBM,
    SET,
    VECTOR,
    bit,
    feedforward,
    in_closure,
    is_universal,
    passed,
    reaches,
    simplex,
)

n, m, L, K, y = whole("n"), whole("m"), whole("L", 1), whole("K", 1), whole("l")
x, l = whole("x", below=2**n), whole("l", below=n)
q, s, r = (function(name, VECTOR) for name in "qsr")
S, T, M, stack = function("S", SET), function("T", SET), function("M", MODEL), function("M", WHOLE, MODEL)
sizes, others = function("n", WHOLE, WHOLE), function("n′", WHOLE, WHOLE)


def narrow(width: Any) -> Term:
    """The sizes of a network whose layers all have this width."""
    return mapping(y, width)


is_stack = define(
    "is_stack",
    (n, stack),
    forall(q, implies(RBM(n, n, q), stack(1, q)))
    & forall(
        L,
        S,
        q,
        implies(reaches(stack(L), 2**n, S), FF(n, n, simplex(2**n, S), q), in_closure(stack(L + 1), 2**n, q)),
    ),
)
"""M(1) holds the RBM, and each further M(L) gains what a feedforward layer gains."""


@lemma(
    forall(
        n,
        m,
        M,
        S,
        q,
        implies(reaches(M, 2**m, S), FF(n, m, simplex(2**m, S), q), in_closure(FF(n, m, M), 2**n, q)),
    )
)
def directed_layer(p: Proof) -> None:
    """A fixed layer is linear, so it takes approximations of its input to those of its output."""
    weights, biases, given = p.obtain(FF(n, m, simplex(2**m, S), q))
    through = passed(2**m, feedforward(n, m, weights, biases))
    near = p.apply(p.unfolded(reaches(M, 2**m, S))(given), simplex)
    with p.proving(forall(s, implies(M(s), in_closure(FF(n, m, M), 2**n, through(s))))) as inner:
        with inner.proving(FF(n, m, M, through(s))) as member:
            member.take(weights, biases, s)
        inner.apply(member_in_closure(FF(n, m, M), 2**n, through(s)))
    carried(p, near.formula, FF(n, m, M), 2**n, through)
    p.apply(same_point(FF(n, m, M), 2**n, through(given), q))


@lemma(
    forall(
        sizes, others, L, q, implies(forall(y, sizes(y) == others(y)), DBN(sizes, L, q), DBN(others, L, q))
    )
)
def same_sizes(p: Proof) -> None:
    earlier = p.induct(L)
    upper, other_upper = mapping(y, sizes(y + 1)), mapping(y, others(y + 1))
    p.have((sizes(0) == others(0)) & (sizes(1) == others(1)))
    with p.proving(implies(L > 1, FF(others(0), others(1), DBN(other_upper, L - 1), q))) as inner:
        parts = inner.obtain(FF(sizes(0), sizes(1), DBN(upper, L - 1), q), DBN)
        inner.apply(earlier(**{"n": upper, "n′": other_upper, "q": parts[2]}))
        inner.take(*parts)
    p.by(DBN)


@lemma(
    forall(
        n,
        L,
        q,
        implies(in_closure(FF(n, n, DBN(narrow(n), L)), 2**n, q), in_closure(DBN(narrow(n), L + 1), 2**n, q)),
    )
)
def deeper_dbn(p: Proof) -> None:
    lower, deeper = FF(n, n, DBN(narrow(n), L)), DBN(narrow(n), L + 1)
    p.have(forall(s, implies(lower(s), deeper(s))), Fact(DBN.equation)(narrow(n), L + 1))
    p.apply(closure_is_closed(lower, deeper, 2**n, q), member_in_closure(deeper, 2**n))


@lemma(forall(n, is_stack(n, DBN(narrow(n)))))
def dbns_are_a_stack(p: Proof) -> None:
    p.unfold()
    p.have(p.goal.args[0], DBN)
    with p.proving(p.goal.args[1]) as inner:
        inner.apply(directed_layer(n, n, DBN(narrow(n), L), S, q))
        inner.apply(deeper_dbn(n, L, q))


@lemma(
    forall(n, stack, S, implies(is_stack(n, stack), reaches(RBM(n, n), 2**n, S), reaches(stack(1), 2**n, S)))
)
def top_of_stack(p: Proof) -> None:
    p.apply(larger_model(RBM(n, n), stack(1), 2**n, S), is_stack, member_in_closure(stack(1), 2**n))


@lemma(
    forall(
        n,
        stack,
        L,
        S,
        T,
        implies(
            is_stack(n, stack),
            reaches(stack(L), 2**n, S),
            reaches(FF(n, n, simplex(2**n, S)), 2**n, T),
            reaches(stack(L + 1), 2**n, T),
        ),
    )
)
def stacking_rule(p: Proof) -> None:
    """What the upper layers reach, a further layer enlarges as a feedforward layer would."""
    p.apply(larger_model(FF(n, n, simplex(2**n, S)), stack(L + 1), 2**n, T), is_stack)


@lemma(forall(n, l, in_closure(Unit(n), 2**n, lambda h: indicator(bit(h, l)))))
def copying_unit(p: Proof) -> None:
    p.apply(constant_is_affine(n, -1, lambda x: -1))
    known = p.apply(sharing_unit(n, 0, l, lambda x: -1, lambda x: 0))
    p.apply(same_point(*known.formula.args, p.goal.args[2]))


@lemma(forall(n, S, reaches(FF(n, n, simplex(2**n, S)), 2**n, S)))
def copying_layer(p: Proof) -> None:
    with p.proving(forall(l, can_share(n, S, lambda h: term(-1) == l, l))) as inner:
        inner.unfold(r)
        inner.take(inner.apply(copying_unit(n, l)).formula.args[2])
    p.apply(layer_rule(n, S, S, lambda h: -1))


@lemma(
    forall(
        n,
        stack,
        L,
        K,
        S,
        implies(is_stack(n, stack), reaches(stack(L), 2**n, S), K >= L, reaches(stack(K), 2**n, S)),
    )
)
def spare_layers(p: Proof) -> None:
    """Layers that copy fill any greater depth."""
    p.induct(K)
    p.by(stacking_rule(n, stack, K - 1, S, S), copying_layer(n, S))


@lemma(
    forall(
        n,
        stack,
        L,
        K,
        implies(is_stack(n, stack), is_universal(stack(L), 2**n), K >= L, is_universal(stack(K), 2**n)),
    )
)
def deeper_universal(p: Proof) -> None:
    everything = mapping(y, True)
    p.apply(any_support(stack(L), 2**n, everything))
    p.apply(spare_layers(n, stack, L, K, everything))
    p.apply(whole_support(stack(K), 2**n, everything))
