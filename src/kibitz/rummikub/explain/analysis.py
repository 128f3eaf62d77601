"""One decision, analysed: its moves, each with its chance, its steps and its reason."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from kibitz.core.chance import Rng
from kibitz.rummikub.bots.candidates import Candidate, Kind, add, candidates, keeping
from kibitz.rummikub.bots.endgame import LOSS, Endgame, is_open_endgame
from kibitz.rummikub.bots.ranking import MoveValue, rank_moves
from kibitz.rummikub.bots.simulation import (
    Simulator,
    Tiles,
)
from kibitz.rummikub.explain.reasons import Reasons
from kibitz.rummikub.explain.solving import Solution, SolutionJson
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.state import Move
from kibitz.rummikub.rules.steps import explain
from kibitz.rummikub.rules.tiles import NAMES, counted


class AdvisedMoveJson(SolutionJson):
    title: str
    played: list[str]
    kinds: list[Kind]
    chance: float
    standard_error: float
    score: float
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

    def to_json(self) -> AdvisedMoveJson:
        return {
            **self.solution.to_json(),
            "title": self.title,
            "played": [NAMES[tile] for tile in self.solution.played],
            "kinds": list(self.kinds),
            "chance": self.chance,
            "standard_error": self.standard_error,
            "score": self.score,
            "playouts": self.playouts,
            "reason": self.reason,
            "tied": self.tied,
            "proposed": self.proposed,
        }

    def __str__(self) -> str:
        return f"{self.title}: wins {odds(self)}, scores {self.score:+z.0f}. {self.reason}"


def odds(move: AdvisedMove) -> str:
    """Its chance with the standard error. Playouts that all end alike do not make it certain."""
    chance = f"{move.chance:.0%}"
    if not move.standard_error:
        return chance
    estimate = {"100%": ">99%", "0%": "<1%"}.get(chance, chance)
    return f"{estimate} ± {max(round(100 * move.standard_error), 1)}"


class MoveAnalysis:
    """The moves from a view, with their ratings, best first."""

    def __init__(
        self,
        simulator: Simulator,
        proposed: Sequence[Move],
        effort: float,
        seed: int,
    ) -> None:
        view = self._view = simulator.view
        position, rng = view.position, Rng(seed)
        self._own = simulator.players[view.seat]
        self._tables = {rack_after(position, move): move.table for move in proposed}
        found = {move.rack: move for move in candidates(simulator)}
        self._too_many, self._effort = position.rack not in found, effort
        self._reasons = Reasons(simulator, can_play=bool(found.keys() - {position.rack}))

        self._endgame = Endgame(view, ceil(effort / 2), rng) if is_open_endgame(view) else None
        if self._endgame and () not in found:
            value, rack = self._endgame.best()
            if (safest := keeping(position, rack, "safest")).rack != position.rack:
                add(found, safest)
            if value != LOSS and safest.rack in found:
                found = {safest.rack: found[safest.rack], **found}
        for rack in self._tables:
            if rack == position.rack:
                add(found, Candidate(("draw",), rack, rack))
            add(found, Candidate(("proposed",), rack, rack))
        usual, *rest = found.values()
        self.moves = [usual, *sorted(rest, key=lambda move: "proposed" not in move.kinds)]

        racks = [move.rack for move in self.moves]
        self._certain = len(view.rack_sizes) == 2 and not view.pool_size
        if self._certain:
            ratings = self._without_chance(simulator, racks)
        else:
            keep = 1 + len(self._tables.keys() - {usual.rack})
            barred = (
                racks.index(position.rack) if self._too_many and position.rack in racks else None
            )
            ratings = rank_moves(simulator, racks, effort, rng.bits(), keep, barred)
        self.ratings = ratings

    def advised(self, rating: MoveValue, steps: bool) -> AdvisedMove:
        move = self.moves[rating.move]
        solution = self._solution(move, steps)
        return AdvisedMove(
            solution=solution,
            title=self._reasons.title(solution),
            kinds=move.kinds,
            chance=rating.chance,
            standard_error=rating.standard_error,
            score=rating.score,
            playouts=rating.playouts,
            reason=self._reasons.reason(solution, move.kinds, rating),
            tied=rating is not self.ratings[0] and rating.tied and bool(self.moves[0].rack),
        )

    def notes(self) -> list[str]:
        notes, view = [], self._view
        if self._too_many and self.moves[0].rack:
            size = len(view.position.rack)
            notes.append(
                f"Drawing is not advised with {counted(size, 'tile')}: "
                f"the plan is to hold back only with fewer than {self._own.hold}."
            )
        if self._certain:
            notes.append(
                "With two players and no pool, nothing is left to chance: a move counts as won if "
                f"{'the endgame search or ' if self._endgame else ''}its playout wins."
            )
        return notes

    def _without_chance(self, simulator: Simulator, racks: Sequence[Tiles]) -> list[MoveValue]:
        view, ratings = self._view, []
        wins, scores, turns = simulator.play_out(racks, 0, range(1))
        for index, rack in enumerate(racks):
            chance, score = float(wins[index, 0, view.seat]), float(scores[index, 0, view.seat])
            lost_at_once = float(turns[index, 0] <= 2 and not chance)
            if self._endgame and (value := self._endgame.value(rack)) > chance:
                chance, score, lost_at_once = value, float(value > 0.5), 0.0  # the least it scores
            ratings.append(MoveValue(index, chance, 0.0, score, 1, 0.0, 0.0, lost_at_once))

        def value_of(rating: MoveValue) -> float:
            return rating.score if self._own.aim == "score" else rating.chance

        def order(rating: MoveValue) -> tuple[bool, float, float]:
            return bool(racks[rating.move]), -value_of(rating), rating.early_loss

        ratings.sort(key=order)
        return [each._replace(behind=value_of(ratings[0]) - value_of(each)) for each in ratings]

    def _solution(self, move: Candidate, steps: bool) -> Solution:
        position, told = self._view.position, None
        table = self._tables.get(move.rack)
        if table is None:
            table = move.table(position, least_change=steps and self._effort > 1)
        if steps:
            told, table = explain(position, table)
        return Solution(position, move.rack, table, told, proven=True, gave_up=False)


def rack_after(position: Position, move: Move) -> Tiles:
    return position.rack if move.table is None else position.rack_after(move.table)
