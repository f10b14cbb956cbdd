"""The DBN of Sutskever and Hinton (2008), whose size is as Montúfar and Ay (2011) report it.

The claim is drawn from the later Gray sequences. The illustrations reconstruct the first idea, a flag unit.
"""

from typing import Any

import numpy as np

from symdbm import Cube, steps
from symdbm.constructions.scales import Direction, Logs, Scale
from symdbm.constructions.units import affine, peak
from symdbm.cube.states import Array
from symdbm.lemmas.affine import terms
from symdbm.lemmas.bits import doubled_power
from symdbm.lemmas.closure import larger_universal_model, same_point
from symdbm.lemmas.facts import Fact
from symdbm.lemmas.finite_sums import equal_sums, single_term, split_sum, zero_sum
from symdbm.lemmas.sharing import certain_units, independent, layer_of_limits
from symdbm.lemmas.stacks import copying_unit, dbns_are_a_stack, narrow, same_sizes
from symdbm.logic import forall, function, if_else, implies, indicator, mapping, whole
from symdbm.logic.machines import DBN, FF, MODEL, VECTOR, bit, is_distribution, is_universal, passed
from symdbm.proofs._gray_layers import gray_depth_is_enough
from symdbm.proofs._parts import LINES, ramp
from symdbm.steps import Proof, Step, Steps, cases, each_layer, illustration, lemma, stages, statement

n, y, layer_number = whole("n", 1), whole("x"), whole("l")
x, l, h = whole("x", below=2**n), whole("l", below=n), whole("h", below=2 ** (n + 1))
M, wanted, q = function("M", MODEL), function("p", VECTOR), function("q", VECTOR)
SIZES, DEPTH = mapping(layer_number, if_else(layer_number == 0, n, n + 1)), 3 * (2**n - 1) + 1


@lemma(forall(n, M, implies(is_universal(M, 2 ** (n + 1)), is_universal(FF(n, n + 1, M), 2**n))))
def drops_a_unit(p: Proof) -> None:
    """The visible layer copies all units but the last, which is kept off."""
    p.unfold(wanted)
    padded, copies = mapping(y, if_else(y < 2**n, wanted(y), 0)), mapping(l, h, indicator(bit(h, l)))
    p.apply(doubled_power(n))
    p.apply(equal_sums(2**n, padded, wanted))
    p.apply(zero_sum(2**n, lambda j: padded(2**n + j)))
    p.have(is_distribution(2 ** (n + 1), padded), is_distribution, split_sum(2**n, 2**n, padded))
    p.apply(p.unfolded(is_universal(M, 2 ** (n + 1)))(padded))
    known = p.apply(layer_of_limits(n, n + 1, M, padded, copies), copying_unit(n + 1))
    below = known.formula.args[2]
    with p.proving(forall(x, wanted(x) == below(x))) as inner:
        inner.have(
            forall(h, implies(h < 2**n, independent(n, copies, x, h) == indicator(x == h))),
            certain_units(n, copies, x),
            only=True,
        )
        inner.apply(single_term(2 ** (n + 1), terms(below(x)), x))
        inner.by(passed)
    p.apply(same_point(*known.formula.args, wanted))


@lemma(forall(n, is_universal(DBN(SIZES, DEPTH), 2**n)))
def flagged_dbn(p: Proof) -> None:
    """The hidden layers alone are universal, since two sequences on n + 1 units need only 2ⁿ layers."""
    upper, model = DBN(lambda l: SIZES(l + 1), DEPTH - 1), DBN(SIZES, DEPTH)
    p.have(2**n >= 2, doubled_power(n - 1))
    known = p.apply(gray_depth_is_enough(1, n, DBN(narrow(n + 1)), DEPTH - 1), dbns_are_a_stack(n + 1))
    p.have(
        forall(q, implies(known.formula.args[0](q), upper(q))),
        same_sizes(narrow(n + 1), lambda l: SIZES(l + 1), DEPTH - 1),
    )
    p.apply(larger_universal_model(known.formula.args[0], upper, 2 ** (n + 1)))
    p.apply(drops_a_unit(n, upper))
    p.apply(larger_universal_model(FF(n, n + 1, upper), model, 2**n), Fact(DBN.equation)(SIZES, DEPTH))


def dbn(cube: Cube, logs: Logs, scale: Scale) -> Any:
    """All mass starts at state 0, and three layers pass each other state its share. Unit n is the flag."""
    n, t, held = cube.n, scale.t, logs[0]

    def layer(flag_weights: Any, flag_bias: Any, written: int = 0) -> tuple[Array, Array]:
        """The other units copy, and a raised flag turns on those of the state `written`."""
        W = np.eye(n + 1, dtype=object) * (2 * t)
        W[:n, n], W[n] = [2 * t * bit for bit in cube.digits(written)], flag_weights
        return W, np.array([-t] * n + [flag_bias], dtype=object)

    (at_zero,), (threshold,) = affine(Cube(n + 1), peak(Cube(n + 1), 0, {0: t}, -t, scale))
    layers = []
    for x in range(1, cube.size):  # from the visible layer up, so each three act in the reverse of this order
        write, keep = layer(0, -t, x), layer([0] * n + [t + logs[x] - held], -t)
        layers += [write, keep, layer(at_zero, threshold)]
        held = scale.add(held, logs[x])
    off = np.array([-t] * (n + 1), dtype=object)
    W, b = map(list, zip(*layers, (np.zeros((n + 1, n + 1), dtype=object), off)))
    W[0], b[0] = W[0][:n], b[0][:n]  # the visible layer needs no flag
    return scale.network("dbn", 2, W, [*b, off])


def intended(target: Any) -> list[dict[str, Any]]:
    """Each layer's distribution, from the visible one up."""
    (zero, held), *rest = target.items()
    layers = [dict(target)]
    for i, (_, share) in enumerate(rest, 1):
        done = {x + "0": p for x, p in rest[i:]}
        layers += [
            done | {zero + "0": held, zero + "1": share},
            done | {zero + "1": held + share},
            done | {zero + "0": held + share},
        ]
        held += share
    return layers


@statement(
    "About 3·2ⁿ layers of width n + 1 are universal",
    claim=flagged_dbn,
    source="Sutskever and Hinton 2008",
    place=12,
)
def proof(digits: int = 15, large: bool = False) -> Steps:
    """A DBN with 3(2ⁿ − 1) + 1 hidden layers of width n + 1 approximates every distribution on n units."""

    def is_accepted(n: int) -> Step | bool:
        direction = dbn(Cube(n), dict.fromkeys(range(2**n), 0), Direction())
        hidden = (n + 1,) * (3 * (2**n - 1) + 1)
        return direction.sizes == (n, *hidden) and steps.reaches("The kernel's rules", direction)

    yield from (gray_depth_is_enough, drops_a_unit, flagged_dbn)
    text = "For each state x but 0, let one layer raise a flag, one keep it with x's share, and one write x"
    yield illustration(cases(text, is_accepted, n=range(1, 11 if large else 7)))
    target = steps.normalised(ramp(2))
    parts = each_layer(dbn(target.cube, LINES.logs(target), LINES), intended(target))
    yield illustration(
        stages("Layer by layer, at n = 2; the third unit is the flag", parts, 40, "1e-9", digits)
    )


if __name__ == "__main__":
    proof.main()
