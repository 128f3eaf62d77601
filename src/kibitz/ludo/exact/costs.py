"""How precisely a game is solved, and what that takes."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import pi, sqrt
from typing import Any, NamedTuple

import numpy as np
from typing_extensions import TypedDict

from kibitz.core.runtime.machine import cores, size_text, time_text
from kibitz.ludo.exact.rows import can_loop, stage_sizes, streaks
from kibitz.ludo.exact.table import two_player_rules
from kibitz.ludo.rules.presets import Rules
from kibitz.ludo.rules.variant import Variant

ERROR, LARGE_ERROR = 1e-6, 1e-4
# In a table of more entries than the first, squares of more than the second have 16 bits an entry.
LARGE_TABLE, LARGE_SQUARE = 4e9, 2e8
MOST_CARRIED = 8e9  # bytes; more are cut to 16 bits too
SECONDS_AN_ENTRY = {1: 3e-7, 2: 4e-7}  # by the number of dice; on one core, all sweeps


class CostJson(TypedDict):
    entries: int
    memory: int
    disk: int
    seconds: float


@dataclass(frozen=True)
class Cost:
    """What a solve will take, roughly."""

    entries: int
    memory: int
    disk: int
    seconds: float

    def __str__(self) -> str:
        return (
            f"about {time_text(self.seconds)}, {size_text(self.memory)} of memory "
            f"and {size_text(self.disk)} of disk"
        )

    def to_json(self) -> CostJson:
        """The estimate, in bytes and seconds."""
        return CostJson(
            entries=self.entries, memory=self.memory, disk=self.disk, seconds=self.seconds
        )


class Pair(NamedTuple):
    """Two stages, which are solved against each other at one time."""

    sides: tuple[tuple[int, int], ...]  # our stage and theirs; one side serves two equal stages
    entries: int
    carried: int  # how many of them, with the other player to roll counted too
    error: float  # that it may have, with what it inherits from later pairs
    stored_type: Any
    carried_type: Any


def pairs(variant: Variant) -> list[Pair]:
    """In the order of solving."""
    sizes, count = stage_sizes(variant), streaks(variant)
    with_one_in_the_yard = [*stage_sizes(variant._replace(figures=variant.figures - 1)), 0]
    carried = sizes if can_loop(variant) else with_one_in_the_yard
    found = []
    for one, two in combinations_with_replacement(range(len(sizes)), 2):
        sides = tuple(dict.fromkeys([(one, two), (two, one)]))
        square = count * sizes[one] * sizes[two]
        short = count * sum(sizes) ** 2 > LARGE_TABLE and square > LARGE_SQUARE
        kept = sum(
            2 * count * sum(carried[ours : ours + 1]) * sizes[theirs] for ours, theirs in sides
        )
        error = (LARGE_ERROR if short else ERROR) / (1 + one + two)
        cut = short, short and 4 * kept > MOST_CARRIED
        types = (np.uint16 if is_cut else np.int32 for is_cut in cut)
        found.append(Pair(sides, len(sides) * square, kept, error, *types))
    return found[::-1]


def cost(rules: str | Rules) -> Cost:
    """What `solve` needs if the table is not stored yet.

    >>> cost("madn,figures_each=3").entries
    202521361
    """
    variant = two_player_rules(rules).variant
    entries = sum(pair.entries for pair in pairs(variant))
    seconds = 1 + entries * SECONDS_AN_ENTRY[variant.dice] / cores()
    memory = disk = stored = 0
    for pair in pairs(variant):
        carried = pair.carried * pair.carried_type().itemsize
        memory = max(memory, carried + max(_window(variant, *side) for side in pair.sides))
        # A checkpoint is on disk beside the next one, and then beside the squares.
        checkpoint, squares = carried * (seconds > 60), pair.entries * pair.stored_type().itemsize
        disk, stored = max(disk, stored + checkpoint + max(checkpoint, squares)), stored + squares
    return Cost(entries, memory, disk, seconds)


def _window(variant: Variant, ours: int, theirs: int) -> int:
    """Its bytes. Progress is nearly a normal distribution, which gives the widest group."""
    sizes, on_track = stage_sizes(variant), max(variant.figures - ours, 1)
    widest = sizes[ours] / (variant.walk * sqrt(2 * pi * on_track / 12))
    lines = 2 * streaks(variant) * sizes[ours] if variant.bounce else 0
    # Each layer's lines stay for as many groups as the highest roll, with some of the next stage.
    lines += int(widest * 6.4 * variant.dice * (streaks(variant) + 1))
    return 4 * lines * sizes[theirs]
