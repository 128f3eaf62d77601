"""Adam (Kingma and Ba, 2015)."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

BETA_1, BETA_2, EPSILON = 0.9, 0.995, 1e-4
FLOOR = 1e-20  # keeps the averages from decaying into subnormal numbers, which are slow


class Adam:
    """The optimiser's state for one array of weights.

    >>> weights, adam = np.float32([3, -2]), Adam((2,))
    >>> for _ in range(200):
    ...     weights -= 0.1 * adam.step(2 * (weights - 1))
    >>> weights.round(2)
    array([1., 1.], dtype=float32)
    """

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._mean, self._square = np.zeros((2, *shape), np.float32)
        self._steps = 0

    def step(self, gradient: Floats) -> Floats:
        """What to take from the weights, at a learning rate of 1."""
        self._steps += 1
        self._mean += (1 - BETA_1) * (gradient - self._mean) + FLOOR
        self._square += (1 - BETA_2) * (gradient * gradient - self._square) + FLOOR
        unbiasing = (1 - BETA_2**self._steps) ** 0.5 / (1 - BETA_1**self._steps)
        update: Floats = unbiasing * self._mean / (np.sqrt(self._square) + EPSILON)
        return update
