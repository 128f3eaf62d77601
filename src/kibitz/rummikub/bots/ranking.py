"""Which move does best in playouts.

All moves meet the same deals, so that luck cancels when two are compared. A move drops out once
its chance is known well enough and it trails in both wins and score: clearly, or among the worse
half when a third of the budget is spent, and again at two thirds (successive halving). The budget
is in nodes, not seconds. The playouts are the same whatever the aim, so the move that is chosen
for the score never scores less than the one that is chosen for the win.
"""

from collections.abc import Sequence
from math import ceil, sqrt
from typing import Literal, NamedTuple, get_args

import numpy as np

from kibitz.core.runtime import progress
from kibitz.core.stats import Z95
from kibitz.rummikub.bots.candidates import Candidate
from kibitz.rummikub.bots.inference import Floats
from kibitz.rummikub.bots.simulation import Seating, Simulator

Aim = Literal["win", "score"]
AIMS: tuple[Aim, ...] = get_args(Aim)

MOST_EFFORT = 10
# At effort 1. The first two grow with its square, and the standard errors fall with it.
NODES, MOST_DEALS, ROUGH_ERROR, FINE_ERROR = 400_000, 160, 0.145, 0.06
BATCH = 6  # deals, for each unit of effort
CLEAR = 2.2  # standard errors, by which a move trails to drop out early
FEWEST_DEALS = 90  # for a move whose chance is shown, if the budget allows
FAR_BEHIND, SURELY = 0.1, 2.5  # a gap in the chance, and standard errors

WINS, SCORES, EARLY_LOSSES = range(3)  # the rows of the results
SPREADS = 1.0, 60.0  # of one playout's win and score
# The usual move is more often the better, so another must lead it by a margin. That is one
# standard error when the error is this share of the spread, and grows with it, up to two.
DOUBT = 0.04
# A lead in wins that may be luck, and is smaller than this, is not worth so many points of score.
SLIGHT_LEAD, MUCH_SCORE = 0.03, 15


class Prior(NamedTuple):
    """What is expected of a move before any playout: a chance, worth so many playouts."""

    chance: float
    weight: float


VAGUE = Prior(0.5, 1)


class MoveValue(NamedTuple):
    """What the playouts say of a move."""

    move: int  # its place among those given
    chance: float
    standard_error: float
    score: float
    score_error: float
    loss: float  # the points that a loss costs, on average
    playouts: int
    behind: float  # the best move, by the aim
    behind_error: float
    early_loss: float  # that the game is lost before the mover's next turn

    @property
    def tied(self) -> bool:
        return abs(self.behind) <= Z95 * self.behind_error


class Race:
    """Some moves, of which the first is the usual one, and their results so far.

    The one at `barred` is rated, but never put first.
    """

    def __init__(
        self,
        simulator: Simulator,
        seating: Seating,
        moves: Sequence[Candidate],
        seed: int,
        barred: int | None = None,
        prior: Prior = VAGUE,
    ) -> None:
        self._simulator, self._seating, self._moves, self._seed = simulator, seating, moves, seed
        self._barred, self._prior, self._finalists = barred, prior, [0]
        self._results = np.zeros((3, len(moves), 0))
        self._met = np.zeros(len(moves), int)  # those still in the race have met every deal

    def run(self, effort: float, refine: bool = False, judged: int | None = None) -> "Race":
        """Race the moves. With `refine`, a clear winner goes on until its chance is known well.

        If only one move is being `judged`, the race ends once the verdict on it is plain.
        """
        simulator, everyone = self._simulator, range(len(self._moves))
        alive, start, spent = list(everyone), simulator.nodes, 0.0
        overrun = 1 + 1 / sqrt(effort)  # times the budget, while a chance is still very rough
        with progress.task("Playing the moves out", total=1) as advance:
            while alive and self._met.max() < MOST_DEALS * effort**2 and spent < overrun:
                self._play(alive, BATCH * ceil(effort))
                before, spent = spent, (simulator.nodes - start) / (NODES * effort**2)
                advance(min(spent, 1) - min(before, 1))
                chosen = {self._best(alive, aim) for aim in (WINS, SCORES)}
                going = {move for move in alive if self._error(move) > ROUGH_ERROR / effort}
                if spent < 1 and self._moves[0].rack:
                    going |= self._rivals(alive, max(len(everyone) >> int(3 * spent), 2))
                    going |= {move for move in chosen if refine and self._is_rough(move, effort)}
                going |= {move for move in chosen if refine and self._is_thin(move)}
                self._finalists = alive
                if judged is not None and self._is_plain(judged):
                    break
                alive = sorted(going | chosen | {0}) if going else []
        return self

    def ratings(self, aim: Aim) -> list[MoveValue]:
        """The best move first."""
        row = AIMS.index(aim)
        best = self._best(self._finalists, row)
        ratings = [self._rating(move, best, row) for move in range(len(self._moves))]
        return sorted(ratings, key=lambda rating: (rating.move != best, rating.behind))

    def _play(self, moves: list[int], count: int) -> None:
        simulator, deals = self._simulator, range(first := self._met.max(), first + count)
        tables, seat = [self._moves[move].table for move in moves], simulator.view.seat
        wins, scores, turns = simulator.play_out(tables, self._seating, self._seed, deals)
        early = (turns <= wins.shape[-1]) & (wins[..., seat] == 0)
        new = np.zeros((3, len(self._moves), count))
        new[:, moves] = wins[..., seat], scores[..., seat], early
        self._results, self._met[moves] = np.concatenate([self._results, new], axis=2), deals.stop

    def _is_rough(self, move: int, effort: float) -> bool:
        return self._error(move) > FINE_ERROR / effort

    def _is_thin(self, move: int) -> bool:
        """Whether a chance rests on so few playouts that it owes much to luck, or to the prior."""
        return bool(self._moves[move].rack and self._met[move] < FEWEST_DEALS)

    def _is_plain(self, judged: int) -> bool:
        """Whether a move is surely not far behind any other, or else missed going out."""
        leads = [self._lead(move, judged, WINS) for move in range(len(self._moves))]
        is_near = all(lead + SURELY * error < FAR_BEHIND for lead, error in leads)
        return bool(self._met.max() >= FEWEST_DEALS) and (is_near or not self._moves[0].rack)

    def _rivals(self, moves: list[int], most: int) -> set[int]:
        """Those that may yet lead in wins or in score, if there are two or more."""
        rivals: set[int] = set()
        for row in WINS, SCORES:
            leaders = self._leaders(moves, row)[:most]
            leads = {move: self._lead(leaders[0], move, row) for move in leaders}
            rivals.update(move for move, (lead, error) in leads.items() if lead < CLEAR * error)
        return rivals if len(rivals) > 1 else set()

    def _leaders(self, moves: list[int], row: int) -> list[int]:
        totals = self._results[row].sum(axis=1)
        return sorted(moves, key=lambda move: (move == self._barred, -totals[move]))

    def _best(self, moves: list[int], row: int) -> int:
        if not self._moves[0].rack:
            return 0
        best = self._beating(0, moves, WINS)
        richer = self._beating(best, moves, SCORES)
        lead, error = self._lead(best, richer, WINS)
        is_slight = lead < min(SLIGHT_LEAD, Z95 * error)
        is_worth_it = is_slight and self._lead(richer, best, SCORES)[0] > MUCH_SCORE
        return richer if row == SCORES or is_worth_it else best

    def _beating(self, usual: int, moves: list[int], row: int) -> int:
        """The leader, if it leads the usual move by a margin; and else the usual move."""
        leader = self._leaders(moves, row)[0]
        lead, error = self._lead(leader, usual, row)
        return leader if lead > min(error / SPREADS[row] / DOUBT, 2) * error else usual

    def _chance(self, move: int) -> float:
        """The share of wins, drawn towards the prior, so that a few lucky playouts count less."""
        if not self._moves[move].rack:
            return 1.0
        view, (chance, weight) = self._simulator.view, self._prior
        if not view.pool_size and len(view.opened) == 2:  # nothing is left to chance
            weight = 0
        return float(
            (self._results[WINS, move].sum() + chance * weight) / (self._met[move] + weight)
        )

    def _error(self, move: int, chance: float | None = None) -> float:
        chance = self._chance(move) if chance is None else chance
        return min(
            sqrt(chance * (1 - chance) / (self._met[move] + self._prior.weight + 1)),
            chance,
            1 - chance,
        )

    def _rating(self, move: int, best: int, row: int) -> MoveValue:
        """A move's figures are the winner's, less its shortfall on the deals that both met.

        One that seems ahead by the aim, but not by enough to be preferred, is rated level.
        """
        met = self._met[move]
        wins, scores, early = self._results[:, move, :met]
        shortfall = [self._lead(best, move, each)[0] for each in (WINS, SCORES)]
        if move != self._barred and self._moves[best].rack:
            shortfall[row] = max(shortfall[row], 0)
        chance = self._chance(best) - shortfall[WINS]
        if self._moves[move].rack:
            least = min(self._chance(best), self._chance(move))
            most = self._chance(best) if self._moves[best].rack else self._chance(move)
            chance = min(max(chance, least / 2), max(most, self._chance(move)))
        if row == WINS:
            shortfall[WINS] = self._chance(best) - chance
        losses = scores[wins == 0]
        return MoveValue(
            move=move,
            chance=chance,
            standard_error=self._error(move, chance),
            score=float(self._results[SCORES, best].sum() / self._met[best] - shortfall[SCORES]),
            score_error=float(scores.std() / sqrt(met - 1)),
            loss=float(-losses.mean()) if len(losses) else 0.0,
            playouts=int(met),
            behind=shortfall[row],
            behind_error=self._lead(best, move, row)[1],
            early_loss=float(early.mean()),
        )

    def _lead(self, ours: int, theirs: int, row: int) -> tuple[float, float]:
        """By how much one move beats another on the deals that both met, and the standard error."""
        values = self._results[row, :, : min(self._met[ours], self._met[theirs])]
        gains = values[ours] - values[theirs]
        return float(gains.mean()), _error(gains, SPREADS[row])


def _error(values: Floats, spread: float) -> float:
    """The standard error of the mean, allowing for a few odd results that have not come up yet."""
    return sqrt(values.var() * len(values) + 2 * spread**2) / len(values)
