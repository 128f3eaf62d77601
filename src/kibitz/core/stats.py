"""Estimates with 95% intervals."""

from collections.abc import Sequence
from math import fsum, inf, sqrt
from typing import NamedTuple

Z95 = 1.959963984540054


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def proportion(successes: float, trials: float, z: float = Z95) -> Estimate:
    """A rate with Wilson's interval, which stays honest near 0 and 1.

    >>> [round(x, 3) for x in proportion(312, 1000)]
    [0.312, 0.284, 0.341]
    """
    rate = successes / trials
    centre = (successes + z * z / 2) / (trials + z * z)
    margin = z * sqrt(max(0.0, trials * rate * (1 - rate)) + z * z / 4) / (trials + z * z)
    return Estimate(
        rate, max(0.0, min(rate, centre - margin)), min(1.0, max(rate, centre + margin))
    )


def mean(values: Sequence[float]) -> Estimate:
    """The mean of independent values, with Student's interval."""
    count = len(values)
    average = fsum(values) / count
    if count < 2:
        return Estimate(average, -inf, inf)
    variance = fsum((value - average) ** 2 for value in values) / (count - 1)
    margin = student(count - 1) * sqrt(variance / count)
    return Estimate(average, average - margin, average + margin)


def student(freedom: int) -> float:
    """How many standard errors make a 95% margin, with so many degrees of freedom."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))
