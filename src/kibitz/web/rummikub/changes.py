"""What the Solver may do to a followed game. Each change is one step to undo."""

from typing import Annotated, Literal

from pydantic import Field

from kibitz.core.errors import KibitzError
from kibitz.core.schema import Integer, Schema
from kibitz.rummikub.following import corrections, inference, turns
from kibitz.rummikub.following.snapshot import CountJson, Snapshot
from kibitz.rummikub.questions import Melds, Tiles
from kibitz.rummikub.rules.reader import read_table, read_tiles
from kibitz.rummikub.rules.scorepad import Winner
from kibitz.web.rummikub.drafts import EntryDraft


class Enter(EntryDraft):
    """The whole rack and table as they now lie. That is no move, and rows need not be melds."""

    do: Literal["enter"]

    def apply(self, now: Snapshot) -> Snapshot:
        return inference.enter(now, self.entry(now.rules))


class EndTurn(Schema):
    """A turn has left the tiles as they were entered. Unless a seat is given, it is inferred."""

    do: Literal["turn"]
    seat: Integer | None = None

    def apply(self, now: Snapshot) -> Snapshot:
        return inference.end_turn(now, self.seat)


class Draw(Schema):
    """The user draws, or passes. If the tiles are not given, they are entered next."""

    do: Literal["draw"]
    tiles: Tiles = ()

    def apply(self, now: Snapshot) -> Snapshot:
        tiles = read_tiles(self.tiles, now.rules)
        return turns.draw(now, tiles) if tiles else inference.draw(now)


class Play(Schema):
    """The user's move, as the table that it leaves."""

    do: Literal["play"]
    table: Melds

    def apply(self, now: Snapshot) -> Snapshot:
        return turns.play(now, read_table(self.table, now.rules))


class CatchUp(Schema):
    """It is the user's turn. The turns before it are inferred from what has been entered."""

    do: Literal["catch_up"]
    seat: Integer | None = Field(None, description="Who laid the new tiles, if that is known.")

    def apply(self, now: Snapshot) -> Snapshot:
        return inference.catch_up(now, self.seat)


class Correct(Schema):
    """What has been entered is how things really are, and nobody has moved."""

    do: Literal["correct"]

    def apply(self, now: Snapshot) -> Snapshot:
        return inference.correct(now)


class Seats(Schema):
    """Who plays, the user first; what the others hold; who moves; whether the user has opened."""

    do: Literal["seats"]
    players: tuple[str, ...] | None = None
    others: tuple[CountJson, ...] = ()
    mover: Integer | None = None
    opened: bool | None = None

    def apply(self, now: Snapshot) -> Snapshot:
        if self.players is not None:
            now = corrections.set_players(now, self.players)
        if len(self.others) not in (0, len(now.sizes)):
            raise KibitzError(f"there are {len(now.sizes)} opponents, not {len(self.others)}")
        for seat, other in enumerate(self.others, 1):
            now = corrections.set_opponent(now, seat, other["tiles"], other["opened"])
        if self.mover is not None:
            now = corrections.set_mover(now, self.mover)
        return now if self.opened is None else corrections.set_opened(now, self.opened)


class ChangeRules(Schema):
    """A preset or house rules, which keeps the other house rules; and who wins the match."""

    do: Literal["rules"]
    rules: str = ""
    winner: Winner | None = None

    def apply(self, now: Snapshot) -> Snapshot:
        return corrections.set_winner(
            corrections.set_rules(now, self.rules), self.winner or now.winner
        )


class Score(Schema):
    """The round has ended, with these points on the racks."""

    do: Literal["score"]
    points: tuple[Integer, ...]

    def apply(self, now: Snapshot) -> Snapshot:
        return corrections.score(now, self.points)


class Clear(Schema):
    """Begin the round again, or with `pad` the whole match."""

    do: Literal["clear"]
    pad: bool = False

    def apply(self, now: Snapshot) -> Snapshot:
        return corrections.clear(now, self.pad)


class Undo(Schema):
    do: Literal["undo"]


Change = Annotated[
    Enter | EndTurn | Draw | Play | CatchUp | Correct | Seats | ChangeRules | Score | Clear | Undo,
    Field(discriminator="do"),
]
