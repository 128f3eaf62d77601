"""Elo ratings: the Bradley–Terry model, with error bars that treat each deal as one sample."""

from math import log

import numpy as np
from numpy.typing import NDArray

from kibitz.core.stats import Z95, Estimate, student

ELO_PER_LOG_ODDS = 400 / log(10)


def ratings(
    beats: NDArray[np.float64], beats_squared: NDArray[np.float64], deals: int, seats: int
) -> list[Estimate]:
    """Ratings that average 0, from how often each bot beat each other.

    `beats_squared` is the sum over deals of the outer product of that deal's `beats`.
    """
    bots = len(beats)
    imagined = (1 - np.eye(bots)) / 2  # half a win each way keeps a perfect score finite
    beats = beats + imagined
    met = beats + beats.T
    strength = np.zeros(bots)
    for _ in range(200):  # Newton's method, in steps short enough never to overshoot
        expected = 1 / (1 + np.exp(strength[None, :] - strength[:, None]))
        weight = met * expected * expected.T
        inverse = np.linalg.pinv(np.diag(weight.sum(axis=1)) - weight, rtol=1e-12, hermitian=True)
        step = inverse @ (beats - met * expected).sum(axis=1)
        strength += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break

    # The sandwich estimator. A win of i over j pulls i up, and j down, by how unexpected it was.
    up_down = np.eye(bots)[:, :, None] - np.eye(bots)[:, None, :]
    pull = (up_down * expected.T).reshape(bots, -1)
    spread = pull @ (beats_squared + np.diag(imagined.ravel())) @ pull.T
    if deals > 1:
        variance = student(deals - 1) ** 2 * deals / (deals - 1) * inverse @ spread @ inverse
    else:  # one deal shows no spread, so take its games to be independent
        variance = Z95**2 * seats / 2 * inverse
    margins = ELO_PER_LOG_ODDS * np.sqrt(np.diag(variance))
    elos = ELO_PER_LOG_ODDS * strength
    return [
        Estimate(elo, elo - margin, elo + margin)
        for elo, margin in zip(elos.tolist(), margins.tolist(), strict=True)
    ]
