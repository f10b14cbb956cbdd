"""The parameter counts of Montúfar and Ay (2011), and the necessary sizes that they give."""

from collections.abc import Iterator

from sympy import Dummy, Sum, ceiling

from symdbm import Cube, Network
from symdbm.constructions.designs import certificate
from symdbm.sizes import sizes
from symdbm.steps import Step, cases, cite, identity, illustration, size, statement
from symdbm.symbolic.expressions import Expr


def parameters(n: Expr, width: Expr, depth: Expr) -> Expr:
    """The visible biases, and each hidden layer's weights and biases."""
    return n + (n + 1) * width + Sum((width + 1) * width, (Dummy("l"), 2, depth))


def entries(network: Network) -> int:
    return sum(array.size for array in network.W + network.b)


@statement(
    "Parameter counts, and the sizes that are necessary",
    source="Montúfar and Ay 2011, Section 1; Montúfar 2015, Theorem 1 and supplement",
    latex=r"L \ge \frac{2^n - n - 1}{n (n + 1)},\qquad m \ge \frac{2^n - n - 1}{n + 1}",
    place=8,
)
def proof(constraints: int = 1) -> Iterator[Step]:
    """A universal DBN or DBM of width n has at least (2ⁿ − n − 1)/(n(n + 1)) hidden layers, and a universal
    RBM at least (2ⁿ − n − 1)/(n + 1) hidden units."""
    n, L, m = size("n"), size("L"), size("m", 0)
    deep, shallow = parameters(n, n, L), parameters(n, m, 1)
    yield identity("L hidden layers of width n have L(n² + n) + n parameters", deep, L * (n**2 + n) + n)
    yield cite(
        "A model whose probabilities are rational functions of d parameters is not dense in a simplex of "
        "dimension above d",
        "the dimension argument of Montúfar and Ay 2011, Section 1",
    )
    dimension, depth, width = 2**n - constraints, (2**n - n - 1) / (n * (n + 1)), (2**n - n - 1) / (n + 1)
    yield identity(
        "The parameters less the simplex's dimension have the sign of L less its bound",
        deep - dimension,
        n * (n + 1) * (L - depth),
    )
    yield identity("The same for an RBM with m hidden units", shallow - dimension, (n + 1) * (m - width))

    def is_counted(k: int) -> Step:
        rbm, dbn, row = certificate("rbm", Cube(k)), certificate("dbn", Cube(k), "gray"), table[k - 1]
        point = {n: k, m: rbm.sizes[1], L: dbn.depth}
        return identity(
            "Entries and necessary sizes",
            [entries(rbm), entries(dbn), row.units_necessary, row.depth_necessary],
            [x.subs(point).doit() for x in (shallow, deep, ceiling(width), ceiling(depth))],
        )

    table = sizes(5)
    yield illustration(cases("Real networks, and `symdbm bounds`, agree", is_counted, n=range(1, 6)))


if __name__ == "__main__":
    proof.main()
