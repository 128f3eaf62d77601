"""What the command line, a batch and the web app ask about Rummikub."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Protocol, Self, TypeVar, cast

from pydantic import BeforeValidator, Field
from typing_extensions import TypedDict

from kibitz.core.errors import KibitzError, check_range, quote
from kibitz.core.schema import Integer, Question, Schema
from kibitz.core.text import tidy
from kibitz.rummikub.bots.simulation import DEFAULT_HOLD
from kibitz.rummikub.explain.advice import (
    DEFAULT_EFFORT,
    MOST_PROPOSED,
    Advice,
    AdviceJson,
    Opponent,
    advise,
)
from kibitz.rummikub.explain.checking import TableCheckJson, check_table
from kibitz.rummikub.explain.hints import HintJson, WantedJson, hint, wanted_tiles
from kibitz.rummikub.explain.proposals import read_proposal
from kibitz.rummikub.explain.solving import TIME_LIMIT, SolutionJson, solve
from kibitz.rummikub.research.counting import (
    OpponentRacks,
    RackCount,
    bound_opponent_racks,
    count_melded_racks,
    count_opponent_racks,
)
from kibitz.rummikub.rules.notation import Notation, read_notation
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.presets import PRESETS

Json = TypeVar("Json")
Json_co = TypeVar("Json_co", bound=Mapping[str, Any], covariant=True)

# Trying the branches in order is several times quicker than weighing them all.
Tiles = Annotated[tuple[str, ...] | str, Field(union_mode="left_to_right")]
Melds = Annotated[tuple[Tiles, ...] | str, Field(union_mode="left_to_right")]
Number = Annotated[float, BeforeValidator(str)]  # as text, true is no number

_TYPED_TILES = ("rack", "table", "keep", "propose")


class _Result(Protocol[Json_co]):
    def to_json(self) -> Json_co: ...


@dataclass(frozen=True)
class Translated(Generic[Json_co]):
    """A result, and the notation that it was asked for in. JSON never has a set's own colours."""

    result: _Result[Json_co]
    notation: Notation

    def to_json(self) -> Json_co:
        fields = self.result.to_json()
        return _each_text(self.notation.write, fields) if self.notation.cards else fields


class TileQuestion(Question):
    rules: str = ""
    notation: str = "tiles"
    colours: Tiles = ""  # a set's own names for k, b, o and r

    def spelling(self) -> Notation:
        colours = self.colours if isinstance(self.colours, str) else ",".join(self.colours)
        return read_notation(self.notation, colours)

    def _translated(self, ask: Callable[[Self], _Result[Json_co]]) -> Translated[Json_co]:
        """Ask this question with its tiles in the usual colours."""
        notation, usual = self.spelling(), self
        with notation.refusals():
            if notation.colours:
                typed = {key: tiles for key, tiles in self if key in _TYPED_TILES}
                usual = self.model_copy(update=_each_text(notation.read, typed))
            return Translated(ask(usual), notation)


class PositionQuestion(TileQuestion):
    rack: Tiles
    table: Melds = ()
    opened: bool = True

    def position(self) -> Position:
        return Position(self.rack, self.table, self.rules, opened=self.opened)


class SolveQuestion(PositionQuestion):
    """The most that can be played."""

    goal: str = "tiles"
    keep: Tiles = ()
    least_change: bool = True
    steps: bool | None = None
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
                method=self.method,
                hidden_jokers=self.hidden_jokers,
                limit=self.limit,
                time_limit=self.time_limit,
            )
        )


class Other(Schema):
    tiles: Integer
    opened: bool = True


class AdviseQuestion(PositionQuestion):
    """A handful of moves, ranked by how their games end."""

    others: tuple[Integer | Other, ...] | str | None = None
    passes: Integer = 0
    against: str = "casual"
    aim: str = "win"
    hold: Integer = DEFAULT_HOLD
    effort: Integer = DEFAULT_EFFORT
    seed: Integer = 0
    propose: tuple[Melds, ...] | str = ()  # each `draw`, the tiles to lay, or the table afterwards
    steps: bool = True

    def answer(self) -> Translated[AdviceJson]:
        return self._translated(AdviseQuestion._advise)

    def _advise(self) -> Advice:
        position, others = self.position(), self._opponents()
        if others:
            PRESETS.parse(self.rules, len(others) + 1)  # refuses rules that say another number
        moves = [self.propose] if isinstance(self.propose, str) else self.propose
        check_range("the number of proposed moves", len(moves), 0, MOST_PROPOSED)
        return advise(
            position,
            others,
            passes=self.passes,
            against=self.against,
            aim=self.aim,
            hold=self.hold,
            effort=self.effort,
            seed=self.seed,
            proposed=[read_proposal(position, _as_text(move)) for move in moves],
            steps=self.steps,
        )

    def _opponents(self) -> list[Opponent | int] | None:
        if isinstance(self.others, str):
            parts = re.split(r"[,;]|(?<=[0-9])\s+(?=[0-9])", tidy(self.others).lower())
            others = [_read_opponent(part.strip()) for part in parts if part.strip()]
        elif self.others is None:
            return None
        else:
            others = [o if isinstance(o, int) else Opponent(o.tiles, o.opened) for o in self.others]
        if not others:
            raise KibitzError(f"others must name at least one opponent, not {quote(self.others)}")
        return others


def _read_opponent(text: str) -> Opponent | int:
    found = re.fullmatch(r"([0-9]{1,9})(?: tiles?)?[ :(]*(?:(not[ -]|un)?(opened)\)?)?", text)
    if not found:
        raise KibitzError(
            f"others are numbers of tiles, as in '9, 14 not opened', not {quote(text)}"
        )
    return Opponent(int(found[1]), not found[2]) if found[3] else int(found[1])


def _as_text(melds: Sequence[Sequence[str]]) -> str:
    if isinstance(melds, str):
        return melds
    return ", ".join(meld if isinstance(meld, str) else " ".join(meld) for meld in melds)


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


class RackCountJson(TypedDict):
    size: int
    melded: int
    racks: int


class OpponentRacksJson(TypedDict):
    size: int
    unseen: int
    naive: int
    fewest: int
    most: int


class CountsJson(RackCountJson):
    copies: int
    sizes: list[RackCountJson]
    opponent: OpponentRacksJson


@dataclass(frozen=True)
class Counts:
    copies: int
    sizes: tuple[RackCount, ...]
    opponent: OpponentRacks

    def to_json(self) -> CountsJson:
        sizes = [RackCountJson(size=n.size, melded=n.melded, racks=n.racks) for n in self.sizes]
        opponent = cast(OpponentRacksJson, vars(self.opponent))
        return {**sizes[-1], "copies": self.copies, "sizes": sizes, "opponent": opponent}


class CountQuestion(TileQuestion):
    """How many racks split into melds, and how many an opponent could hold."""

    size: Integer = 14
    holds: Integer = 5
    unseen: Integer | None = None
    rack: Tiles = ()
    table: Melds = ()

    def answer(self) -> Translated[CountsJson]:
        return self._translated(CountQuestion._count)

    def _count(self) -> Counts:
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


def _each_text(change: Callable[[str], str], value: Json) -> Json:
    """JSON with each of its strings changed."""
    changed: object = value
    if isinstance(value, dict):
        changed = {key: _each_text(change, item) for key, item in value.items()}
    elif isinstance(value, list | tuple):
        changed = [_each_text(change, item) for item in value]
    elif isinstance(value, str):
        changed = change(value)
    return cast(Json, changed)
