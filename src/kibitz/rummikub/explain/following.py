"""What one player can know of a real game, and how each turn changes that. They sit in seat 0."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from kibitz.core.errors import IllegalMoveError
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.melds import Table, tiles_on
from kibitz.rummikub.rules.position import Position, unchecked
from kibitz.rummikub.rules.state import DRAW, Move, View, passes_after
from kibitz.rummikub.rules.tiles import Tile, without, write_tiles


@dataclass(frozen=True)
class Snapshot:
    position: Position
    sizes: tuple[int, ...]  # of the opponents' racks, from seat 1
    opened: tuple[bool, ...]  # likewise
    mover: int | None = None  # None until it is known who starts
    laid_last: int | None = None  # the seat that took the last turn, if it laid tiles
    turns: int = 0
    passes: int = 0
    rounds: tuple[tuple[int, ...], ...] = ()  # for each one finished, the points left on each rack

    @classmethod
    def joining(cls, position: Position, rounds: tuple[tuple[int, ...], ...] = ()) -> Self:
        """With no turn seen, opponents hold what was dealt, and have opened if there are melds."""
        others = position.rules.players - 1
        size = min(position.rules.deal, sum(position.unseen()) // others)
        return cls(position, (size,) * others, (bool(position.table),) * others, rounds=rounds)

    @property
    def pool_size(self) -> int:
        position = self.position
        untyped = 0 if position.rack or position.opened else position.rules.deal
        return max(sum(position.unseen()) - sum(self.sizes) - untyped, 0)

    @property
    def view(self) -> View:
        position = self.position
        sizes, opened = (len(position.rack), *self.sizes), (position.opened, *self.opened)
        return View(0, position, sizes, opened, self.pool_size, self.turns, self.passes)

    def in_play(self) -> Self:
        """With counts that have drifted brought within what a game that goes on allows."""
        sizes, unseen = [max(size, 1) for size in self.sizes], sum(self.position.unseen())
        while sum(sizes) > unseen:
            sizes[sizes.index(max(sizes))] -= 1
        passes = min(self.passes, len(sizes)) if sum(sizes) == unseen else 0
        return replace(self, sizes=tuple(sizes), passes=passes)

    def with_opponent(self, seat: int, size: int | None = None, opened: bool | None = None) -> Self:
        sizes, flags = list(self.sizes), list(self.opened)
        sizes[seat - 1] = sizes[seat - 1] if size is None else size
        flags[seat - 1] = flags[seat - 1] if opened is None else opened
        return replace(self, sizes=tuple(sizes), opened=tuple(flags))

    def after_turn(self, seat: int, move: Move) -> Self:
        """With the turn counted and passed on, but its tiles not yet moved."""
        rules = self.position.rules
        return replace(
            self,
            mover=(seat + 1) % rules.players,
            laid_last=None if move.table is None else seat,
            turns=self.turns + 1,
            passes=passes_after(move, self.passes, self.pool_size, rules),
        )

    def after_draw(self, seat: int) -> Self:
        """An opponent drew, or passed if there was nothing to draw."""
        size = self.sizes[seat - 1] + bool(self.pool_size)
        return self.after_turn(seat, DRAW).with_opponent(seat, size)

    def after_laying(self, seat: int, table: Table) -> Self:
        """With an opponent's tiles moved to the table."""
        laid, taken = self.change(table)
        if taken and not self.position.rules.take_back:
            raise IllegalMoveError(f"{write_tiles(taken)} would have left the table")
        size = max(self.sizes[seat - 1] - len(laid) + len(taken), 0)
        position = replace(self.position, table=table)
        return replace(self, position=position).with_opponent(seat, size, opened=True)

    def change(self, table: Table) -> tuple[tuple[Tile, ...], tuple[Tile, ...]]:
        """The tiles that a table has gained over this one, and those that it has lost."""
        old, new = sorted(tiles_on(self.position.table)), sorted(tiles_on(table))
        return without(new, old), without(old, new)

    def who_laid(self, table: Table) -> int:
        """The likeliest opponent: the next in turn, unless only another could have done it.

        One's own turn is never skipped, so by then more tiles belong to the turn just taken.
        """
        ahead = [] if self.mover == 0 else list(range(self.mover or 1, len(self.sizes) + 1))
        seats = [*ahead[:1], *filter(None, [self.laid_last]), *ahead[1:]] or [1]
        return next(
            (seat for seat in seats if self._could_lay(seat, table)), self.laid_last or seats[0]
        )

    def _could_lay(self, seat: int, table: Table) -> bool:
        laid, _ = self.change(table)
        opening = unchecked(laid, self.position.table, self.position.rules, opened=False)
        allowed = self.opened[seat - 1] or why_illegal(opening, table) is None
        return allowed and len(laid) <= self.sizes[seat - 1]


class OwnTurn(NamedTuple):
    before: Snapshot
    move: Move
