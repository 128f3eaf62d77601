"""What one player can know of a real game at one moment. They sit in seat 0."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from typing_extensions import TypedDict

from kibitz.rummikub.following.entry import Entry
from kibitz.rummikub.rules.history import History, deed_of
from kibitz.rummikub.rules.melds import Table, tiles_on
from kibitz.rummikub.rules.position import Position, unchecked, with_rack
from kibitz.rummikub.rules.presets import Rules
from kibitz.rummikub.rules.scorepad import ScorePad, Winner
from kibitz.rummikub.rules.state import Move, View, round_scores
from kibitz.rummikub.rules.tiles import Tile, without

Points = tuple[int | None, ...]  # left on each rack when a round ended; None if they did not play


class Difference(NamedTuple):
    gained: tuple[Tile, ...]
    lost: tuple[Tile, ...]


def difference(old: Iterable[Tile], new: Iterable[Tile]) -> Difference:
    old, new = sorted(old), sorted(new)
    return Difference(without(new, old), without(old, new))


class CountJson(TypedDict):
    """An opponent's rack."""

    tiles: int
    opened: bool


class LoggedTurn(NamedTuple):
    round: int  # from 1
    players: tuple[str, ...]
    seat: int
    before: View  # as seat 0 saw it
    move: Move


@dataclass(frozen=True)
class Snapshot:
    position: Position
    names: tuple[str, ...]  # the players by seat, and then those who have left but were scored
    sizes: tuple[int, ...]  # of the opponents' racks, from seat 1
    opened: tuple[bool, ...]  # likewise
    mover: int | None = None  # None until it is known who starts
    laid_last: int | None = None  # the seat that took the last turn, if it laid tiles
    turns: int = 0
    passes: int = 0
    rounds: tuple[Points, ...] = ()  # each in the order of `names`
    winner: Winner = "total"
    house_rules: tuple[str, ...] = ()  # the options that outlast a change of preset
    log: tuple[LoggedTurn, ...] = ()  # it only grows: a turn that changes is logged again
    entry: Entry = field(default_factory=Entry)  # the position, and what has been entered since
    drawing: bool = False  # the player has drawn, but has yet to say which tile
    news: tuple[str, ...] = ()  # what the change that led here was taken to be
    remarks: tuple[str, ...] = ()  # what was impossible or doubtful about it

    @property
    def rules(self) -> Rules:
        return self.position.rules

    @property
    def players(self) -> tuple[str, ...]:
        return self.names[: self.rules.players]

    @property
    def round(self) -> int:
        return len(self.rounds) + 1

    @property
    def pool_size(self) -> int:
        position = self.position
        not_entered = 0 if position.rack or position.opened else self.rules.deal
        return max(len(position.unseen_tiles()) - sum(self.sizes) - not_entered, 0)

    @property
    def view(self) -> View:
        position = self.position
        sizes, opened = (len(position.rack), *self.sizes), (position.opened, *self.opened)
        return View(0, position, sizes, opened, self.pool_size, self.turns, self.passes)

    @property
    def pad(self) -> ScorePad:
        return ScorePad(self.names, tuple(map(_scores, self.rounds)), self.winner)

    @property
    def out(self) -> int | None:
        """The seat that has laid its last tile."""
        if self.turns and self.position.opened and not self.position.rack:
            return 0
        return 1 + self.sizes.index(0) if 0 in self.sizes else None

    @property
    def over(self) -> str | None:
        """Why the round is over, if it is."""
        if (out := self.out) is not None:
            return f"{self.names[out]} is out." if out else "You are out."
        return "Nobody is left to move." if self.passes >= self.rules.players else None

    def turns_taken(self) -> list[LoggedTurn]:
        """The log, without the turns that were logged again later, or were cleared."""
        taken, later = [], (self.round, self.turns)
        for turn in reversed(self.log):
            if (turn.round, turn.before.turns) < later:
                taken.append(turn)
                later = turn.round, turn.before.turns
        return taken[::-1]

    def table_change(self, table: Table) -> Difference:
        return difference(tiles_on(self.position.table), tiles_on(table))

    def in_play(self) -> Self:
        """With counts that have drifted brought within what a game that goes on allows."""
        sizes, unseen = [max(size, 1) for size in self.sizes], len(self.position.unseen_tiles())
        while sum(sizes) > unseen:
            sizes[sizes.index(max(sizes))] -= 1
        passes = min(self.passes, len(sizes)) if sum(sizes) == unseen else 0
        return replace(self, sizes=tuple(sizes), passes=passes)

    def as_dealt(self) -> Self:
        """With no turn seen, opponents hold what was dealt, and have opened if there are melds."""
        others = self.rules.players - 1
        size = min(self.rules.deal, len(self.position.unseen_tiles()) // others)
        return replace(self, sizes=(size,) * others, opened=(bool(self.position.table),) * others)

    def with_rack(self, rack: Sequence[Tile]) -> Self:
        position = with_rack(self.position, tuple(sorted(rack)))
        return replace(self, position=position, entry=self.entry.with_rack(rack))

    def with_table(self, table: Table) -> Self:
        position = unchecked(self.position.rack, table, self.rules, self.position.opened)
        return replace(self, position=position, entry=self.entry.with_table(table))

    def with_opened(self, opened: bool) -> Self:
        rack, table = self.position.rack, self.position.table
        return replace(self, position=unchecked(rack, table, self.rules, opened))

    def with_opponent(self, seat: int, size: int | None = None, opened: bool | None = None) -> Self:
        sizes, flags = list(self.sizes), list(self.opened)
        sizes[seat - 1] = sizes[seat - 1] if size is None else size
        flags[seat - 1] = flags[seat - 1] if opened is None else opened
        return replace(self, sizes=tuple(sizes), opened=tuple(flags))

    def without_entry(self) -> Self:
        return self.with_rack(self.position.rack).with_table(self.position.table)

    def saying(self, text: str) -> Self:
        return replace(self, news=(*self.news, text))

    def remarking(self, text: str) -> Self:
        return replace(self, remarks=(*self.remarks, text))


def with_history(view: View, players: Sequence[str], earlier: Sequence[LoggedTurn]) -> View:
    """A view with what each seat laid and left, from which the advice judges how they play."""
    history: list[History] = [()] * len(players)
    for turn in earlier:
        name, seat = turn.players[turn.seat], turn.seat
        renamed = seat < len(players) and players[seat] not in turn.players
        if name in players or renamed:
            deed = deed_of(turn.before.position.table, turn.move.table)
            history[players.index(name) if name in players else seat] += (deed,)
    return replace(view, history=tuple(history)) if earlier else view


def _scores(points: Points) -> tuple[float, ...]:
    """Whoever did not play in a round scores nothing in it."""
    scores = iter(round_scores([left for left in points if left is not None]))
    return tuple(0 if left is None else next(scores) for left in points)
