"""Proposition 8 of Montúfar (2015)."""

from symdbm import Cube
from symdbm.constructions.schedules.gray import gray_schedule
from symdbm.lemmas.closure import carried, member_in_closure, same_point
from symdbm.lemmas.dbms import dbm_marginal_is_positive, from_layer, has_units
from symdbm.lemmas.hadamard import equal_inputs, hadamard, hadamard_model
from symdbm.lemmas.termwise import is_positive
from symdbm.logic import forall, function, implies, mapping, whole
from symdbm.logic.machines import (
    DBM,
    FF,
    MATRIX,
    MODEL,
    SET,
    VECTOR,
    dbm_marginal,
    feedforward,
    in_closure,
    passed,
    reaches,
    simplex,
)
from symdbm.proofs.montufar.m_proposition_6 import composed, composition, n
from symdbm.proofs.montufar.m_proposition_7 import neutralisation
from symdbm.steps import (
    Proof,
    Steps,
    earlier,
    family,
    gathered,
    illustration,
    lemma,
    statement,
    tends,
    unknowns,
)

N0, N1, K, S = whole("N0", 1), whole("N1", 1), function("K", MATRIX), function("S", SET)
M, M1 = function("M", MODEL), function("M1", MODEL)
r, s, u, q = (function(name, VECTOR) for name in "rsuq")
L, l = whole("L", 1), whole("l")
upper, deeper = DBM(from_layer(1, n), L), DBM(n, L + 1)


@lemma(
    forall(
        M,
        M1,
        N0,
        N1,
        K,
        r,
        S,
        s,
        implies(
            is_positive(N1, r),
            forall(u, implies(M1(u), M(passed(N1, K, hadamard(N1, r, u))))),
            reaches(M1, N1, S),
            simplex(N1, S, s),
            in_closure(M, N0, passed(N1, K, s)),
        ),
    )
)
def fixed_layer(p: Proof) -> None:
    """Let M have the pass of r ∗ u through a fixed layer K, for each u of a model that reaches S. As r ∗ u
    approximates any s on S, and a pass is continuous, M approximates the pass of s."""
    products, x = hadamard_model(N1, r, M1), whole("x", below=N0)
    near = p.apply(p.unfolded(neutralisation(N1, r, M1, S))(s), simplex).formula
    with p.proving(forall(q, implies(products(q), in_closure(M, N0, passed(N1, K, q))))) as inner:
        product = hadamard(N1, r, inner.obtain(products(q)))
        inner.apply(member_in_closure(M, N0, passed(N1, K, product)))
        with inner.proving(forall(x, passed(N1, K, q, x) == passed(N1, K, product, x))) as at:
            at.apply(equal_inputs(N1, K, q, product, x))
        inner.apply(same_point(M, N0, passed(N1, K, product), passed(N1, K, q)))
    carried(p, near, M, N0, lambda member: passed(N1, K, member))


@lemma(
    forall(
        n,
        L,
        S,
        q,
        implies(
            has_units(n),
            reaches(upper, 2 ** n(1), S),
            FF(n(0), n(1), simplex(2 ** n(1), S), q),
            in_closure(deeper, 2 ** n(0), q),
        ),
    )
)
def feedforward_gain(p: Proof) -> None:
    """Fix the DBM's lowest layer as the feedforward one. It passes on r ∗ u, where r is fixed and positive
    and u is any bottom marginal of the layers above."""
    matrix, bias, source = p.obtain(FF(n(0), n(1), simplex(2 ** n(1), S), q))
    W, b, layer = mapping(l, matrix), mapping(l, bias), feedforward(n(0), n(1), matrix, bias)
    p.have((n(0) >= 0) & (n(1) >= 0))
    p.apply(dbm_marginal_is_positive(n, W, b, 1, 1))
    with p.proving(forall(u, implies(upper(u), deeper(composed(W, b, u))))) as inner:
        inner.apply(composition(n, L, W, b, u, composed(W, b, u)))
    p.apply(fixed_layer(deeper, upper, 2 ** n(0), 2 ** n(1), layer, dbm_marginal(n, W, b, 1, 1), S, source))
    p.apply(same_point(deeper, 2 ** n(0), passed(2 ** n(1), layer, source), q))


@statement(
    "A DBM gains what a feedforward layer gains",
    claim=feedforward_gain,
    source="Montúfar 2015, Proposition 8",
    place=16,
)
def proof(large: bool = False) -> Steps:
    """If the upper layers of a DBM approximate every distribution on S, then the whole DBM approximates
    every distribution that its lowest layer, used feedforward, makes of one."""
    yield earlier("m-proposition-7", "as u varies, r ∗ u approximates every distribution on S")
    yield fixed_layer
    yield earlier("m-proposition-6", "a DBM passes r ∗ u through its lowest layer")
    yield feedforward_gain

    for width in (2, 3, 4) if large else (2, 3):
        target = unknowns(Cube(width))
        dbm, intended = family("dbm", target, "gray"), gathered(gray_schedule(Cube(width)), target)
        for layer, text in (
            (1, "the first hidden layer tends to what a DBN has there"),
            (0, "the visible one tends to p"),
        ):
            yield illustration(
                tends(f"For any positive p on {width} units, {text}", dbm, intended[layer], layer=layer)
            )


if __name__ == "__main__":
    proof.main()
