from fractions import Fraction

import numpy as np

from kibitz.core.native.floats import dot, fma
from kibitz.core.native.jit import kernel


@kernel(allocates=False)
def product(a, b):
    return dot(a, b)


def test_fma_rounds_once():
    for a, b, c in np.random.default_rng(0).normal(size=(200, 3)).tolist():
        for factor in a, 0.0, -1.0:
            assert fma(factor, b, c) == float(Fraction(factor) * Fraction(b) + Fraction(c))


def test_dot_has_the_same_bits_compiled_and_interpreted(both_ways):
    rng = np.random.default_rng(0)
    for size in range(90):
        a, b = rng.normal(size=(2, size))
        compiled, interpreted = both_ways(product, a, b)
        assert compiled == interpreted
        assert abs(compiled - a @ b) < 1e-12
