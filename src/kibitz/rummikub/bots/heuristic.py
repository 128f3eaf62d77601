"""Lübben's one-turn heuristic, with a switch for each of its three parts."""

from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, NamedTuple

from kibitz.core.chance import Rng
from kibitz.core.native.bits import count, lowest
from kibitz.core.native.jit import portable
from kibitz.rummikub.bots.simple import best_move
from kibitz.rummikub.exact.play import best_play
from kibitz.rummikub.rules.bags import (
    EMPTY,
    ONES,
    Bag,
    bag_of,
    minus,
    one,
    partners,
    points,
    tiles_in,
)
from kibitz.rummikub.rules.melds import shapes
from kibitz.rummikub.rules.position import Goal, with_rack
from kibitz.rummikub.rules.presets import Rules
from kibitz.rummikub.rules.state import Move, View
from kibitz.rummikub.rules.tiles import JOKER, Tile

FEW_TILES = 3  # an opponent with no more than this may soon go out
PAIRS = 2**40  # the first step after those of the melds


class Habit(NamedTuple):
    """The heuristic under some rules, as kernels take it too."""

    fewest_points: bool
    hold_meld: bool
    keep_pairs: bool
    joker_points: int
    wrap: int  # as `partners` takes it
    shapes: Any  # the faces of every meld


@dataclass(frozen=True)
class Heuristic:
    """Sheds points, but keeps a meld back early on, and tiles that are close to a meld."""

    version: ClassVar[int] = 2

    fewest_points: bool = True  # else it aims for the fewest tiles
    hold_meld: bool = True
    keep_pairs: bool = True

    def habit(self, rules: Rules) -> Habit:
        parts = self.fewest_points, self.hold_meld, self.keep_pairs
        return Habit(*parts, rules.joker_points, ONES * rules.wrap, shape_masks(rules.wrap))

    def choose(self, view: View, rng: Rng) -> Move:
        position, habit = view.position, self.habit(view.rules)
        goal: Goal = "points" if self.fewest_points else "tiles"
        if is_early(view.pool_size, min(other.tiles for other in view.others)):
            rack, left = bag_of(position.rack), bag_of(best_play(position, goal, False).rack)
            held, step = next_to_hold(habit, rack, left, -1, False)
            while held != EMPTY:
                rest = with_rack(position, tiles_in(minus(bag_of(position.rack), held)))
                still_plays = best_play(rest, least_change=False).rack != rest.rack
                position = rest if still_plays else position
                held, step = next_to_hold(habit, rack, left, step, still_plays)
        return best_move(position, goal)


@portable
def is_early(pool_size: int, shortest_other_rack: int) -> bool:
    return pool_size > 0 and shortest_other_rack > FEW_TILES


@portable
def next_to_hold(habit: Habit, rack: Bag, left: Bag, step: int, was_held: bool) -> tuple[Bag, int]:
    """The next tiles to hold back if a play remains without them, and their step; or none.

    `left` is what the best play leaves. Of that play it offers each meld, the cheapest first, until
    one is held; and then each tile that is close to one of those left. The first step is after -1.
    """
    played = minus(rack, left) if left != EMPTY else EMPTY
    if habit.hold_meld and played != EMPTY and step < PAIRS and not was_held:
        cheapest, least = EMPTY, PAIRS
        for index, shape in enumerate(habit.shapes):
            if count(shape & ~played[0]) <= played[3]:
                meld = shape & played[0], 0, 0, count(shape & ~played[0])
                order = points(meld, habit.joker_points) * len(habit.shapes) + index
                if step < order < least:
                    cheapest, least = meld, order
        if cheapest != EMPTY:
            return cheapest, least
    close, order = played[0] & partners(left[0], habit.wrap) if habit.keep_pairs else 0, PAIRS
    while close:
        for copies in played[:3]:
            order += 1
            if copies & close & -close and order > step:
                return one(lowest(close)), order
        close &= close - 1
    return EMPTY, step


@cache
def shape_masks(wrap: bool) -> tuple[int, ...]:
    return tuple(bag_of(faces)[0] for faces in shapes(wrap))


def are_close(one: Tile, other: Tile, wrap: bool) -> bool:
    """Whether one more tile would make a meld of two real ones."""
    return one != JOKER and bool(partners(1 << one, ONES * wrap) >> other & 1)
