"""Sums of products that round alike on every processor, and when interpreted.

Under `fastmath` the compiler would choose the order of a sum, and with it the last bit.
"""

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.jit import intrinsic, kernel

Reals = NDArray[np.float64]


@intrinsic(lambda builder, a, b, c: builder.fma(a, b, c))
def fma(a: float, b: float, c: float) -> float:
    """`a * b + c` of finite numbers, rounded only once.

    >>> fma(0.1, 10.0, -1.0), 0.1 * 10.0 - 1.0
    (5.551115123125783e-17, 0.0)
    """
    if not a or not b or abs(a) == 1:
        return a * b + c
    (p, q), (r, s), (t, u) = a.as_integer_ratio(), b.as_integer_ratio(), c.as_integer_ratio()
    return (p * r * u + t * q * s) / (q * s * u)


@kernel(inner=True, allocates=False)
def dot(a: Reals, b: Reals) -> float:
    """Summed as vector registers would: in 16 lanes, the rest in 4, and the last few in turn.

    Rummikub's choice among equal plays rests on this order, so it must not change.
    """
    wide, narrow = len(a) & -16, len(a) & -4
    a0, a1, a2, a3 = _four_lanes(a, b, range(0, wide, 16), 0.0)
    b0, b1, b2, b3 = _four_lanes(a, b, range(4, wide, 16), 0.0)
    c0, c1, c2, c3 = _four_lanes(a, b, range(8, wide, 16), 0.0)
    d0, d1, d2, d3 = _four_lanes(a, b, range(12, wide, 16), 0.0)
    even = ((a0 + b0) + (c0 + d0)) + ((a2 + b2) + (c2 + d2))
    odd = ((a1 + b1) + (c1 + d1)) + ((a3 + b3) + (c3 + d3))
    a0, a1, a2, a3 = _four_lanes(a, b, range(wide, narrow, 4), even + odd)
    total = (a0 + a2) + (a1 + a3)
    for k in range(narrow, len(a)):
        total = fma(a[k], b[k], total)
    return total


@kernel(inline=True, allocates=False)
def _four_lanes(a: Reals, b: Reals, starts: range, first: float) -> tuple[float, ...]:
    second = third = fourth = 0.0
    for start in starts:
        k = start & 2**31 - 1  # so that the compiler sees that it is not negative
        first, second = fma(a[k], b[k], first), fma(a[k + 1], b[k + 1], second)
        third, fourth = fma(a[k + 2], b[k + 2], third), fma(a[k + 3], b[k + 3], fourth)
    return first, second, third, fourth
