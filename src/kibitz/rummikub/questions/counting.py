"""The question of how many racks there are."""

from dataclasses import dataclass
from typing import cast

from typing_extensions import TypedDict

from kibitz.core.errors import KibitzError
from kibitz.core.schema import Integer
from kibitz.rummikub.questions.tiles import Melds, TileQuestion, Tiles, Translated
from kibitz.rummikub.research.counting import (
    OpponentRacks,
    RackCount,
    bound_opponent_racks,
    count_melded_racks,
    count_opponent_racks,
)
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.presets import PRESETS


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
