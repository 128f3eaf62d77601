"""The sequential probability ratio test: stop as soon as the first bot is shown better, or not."""

from dataclasses import dataclass
from math import log
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from kibitz.core.errors import KibitzError, check_range


@dataclass(frozen=True)
class Sprt:
    """Is the first bot `elo1` stronger than the others, or only `elo0`?

    Either wrong verdict has a chance of at most `error_rate`.
    """

    elo0: float = 0.0
    elo1: float = 10.0
    error_rate: float = 0.05

    def __post_init__(self) -> None:
        check_range("elo0", self.elo0, -1000, 1000)
        check_range("elo1", self.elo1, -1000, 1000)
        check_range("the error rate", self.error_rate, 1e-6, 0.25)
        if self.elo0 >= self.elo1:
            raise KibitzError(f"elo0 must be below elo1, but they are {self.elo0} and {self.elo1}")

    @property
    def bound(self) -> float:
        """The test ends when its log-likelihood ratio is this far from 0."""
        return log((1 - self.error_rate) / self.error_rate)

    def log_ratio(
        self, rate: NDArray[np.float64], variance: NDArray[np.float64], seats: int
    ) -> NDArray[np.float64]:
        """The normal approximation, from a win rate and the variance of that estimate."""
        low, high = (1 / (1 + (seats - 1) * 10 ** (-elo / 400)) for elo in (self.elo0, self.elo1))
        ratio: NDArray[np.float64] = (high - low) * (rate - (low + high) / 2) / variance
        return ratio


@dataclass(frozen=True)
class Verdict:
    test: Sprt
    log_ratio: float

    @property
    def result(self) -> Literal["better", "not better", "undecided"]:
        if abs(self.log_ratio) < self.test.bound:
            return "undecided"
        return "better" if self.log_ratio > 0 else "not better"

    def to_json(self) -> dict[str, Any]:
        outcome = {"result": self.result, "log_ratio": self.log_ratio, "bound": self.test.bound}
        return {**vars(self.test), **outcome}
