"""Fitting the value function's weights to lessons, by Adam on cross-entropy."""

import numpy as np

from kibitz.core.chance import Rng
from kibitz.ludo.engine import ABSENT, YARD
from kibitz.ludo.features import FEATURES, Floats
from kibitz.ludo.network import FIGURES, HIDDEN, INPUTS, WIN, input_of
from kibitz.ludo.rules import Rules

KNOTS = 7
IMPORTANCE = np.array([1, 0.3], np.float32)  # of the two outputs


def gradient(weights: Floats, inputs: Floats, targets: Floats) -> Floats:
    """A row for each row of weights, given `inputs` and `targets` by position and player."""
    inner, outer = np.split(weights.reshape(-1, HIDDEN), [INPUTS])
    flat = inputs.reshape(-1, INPUTS)
    totals = flat @ inner
    roots = np.sqrt(totals * totals + 1)
    hidden = totals + roots
    odds = np.exp(hidden @ outer.T).reshape(targets.shape)
    odds[..., WIN] /= odds[..., WIN].sum(axis=1, keepdims=True)
    odds[..., FIGURES] /= 1 + odds[..., FIGURES]
    errors = (odds - targets).reshape(-1, 2) * (IMPORTANCE / len(inputs))
    blame = (errors @ outer) * (hidden / roots)
    return np.concatenate([flat.T @ blame, errors.T @ hidden])


class Learner:
    """It learns the track's weights at a few knots only, and draws straight lines between them.

    Squares learned one by one would differ by more noise than two moves differ in worth.
    """

    def __init__(self, rules: Rules, rng: Rng) -> None:
        self._spread = _spread(rules)
        rows = self._spread.shape[1]
        noise = [[rng.random() - 0.5 for _ in range(HIDDEN)] for _ in range(rows)]
        self._learned = np.array(noise, np.float32) / 4
        self._learned[FEATURES:-2] = 0
        self._mean = np.zeros_like(self._learned)
        self._square = np.zeros_like(self._learned)
        self._steps = 0

    @property
    def weights(self) -> Floats:
        return np.ravel(self._spread @ self._learned)

    def learn(self, inputs: Floats, targets: Floats, rate: float) -> None:
        slope = self._spread.T @ gradient(self.weights, inputs, targets)
        self._steps += 1
        # The tiny floor keeps the averages from decaying into subnormal numbers, which are slow.
        self._mean += 0.1 * (slope - self._mean) + 1e-20
        self._square += 0.005 * (slope * slope - self._square) + 1e-20
        rate *= (1 - 0.995**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        self._learned -= rate * self._mean / (np.sqrt(self._square) + 1e-7)


def _spread(rules: Rules) -> Floats:
    """The matrix that makes the rows of the weights from the rows that are learned."""
    rows = np.eye(INPUTS + 2, dtype=np.float32)
    track = rows[input_of(0) : input_of(rules.walk)]
    knots = np.linspace(0, rules.walk - 1, KNOTS)
    lines = [np.interp(range(rules.walk), knots, peak) @ track for peak in np.eye(KNOTS)]
    special = [input_of(place) for place in (YARD, 0, *range(rules.walk, rules.last + 1), ABSENT)]
    return np.array([*rows[:FEATURES], *lines, *rows[special], *rows[INPUTS:]], np.float32).T
