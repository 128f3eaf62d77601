"""Which move does best in playouts.

All moves meet the same deals, so that luck cancels when two are compared. A move drops out once
its chance is known well enough and it trails: clearly, or among the worse half when a third of the
budget is spent, and again at two thirds (successive halving). The budget is in nodes, not seconds.
"""

from collections.abc import Sequence
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.runtime import progress
from kibitz.core.stats import Z95
from kibitz.rummikub.bots.simulation import Simulator, Tiles

Floats = NDArray[np.float64]

MOST_EFFORT = 10
# At effort 1. The first two grow with its square, and the standard error falls with it.
NODES, MOST_DEALS, STANDARD_ERROR = 400_000, 128, 0.145
OVERRUN = 2.5  # times the budget, for the sake of that standard error
BATCH = 8  # deals
CLEAR = 2.2  # standard errors, by which a move trails to drop out early

WINS, SCORES, EARLY_LOSSES = range(3)  # the rows of the results
SPREADS = 1.0, 100.0  # of one playout's win and score
# The usual move is more often the better, so another must lead it by a margin. That is one
# standard error when the error is this share of the spread, and grows with it, up to two.
DOUBT = 0.04


class MoveValue(NamedTuple):
    """What the playouts say of a move."""

    move: int  # its place among those given
    chance: float
    standard_error: float
    score: float
    playouts: int
    behind: float  # the best move, by the aim
    behind_error: float
    early_loss: float  # that the game is lost before the mover's next turn

    @property
    def tied(self) -> bool:
        return abs(self.behind) <= Z95 * self.behind_error


def rank_moves(
    simulator: Simulator,
    racks: Sequence[Tiles],
    effort: float,
    seed: int,
    keep: int = 1,
    barred: int | None = None,
) -> list[MoveValue]:
    """Rate the moves that leave these racks, best first. The first given is the usual one.

    The first `keep` never drop out. The one at `barred` is rated, but never put first.
    """
    race = _Race(simulator, racks, ceil(MOST_DEALS * effort**2 / BATCH) * BATCH, barred)
    budget, wanted = NODES * effort**2, STANDARD_ERROR / effort
    alive, start, spent = list(range(len(racks))), simulator.nodes, 0.0
    with progress.task("Playing the moves out", total=1) as advance:
        while alive and race.deals < race.results.shape[-1] and spent < OVERRUN:
            race.run(alive, seed)
            before, spent = spent, (simulator.nodes - start) / budget
            advance(min(spent, 1) - min(before, 1))
            leaders = race.leaders(alive)[: max(len(racks) >> int(3 * spent), 2)]
            rivals = {move for move in leaders if race.is_close(leaders[0], move)}
            rivals.update(range(min(keep, len(racks))))
            if spent >= 1 or len(rivals) == 1 or not racks[0]:
                rivals = set()
            unsure = {move for move in alive if race.error(move) > wanted and racks[move]}
            best = race.best(alive)
            if rivals or unsure:
                rivals |= {0, best}
            alive = sorted(rivals.intersection(alive) | unsure)
    ratings = [race.rating(move, best) for move in range(len(racks))]
    return sorted(ratings, key=lambda rating: (rating.move != best, rating.behind))


class _Race:
    """The results so far. The moves still in it have all met the same deals."""

    def __init__(
        self, simulator: Simulator, racks: Sequence[Tiles], deals: int, barred: int | None
    ) -> None:
        self._simulator, self._racks, self._barred = simulator, racks, barred
        self._aim = SCORES if simulator.players[simulator.view.seat].aim == "score" else WINS
        self.results = np.zeros((3, len(racks), deals))
        self.deals, self._met = 0, np.zeros(len(racks), int)

    def run(self, moves: list[int], seed: int) -> None:
        simulator, deals = self._simulator, range(self.deals, self.deals + BATCH)
        wins, scores, turns = simulator.play_out([self._racks[i] for i in moves], seed, deals)
        wins, scores = wins[..., simulator.view.seat], scores[..., simulator.view.seat]
        early = (turns <= len(simulator.players)) & (wins == 0)
        self.results[:, moves, deals.start : deals.stop] = wins, scores, early
        self.deals = self._met[moves] = deals.stop

    def leaders(self, moves: list[int]) -> list[int]:
        totals = self.results[self._aim, :, : self.deals].sum(axis=1)
        return sorted(moves, key=lambda move: (move == self._barred, -totals[move]))

    def best(self, moves: list[int]) -> int:
        leader = self.leaders(moves)[0]
        lead, error = self._lead(leader, 0)
        margin = min(error / SPREADS[self._aim] / DOUBT, 2) * error
        return leader if lead > margin and self._racks[0] else 0

    def is_close(self, leader: int, move: int) -> bool:
        lead, error = self._lead(leader, move)
        return lead < CLEAR * error

    def error(self, move: int) -> float:
        return _error(self.results[WINS, move, : self._met[move]], SPREADS[WINS])

    def rating(self, move: int, best: int) -> MoveValue:
        """A move's figures are the best move's, less its shortfall on the deals that both met.

        One that seems ahead, but not by enough to be preferred, is rated level.
        """
        met = self._met[move]
        own = self.results[:, move, :met].mean(axis=1)
        shortfall = self.results[:, best, :met].mean(axis=1) - own
        if move != self._barred and self._racks[best]:
            shortfall[self._aim] = max(shortfall[self._aim], 0)
        figures = self.results[:, best, : self._met[best]].mean(axis=1)
        shortfall[WINS] = min(shortfall[WINS], figures[WINS])  # no move gives away more than all
        chance, score, _ = figures - shortfall
        return MoveValue(
            move=move,
            chance=min(float(chance), 1.0),
            standard_error=self.error(move) if self._racks[move] else 0.0,
            score=float(score),
            playouts=int(met),
            behind=float(shortfall[self._aim]),
            behind_error=self._lead(best, move)[1],
            early_loss=float(own[EARLY_LOSSES]),
        )

    def _lead(self, ours: int, theirs: int) -> tuple[float, float]:
        values = self.results[self._aim, :, : min(self._met[ours], self._met[theirs])]
        gains = values[ours] - values[theirs]
        return float(gains.mean()), _error(gains, SPREADS[self._aim])


def _error(values: Floats, spread: float) -> float:
    """The standard error of the mean, allowing for a few odd results that have not come up yet."""
    return sqrt(values.var() * len(values) + 2 * spread**2) / len(values)
