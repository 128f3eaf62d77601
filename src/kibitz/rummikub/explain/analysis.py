"""One decision, analysed: its moves, each with its chance, its steps and its reason.

The advice, the hints in a game, the review and its graph all take their figures from here.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from kibitz.core.chance import Rng
from kibitz.rummikub.bots.candidates import Candidate, Candidates, Kind
from kibitz.rummikub.bots.endgame import LOSS, Endgame, is_open_endgame
from kibitz.rummikub.bots.inference import Beliefs
from kibitz.rummikub.bots.ranking import Aim, MoveValue, Prior, Race
from kibitz.rummikub.bots.reach import tidied
from kibitz.rummikub.bots.seating import Plan, seating
from kibitz.rummikub.bots.simulation import Simulator, Tiles
from kibitz.rummikub.exact.play import Play
from kibitz.rummikub.explain.reasons import Reasons
from kibitz.rummikub.explain.solving import Solution, SolutionJson
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.state import Move, View
from kibitz.rummikub.rules.steps import explain
from kibitz.rummikub.rules.tiles import NAMES, counted

DEFAULT_EFFORT = 5
RANGE_EFFORT = 0.45  # of the advice's own, for each end of the range of tables
# An engine in a playout gives up on a question after so many nodes. The few questions that need
# more would take over half of the time, and their answer is nearly always no.
PLAYOUT_NODES = 1000
# What is expected before any playout, against each kind: a person's part of a fair share, and the
# chance of one who is aided. It counts as so many playouts.
EXPECTED = {
    "beginner": (1.0, 0.99),
    "casual": (1.0, 0.97),
    "sharp": (1.0, 0.93),
    "club": (1.0, 0.88),
    "expert": (1.0, 0.82),
    "greedy": (0.75, 0.85),
    "hoarder": (0.1, 0.1),
}
PERSON_WEIGHT, AIDED_WEIGHT = 6, 4


class AdvisedMoveJson(SolutionJson):
    title: str
    played: list[str]
    kinds: list[Kind]
    chance: float
    standard_error: float
    odds: str
    score: float
    score_error: float
    loss: float
    playouts: int
    reason: str
    tied: bool
    proposed: bool


@dataclass(frozen=True)
class AdvisedMove:
    """A move, with what it is expected to come to."""

    solution: Solution
    title: str
    kinds: tuple[Kind, ...]
    chance: float  # of winning the game
    standard_error: float  # of the chance
    score: float  # expected
    score_error: float  # its standard error
    loss: float  # the points that a loss would cost, on average; 0 if no playout was lost
    playouts: int
    reason: str
    tied: bool  # it is not the first, but cannot be told apart from it

    @property
    def move(self) -> Move:
        """The turn, for `Rummikub.play`."""
        return self.solution.move

    @property
    def proposed(self) -> bool:
        """Whether the player asked about it."""
        return "proposed" in self.kinds

    @property
    def odds(self) -> str:
        """The chance with its standard error, in points."""
        chance = percent(self.chance)
        is_plain = not self.standard_error or chance[0] in "<>"
        return chance if is_plain else f"{chance} ± {max(round(100 * self.standard_error), 1)}"

    @property
    def worth(self) -> str:
        """All its figures."""
        error = f" ± {self.score_error:.0f}" if self.score_error >= 0.5 else ""
        loss = f"; a loss costs {self.loss:.0f}" if self.loss >= 0.5 else ""
        return f"wins {self.odds}, scores {self.score:+z.0f}{error}{loss}"

    def to_json(self) -> AdvisedMoveJson:
        return {
            **self.solution.to_json(),
            "title": self.title,
            "played": [NAMES[tile] for tile in self.solution.played],
            "kinds": list(self.kinds),
            "chance": self.chance,
            "standard_error": self.standard_error,
            "odds": self.odds,
            "score": self.score,
            "score_error": self.score_error,
            "loss": self.loss,
            "playouts": self.playouts,
            "reason": self.reason,
            "tied": self.tied,
            "proposed": self.proposed,
        }

    def __str__(self) -> str:
        return f"{self.title}: {self.worth}. {self.reason}"


def percent(chance: float) -> str:
    """Only what is certain is written as 0% or 100%.

    >>> percent(0.998), percent(1), percent(0.614)
    ('>99%', '100%', '61%')
    """
    text = f"{chance:.0%}"
    return text if chance in (0, 1) else {"100%": ">99%", "0%": "<1%"}.get(text, text)


class MoveAnalysis:
    """The moves from a view. `rate` plays them out."""

    def __init__(
        self,
        view: View,
        beliefs: Beliefs,
        plan: Plan,
        proposed: Sequence[Move] = (),
        effort: int = DEFAULT_EFFORT,
        seed: int = 0,
        threads: int = 1,
    ) -> None:
        position, rng = view.position, Rng(seed)
        self._view, self._beliefs, self._effort, self._seed = view, beliefs, effort, rng.bits()
        self._plan = plan = plan if view.pool_size else plan.without_hold()  # a pass adds no tile
        self._simulator = simulator = Simulator(view, limit=PLAYOUT_NODES, threads=threads)
        simulator.load()
        found = Candidates(simulator, plan.now, len(position.rack) < plan.hold, plan.max_steps)
        self._prior = _prior(plan, beliefs)
        self._must_play = position.rack not in found.by_rack
        self._reasons = Reasons(
            simulator, plan, can_play=bool(found.by_rack.keys() - {position.rack})
        )

        # The search assumes that one finds every play from here on.
        searches = is_open_endgame(view) and plan.now.is_engine and () not in found.by_rack
        self._endgame = Endgame(view, ceil(effort / 2), rng) if searches else None
        if self._endgame:
            value, rack = self._endgame.best()
            if (safest := found.keeping(rack)).rack != position.rack:
                found.add("safest", safest)
            if value != LOSS and safest.rack in found.by_rack:
                found.put_first(safest.rack)
        self._own_tables = {rack_after(position, move): move.table for move in proposed}
        for rack, table in self._own_tables.items():
            if table is None:
                found.add("draw", Play(rack, position.table))
            found.add("proposed", Play(rack, position.table if table is None else table))
        self.moves = list(found)

    def rate(self, aim: Aim, effort: float, judged: Tiles | None = None) -> list[MoveValue]:
        """The moves' ratings, the best first. With a rack to be `judged`, they may be rougher."""
        racks, rack = [move.rack for move in self.moves], self._view.position.rack
        barred = racks.index(rack) if self._must_play and rack in racks else None
        seats = seating(self._view, self._beliefs, self._plan.later)
        race = Race(self._simulator, seats, self.moves, self._seed, barred, self._prior)
        if self._endgame:
            return self._with_the_search(self._endgame, race.run(1).ratings(aim), aim)
        return race.run(effort, True, None if judged is None else racks.index(judged)).ratings(aim)

    def chance_against(self, kinds: Sequence[str], rating: MoveValue) -> float:
        """A move's chance if the opponents are of these kinds, and one plays on just the same."""
        if not rating.standard_error:
            return rating.chance
        seats = seating(self._view, self._beliefs, self._plan.later, kinds)
        race = Race(
            self._simulator,
            seats,
            [self.moves[rating.move]],
            self._seed,
            prior=Prior(rating.chance, 1),
        )
        return race.run(RANGE_EFFORT * self._effort, refine=True).ratings("win")[0].chance

    def advised(self, rating: MoveValue, is_first: bool, steps: bool = True) -> AdvisedMove:
        move = self.moves[rating.move]
        solution = self.solution(move, steps)
        return AdvisedMove(
            solution=solution,
            title=self._reasons.title(solution),
            kinds=move.kinds,
            chance=rating.chance,
            standard_error=rating.standard_error,
            score=rating.score,
            score_error=rating.score_error,
            loss=rating.loss,
            playouts=rating.playouts,
            reason=self._reasons.reason(solution, move.kinds, rating),
            tied=not is_first and rating.tied and bool(self.moves[0].rack),
        )

    def solution(self, move: Candidate, steps: bool = True) -> Solution:
        position, told = self._view.position, None
        table = self._own_tables.get(move.rack)
        if table is None:
            play = Play(move.rack, move.table)
            table = (tidied(position, play) if steps and self._effort > 1 else play).table
        if steps:
            told, table = explain(position, table)
        return Solution(position, move.rack, table, told, proven=True, gave_up=False)

    def notes(self) -> list[str]:
        notes = []
        if self._must_play and self.moves[0].rack:
            size = len(self._view.position.rack)
            notes.append(
                f"Drawing is not advised with {counted(size, 'tile')}: "
                f"the plan is to hold back only with fewer than {self._plan.hold}."
            )
        if self._endgame:
            notes.append(
                "With two players and no pool, nothing is hidden: a move counts as won if the "
                "endgame search wins with it."
            )
        return notes

    def _with_the_search(
        self, endgame: Endgame, ratings: Sequence[MoveValue], aim: Aim
    ) -> list[MoveValue]:
        """What the search wins against any defence is won. The rest is left to the playouts."""
        sure = []
        for rating in sorted(ratings):
            if (value := endgame.value(self.moves[rating.move].rack)) > rating.chance:
                score = max(rating.score, float(value > 0.5))  # the least that it scores
                rating = MoveValue(rating.move, value, 0, score, 0, 0, rating.playouts, 0, 0, 0)
            sure.append(rating)

        def value_of(rating: MoveValue) -> float:
            return rating.score if aim == "score" else rating.chance

        sure.sort(key=lambda rating: (-value_of(rating), rating.early_loss))
        return [each._replace(behind=value_of(sure[0]) - value_of(each)) for each in sure]


def _prior(plan: Plan, beliefs: Beliefs) -> Prior:
    """The strongest opponent decides it."""
    is_aided = plan.now.is_engine
    least = min(
        sum(chance * EXPECTED[kind][is_aided] for kind, chance in seat.items())
        for seat in beliefs.chances
    )
    players = 1 + len(beliefs.chances)
    return Prior(least, AIDED_WEIGHT) if is_aided else Prior(least / players, PERSON_WEIGHT)


def rack_after(position: Position, move: Move) -> Tiles:
    return position.rack if move.table is None else position.rack_after(move.table)
