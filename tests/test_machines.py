"""The logic's definitions and symbolic rules, against brute force, networkx and the integer kernel."""

import importlib
import pkgutil
import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, pairwise, product

import networkx as nx
import pytest
import sympy

import symdbm.lemmas
from symdbm import Cube, Distribution, InputError, Network, Undecided, universal
from symdbm.claims.approximates import Approximates
from symdbm.constructions.obstacles import rule_out
from symdbm.lemmas.affine import in_star, off_pair
from symdbm.lemmas.facts import Fact
from symdbm.lemmas.tactics import Lemma
from symdbm.logic import machines as M
from symdbm.logic import term
from symdbm.logic.certificates import certified, listed
from symdbm.logic.values import holds, value
from symdbm.logic.witnesses import counterexample
from symdbm.proofs.montufar import m_proposition_10
from symdbm.steps import Family
from symdbm.symbolic.convergent import Convergent
from symdbm.verify.kernel import independent as kernel_independent


def as_function(array, depth):
    """Entry by entry, with the units reversed: the logic counts them from the lowest bit."""
    return array if not depth else lambda i: as_function(array[::-1][i], depth - 1)


def random_network(kind, sizes, seed):
    draw = random.Random(seed)
    vector = lambda count: [Fraction(draw.randint(-9, 9), 4) for _ in range(count)]  # noqa: E731
    return Network.of(
        kind, [[vector(b) for _ in range(a)] for a, b in pairwise(sizes)], list(map(vector, sizes))
    )


def values_of(net):
    W, b = (lambda l: as_function(net.weights[l], 2)), (lambda l: as_function(net.biases[l], 1))
    return {M.sizes.shape: lambda l: net.sizes[l], M.Ws.shape: W, M.bs.shape: b}


@pytest.mark.parametrize(
    ("kind", "sizes"), [("rbm", (3, 2)), ("dbn", (2, 3, 1)), ("dbm", (2, 3, 1)), ("dbm", (1, 2, 2, 1))]
)
def test_the_machines_are_the_evaluators(kind, sizes):
    net, n, W, b = random_network(kind, sizes, 1), M.sizes, M.Ws, M.bs

    def top(l):
        return M.normalised(2 ** n(l), M.rbm_weight(n(l), n(l + 1), W(l), b(l), b(l + 1)))

    marginals = {
        "rbm": [top(0)],
        "dbn": [M.passed(2 ** n(1), M.feedforward(n(0), n(1), W(0), b(0)), top(1))],
        "dbm": [M.dbm_marginal(n, W, b, net.depth, k) for k in range(len(sizes))],
    }
    for layer, marginal in enumerate(marginals[kind]):
        for state, p in net.marginal(layer).items():
            assert float(value(marginal(int(state, 2)), values_of(net))) == pytest.approx(float(p), rel=1e-9)


def test_the_divergence_is_the_distributions():
    p, q = Distribution([1, 0, 2, 5]), Distribution([4, 3, 2, 1])
    tables = [listed({int(x, 2): share for x, share in own.items()}) for own in (p, q)]
    assert float(value(M.divergence(4, *tables))) == pytest.approx(float(p.kl(q)))
    assert holds(M.is_distribution(4, tables[0])) and not holds(M.is_distribution(3, tables[0]))


def test_bits_and_distances_are_the_hypercubes():
    cube = nx.relabel_nodes(nx.hypercube_graph(3), lambda bits: Cube(3).state(bits))
    for x, lengths in nx.all_pairs_shortest_path_length(cube):
        assert {value(M.flip(x, i)) for i in range(3)} == set(cube[x])
        assert [holds(M.bit(x, i)) for i in range(3)] == [bool(d) for d in Cube(3).digits(x)[::-1]]
        for y, j in product(cube, range(3)):
            assert value(M.distance(3, x, y)) == lengths[y]
            assert value(off_pair(3, x, j, y)) == min(lengths[y], lengths[y ^ 1 << j])


def test_the_stars_of_the_unit_rule_are_independent_in_the_kernel():
    for n, a in product(range(1, 5), (0, 1)):
        star = [x for x in range(2**n) if holds(in_star(term(n), term(x), term(a)))]
        assert len(star) == n + 1 and kernel_independent(Cube(n), star)


def test_proposition_10_gives_the_states_that_the_kernel_does():
    own, n = m_proposition_10, 2
    edges = [(u, j) for u in range(4) for j in range(2) if not u >> j & 1]
    checked = 0
    for chosen, count in product(product(edges, repeat=n), range(1, 5)):
        for S in combinations(range(4), count):
            point = {
                own.n.shape: n,
                own.k.shape: n,
                own.S.shape: S.__contains__,
                own.D.shape: lambda c: n - 1 - c,
            }
            point |= {
                own.U.shape: [u for u, _ in chosen].__getitem__,
                own.J.shape: [j for _, j in chosen].__getitem__,
            }
            pairs = tuple((f"{u:02b}", f"{u | 1 << j:02b}") for u, j in chosen)
            assert holds(own.DISJOINT, point) == (len({*pairs[0], *pairs[1]}) == 4)
            if holds(own.PAIRS & own.DIRECTIONS & own.DISJOINT, point):
                states = [f"{x:02b}" for x in range(4) if holds(own.AUGMENTED(x), point)]
                step = own._layer(n, pairs, tuple(f"{x:02b}" for x in S))
                assert step and step.details == (f"reaches {{{', '.join(states)}}}",)
                checked += 1
    assert checked == 60


def test_no_shared_lemma_is_false_at_numbers():
    modules = [
        importlib.import_module(x.name)
        for x in pkgutil.iter_modules(symdbm.lemmas.__path__, "symdbm.lemmas.")
    ]
    lemmas = {x for module in modules for x in vars(module).values() if isinstance(x, Lemma)}
    assert len(lemmas) > 100 and all(not x.theorem.hypotheses for x in lemmas)
    simple = [x for x in lemmas if x.proof.__module__.rpartition(".")[2] in ("finite_sums", "bits")]
    assert len(simple) > 30 and all(counterexample(x.claim) is None for x in simple)


def test_a_certificate_gives_its_own_theorem_and_no_other():
    direction = universal("rbm", 4).network
    assert str(certified(direction, direction.claim)) == "⊢ RBM(4, 4) is universal on 2^4 states"
    smaller = Network.of("rbm", [direction.W[0][:, 1:]], [direction.b[0], direction.b[1][1:]])
    with pytest.raises(Undecided, match="rejected"):
        certified(smaller, direction.claim)
    softmax = universal("rbm", 2, 3).network
    with pytest.raises(InputError, match="binary"):
        certified(softmax, softmax.claim)

    found = rule_out("rbm", (0,), Approximates(Distribution({"00": 1, "11": 1}), Fraction(1, 100)))
    words = "RBM(2, 0, q) ⇒ KL(2^2, x ↦ (1/2 if x = 0, else (1/2 if x = 3, else 0)), q) > 1/100"
    assert str(certified(found.network, found.claim)).endswith(words)
    with pytest.raises(Undecided, match="rejected"):
        certified(replace(found.network, sizes=(2, 1)), found.claim)


def test_a_familys_theorem_is_about_that_family():
    t = sympy.Symbol("t")
    weights, biases = [[[t], [sympy.log(3)]], [[-t, 1]]], [[-t, 0], [t / 2], [0, 2]]
    family = Family.of("dbm", weights, biases, t)
    machine, steep = Convergent(family), family.at(60).marginal()
    for state, p in family.at(1).marginal().items():
        x = int(state, 2)
        assert float(value(machine.marginal(1, x))) == pytest.approx(float(p))
        limit = Fact(machine.limit())(x).formula.args[1].args[1]
        assert float(value(limit)) == pytest.approx(float(steep[state]), abs=1e-9)
    with pytest.raises(InputError, match="RBM or DBM"):
        Convergent(Family.of("dbn", weights, biases, t))


def test_a_weight_that_may_have_no_value_gives_no_theorem():
    t = sympy.Symbol("t")
    hidden_zero = sympy.log(6) - sympy.log(2) - sympy.log(3)
    family = Family.of("rbm", [[[t]]], [[0], [1 / hidden_zero - t]], t)
    with pytest.raises(Undecided):
        Convergent(family).limit()
