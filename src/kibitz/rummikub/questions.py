"""What the command line, a batch and the web app ask about Rummikub."""

from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BeforeValidator, Field

from kibitz.core.errors import KibitzError
from kibitz.core.game import Result
from kibitz.core.schema import Integer, Question
from kibitz.rummikub.explain.checking import TableCheck, check_table
from kibitz.rummikub.explain.hints import Hint, Wanted, hint, wanted_tiles
from kibitz.rummikub.explain.solving import TIME_LIMIT, Solution, solve
from kibitz.rummikub.research.counting import (
    OpponentRacks,
    RackCount,
    bound_opponent_racks,
    count_melded_racks,
    count_opponent_racks,
)
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.presets import PRESETS
from kibitz.rummikub.rules.tiles import Notation, read_notation, refusing_in, translate

Answer = TypeVar("Answer", bound=Result)

# Trying the branches in order is several times quicker than weighing them all.
Tiles = Annotated[tuple[str, ...] | str, Field(union_mode="left_to_right")]
Melds = Annotated[tuple[Tiles, ...] | str, Field(union_mode="left_to_right")]
Number = Annotated[float, BeforeValidator(str)]  # as text, true is no number
Written = Annotated[Notation, BeforeValidator(read_notation)]


@dataclass(frozen=True)
class Translated(Generic[Answer]):
    """A result, and whether it is to be told in tiles or in playing cards."""

    result: Answer
    notation: Notation

    def to_json(self) -> dict[str, Any]:
        fields = dict(self.result.to_json())
        return fields if self.notation == "tiles" else _translated(fields, self.notation)


class PositionQuestion(Question):
    rack: Tiles
    table: Melds = ()
    rules: str = ""
    opened: bool = True
    notation: Written = "tiles"

    def position(self) -> Position:
        with refusing_in(self.notation):
            return Position(self.rack, self.table, self.rules, opened=self.opened)


class SolveQuestion(PositionQuestion):
    """The best move."""

    goal: str = "tiles"
    least_change: bool = True
    steps: bool | None = None
    method: str = "exact"
    hidden_jokers: bool = False
    limit: Integer | None = None
    time_limit: Number = TIME_LIMIT

    def answer(self) -> Translated[Solution]:
        solution = solve(
            self.position(),
            self.goal,
            least_change=self.least_change,
            steps=self.steps,
            method=self.method,
            hidden_jokers=self.hidden_jokers,
            limit=self.limit,
            time_limit=self.time_limit,
        )
        return Translated(solution, self.notation)


class HintQuestion(PositionQuestion):
    """A nudge towards the best move."""

    grade: Integer = 1
    goal: str = "tiles"

    def answer(self) -> Translated[Hint]:
        return Translated(hint(self.position(), self.grade, self.goal), self.notation)


class WantedQuestion(PositionQuestion):
    """The tiles that would let a stuck rack play or open."""

    def answer(self) -> Translated[Wanted]:
        return Translated(wanted_tiles(self.position()), self.notation)


class CheckQuestion(Question):
    """Whether a table is legal, and whether it hides a joker."""

    table: Melds
    rules: str = ""
    notation: Written = "tiles"

    def answer(self) -> Translated[TableCheck]:
        return Translated(check_table(self.table, self.rules), self.notation)


@dataclass(frozen=True)
class Counts:
    copies: int
    sizes: tuple[RackCount, ...]
    opponent: OpponentRacks

    def to_json(self) -> dict[str, Any]:
        sizes = [vars(count) for count in self.sizes]
        return {**sizes[-1], "copies": self.copies, "sizes": sizes, "opponent": vars(self.opponent)}


class CountQuestion(Question):
    """How many racks split into melds, and how many an opponent could hold."""

    size: Integer = 14
    rules: str = ""
    holds: Integer = 5
    unseen: Integer | None = None
    rack: Tiles = ()
    table: Melds = ()

    def answer(self) -> Counts:
        rules = PRESETS.parse(self.rules)
        if not (self.rack or self.table):
            unseen = 74 if self.unseen is None else self.unseen
            opponent = bound_opponent_racks(rules, unseen, self.holds)
        elif self.unseen is not None:
            raise KibitzError("give either unseen, or the rack and table that it follows from")
        else:
            position = Position(self.rack, self.table, rules)
            opponent = count_opponent_racks(position, self.holds)
        return Counts(rules.copies, count_melded_racks(self.size, rules.copies), opponent)


def _translated(value: Any, notation: Notation) -> Any:
    if isinstance(value, dict):
        return {key: _translated(item, notation) for key, item in value.items()}
    if isinstance(value, list):
        return [_translated(item, notation) for item in value]
    return translate(value, notation) if isinstance(value, str) else value
