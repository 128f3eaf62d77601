"""The turns of a followed game. Each function takes a snapshot, and gives the next.

Draws need not be told: whoever is skipped has drawn. One's own turn must be legal. What an opponent
did has happened whatever the rules say, or was entered wrongly, so it only gets a remark.
"""

from collections.abc import Sequence
from dataclasses import replace

from kibitz.core.errors import IllegalMoveError, KibitzError, check_range
from kibitz.rummikub.following.snapshot import LoggedTurn, Snapshot, difference, with_history
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.melds import Table, tiles_on
from kibitz.rummikub.rules.position import unchecked
from kibitz.rummikub.rules.presets import check_supply
from kibitz.rummikub.rules.state import DRAW, PENALTY, Move, View, passes_after
from kibitz.rummikub.rules.tiles import Tile, counted, write_tiles


def draw(now: Snapshot, tiles: Sequence[Tile]) -> Snapshot:
    """One's own draw. With no tiles it is a pass."""
    now = reach(now, 0)
    if len(tiles) > now.pool_size:
        now = now.remarking(f"The pool held only {counted(now.pool_size, 'tile')} by these counts.")
    after = _begin(_checking_draw(now, len(tiles)), 0, DRAW).with_rack((*now.position.rack, *tiles))
    after = replace(after, passes=0 if tiles else after.passes)
    return after.saying(f"You drew {write_tiles(tiles)}." if tiles else "You passed.")


def play(now: Snapshot, table: Table) -> Snapshot:
    """One's own turn, which leaves this table."""
    return _lay(_begin(reach(now, 0), 0, Move(table)), table, "laid")


def opponent_drew(now: Snapshot, seat: int | None = None, number: int = 1) -> Snapshot:
    """An opponent drew or passed: the next in turn, unless a seat is given."""
    seat = (now.mover or 1) if seat is None else seat
    check_opponent(now, seat)
    check_range("the number of tiles drawn", number, 1, now.rules.deal)
    now = _checking_draw(reach(now, seat), number)
    drawn = min(number, now.pool_size)
    did = f"drew {drawn}" if drawn > 1 else "drew" if drawn else "passed"
    after = _begin(now, seat, DRAW).with_opponent(seat, now.sizes[seat - 1] + drawn)
    return after.saying(f"{now.names[seat]} {did}.")


def opponent_played(now: Snapshot, table: Table, seat: int | None = None) -> Snapshot:
    """An opponent left this table. Unless a seat is given, it is inferred."""
    if not any(now.table_change(table)):
        return now.with_table(table).saying("The table was rearranged; no tile has been laid yet.")
    seat = who_laid(now, tiles_on(table), table) if seat is None else seat
    check_opponent(now, seat)
    if seat == now.laid_last:
        return go_on(now, table)
    return _lay(_begin(reach(now, seat), seat, Move(table)), table, "laid")


def go_on(now: Snapshot, table: Table) -> Snapshot:
    """The last turn, whoever's it was, went on to this table."""
    if now.laid_last is None:
        raise KibitzError("the last turn laid no tiles, so there is nothing to add to")
    longer = now.log[-1]._replace(move=Move(table))
    return _lay(replace(now, log=(*now.log, longer)), table, "also laid")


def reach(now: Snapshot, seat: int) -> Snapshot:
    """How things stand when a seat's turn comes, if those who are skipped draw."""
    while now.mover is not None and now.mover != seat:
        if not now.mover:
            raise IllegalMoveError(
                f"you move before {now.names[seat]} does again: "
                "first give your turn, or put right whose turn it is"
            )
        now = opponent_drew(now)
    return now


def own_view(now: Snapshot) -> View:
    """What one faces on one's next turn."""
    now = reach(now, 0).in_play()
    earlier = [turn for turn in now.turns_taken() if turn.round == now.round]
    return with_history(now.view, now.players, earlier)


def who_laid(now: Snapshot, tiles: Sequence[Tile], table: Table | None) -> int:
    """The likeliest opponent: the next in turn, unless only another could have done it.

    `tiles` are all those on the table now, and `table` is None if they are not yet melds. One's own
    turn is never skipped, so once it has come, more tiles belong to the turn just taken.
    """
    ahead = [] if now.mover == 0 else list(range(now.mover or 1, now.rules.players))
    seats = [*ahead[:1], *filter(None, [now.laid_last]), *ahead[1:]] or [1]
    able = (seat for seat in seats if could_lay(now, seat, tiles, table))
    return next(able, now.laid_last or seats[0])


def could_lay(now: Snapshot, seat: int, tiles: Sequence[Tile], table: Table | None) -> bool:
    laid, view = difference(tiles_on(now.position.table), tiles).gained, now.view
    allowed = view.opened[seat] or table is None or not _fault(view, seat, table)
    return allowed and len(laid) <= view.rack_sizes[seat]


def check_opponent(now: Snapshot, seat: int) -> None:
    check_range("an opponent's seat", seat, 1, now.rules.players - 1)


def _begin(now: Snapshot, seat: int, move: Move) -> Snapshot:
    """The turn is logged and passed on, but its tiles are not yet moved."""
    check_supply((*now.position.rack, *tiles_on(now.position.table)), now.rules)
    if now.out:
        now = now.with_opponent(now.out, 1).remarking(
            f"{now.names[now.out]} seemed to be out, but the game goes on. Put that count right."
        )
    held, deal = len(now.position.rack), now.rules.deal
    if not now.turns and not now.position.table and held not in (0, deal):
        now = now.remarking(f"Your rack began with {counted(held, 'tile')}, but {deal} are dealt.")
    return replace(
        now,
        mover=(seat + 1) % now.rules.players,
        laid_last=None if move.table is None else seat,
        turns=now.turns + 1,
        passes=passes_after(move, now.passes, now.pool_size, now.rules),
        log=(*now.log, LoggedTurn(now.round, now.players, seat, now.in_play().view, move)),
        drawing=False,
    )


def _lay(now: Snapshot, table: Table, verb: str) -> Snapshot:
    """Move the tiles of the turn that was logged last."""
    turn, (laid, taken) = now.log[-1], now.table_change(table)
    seat, before = turn.seat, turn.before
    if seat:
        now = _count_laid(now, seat, len(laid) - len(taken))
        if taken and not now.rules.take_back:
            now = now.remarking(
                f"No tile may leave the table, so {write_tiles(taken)} is taken to have been "
                "entered wrongly."
            )
            taken = ()
        elif fault := _fault(before, seat, table):
            now = now.remarking(f"The turn of {now.names[seat]} breaks a rule: {fault}.")
    elif fault := why_illegal(before.position, table):
        raise IllegalMoveError(fault)
    else:
        now = now.with_rack(before.position.rack_after(table)).with_opened(True)
    who, took = now.names[seat] if seat else "You", f" and took {write_tiles(taken)}" * bool(taken)
    return now.with_table(table).saying(f"{who} {verb} {write_tiles(laid) or 'nothing'}{took}.")


def _count_laid(now: Snapshot, seat: int, number: int) -> Snapshot:
    held = now.sizes[seat - 1]
    if number <= held:
        return now.with_opponent(seat, held - number, opened=True)
    # The count was wrong, so it does not show that they have gone out.
    return now.with_opponent(seat, 1, opened=True).remarking(
        f"{now.names[seat]} cannot have laid {counted(number, 'tile')} from a rack of {held}. "
        "Check the table, or put the counts right."
    )


def _fault(view: View, seat: int, table: Table) -> str | None:
    """Why an opponent may not have left this table, whatever their rack held."""
    old = view.position.table
    laid, taken = difference(tiles_on(old), tiles_on(table))
    if taken and not view.rules.take_back:  # the old table was entered wrongly, and tells nothing
        return None
    return why_illegal(unchecked(laid, old, view.rules, view.opened[seat]), table)


def _checking_draw(now: Snapshot, number: int) -> Snapshot:
    if number in (0, 1, penalty := PENALTY.draws, now.pool_size):
        return now
    return now.remarking(f"A player draws 1 tile, or {penalty} as a penalty, but not {number}.")
