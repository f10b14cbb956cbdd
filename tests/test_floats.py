"""Counted floats against Arb: whatever they are asked, the true value lies within the count."""

import random
from dataclasses import replace

import numpy as np
import pytest
from flint import ctx

from symdbm.verify import floats
from symdbm.verify.arithmetic import balls
from symdbm.verify.floats import OutOfRange, Wide

ONE = 2**70 + 1


def exponents(rng, scale, *shape):
    values = [rng.randint(-scale * ONE, scale * ONE) for _ in range(np.prod(shape))]
    return np.array(values, dtype=object).reshape(shape)


def program(seed, scale, arithmetic):
    """Every value in a random chain of the operations that the sums use."""
    rng = random.Random(seed)
    rows, columns = rng.choice([1, 3, 8]), rng.choice([1, 2, 16])
    x = arithmetic.exp(exponents(rng, scale, rows, columns))
    yield x
    for _ in range(8):
        other = arithmetic.exp(exponents(rng, scale, *x.shape))
        factor = arithmetic.exp(exponents(rng, scale, x.shape[1], rng.choice([1, 5, 40])))
        step = rng.choice(["*", "/", "+", "@", "@", "sum", "T"])
        if step == "@":
            x = arithmetic.matmul(x, factor)
        elif step == "sum":
            x = x.sum(axis=0)[None, :] * other
        else:
            x = {"*": x * other, "/": other / x, "+": x + other, "T": x.T}[step]
        yield x


def holds(found, truth):
    return all(a.contains(b) for a, b in zip(found.reshape(-1).tolist(), truth.ravel(), strict=True))


@pytest.mark.parametrize("seed", range(60))
def test_wide_floats_hold_the_true_value(seed):
    scale, exact_bits = [1, 3, 12][seed % 3], [-30, 2, 14, 24][seed % 4]
    with ctx.workprec(300):
        both = zip(program(seed, scale, floats.wide(ONE, exact_bits)), program(seed, scale, balls(ONE)))
        for found, truth in both:
            assert holds(found, truth) and (exact_bits < 24 or found.roundings < 2**10)
            assert (found.head >= 0.5).all() and (found.head < 1).all() and abs(found.tail).max() < 2**-25


@pytest.mark.parametrize("seed", range(20))
def test_floats_hold_the_true_value(seed):
    with ctx.workprec(300):
        for found, truth in zip(program(seed, 3, floats.floats(ONE)), program(seed, 3, balls(ONE))):
            assert holds(found, truth)


def test_a_count_that_is_left_out_is_noticed():
    with ctx.workprec(300):
        for arithmetic in floats.floats(ONE), floats.wide(ONE, 24):
            (*_, found), (*_, truth) = program(1, 3, arithmetic), program(1, 3, balls(ONE))
            assert holds(found, truth) and not holds(replace(found, roundings=0), truth)


@pytest.mark.parametrize("count", [1, 2, 16, 17, 4096, 2**15])
@pytest.mark.parametrize("tail", [2**-26 - 2**-79, -(2**-60)])
def test_the_longest_digits_and_the_longest_sums(count, tail):
    """All bits are set, and all roundings fall one way."""
    shape, exponent = (1, count), np.arange(count, dtype=np.int32)[None] % 3
    x = Wide(np.full(shape, 1 - 2**-26), np.full(shape, tail), exponent, 0)
    with ctx.workprec(300):
        exact = np.array(x[0].tolist())
        assert holds(x.sum(axis=1), exact.sum(keepdims=True))
        assert holds(x * x / (x + x), exact / 2)
        for exact_bits in 2, 24, 60:
            try:
                square = floats.wide(1, exact_bits).matmul(x, x.T)
            except OutOfRange:
                assert exact_bits == 60  # the tails alone are more than that
            else:
                assert holds(square, (exact * exact).sum(keepdims=True))


def test_wide_floats_have_an_exponent_each():
    powers, wide = np.array([[-(10**6), 0, 10**6]], dtype=object), floats.wide(1, 14)
    with ctx.workprec(300):
        x, truth = wide.exp(powers), balls(1).exp(powers)
        assert holds(x * x + x, truth * truth + truth) and holds(x.sum(axis=1), truth.sum(axis=1))


def test_what_is_out_of_range_is_refused():
    wide = floats.wide(1, 14)
    crossed = wide.exp(np.array([[0, -1000], [-1000, 0]]))
    with pytest.raises(OutOfRange):
        wide.matmul(crossed, crossed)
    with pytest.raises(OutOfRange):
        wide.exp(np.array([2**26]))
    large = wide.exp(np.array([2**25]))
    with pytest.raises(OutOfRange):
        large * large
