"""What happened at the table, worked out from the tiles as they now lie.

A photo or the Solver's page shows whole positions, never moves. They are first only entered. The
player then says that a turn has ended, that their own turn has come, or that this is a correction.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Literal, NamedTuple

from kibitz.core.errors import IllegalMoveError, KibitzError
from kibitz.rummikub.explain.solving import solve
from kibitz.rummikub.following import turns
from kibitz.rummikub.following.corrections import set_rack, set_table
from kibitz.rummikub.following.entry import Entry
from kibitz.rummikub.following.snapshot import Difference, Snapshot, difference
from kibitz.rummikub.rules.melds import Table, tiles_on
from kibitz.rummikub.rules.position import with_rack
from kibitz.rummikub.rules.presets import surplus
from kibitz.rummikub.rules.tiles import counted, without, write_tiles


class Pending(NamedTuple):
    """Whose turn the entry looks like, and what they did."""

    seat: int
    did: Literal["played", "drew", "passed"]


def enter(now: Snapshot, entry: Entry) -> Snapshot:
    """The tiles now lie so. That is no move, except that it may name the tile just drawn."""
    if entry == now.entry:
        return now
    after = replace(now, entry=entry)
    drawn, lost = _on_rack(after)
    if now.drawing and drawn and not lost and not surplus(_known_tiles(after), now.rules):
        return turns.draw(after, drawn)
    dealing = not (now.turns or now.position.table or entry.table_tiles)
    if dealing and len(entry.rack) <= now.rules.deal and not surplus(entry.rack, now.rules):
        after = after.with_rack(entry.rack)
    tiles = ((*each.rack, *each.table_tiles) for each in (now.entry, entry))
    added, removed = map(write_tiles, difference(*tiles))
    if added:
        return after.saying(f"Entered {added}{f' in place of {removed}' if removed else ''}.")
    if replace(entry, cuts=now.entry.cuts, joins=now.entry.joins) == now.entry:
        return after.saying("Marked a meld.")
    return after.saying(f"Removed {removed}." if removed else "Moved tiles.")


def pending(now: Snapshot) -> Pending:
    """What `end_turn` would take the entry to be."""
    if not _was_played(now):
        return Pending(now.mover or 0, "drew" if now.pool_size else "passed")
    if _was_own(now):
        return Pending(0, "played")
    if now.mover == 0 and _on_rack(now).gained:  # the table will be the next player's turn
        return Pending(0, "drew")
    if now.mover == 0 and not now.laid_last:
        return Pending(0, "played")
    table = None
    with suppress(KibitzError):
        table = now.entry.melds(now.rules.wrap)
    return Pending(turns.who_laid(now, now.entry.table_tiles, table), "played")


def is_changed(now: Snapshot) -> bool:
    """Whether the entry has other tiles than the position, or has them in other rows."""
    rows = sorted(tuple(sorted(t.tile for t in row)) for row in now.entry.rows(now.rules.wrap))
    return any(_on_rack(now)) or rows != sorted(meld.key for meld in now.position.table)


def end_turn(now: Snapshot, seat: int | None = None) -> Snapshot:
    """The entry is how a turn left the tiles. Any other difference is a correction."""
    guess, (now, table) = pending(now), _take_table(now)
    seat = guess.seat if seat is None else seat
    if not seat and (guess == (0, "drew") or not _was_played(now)):
        return draw(now)
    if not seat:
        return _own_play(now, table)
    now = set_rack(now, now.entry.rack)
    if _was_played(now):
        return turns.opponent_played(now, table, seat)
    return turns.opponent_drew(set_table(now, table), seat)


def draw(now: Snapshot) -> Snapshot:
    """One's own draw, of what the rack has gained. If it has gained nothing, that comes next."""
    rack, (gained, lost) = now.entry.rack, _on_rack(now)
    drawn = gained[len(lost) :] if now.position.rack else ()
    now = turns.reach(set_rack(now, without(rack, drawn)), 0)
    if drawn or not now.pool_size:
        return turns.draw(now, drawn)
    return now if now.drawing else replace(now, mover=0, drawing=True).saying("You draw a tile.")


def correct(now: Snapshot) -> Snapshot:
    """The entry is how things really are, and nobody has moved."""
    now, table = _take_table(now)
    return set_table(set_rack(now, now.entry.rack), table)


def catch_up(now: Snapshot, seat: int | None = None) -> Snapshot:
    """It is one's own turn again, and the turns before it may not have been told.

    All the tiles that the others laid are put down to one of them, which is `seat` if it is given.
    """
    if now.drawing:
        raise KibitzError("first enter the tile that you drew")
    before, table = _take_table(now)
    now, rack = before, before.entry.rack
    if not now.mover and now.position.rack:
        now = infer_own_turn(now, table)
    now = set_rack(now, rack)
    laid, lost = now.table_change(table)
    if _opened_before(now, table) and not _was_own(now):
        now = replace(now, mover=now.rules.players - 1)
    if (now.mover or now.laid_last) and len(laid) > len(lost):
        now = _infer_their_turn(now, table, seat)
    now = set_table(now, table)
    if not now.over:
        now = replace(turns.reach(now, 0), mover=0)
    if now.turns and (now.turns, now.sizes) != (before.turns, before.sizes):
        return replace(now, news=(f"Assumed: {' '.join(now.news)}",))
    return now if now.news or now.mover == before.mover else now.saying("It is your turn.")


def disagreements(now: Snapshot) -> Iterator[str]:
    """Where the entry, such as a photo, does not follow from the game so far."""
    (laid, gone), (gained, lost) = _on_table(now), _on_rack(now)
    if gone and not now.rules.take_back:
        yield f"The table no longer shows {write_tiles(gone)}, but no tile may leave it."
    if missing := without(lost, laid):
        yield f"Your rack no longer shows {write_tiles(missing)}, and nor does the table."
    extra = without(gained, gone)
    if now.position.rack and len(extra) > 1:
        yield f"Your rack has gained {write_tiles(extra)}, but a draw is 1 tile."
    number, held = len(without(laid, lost)) - len(gone), sum(now.sizes)
    if now.turns and number > held and not _was_own(now):
        yield f"The table has {counted(number, 'new tile')}, but the others hold only {held}."


def problems(now: Snapshot) -> list[str]:
    """The tiles of which the entry has more than the set holds."""
    rack = now.entry.rack
    if _was_own(now) and not any(_on_rack(now)):  # the tiles laid are about to leave it
        rack = without(rack, _on_table(now).gained)
    return surplus([*rack, *now.entry.table_tiles], now.rules)


def _on_rack(now: Snapshot) -> Difference:
    return difference(now.position.rack, now.entry.rack)


def _on_table(now: Snapshot) -> Difference:
    return difference(tiles_on(now.position.table), now.entry.table_tiles)


def _known_tiles(now: Snapshot) -> list[int]:
    return [*now.entry.rack, *tiles_on(now.position.table)]


def _was_played(now: Snapshot) -> bool:
    """A tile that only takes another's place is a correction, unless tiles may be taken back."""
    laid, gone = _on_table(now)
    return len(laid) > len(gone) or (now.rules.take_back and bool(laid or gone))


def _was_own(now: Snapshot) -> bool:
    """Whether the table's new tiles have left one's rack, or can have, as it is one's turn."""
    laid = _on_table(now).gained
    if not laid or _is_rest_of_deal(now):
        return _is_rest_of_deal(now)
    may_lay = () if now.mover else now.position.rack
    return not without(laid, may_lay) or not without(laid, _on_rack(now).lost)


def _is_rest_of_deal(now: Snapshot) -> bool:
    """Whether the rack was entered only after one's own opening, on the very first turn."""
    rack, laid = now.entry.rack, now.entry.table_tiles
    first = not (now.turns or now.mover or now.position.table)
    return first and bool(laid) and len(rack) + len(laid) == now.rules.deal


def _opened_before(now: Snapshot, table: Table) -> bool:
    """Whether one still holds the deal, and the table could be the opening of the last player."""
    untouched = now.mover is None and not (now.position.table or now.position.opened)
    dealt = untouched and len(now.position.rack) == now.rules.deal
    return dealt and bool(table) and turns.could_lay(now, len(now.sizes), tiles_on(table), table)


def _take_table(now: Snapshot) -> tuple[Snapshot, Table]:
    for doubt in now.entry.doubts(now.rules.wrap):
        now = now.remarking(str(doubt))
    return now, now.entry.melds(now.rules.wrap)


def _own_play(now: Snapshot, table: Table) -> Snapshot:
    """The rack may have been entered as the turn left it, or not have been touched."""
    rack, (laid, taken) = now.entry.rack, _on_table(now)
    if _is_rest_of_deal(now):
        return turns.play(now.with_rack(rack + laid), table)
    if not now.position.rack:
        return turns.play(now.with_rack(rack), table)
    gained, lost = _on_rack(now)
    before = without(now.position.rack, without(lost, laid)) + without(gained, taken)
    return turns.play(set_rack(now, before), table)


def infer_own_turn(now: Snapshot, table: Table) -> Snapshot:
    """One has moved if the table has gained tiles, and the rack gave some of them or drew one."""
    laid, (drawn, played) = _on_table(now).gained, _on_rack(now)
    if len(drawn) == 1 and not played:
        if _was_played(now):
            return turns.draw(now, drawn)
        return now.remarking("If you drew that tile, undo this and end your turn with a draw.")
    if not played and _was_own(now):
        return now.remarking("If you laid those tiles yourself, undo this and end your turn.")
    if drawn or not played or without(played, laid) or not _was_played(now):
        return now
    if played != laid:  # others have changed the table since, so any way to lay them must do
        table = solve(with_rack(now.position, played), steps=False).table
    try:
        return turns.play(now, table)
    except IllegalMoveError as error:
        return now.remarking(f"You cannot have laid {write_tiles(played)} in one turn: {error}.")


def _infer_their_turn(now: Snapshot, table: Table, seat: int | None) -> Snapshot:
    """Where several may have laid the tiles, the guess must not run one count down to nothing.

    So an opening goes to a player who has yet to open, and other tiles to the largest rack.
    """
    ahead = range(now.mover or now.rules.players, now.rules.players)
    if len(ahead) < 2 or seat:
        return turns.opponent_played(now, table, seat)
    view, tiles = now.view, tiles_on(table)
    able = [each for each in ahead if turns.could_lay(now, each, tiles, table)] or ahead
    seat = min(able, key=lambda each: (view.opened[each], -view.rack_sizes[each]))
    now = turns.opponent_played(now, table, seat)
    doubt = "Who laid those tiles is a guess. If it is wrong, put the counts right."
    return now.with_opponent(seat, max(now.sizes[seat - 1], 1)).remarking(doubt)
