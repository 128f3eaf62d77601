"""Following a real game: everyone's turns, a review of one's own, and a score pad across rounds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any, Self

from kibitz.core.errors import IllegalMoveError, KibitzError, check_range, pick, quote
from kibitz.core.files.formats import load_json
from kibitz.core.game import winners
from kibitz.rummikub.explain.assist_file import read_game, write_game
from kibitz.rummikub.explain.following import OwnTurn, Snapshot
from kibitz.rummikub.explain.review import Review, review_game
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.melds import Table
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.presets import PRESETS, Rules
from kibitz.rummikub.rules.reader import Melds, Tiles, read_table, read_tiles
from kibitz.rummikub.rules.scorepad import ScorePad
from kibitz.rummikub.rules.state import DRAW, Move, View, round_scores
from kibitz.rummikub.rules.tiles import write_tiles

MOST_UNDOS = 200


class UnclearScoreError(KibitzError):
    """The player whose rack is kept may have gone out, or may be left with it."""


class Assistant:
    """Keeps track of a game played with real tiles, for the player in seat 0.

    Draws need not be told: whoever is skipped has drawn. Each turn returns what was understood.

    >>> assistant = Assistant(["Me", "North", "East"])
    >>> assistant.set_rack("r10-12 k2")
    >>> assistant.play(assistant.edited(melds="r10-12"))
    ['Me laid r10 r11 r12.']
    >>> assistant.opponent_played(assistant.edited(melds="k9-12"), seat=2)
    ['North drew.', 'East laid k9 k10 k11 k12.']
    >>> assistant.rack_sizes, assistant.opened, assistant.mover
    ((1, 15, 10), (True, False, True), 0)
    """

    def __init__(self, players: Sequence[str], rules: str | Rules | None = None) -> None:
        self.rules = PRESETS.parse(rules, len(players))
        self.players = tuple(players)
        if len({player.casefold() for player in players}) < len(players):
            raise KibitzError(f"two players have the same name: {quote(', '.join(players))}")
        self._turns: list[OwnTurn] = []  # one that goes on is listed again
        self._history = [(self._fresh(), 0)]  # each with how many of `_turns` there were

    @property
    def now(self) -> Snapshot:
        return self._history[-1][0]

    @property
    def position(self) -> Position:
        return self.now.position

    @property
    def mover(self) -> int | None:
        return self.now.mover

    @property
    def rack_sizes(self) -> tuple[int, ...]:
        return self.now.view.rack_sizes

    @property
    def opened(self) -> tuple[bool, ...]:
        return self.now.view.opened

    @property
    def passes(self) -> int:
        return self.now.passes

    @property
    def pool_size(self) -> int:
        return self.now.pool_size

    @property
    def view(self) -> View:
        """What one faces on one's next turn, if the opponents still to move draw."""
        return self._reach(0)[0].view

    @property
    def pad(self) -> ScorePad:
        return ScorePad(self.players, tuple(self.scores))

    @property
    def scores(self) -> list[tuple[float, ...]]:
        """Each finished round's scores."""
        return [round_scores(points) for points in self.now.rounds]

    @property
    def totals(self) -> list[float]:
        return self.pad.totals

    # Corrections, which are no turn.

    def set_rack(self, tiles: Tiles) -> None:
        self._correct(replace(self.position, rack=read_tiles(tiles, self.rules)))

    def set_table(self, melds: Melds | Table) -> None:
        position = replace(self.position, table=read_table(melds, self.rules))
        if self.now == Snapshot.joining(self.position, self.now.rounds):
            self._record(Snapshot.joining(position, self.now.rounds))
        else:
            self._correct(position)

    def set_opened(self, opened: bool) -> None:
        self._correct(replace(self.position, opened=opened))

    def set_opponent(self, seat: int, tiles: int | None = None, opened: bool | None = None) -> None:
        check_range("an opponent's seat", seat, 1, len(self.players) - 1)
        if tiles is not None:
            check_range(f"the tiles of {self.players[seat]}", tiles, 0, sum(self.position.unseen()))
        self._record(self.now.with_opponent(seat, tiles, opened))

    def set_mover(self, seat: int) -> None:
        check_range("the seat", seat, 0, len(self.players) - 1)
        self._record(replace(self.now, mover=seat, laid_last=None))

    # Turns.

    def edited(self, gone: Collection[int] = (), melds: Melds = "") -> Table:
        """The table with the melds at some indexes replaced by others. Nothing changes yet."""
        table, new = self.position.table, list(read_table(melds, self.rules))
        if strays := [index for index in gone if not 0 <= index < len(table)]:
            raise KibitzError(f"the table has no meld at index {quote(strays[0])}")
        # New melds take the places of the old, so that the others keep their numbers.
        places = (new.pop(0) if new else None for _ in gone)
        melds_left = [next(places) if index in gone else meld for index, meld in enumerate(table)]
        return (*filter(None, melds_left), *new)

    def draw(self, tiles: Tiles) -> list[str]:
        """One's own draw. With no tiles it is a pass."""
        drawn, (before, news) = read_tiles(tiles, self.rules), self._reach(0)
        position = replace(self.position, rack=tuple(sorted(self.position.rack + drawn)))
        if not self.position.rack:  # the deal
            self._correct(position)
            return []
        after = before.after_turn(0, DRAW)
        after = replace(after, position=position, passes=0 if drawn else after.passes)
        self._record(after, OwnTurn(before, DRAW))
        return [*news, f"{self.players[0]} {f'drew {write_tiles(drawn)}' if drawn else 'passed'}."]

    def play(self, table: Table) -> list[str]:
        """One's own turn, which must be legal."""
        before, news = self._reach(0)
        self._lay(before, table)
        return [*news, self._laying(before, 0, table)]

    def opponent_drew(self, seat: int | None = None) -> list[str]:
        """An opponent drew or passed: the next in turn, unless a seat is given."""
        seat = self._opponent(seat, self.mover or 1)
        before, news = self._reach(seat)
        self._record(before.after_draw(seat))
        return [*news, self._drawing(before, seat)]

    def opponent_played(self, table: Table, seat: int | None = None) -> list[str]:
        """An opponent left this table. Unless a seat is given, it is inferred."""
        if not any(self.now.change(table)):  # only rearranged so far
            self._correct(replace(self.position, table=table))
            return []
        if (seat := self._opponent(seat, self.now.who_laid(table))) == self.now.laid_last:
            return self.go_on(table)
        before, news = self._reach(seat)
        self._record(before.after_turn(seat, Move(table)).after_laying(seat, table))
        return [*news, self._laying(before, seat, table)]

    def go_on(self, table: Table) -> list[str]:
        """The last turn, whoever's it was, went on to this table."""
        if (seat := (now := self.now).laid_last) is None:
            raise KibitzError("the last turn laid no tiles, so there is nothing to add to")
        if seat:
            self._record(now.after_laying(seat, table))
        else:
            self._lay(self._turns[-1].before, table)
        return [self._laying(now, seat, table, "also laid")]

    def see_table(self, melds: Melds | Table) -> list[str]:
        """The whole table: an opponent's turn if it may be one, and else a correction."""
        table = read_table(melds, self.rules)
        laid, taken = self.now.change(table)
        due = self.mover or self.now.laid_last
        if due and laid and (self.rules.take_back or not taken):
            return self.opponent_played(table)
        self.set_table(table)
        return []

    def end_round(self, points: Mapping[str, int]) -> None:
        """Score the points left on each rack, and clear the tiles for the next round.

        Whoever went out is left out, or has 0. One's own rack need not be given if another did.
        """
        me, rack = self.players[0], self.position.rack
        given = {pick("player", player, self.players): n for player, n in points.items()}
        left = {me: self.rules.points(rack)} | given
        if (lowest := min(left.values())) < 0:
            raise KibitzError(f"the points on a rack cannot be {quote(lowest)}")
        racks = tuple(left.get(player, 0) for player in self.players)
        if racks.count(0) > 1:
            out = " and ".join(player for player in self.players if not left.get(player))
            raise KibitzError(f"only one player can go out, but {out} have no points left")
        if all(racks) and me not in given:
            raise UnclearScoreError(
                f"did {me} go out, or is {write_tiles(rack)} ({left[me]} points) left on the rack?"
            )
        self._record(self._fresh((*self.now.rounds, racks)))

    def undo(self) -> None:
        if len(self._history) == 1:
            raise KibitzError("there is nothing to undo")
        self._history.pop()
        del self._turns[self._history[-1][1] :]

    @property
    def followed_rounds(self) -> list[int]:
        """The rounds, from 1, in which one's own turns were typed."""
        return sorted({len(turn.before.rounds) + 1 for turn in self._turns})

    def review(self, number: int | None = None) -> Review:
        """One's own turns in a round, which is the latest to have any unless it is given."""
        if not (followed := self.followed_rounds):
            raise KibitzError(
                "this assist game holds none of your own turns, so there is nothing to review; "
                "`kibitz rummikub assist --resume` goes on with it"
            )
        if (number := followed[-1] if number is None else number) not in followed:
            known = ", ".join(map(str, followed))
            raise KibitzError(f"round {quote(number)} has none of your turns; these have: {known}")
        turns = {t.before.turns: t for t in self._turns if len(t.before.rounds) + 1 == number}
        views, moves = [t.before.view for t in turns.values()], [t.move for t in turns.values()]
        won = winners(self.scores[number - 1]) if number <= len(self.scores) else []
        return review_game(views, moves, winners=won)

    def to_json(self) -> dict[str, Any]:
        return write_game(self.rules, self.players, self._history, self._turns)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        rules, players, history, turns = read_game(fields)
        assistant = cls(players, rules)
        assistant._history, assistant._turns = history or assistant._history, turns
        return assistant

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        return cls.from_json(load_json(path))

    def _fresh(self, rounds: tuple[tuple[int, ...], ...] = ()) -> Snapshot:
        return Snapshot.joining(Position((), (), self.rules, opened=False), rounds)

    def _opponent(self, seat: int | None, inferred: int) -> int:
        seat = inferred if seat is None else seat
        check_range("an opponent's seat", seat, 1, len(self.players) - 1)
        return seat

    def _reach(self, seat: int) -> tuple[Snapshot, list[str]]:
        """How things stand when a seat's turn comes, and who drew on the way."""
        snapshot, news = self.now, []
        while (mover := snapshot.mover) is not None and mover != seat:
            if not mover:
                raise IllegalMoveError(
                    f"{self.players[0]} moves before {self.players[seat]} does again: "
                    "first give that turn, or put right whose turn it is"
                )
            news.append(self._drawing(snapshot, mover))
            snapshot = snapshot.after_draw(mover)
        return snapshot if seat else snapshot.in_play(), news

    def _lay(self, before: Snapshot, table: Table) -> None:
        if fault := why_illegal(before.position, table):
            raise IllegalMoveError(fault)
        position = Position(before.position.rack_after(table), table, self.rules, opened=True)
        after = replace(before.after_turn(0, Move(table)), position=position)
        self._record(after, OwnTurn(before, Move(table)))

    def _drawing(self, before: Snapshot, seat: int) -> str:
        return f"{self.players[seat]} {'drew' if before.pool_size else 'passed'}."

    def _laying(self, before: Snapshot, seat: int, table: Table, verb: str = "laid") -> str:
        laid, taken = before.change(table)
        took = f" and took {write_tiles(taken)}" if taken else ""
        return f"{self.players[seat]} {verb} {write_tiles(laid) or 'nothing'}{took}."

    def _correct(self, position: Position) -> None:
        """One's own last turn cannot go on from a position that has been changed since."""
        self._record(replace(self.now, position=position, laid_last=self.now.laid_last or None))

    def _record(self, snapshot: Snapshot, *turns: OwnTurn) -> None:
        self._turns += turns
        self._history = [*self._history[-MOST_UNDOS:], (snapshot, len(self._turns))]
