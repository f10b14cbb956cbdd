"""States of units with q values: a state is a number below qⁿ, and unit i is its digit of qⁱ."""

from symdbm.lemmas.exponentials import exp_of_zero, log_of_exp, log_of_product
from symdbm.lemmas.partitions import is_below
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.lemmas.termwise import once
from symdbm.logic import REAL, WHOLE, define, forall, function, if_else, implies, log, mapping, term, whole
from symdbm.logic.functions import whole_power

q, n, m, k, y = whole("q", 2), whole("n"), whole("m"), whole("k"), whole("y")
x, i, f, g = (
    whole("x", below=q**n),
    whole("i", below=n),
    function("f", WHOLE, WHOLE),
    function("g", WHOLE, WHOLE),
)
a = whole("a", below=q)

digit = define(
    "digit", (q, y, k), lambda digit: if_else(k <= 0, y % q, digit(q, y // q, k - 1)), WHOLE, decreasing=k
)
numeral = define(
    "numeral",
    (q, n, f),
    lambda numeral: if_else(n <= 0, 0, f(0) + q * numeral(q, n - 1, lambda i: f(i + 1))),
    WHOLE,
    decreasing=n,
)
"""The state in which unit i has the value f(i)."""


@lemma(forall(q, m, n, q ** (m + n) == q**m * q**n))
def product_of_powers(p: Proof) -> None:
    p.induct(n)
    p.by(whole_power)


@lemma(forall(q, n, (q ** (n + 1) == q * q**n) & (q ** (n + 1) >= 2 * q**n)))
def next_power(p: Proof) -> None:
    p.have(q ** (n + 1) == q * q**n, whole_power)


@lemma(forall(q, m, n, implies(m <= n, q**m <= q**n)))
def larger_power(p: Proof) -> None:
    p.induct(n)
    p.by(next_power(q, n - 1))


@lemma(forall(q, n, n < q**n))
def exponent_below_power(p: Proof) -> None:
    p.induct(n)
    p.by(next_power(q, n - 1))


@lemma(forall(q, n, log(q**n) == n * log(q)))
def log_of_any_power(p: Proof) -> None:
    p.induct(n)
    with p.proving(implies(n >= 1, p.goal)) as inner:
        inner.have(term(q**n, REAL) == term(q, REAL) * q ** (n - 1), next_power(q, n - 1), only=True)
        inner.by(log_of_product(q, q ** (n - 1)))
    p.have(implies(n == 0, p.goal), whole_power, log_of_exp(0), exp_of_zero)


@lemma(forall(q, y, (y == y % q + q * (y // q)) & is_below(y % q, q) & (y // q >= 0)))
def division(p: Proof) -> None:
    p.by()


@lemma(forall(q, a, y, ((a + q * y) % q == a) & ((a + q * y) // q == y)))
def lowest_digit(p: Proof) -> None:
    p.by()


@lemma(forall(q, a, y, m, (a + q * y >= 0) & ((a + q * y < q * m) == (y < m))))
def below_multiple(p: Proof) -> None:
    p.by()


@lemma(forall(q, y, k, is_below(digit(q, y, k), q)))
def digit_range(p: Proof) -> None:
    earlier = p.induct(k)
    p.by(earlier(y=y // q), division(q, y), once(digit(q, y, k)))


are_digits, higher = forall(i, is_below(f(i), q)), mapping(k, f(k + 1))


@lemma(forall(q, n, f, implies(are_digits, is_below(numeral(q, n, f), q**n))))
def numeral_range(p: Proof) -> None:
    earlier = p.induct(n)
    with p.proving(implies(n >= 1, p.goal)) as inner:
        inner.apply(earlier(f=higher))
        inner.apply(below_multiple(q, f(0), numeral(q, n - 1, higher), q ** (n - 1)))
        inner.by(once(numeral(q, n, f)), next_power(q, n - 1))
    p.by(once(numeral(q, n, f)))


@lemma(forall(q, n, f, i, implies(are_digits, digit(q, numeral(q, n, f), i) == f(i))))
def digits_of_numeral(p: Proof) -> None:
    earlier, state = p.induct(n), numeral(q, n, f)
    p.apply(numeral_range(q, n - 1, higher))
    split = p.apply(lowest_digit(q, f(0), numeral(q, n - 1, higher)))
    with p.proving(implies(i >= 1, digit(q, numeral(q, n - 1, higher), i - 1) == f(i))) as inner:
        inner.apply(earlier(f=higher, i=i - 1))
    p.by(p.last, split, once(state), once(digit(q, state, i)), only=True)


@lemma(forall(q, n, f, x, implies(forall(i, f(i) == digit(q, x, i)), numeral(q, n, f) == x)))
def numeral_of_digits(p: Proof) -> None:
    earlier, same = p.induct(n), p.have(forall(i, f(i) == digit(q, x, i)))
    with p.proving(implies(n >= 1, p.goal)) as inner:
        parts = inner.use(division(q, x))
        inner.have(
            x // q < q ** (n - 1),
            parts,
            below_multiple(q, x % q, x // q, q ** (n - 1)),
            next_power(q, n - 1),
            only=True,
        )
        with inner.proving(forall(k, implies(k < n - 1, higher(k) == digit(q, x // q, k)))) as each:
            each.by(same(k + 1), once(digit(q, x, k + 1)), only=True)
        inner.by(
            inner.apply(earlier(f=higher, x=x // q)),
            parts,
            same(0),
            once(numeral(q, n, f)),
            once(digit(q, x, 0)),
            only=True,
        )
    p.have(implies(n == 0, p.goal), numeral, whole_power, only=True)
