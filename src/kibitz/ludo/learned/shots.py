"""A quick estimate of who can hit whom, for bots. `exact.risk` has the true figure.

Each function answers for every slot of the board at once.

theirs   each figure's square as a place of the attacker's, or UNSEEN
ways     roughly in how many of 36 ways the attacker's coming turn lands on a figure
"""

from kibitz.core.native.bits import count, lowest
from kibitz.core.native.jit import portable
from kibitz.ludo.learned.lanes import (
    PLAYERS,
    Flags,
    Lanes,
    at_most,
    flags_of,
    lanes_of,
    where,
    wrapped,
)
from kibitz.ludo.rules.board import ROW, YARD, Board, Row, are_opponents, capturable, on_track
from kibitz.ludo.rules.engine import has_tries
from kibitz.ludo.rules.variant import Variant
from kibitz.ludo.rules.vectors import standing

UNSEEN = -1  # for a figure that is not an opponent's, or on a square that the attacker never walks


@portable
def capturable_figures(variant: Variant, board: Board, places: Lanes) -> Flags:
    slots = 0
    for player in range(variant.players):
        row = board[player]
        sheltered = on_track(variant, row) & ~capturable(variant, row)
        while sheltered:
            slots |= standing(row, lowest(sheltered)) << ROW * player
            sheltered &= sheltered - 1
    return (places >= 0) & (places < variant.walk) & ~flags_of(slots)


@portable
def from_start_of(variant: Variant, attacker: int, places: Lanes) -> Lanes:
    """How far round the track from the attacker's start square each figure is."""
    squares = places + lanes_of(PLAYERS) * variant.spacing
    return wrapped(squares - attacker * variant.spacing, variant.track)


@portable
def seen_from(variant: Variant, attacker: int, squares: Lanes) -> Lanes:
    """`theirs`, given the squares `from_start_of` the attacker."""
    opposing = are_opponents(variant, lanes_of(PLAYERS), attacker)
    return where(opposing & (squares < variant.walk), squares, UNSEEN)


@portable
def hitting_ways(variant: Variant, row: Row, theirs: Lanes) -> Lanes:
    """The `ways` of the attacker who has this row."""
    if variant.dice == 2:
        return _with_two_dice(variant, row, theirs)
    held, waiting = on_track(variant, row), row[0] == YARD
    if variant.must_clear_start & waiting & held:
        held = 1
    reach = 5 if variant.must_enter & waiting & ~held else 12  # the six may be spoken for
    # The yard is like a square six before the start.
    ways = where((theirs > 0) & (theirs <= 6), 1 * waiting, 0)
    ways = where(theirs == 0, 6 * waiting * (1 + variant.enter_on_one), ways)
    while held:
        distance = theirs - lowest(held)
        ways = where((distance > 0) & (distance <= reach), ways + where(distance > 6, 1, 6), ways)
        held &= held - 1
    return ways


@portable
def _with_two_dice(variant: Variant, row: Row, theirs: Lanes) -> Lanes:
    held = on_track(variant, row)
    ways = where(theirs == 0, (row[0] == YARD) * (3 if has_tries(variant, row) else 1), 0)
    by_one_die = 10 if count(held) > 1 else 0  # a second figure must take the other die
    while held:
        distance = theirs - lowest(held)
        added = where(distance > 6, distance * -1 + 13, distance + (by_one_die - 1))
        ways = where((distance > 0) & (distance <= 12), ways + added, ways)
        held &= held - 1
    return at_most(ways, 32)
