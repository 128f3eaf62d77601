"""The questions about one turn, which the exact solver answers."""

from typing import Annotated

from pydantic import BeforeValidator

from kibitz.core.schema import Integer
from kibitz.rummikub.explain.checking import TableCheckJson, check_table
from kibitz.rummikub.explain.hints import HintJson, WantedJson, hint, wanted_tiles
from kibitz.rummikub.explain.solving import TIME_LIMIT, SolutionJson, solve
from kibitz.rummikub.questions.tiles import Melds, PositionQuestion, TileQuestion, Tiles, Translated

Number = Annotated[float, BeforeValidator(str)]  # as text, true is no number


class SolveQuestion(PositionQuestion):
    """The most that can be played."""

    goal: str = "tiles"
    keep: Tiles = ()
    least_change: bool = True
    steps: bool | None = None
    max_steps: Integer | None = None
    method: str = "exact"
    hidden_jokers: bool = False
    limit: Integer | None = None
    time_limit: Number = TIME_LIMIT

    def answer(self) -> Translated[SolutionJson]:
        return self._translated(
            lambda asked: solve(
                asked.position(),
                self.goal,
                keep=asked.keep,
                least_change=self.least_change,
                steps=self.steps,
                max_steps=self.max_steps,
                method=self.method,
                hidden_jokers=self.hidden_jokers,
                limit=self.limit,
                time_limit=self.time_limit,
            )
        )


class HintQuestion(PositionQuestion):
    """A nudge towards the most that can be played."""

    grade: Integer = 1
    goal: str = "tiles"

    def answer(self) -> Translated[HintJson]:
        return self._translated(lambda asked: hint(asked.position(), self.grade, self.goal))


class WantedQuestion(PositionQuestion):
    """The tiles that would let a stuck rack play or open."""

    def answer(self) -> Translated[WantedJson]:
        return self._translated(lambda asked: wanted_tiles(asked.position()))


class CheckQuestion(TileQuestion):
    """Whether a table is legal, and whether it hides a joker."""

    table: Melds

    def answer(self) -> Translated[TableCheckJson]:
        return self._translated(lambda asked: check_table(asked.table, self.rules))
