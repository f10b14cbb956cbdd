"""exp, log and the sigmoid, from the three axioms."""

from symdbm.lemmas.facts import Fact
from symdbm.lemmas.tactics import Proof, lemma
from symdbm.logic import (
    REAL,
    WHOLE,
    define,
    exp,
    forall,
    function,
    functions,
    implies,
    log,
    positive,
    product,
    real,
    total,
    whole,
)
from symdbm.logic.functions import whole_power

x, y, a, b, n, f = real("x"), real("y"), positive("a"), positive("b"), whole("n"), function("f", WHOLE, REAL)

exp_of_sum, exp_of_log = Fact(functions.exp_of_sum), Fact(functions.exp_of_log)
exp_above_tangent = Fact(functions.exp_above_tangent)
sigmoid = define("σ", (x,), 1 / (1 + exp(-x)))


@lemma(exp(0) == 1)
def exp_of_zero(p: Proof) -> None:
    p.by(exp_of_sum(0, 0))


@lemma(forall(x, exp(x) * exp(-x) == 1))
def exp_of_negative(p: Proof) -> None:
    p.by(exp_of_sum(x, -x), exp_of_zero)


@lemma(forall(x, y, implies(x < y, exp(x) < exp(y))))
def exp_rises(p: Proof) -> None:
    p.by(exp_of_sum(x, y - x), exp_above_tangent(y - x))


@lemma(forall(x, log(exp(x)) == x))
def log_of_exp(p: Proof) -> None:
    p.by(exp_of_log(exp(x)), exp_rises(x, log(exp(x))), exp_rises(log(exp(x)), x))


@lemma(forall(a, b, log(a * b) == log(a) + log(b)))
def log_of_product(p: Proof) -> None:
    p.by(exp_of_sum(log(a), log(b)), exp_of_log(a), exp_of_log(b), log_of_exp(log(a) + log(b)))


@lemma(forall(a, b, implies(a < b, log(a) < log(b))))
def log_rises(p: Proof) -> None:
    p.by(exp_of_log(a), exp_of_log(b), exp_rises(log(b), log(a)))


@lemma(forall(a, log(a) <= a - 1))
def log_below_tangent(p: Proof) -> None:
    p.by(exp_of_log(a), exp_above_tangent(log(a)))


@lemma(forall(n, f, exp(total(n, f)) == product(n, lambda i: exp(f(i)))))
def exp_of_total(p: Proof) -> None:
    p.induct(n)
    p.by(total, product, exp_of_zero, exp_of_sum(total(n - 1, f), f(n - 1)))


@lemma(forall(x, (sigmoid(x) == exp(x) / (1 + exp(x))) & (1 - sigmoid(x) == 1 / (1 + exp(x)))))
def sigmoid_by_exp(p: Proof) -> None:
    p.by(sigmoid, exp_of_negative(x))


@lemma(forall(x, sigmoid(-x) == 1 - sigmoid(x)))
def sigmoid_of_negative(p: Proof) -> None:
    p.have(sigmoid(-x) == 1 / (1 + exp(x)), sigmoid)
    p.by(sigmoid_by_exp(x))


@lemma(forall(a, implies(a < 1, sigmoid(log(a / (1 - a))) == a)))
def sigmoid_of_log_odds(p: Proof) -> None:
    p.apply(exp_of_log(a / (1 - a)))
    p.by(sigmoid_by_exp(log(a / (1 - a))))


@lemma(forall(n, log(2**n) == n * log(2)))
def log_of_power(p: Proof) -> None:
    p.induct(n)
    p.by(log_of_product(2, 2 ** (n - 1)), log_of_product(1, 1), whole_power)
