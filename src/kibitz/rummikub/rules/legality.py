"""The one judge of whether a turn is legal. Everything else defers to it."""

from kibitz.core.errors import IllegalMoveError
from kibitz.rummikub.rules.locks import lock_outcomes
from kibitz.rummikub.rules.melds import Meld, Table, is_meld, unmatched
from kibitz.rummikub.rules.opening import find_opening, opening_worth
from kibitz.rummikub.rules.position import Position, may_use_table
from kibitz.rummikub.rules.presets import needs_single_meld
from kibitz.rummikub.rules.tiles import Tile, without, write_tiles


def why_illegal(position: Position, table: Table) -> str | None:
    """Why a turn may not end with this table, or None if it may. Drawing is always legal."""
    rules = position.rules
    for meld in table:
        if not is_meld(meld, rules.wrap):
            return f"{meld} is neither a run nor a group in order"
    try:
        rack = position.rack_after(table)
    except IllegalMoveError as error:
        return str(error)
    if not rules.take_back and (taken := without(rack, position.rack)):
        return f"{write_tiles(taken)} must go back on the table"
    if rack == position.rack:
        return "the rack has not changed: play a tile, or draw"
    if rules.one_new_meld and (grown := len(table) - len(position.table)) > 1:
        return f"the table may grow by one meld a turn, not by {grown}"
    if not may_use_table(position):
        return _why_no_plain_opening(position, table)
    if not position.opened and find_opening(usable_tiles(position, rack), rules) is None:
        melds = "a meld" if needs_single_meld(rules) else "melds"
        plain = "" if rules.joker_opening else ", without jokers"
        return f"to open, first lay {melds} worth {rules.opening} from your own rack{plain}"
    if rules.locked_jokers:
        return _why_lock_broken(position, table, usable_tiles(position, rack))
    return None


def usable_tiles(position: Position, rack: tuple[Tile, ...]) -> tuple[Tile, ...]:
    """The rack tiles that a turn ending with `rack` can have laid along the way."""
    return position.rack if position.rules.take_back else without(position.rack, rack)


def _why_no_plain_opening(position: Position, table: Table) -> str | None:
    rules = position.rules
    new = list(table)
    for old in position.table:
        same = [meld for meld in new if _untouched(old, meld)]
        if not same:
            return f"you may not touch the table until you have opened, but {old} has changed"
        new.remove(same[0])
    if not rules.joker_opening and (wild := [meld for meld in new if meld.jokers]):
        return f"the opening melds may hold no joker, but {wild[0]} does"
    if (worth := opening_worth(new, rules)) < rules.opening:
        melds = "one meld alone" if needs_single_meld(rules) else "your melds"
        return f"to open, {melds} must be worth {rules.opening}, not {worth}"
    return None


def _untouched(old: Meld, new: Meld) -> bool:
    """Which of a group's missing colours its joker is called makes no difference."""
    return (
        old.key == new.key
        and old.is_run == new.is_run
        and (set(old.faces) == set(new.faces) if old.is_run else old.worth == new.worth)
    )


def _why_lock_broken(position: Position, table: Table, own: tuple[Tile, ...]) -> str | None:
    locked = [meld for meld in position.table if meld.jokers]
    if lock_outcomes(locked, table, own) is not None:
        return None
    alone = [meld for meld in locked if lock_outcomes([meld], table, own) is None]
    culprit = (alone or unmatched(locked, table) or locked)[0]
    return (
        f"{culprit} is locked: it may grow, but must stay together, and its joker "
        "may only be exchanged for the tile it stands for, from your rack"
    )
