"""A real game, as the solver's page logs it. Each request replays the log through an `Assistant`.

The page logs whole positions, since a photo shows no more than that. What the players did in
between is inferred here.
"""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from kibitz.core.errors import KibitzError
from kibitz.core.schema import Integer, Schema
from kibitz.rummikub.explain.advice import OpponentJson
from kibitz.rummikub.explain.assist import Assistant
from kibitz.rummikub.explain.review import ReviewJson
from kibitz.rummikub.explain.solving import solve
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.scorepad import MOST_ROUNDS, ScorePadJson
from kibitz.rummikub.rules.tiles import without, write_tiles

LONGEST_LOG = 2000


class FollowedJson(TypedDict):
    """`out` is the seat with an empty rack. `guess` is what the last entry took for granted."""

    mover: int
    others: list[OpponentJson]
    pool: int
    passes: int
    out: int | None
    guess: str
    pad: ScorePadJson


class LogEntry(Schema):
    """The first player's position, and why it was logged.

    `advice`: it is their turn. `turn`: the mover's turn has ended. `seats`: they have put right the
    `others` and the `mover`. `score`: the round has ended, with these `points` on the racks.
    """

    kind: Literal["advice", "turn", "seats", "score"]
    rack: tuple[str, ...]
    table: tuple[tuple[str, ...], ...]
    opened: bool
    others: tuple[OpponentJson, ...] = ()
    mover: Integer = 0
    points: tuple[Integer, ...] = ()


class FollowedGame(Schema):
    players: tuple[Annotated[str, Field(min_length=1, max_length=60)], ...]
    rules: str = ""
    rounds: tuple[tuple[Integer, ...], ...] = Field(
        (), max_length=MOST_ROUNDS, description="For each earlier one, the points on the racks."
    )
    log: tuple[LogEntry, ...] = Field((), max_length=LONGEST_LOG)
    strict: bool = Field(
        False,
        description="Refuse a last entry that cannot be. Other entries are taken as corrections, "
        "since the rules may have been changed since.",
    )

    def state(self) -> FollowedJson:
        assistant, guess = self._replay()
        # Advice is asked for only while the round goes on, whatever has been counted.
        advising = self.log and self.log[-1].kind == "advice"
        view = (assistant.now.in_play() if advising else assistant.now).view
        sizes = view.rack_sizes
        out = [seat for seat, size in enumerate(sizes) if not size and assistant.opened[seat]]
        return {
            "mover": assistant.mover or 0,
            "others": [
                {"tiles": size, "opened": opened}
                for size, opened in zip(sizes[1:], assistant.opened[1:], strict=True)
            ],
            "pool": view.pool_size,
            "passes": view.passes,
            "out": out[0] if out else None,
            "guess": guess,
            "pad": assistant.pad.to_json(),
        }

    def review(self) -> ReviewJson:
        return self._replay()[0].review().to_json()

    def _replay(self) -> tuple[Assistant, str]:
        assistant, guess = Assistant(self.players, self.rules), ""
        for points in self.rounds:
            _score(assistant, points)
        for number, entry in enumerate(self.log, 1):
            try:
                guess = _take(assistant, entry)
            except KibitzError:
                if self.strict and number == len(self.log):
                    raise
                with suppress(KibitzError):
                    _correct(assistant, _position(assistant, entry))
        return assistant, guess


def _take(assistant: Assistant, entry: LogEntry) -> str:
    if entry.kind == "advice":
        return _catch_up(assistant, _position(assistant, entry))
    if entry.kind == "turn":
        _end_turn(assistant, _position(assistant, entry))
    elif entry.kind == "score":
        _score(assistant, entry.points)
    else:
        with suppress(KibitzError):  # the tiles may be half entered
            _correct(assistant, _position(assistant, entry))
        for seat, other in enumerate(entry.others, 1):
            assistant.set_opponent(seat, other["tiles"], other["opened"])
        assistant.set_mover(entry.mover)
    return ""


def _end_turn(assistant: Assistant, seen: Position) -> None:
    rack, laid = assistant.position.rack, any(assistant.now.change(seen.table))
    if assistant.mover or (laid and seen.rack == rack):
        assistant.set_rack(write_tiles(seen.rack))
        if laid:
            assistant.opponent_played(seen.table, assistant.mover or None)
        else:
            assistant.opponent_drew()
    elif laid:
        assistant.play(seen.table)
    else:
        assistant.draw(write_tiles(without(seen.rack, rack)))
    opened = seen.opened or assistant.position.opened
    _correct(assistant, replace(seen, opened=opened))


def _catch_up(assistant: Assistant, seen: Position) -> str:
    """It is the first player's turn again, and the turns before it may not have been logged."""
    before = assistant.rack_sizes
    if not assistant.mover:
        _infer_own_turn(assistant, seen)
    if not (first := assistant.mover):
        _correct(assistant, seen)
        joined = assistant.mover is None and seen.table
        return "Rack sizes are a guess: tap a player." if joined else ""
    laid, lost = assistant.now.change(seen.table)
    if laid and not lost:
        assistant.opponent_played(seen.table)
    elif len(laid) > len(lost):  # a tile was misread before, so only their number can be trusted
        assistant.set_opponent(first, max(before[first] - len(laid) + len(lost), 1), True)
        assistant.set_mover((first + 1) % len(before))
    while assistant.mover:
        assistant.opponent_drew()
    _correct(assistant, seen)
    changes = zip(assistant.players, before, assistant.rack_sizes, strict=True)
    turns = [
        f"{name} {f'laid {old - new}' if new < old else 'drew' if new > old else 'passed'}"
        for name, old, new in list(changes)[first:]
    ]
    return f"Assumed: {', '.join(turns)}."


def _infer_own_turn(assistant: Assistant, seen: Position) -> None:
    """A turn was made if the table has gained tiles, and the rack gave some of them or drew one.

    Any other change puts right what was entered.
    """
    old = assistant.position
    laid, lost = assistant.now.change(seen.table)
    played, drawn = without(old.rack, seen.rack), without(seen.rack, old.rack)
    if lost or not laid or not old.rack:
        return
    if len(drawn) == 1 and not played:
        assistant.draw(write_tiles(drawn))
    elif played and not drawn and not without(played, laid):
        # The others have changed the table since, so any way to lay those tiles must do.
        move = solve(replace(old, rack=played), steps=False)
        if not move.rack:
            assistant.play(move.table)


def _correct(assistant: Assistant, seen: Position) -> None:
    if assistant.position != seen:
        assistant.set_table(())  # or a tile that has moved to the rack could be one too many
        assistant.set_rack(write_tiles(seen.rack))
        assistant.set_table(seen.table)
        assistant.set_opened(seen.opened)


def _score(assistant: Assistant, points: tuple[int, ...]) -> None:
    if len(points) != len(assistant.players):
        raise KibitzError(f"{len(assistant.players)} play, but {len(points)} racks were scored")
    assistant.end_round(dict(zip(assistant.players, points, strict=True)))


def _position(assistant: Assistant, entry: LogEntry) -> Position:
    return Position(entry.rack, entry.table, assistant.rules, opened=entry.opened)
