"""Lübben's one-turn heuristic, with a switch for each of its three parts."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from kibitz.core.chance import Rng
from kibitz.rummikub.bots.simple import best_move
from kibitz.rummikub.exact.play import best_play
from kibitz.rummikub.rules.bags import ONES, partners
from kibitz.rummikub.rules.melds import melds_in
from kibitz.rummikub.rules.position import Goal, Position, with_rack
from kibitz.rummikub.rules.state import Move, View
from kibitz.rummikub.rules.tiles import JOKER, Tile, without

FEW_TILES = 3  # an opponent with no more than this may soon go out


@dataclass(frozen=True)
class Heuristic:
    """Sheds points, but keeps a meld back early on, and tiles that are close to a meld."""

    version: ClassVar[int] = 2

    fewest_points: bool = True  # else it aims for the fewest tiles
    hold_meld: bool = True
    keep_pairs: bool = True

    def choose(self, view: View, rng: Rng) -> Move:
        position = view.position
        goal: Goal = "points" if self.fewest_points else "tiles"
        left = best_play(position, goal, least_change=False).rack
        if left and left != position.rack and _is_early(view):
            wrap, played = view.rules.wrap, without(position.rack, left)
            if self.hold_meld:
                melds = sorted(
                    (meld.tiles for meld in melds_in(played, wrap)), key=view.rules.points
                )
                position = _holding(position, melds)
            if self.keep_pairs:
                for tile in played:
                    if any(are_close(tile, other, wrap) for other in left):
                        position = _holding(position, [(tile,)])
        return best_move(position, goal)


def _is_early(view: View) -> bool:
    others = view.rack_sizes[: view.seat] + view.rack_sizes[view.seat + 1 :]
    return view.pool_size > 0 and min(others) > FEW_TILES


def _holding(position: Position, choices: Iterable[tuple[Tile, ...]]) -> Position:
    """The position less the first of these sets of tiles without which there is still a play."""
    for held in choices:
        rest = with_rack(position, without(position.rack, held))
        if best_play(rest, least_change=False).rack != rest.rack:
            return rest
    return position


def are_close(one: Tile, other: Tile, wrap: bool) -> bool:
    """Whether one more tile would make a meld of two real ones."""
    return one != JOKER and bool(partners(1 << one, ONES * wrap) >> other & 1)
