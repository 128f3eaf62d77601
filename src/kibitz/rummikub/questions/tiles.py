"""What all the questions share: tiles as JSON, the rules, and the notation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Protocol, Self, TypeVar, cast

from pydantic import BeforeValidator, Field

from kibitz.core.schema import Question
from kibitz.rummikub.rules.notation import USUAL, Notation, read_notation
from kibitz.rummikub.rules.position import Position

Json = TypeVar("Json")
Json_co = TypeVar("Json_co", bound=Mapping[str, Any], covariant=True)


def _pairs_as_text(tiles: object) -> object:
    """A program may write a tile as `[4, "red"]`."""
    if not isinstance(tiles, list):
        return tiles
    return [str(tile) if isinstance(tile, list) and len(tile) == 2 else tile for tile in tiles]


_Pairs = Annotated[tuple[str, ...], BeforeValidator(_pairs_as_text)]
# Trying the branches in order is several times quicker than weighing them all.
Tiles = Annotated[tuple[str, ...] | str | _Pairs, Field(union_mode="left_to_right")]
Melds = Annotated[tuple[Tiles, ...] | str, Field(union_mode="left_to_right")]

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
        if notation is USUAL:
            return Translated(ask(self), notation)
        with notation.refusals():
            if notation.colours:
                typed = {key: tiles for key, tiles in self if key in _TYPED_TILES}
                usual = self.model_copy(update=_each_text(notation.read, typed))
            return Translated(ask(usual), notation)


class PositionQuestion(TileQuestion):
    rack: Tiles
    table: Melds = ()
    opened: bool | None = None  # by default, whether there are melds on the table

    def position(self) -> Position:
        return Position(self.rack, self.table, self.rules, opened=self.opened)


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
