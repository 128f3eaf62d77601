"""A quick estimate of who can hit whom, for bots. `exact.risk` has the true figure.

held     the places that one player holds on the track, as bits
trail    those of them within SIGHT squares behind a place; bit SIGHT - d is d behind
"""

from kibitz.core.native.bits import count, lowest
from kibitz.core.native.jit import portable
from kibitz.ludo.rules.engine import YARD, Row, Variant, has_tries

SIGHT = 24


@portable
def trail(held: int, place: int) -> int:
    behind = held & (1 << place) - 1
    return behind >> max(place - SIGHT, 0) << max(SIGHT - place, 0)


@portable
def within(behind: int, distance: int) -> int:
    """How many members of a trail are this close."""
    return count(behind >> SIGHT - distance)


@portable
def hit_chance(variant: Variant, row: Row, held: int, place: int) -> float:
    """Roughly the chance that a player's coming turn lands on one of their places."""
    waiting = row[0] == YARD
    if variant.dice == 2:
        return _two_dice_ways(variant, row, held, place) / 36
    if variant.must_clear_start and waiting and held & 1:
        held = 1
    behind = trail(held, place)
    if variant.must_enter and waiting and not held & 1:  # the six is spoken for
        behind &= 31 << SIGHT - 5
    if waiting and place <= 6:  # the yard is like a square six before the start
        behind |= 1 << SIGHT - 6 - place
    if waiting and place == 0 and variant.enter_on_one:
        behind |= 1 << SIGHT - 1
    return (5 * within(behind, 6) + within(behind, 12)) / 36


@portable
def _two_dice_ways(variant: Variant, row: Row, held: int, place: int) -> int:
    ways = (place == 0 and row[0] == YARD) * (3 if has_tries(variant, row) else 1)
    near = trail(held, place) >> SIGHT - 12
    while near:
        distance = 12 - lowest(near)
        ways += 6 - abs(distance - 7)
        if distance <= 6 and count(held) > 1:  # one die hits, and a second figure takes the other
            ways += 10
        near &= near - 1
    return min(ways, 32)
