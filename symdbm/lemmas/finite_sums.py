"""Finite sums and products."""

from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import REAL, WHOLE, exists, forall, function, implies, product, real, total, whole

n, m, k = whole("n"), whole("m"), whole("k")
i, j, a, b = whole("i", below=n), whole("j", below=m), whole("a", below=n), whole("b", below=n)
f, g, h = (function(name, WHOLE, REAL) for name in "fgh")
F, c, x, y = function("F", WHOLE, WHOLE, REAL), real("c"), real("x"), real("y")


@lemma(forall(n, f, g, implies(forall(i, f(i) == g(i)), total(n, f) == total(n, g))))
def equal_sums(p: Proof) -> None:
    p.induct(n)
    p.by(total)


@lemma(forall(n, f, g, implies(forall(i, f(i) <= g(i)), total(n, f) <= total(n, g))))
def ordered_sums(p: Proof) -> None:
    p.induct(n)
    p.by(total)


@lemma(forall(n, f, c, implies(forall(i, f(i) == c), total(n, f) == n * c)))
def constant_sum(p: Proof) -> None:
    p.induct(n)
    p.by(total)


@lemma(forall(n, f, implies(forall(i, f(i) == 0), total(n, f) == 0)))
def zero_sum(p: Proof) -> None:
    p.by(constant_sum(n, f, 0))


@lemma(forall(n, f, g, h, implies(forall(i, h(i) == f(i) + g(i)), total(n, h) == total(n, f) + total(n, g))))
def added_sums(p: Proof) -> None:
    p.induct(n)
    p.by(total)


@lemma(forall(n, c, f, h, implies(forall(i, h(i) == c * f(i)), total(n, h) == c * total(n, f))))
def scaled_sum(p: Proof) -> None:
    p.induct(n)
    p.by(total)


@lemma(forall(n, f, implies(forall(i, f(i) >= 0), (total(n, f) >= 0) & forall(a, f(a) <= total(n, f)))))
def nonnegative_sum(p: Proof) -> None:
    p.induct(n)
    p.by(total)


@lemma(forall(n, f, implies(n >= 1, forall(i, f(i) > 0), total(n, f) > 0)))
def positive_sum(p: Proof) -> None:
    p.by(nonnegative_sum(n, f), p.have(f(0) > 0))


@lemma(
    forall(
        n,
        f,
        g,
        a,
        implies(forall(i, implies(i != a, f(i) == g(i))), total(n, f) - f(a) == total(n, g) - g(a)),
    )
)
def changed_term(p: Proof) -> None:
    p.induct(n)
    p.by(total, equal_sums(n - 1, f, g))


@lemma(forall(n, f, a, implies(forall(i, implies(i != a, f(i) == 0)), total(n, f) == f(a))))
def single_term(p: Proof) -> None:
    p.induct(n)
    p.by(total, zero_sum(n - 1, f))


@lemma(
    forall(
        n, f, a, b, implies(a != b, forall(i, implies(i != a, i != b, f(i) == 0)), total(n, f) == f(a) + f(b))
    )
)
def two_terms(p: Proof) -> None:
    p.induct(n)
    p.by(total, single_term(n - 1, f, a), single_term(n - 1, f, b))


@lemma(forall(n, m, F, total(n, lambda i: total(m, F(i))) == total(m, lambda j: total(n, lambda i: F(i, j)))))
def swapped_sums(p: Proof) -> None:
    p.induct(n)
    columns = [lambda j, rows=rows: total(rows, lambda i: F(i, j)) for rows in (n - 1, n)]
    with p.proving(implies(n >= 1, total(m, columns[1]) == total(m, columns[0]) + total(m, F(n - 1)))) as q:
        q.apply(added_sums(m, columns[0], F(n - 1), columns[1]), total)
    with p.proving(implies(n == 0, total(m, columns[1]) == 0)) as q:
        q.apply(zero_sum(m, columns[1]), total)
    p.by(total)


@lemma(forall(n, m, f, total(n + m, f) == total(n, f) + total(m, lambda j: f(n + j))))
def split_sum(p: Proof) -> None:
    p.induct(m)
    p.by(total)


@lemma(forall(n, f, total(n + 1, f) == f(0) + total(n, lambda i: f(i + 1))))
def first_term(p: Proof) -> None:
    p.induct(n)
    p.by(total)


@lemma(forall(n, f, total(2 * n, f) == total(n, lambda i: f(2 * i) + f(2 * i + 1))))
def paired_terms(p: Proof) -> None:
    p.induct(n)
    p.by(total, total)


@lemma(forall(n, f, g, implies(forall(i, f(i) == g(i)), product(n, f) == product(n, g))))
def equal_products(p: Proof) -> None:
    p.induct(n)
    p.by(product)


@lemma(
    forall(
        n, f, g, h, implies(forall(i, h(i) == f(i) * g(i)), product(n, h) == product(n, f) * product(n, g))
    )
)
def multiplied_products(p: Proof) -> None:
    p.induct(n)
    p.by(product)


@lemma(forall(n, f, implies(forall(i, f(i) > 0), product(n, f) > 0)))
def positive_product(p: Proof) -> None:
    p.induct(n)
    p.by(product)


@lemma(forall(n, f, a, implies(f(a) == 0, product(n, f) == 0)))
def zero_factor(p: Proof) -> None:
    p.induct(n)
    p.by(product)


@lemma(forall(n, f, implies(forall(i, f(i) == 1), product(n, f) == 1)))
def unit_product(p: Proof) -> None:
    p.induct(n)
    p.by(product)


@lemma(forall(n, f, a, implies(forall(i, implies(i != a, f(i) == 1)), product(n, f) == f(a))))
def single_factor(p: Proof) -> None:
    p.induct(n)
    p.by(product, unit_product(n - 1, f))


@lemma(forall(n, f, product(n + 1, f) == f(0) * product(n, lambda i: f(i + 1))))
def first_factor(p: Proof) -> None:
    p.induct(n)
    p.by(product)


@lemma(forall(n, f, exists(c, forall(i, abs(f(i)) < c))))
def bounded_terms(p: Proof) -> None:
    p.take(1 + total(n, lambda i: abs(f(i))))
    p.apply(nonnegative_sum(n, lambda i: abs(f(i))))
