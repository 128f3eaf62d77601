"""A rule set as the numbers that the engine reads, and its dice.

roll     `first` and `second`; with one die, `second` is 0
"""

from typing import NamedTuple

from kibitz.core.chance import below, derive
from kibitz.core.native.jit import portable

SCORINGS = "win", "figures", "places"
BY_WIN, BY_FIGURES, BY_PLACES = range(3)

# The dice of the 21 distinct rolls of two, each an octal digit, from the right.
LOW_DICE = 0o654321_54321_4321_321_21_1
HIGH_DICE = 0o666666_55555_4444_333_22_1


class Variant(NamedTuple):
    """After the first four, each is the field of `Rules` with that name."""

    figures: int
    spacing: int  # squares from one player's start to the next player's
    scoring: int
    house_rules: int  # those of the preset that are on, as bits
    players: int
    track: int
    walk: int
    goal: int
    last: int
    dice: int
    stacking: int
    must_enter: int
    must_clear_start: int
    entering_ends_turn: int
    yard_tries: int
    teams: int
    three_tries: int
    must_capture: int
    no_goal_jumping: int
    safe_start: int
    three_sixes: int
    safe_squares: int
    bonus_rolls: int
    no_blocks: int
    passable_blocks: int
    bounce: int
    enter_on_one: int


FIXED = Variant._fields.index("track")  # the fields from here on are the board and the switches


@portable
def roll_at(variant: Variant, seed: int, ply: int) -> tuple[int, int]:
    """The roll numbered `ply`, from 0, of the game with this seed."""
    if variant.dice == 1:
        return below(derive(seed, ply), 6) + 1, 0
    both = below(derive(seed, ply), 36)
    return both // 6 + 1, both % 6 + 1


@portable
def distinct_rolls(variant: Variant) -> int:
    return 6 if variant.dice == 1 else 21


@portable
def nth_roll(variant: Variant, index: int) -> tuple[int, int, int]:
    """One of the distinct rolls, and in how many of the 6 or 36 ways it falls."""
    if variant.dice == 1:
        return index + 1, 0, 1
    low, high = LOW_DICE >> 3 * index & 7, HIGH_DICE >> 3 * index & 7
    return low, high, 1 if low == high else 2
