"""Running totals of a tournament, in constant memory.

Games on one deal share their luck, so the deal, not the game, is the independent sample.
The totals do not depend on how the games were cut into batches, to the last bit.
"""

from math import log, sqrt

import numpy as np
from numpy.typing import NDArray

from kibitz.arena.schedule import Schedule
from kibitz.arena.worker import Outcomes
from kibitz.core.stats import Z95, Estimate, proportion, student

Floats = NDArray[np.float64]

ELO_PER_LOG_ODDS = 400 / log(10)


class Moments:
    """For each bot, the moments over deals of (x, n): a deal's total, and its number of games."""

    def __init__(self, bots: int) -> None:
        self.moments = np.zeros((6, bots))

    def running(self, x: Floats, n: Floats) -> Floats:
        """The moments after each of these deals. Unlike `sum`, `cumsum` adds strictly in order."""
        steps = np.stack([n > 0, x, n, x * x, x * n, n * n], axis=1)
        return np.cumsum(np.concatenate([self.moments[None], steps]), axis=0)[1:]

    def add(self, x: Floats, n: Floats) -> None:
        self.moments = self.running(x, n)[-1]


def mean_and_variance(moments: Floats) -> tuple[Floats, Floats]:
    """The mean per game, and the variance of that mean: the ratio estimator for clusters."""
    deals, x, n, xx, xn, nn = moments
    mean = x / n
    spread = np.maximum(xx - 2 * mean * xn + mean * mean * nn, 0)
    return mean, spread / (n * n) * deals / (deals - 1)


def with_prior(moments: Floats) -> Floats:
    """Win moments with a prior of two deals, one all won and one all lost.

    Otherwise a few deals that happened to end alike would claim to have no variance.
    """
    size = moments[2] / moments[0]
    prior = [np.full_like(size, 2), size, 2 * size, size**2, size**2, 2 * size**2]
    return moments + np.array(prior, np.float64)


def win_rate(moments: Floats) -> Estimate:
    """Wilson's interval for as many independent games as would be equally informative."""
    if not moments[0]:
        return Estimate(0.0, 0.0, 1.0)
    rate = float(moments[1] / moments[2])
    mean, variance = mean_and_variance(with_prior(moments))
    informative = float(mean * (1 - mean) / variance)
    return proportion(rate * informative, informative)._replace(value=rate)


def average(moments: Floats) -> Estimate | None:
    """The mean with Student's interval, once there are two deals."""
    if moments[0] < 2:
        return None
    mean, variance = map(float, mean_and_variance(moments))
    margin = student(int(moments[0]) - 1) * sqrt(variance)
    return Estimate(mean, mean - margin, mean + margin)


class Totals:
    def __init__(self, schedule: Schedule, ranked: bool) -> None:
        self.schedule, self.ranked = schedule, ranked
        bots, teams = schedule.bots, schedule.team_of[schedule.rated]
        self._rivals = np.nonzero(teams[:, None] != teams)  # partners are never compared
        self.games = 0
        self.shares, self.scores = Moments(bots), Moments(bots)
        self.duels = Moments(bots)  # in a gauntlet, the first bot's shares, by whom it met
        self.wins, self.draws, self.forfeits = np.zeros((3, bots), np.int64)
        self.beats = np.zeros((bots, bots))  # games in which i beat j; half for a tie
        self.beats_squared = np.zeros((bots * bots, bots * bots))  # the same, deal by deal

    def add(self, outcomes: Outcomes) -> None:
        schedule, bots = self.schedule, self.schedule.bots
        seated, shares = self._seated(outcomes), self._shares(outcomes)
        scores = outcomes.scores[:, schedule.rated]
        self.games += len(outcomes.games)
        self.shares.add(*self._by_bot(seated, shares))
        self.scores.add(*self._by_bot(seated, scores))
        if schedule.gauntlet:
            self.duels.add(*self._by_bot(seated.max(axis=1)[:, None], shares[seated == 0][:, None]))
        self.wins += np.bincount(seated[shares == 1], minlength=bots)
        self.draws += np.bincount(seated[(shares > 0) & (shares < 1)], minlength=bots)
        for forfeit in outcomes.forfeits:
            self.forfeits[schedule.seating_of(forfeit.game)[forfeit.seat]] += 1
        one, other = self._rivals
        pairs = seated[:, one] * bots + seated[:, other]
        by_deal = self._by_deal(pairs, self._head_to_head(outcomes), bots * bots)
        self.beats += by_deal.sum(axis=0).reshape(bots, bots)  # halves add exactly, in any order
        self.beats_squared += by_deal.T @ by_deal

    def successes(self, outcomes: Outcomes) -> tuple[Floats, Floats]:
        """By deal and bot, what a sequential test goes by, and out of how many.

        That is its wins; or where every place counts, the rivals that it finished ahead of.
        """
        seated = self._seated(outcomes)
        if self.ranked:
            return self._by_bot(seated[:, self._rivals[0]], self._head_to_head(outcomes))
        return self._by_bot(seated, self._shares(outcomes))

    def elos(self) -> list[Estimate]:
        deals = self.games // self.schedule.per_deal
        return ratings(self.beats, self.beats_squared, deals, len(self.schedule.rated))

    def _seated(self, outcomes: Outcomes) -> NDArray[np.int64]:
        return self.schedule.seated(outcomes.games)[:, self.schedule.rated]

    def _shares(self, outcomes: Outcomes) -> Floats:
        """Each bot's share of each win: partners both have all of it, and tied teams split it."""
        ranks = outcomes.ranks(self.schedule)
        won = ranks == ranks.max(axis=1, keepdims=True)
        winners = won[:, [seats[0] for seats in self.schedule.teams]].sum(axis=1, keepdims=True)
        shares: Floats = won[:, self.schedule.rated] / winners
        return shares

    def _head_to_head(self, outcomes: Outcomes) -> Floats:
        """By game and pair of rivals: 1 if the first beat the second, and half for a tie."""
        ranks, (one, other) = outcomes.ranks(self.schedule)[:, self.schedule.rated], self._rivals
        points: Floats = (1 + np.sign(ranks[:, one] - ranks[:, other])) / 2
        return points if self.ranked else points * (self._shares(outcomes)[:, one] > 0)

    def _by_bot(self, bots: NDArray[np.int64], values: Floats) -> tuple[Floats, Floats]:
        """By deal and bot, the sum of the values that are not NaN, and their number."""
        width, known = self.schedule.bots, 1.0 - np.isnan(values)
        return self._by_deal(bots, np.nan_to_num(values), width), self._by_deal(bots, known, width)

    def _by_deal(self, columns: NDArray[np.int64], values: Floats, width: int) -> Floats:
        """The values of games, added up by deal and by their column."""
        deal = np.arange(len(columns)) // self.schedule.per_deal
        cells = (deal[:, None] * width + columns).ravel()
        totals = np.bincount(cells, values.ravel(), (deal[-1] + 1) * width)
        return totals.reshape(-1, width).astype(float)


def ratings(beats: Floats, beats_squared: Floats, deals: int, seats: int) -> list[Estimate]:
    """Bradley–Terry ratings that average 0, from how often each bot beat each other.

    `beats_squared` is the sum over deals of the outer product of that deal's `beats`.
    """
    bots = len(beats)
    prior = (1 - np.eye(bots)) / 2  # half a win each way keeps a perfect score finite
    beats = beats + prior
    games = beats + beats.T
    strength = np.zeros(bots)
    for _ in range(200):  # Newton's method, in steps short enough never to overshoot
        expected = 1 / (1 + np.exp(strength[None, :] - strength[:, None]))
        weight = games * expected * expected.T
        inverse = np.linalg.pinv(np.diag(weight.sum(axis=1)) - weight, rtol=1e-12, hermitian=True)
        step = inverse @ (beats - games * expected).sum(axis=1)
        strength += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break

    # The sandwich estimator. A win of i over j pulls i up, and j down, by how unexpected it was.
    signs = np.eye(bots)[:, :, None] - np.eye(bots)[:, None, :]
    gradients = (signs * expected.T).reshape(bots, -1)
    spread = gradients @ (beats_squared + np.diag(prior.ravel())) @ gradients.T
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
