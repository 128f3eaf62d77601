"""Where everything lies on a preset's cross-shaped board, for whatever draws it.

A **cell** is (row, column) from the top left of a square grid. Seat 0 starts on the left arm,
and play runs clockwise.
"""

from dataclasses import dataclass
from functools import cache

from kibitz.ludo.rules.engine import YARD, is_exposed
from kibitz.ludo.rules.presets import Rules

Cell = tuple[int, int]

COLOURS = ("red", "blue", "yellow", "green")  # by seat


@dataclass(frozen=True)
class Geometry:
    """A board. Everything but `ring` and `safe` is listed by seat, whether or not it is taken."""

    size: int
    ring: tuple[Cell, ...]  # from seat 0's start square
    paths: tuple[tuple[Cell, ...], ...]  # the cell of each place, from 0 to the last
    yards: tuple[tuple[Cell, ...], ...]
    safe: tuple[Cell, ...]

    def cells(self, seat: int, places: tuple[int, ...]) -> list[Cell]:
        """Where a seat's figures stand."""
        yard = iter(self.yards[seat])
        return [next(yard) if place == YARD else self.paths[seat][place] for place in places]


@cache
def geometry(rules: Rules) -> Geometry:
    """The board of a rule set.

    >>> board = geometry(Rules.read("madn"))
    >>> board.size, board.paths[0][0], board.paths[0][-1]
    (11, (4, 0), (5, 4))
    """
    # A quarter of the ring runs in along one arm, out along the next, and over that arm's tip.
    # The English board cuts the inner corner.
    arm, has_corner = divmod(rules.track // 4 - 1, 2)
    size = 2 * arm + 3
    quarter = [(arm, column) for column in range(arm + has_corner)]
    quarter += [(row, arm) for row in reversed(range(arm))] + [(0, arm + 1)]

    def turned(cells: list[Cell], seat: int) -> tuple[Cell, ...]:
        for _ in range(seat):
            cells = [(column, size - 1 - row) for row, column in cells]
        return tuple(cells)

    ring = [cell for seat in range(4) for cell in turned(quarter, seat)]
    skipped = rules.track - rules.walk  # every walk ends on the tip of the player's own arm
    ring = ring[skipped:] + ring[:skipped]
    lane = [(arm + 1, column + 1) for column in range(rules.last + 1 - rules.walk)]
    yard = [(arm // 2 - up, arm // 2 - left) for up in (1, 0) for left in (1, 0)]
    return Geometry(
        size=size,
        ring=tuple(ring),
        paths=tuple(turned(ring[: rules.walk] + lane, seat) for seat in range(4)),
        yards=tuple(turned(yard, seat) for seat in range(4)),
        safe=tuple(
            cell
            for square, cell in enumerate(ring)
            if not is_exposed(rules.variant, square % (rules.track // 4))
        ),
    )
