"""Following a real game: the rack and the table between turns, and a score pad across rounds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, Self

from kibitz.core.errors import IllegalMoveError, KibitzError, pick, quote
from kibitz.core.files.formats import Format, load_json, save_json
from kibitz.core.schema import Integer, Schema
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.melds import Table, tiles_on
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.presets import PRESETS, Rules
from kibitz.rummikub.rules.reader import Melds, Tiles, read_table, read_tiles
from kibitz.rummikub.rules.state import round_scores
from kibitz.rummikub.rules.tiles import without, write_tiles

FORMAT = Format("kibitz-rummikub-assist", 1, "a saved assist game")
MOST_UNDOS = 200


@dataclass(frozen=True)
class Moment:
    position: Position
    rounds: tuple[tuple[int, ...], ...] = ()  # for each round, the points left on each rack


class Assistant:
    """Keeps track of a game played with real tiles, for one of its players.

    >>> assistant = Assistant(["Me", "You"])
    >>> assistant.set_rack("r10-12 k2")
    >>> assistant.opponent_played(assistant.edited(melds="k3-5"))
    >>> assistant.play(assistant.edited(melds="r10-12"))
    >>> print(assistant.position)
    Rack:  k2
    Table: k3 k4 k5, r10 r11 r12
    """

    def __init__(self, players: Sequence[str], rules: str | Rules | None = None) -> None:
        """The first player is the one whose rack is kept."""
        self.rules = PRESETS.parse(rules, len(players))
        self.players = tuple(players)
        if len({player.casefold() for player in players}) < len(players):
            raise KibitzError(f"two players have the same name: {quote(', '.join(players))}")
        self._history = [Moment(Position((), (), self.rules, opened=False))]

    @property
    def position(self) -> Position:
        return self._history[-1].position

    @property
    def scores(self) -> list[tuple[float, ...]]:
        """Each finished round's scores."""
        return [round_scores(points) for points in self._history[-1].rounds]

    @property
    def totals(self) -> list[float]:
        return [sum(scores[seat] for scores in self.scores) for seat in range(len(self.players))]

    def set_rack(self, tiles: Tiles) -> None:
        self._move_to(replace(self.position, rack=read_tiles(tiles, self.rules)))

    def set_table(self, melds: Melds) -> None:
        self._move_to(replace(self.position, table=read_table(melds, self.rules)))

    def set_opened(self, opened: bool) -> None:
        self._move_to(replace(self.position, opened=opened))

    def draw(self, tiles: Tiles) -> None:
        rack = tuple(sorted(self.position.rack + read_tiles(tiles, self.rules)))
        self._move_to(replace(self.position, rack=rack))

    def edited(self, gone: Collection[int] = (), melds: Melds = "") -> Table:
        """The table with the melds at some indexes replaced by others. Nothing changes yet."""
        table, new = self.position.table, list(read_table(melds, self.rules))
        if strays := [index for index in gone if not 0 <= index < len(table)]:
            raise KibitzError(f"the table has no meld at index {quote(strays[0])}")
        # New melds take the places of the old, so that the others keep their numbers.
        places = (new.pop(0) if new else None for _ in gone)
        melds_left = [next(places) if index in gone else meld for index, meld in enumerate(table)]
        return (*filter(None, melds_left), *new)

    def opponent_played(self, table: Table) -> None:
        lost = without(tiles_on(self.position.table), tiles_on(table))
        if lost and not self.rules.take_back:
            raise IllegalMoveError(f"{write_tiles(lost)} would have left the table")
        self._move_to(replace(self.position, table=table))

    def play(self, table: Table) -> None:
        """One's own turn, which must be legal."""
        if fault := why_illegal(self.position, table):
            raise IllegalMoveError(fault)
        self._move_to(Position(self.position.rack_after(table), table, self.rules))

    def end_round(self, points: Mapping[str, int]) -> None:
        """Score the points left on each rack, and clear the tiles for the next round.

        One's own rack need not be given. One other player may be left out, who went out.
        """
        left = {self.players[0]: self.rules.points(self.position.rack)}
        left |= {pick("player", player, self.players): n for player, n in points.items()}
        if (lowest := min(left.values())) < 0:
            raise KibitzError(f"the points on a rack cannot be {quote(lowest)}")
        racks = tuple(left.get(player, 0) for player in self.players)
        if racks.count(0) > 1:
            out = " and ".join(player for player in self.players if not left.get(player))
            raise KibitzError(f"only one player can go out, but {out} have no points left")
        self._record(
            Moment(Position((), (), self.rules, opened=False), (*self._history[-1].rounds, racks))
        )

    def undo(self) -> None:
        if len(self._history) == 1:
            raise KibitzError("there is nothing to undo")
        self._history.pop()

    def to_json(self) -> dict[str, Any]:
        history = [
            {
                "rack": write_tiles(moment.position.rack),
                "table": list(map(str, moment.position.table)),
                "opened": moment.position.opened,
                "rounds": list(map(list, moment.rounds)),
            }
            for moment in self._history
        ]
        fields = {"rules": str(self.rules), "players": list(self.players), "history": history}
        return FORMAT.wrap(fields)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        saved = _Saved.read(FORMAT.unwrap(fields))
        assistant = cls(saved.players, saved.rules)
        moments = [moment.read_under(assistant.rules) for moment in saved.history]
        assistant._history = moments or assistant._history
        return assistant

    def save(self, path: str | PathLike[str]) -> None:
        """Write the file whole, or leave it as it was."""
        save_json(path, self.to_json())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        return cls.from_json(load_json(path))

    def _move_to(self, position: Position) -> None:
        self._record(replace(self._history[-1], position=position))

    def _record(self, moment: Moment) -> None:
        self._history = [*self._history[-MOST_UNDOS:], moment]


class _SavedMoment(Schema):
    rack: str
    table: tuple[str, ...]
    opened: bool
    rounds: tuple[tuple[Integer, ...], ...]

    def read_under(self, rules: Rules) -> Moment:
        for points in self.rounds:
            if len(points) != rules.players:
                raise KibitzError(f"{rules.players} play, but a round's points are {quote(points)}")
        return Moment(Position(self.rack, self.table, rules, opened=self.opened), self.rounds)


class _Saved(Schema):
    rules: str
    players: tuple[str, ...]
    history: tuple[_SavedMoment, ...]
