"""Where everything lies on a board, for whatever draws it.

A **point** is (down, across) from the top left, in units of one square. Seat 0 starts on the left,
and play runs clockwise. Each seat's part of the board is seat 0's, turned about the middle.
"""

from cmath import phase, pi, rect
from dataclasses import dataclass
from functools import cache

from kibitz.ludo.rules.board import FRONT_SEATS, YARD, is_exposed
from kibitz.ludo.rules.presets import Rules

Point = tuple[float, float]

COLOURS = ("red", "blue", "yellow", "green", "purple", "silver")  # by seat


@dataclass(frozen=True)
class Geometry:
    """A board. Everything but `ring` and `safe` is listed by seat, whether or not it is taken."""

    size: int
    line_height: float  # the squares lie on horizontal lines that are this far apart
    ring: tuple[Point, ...]  # from seat 0's start square
    paths: tuple[tuple[Point, ...], ...]  # the point of each place, from 0 to the last
    yards: tuple[tuple[Point, ...], ...]
    safe: tuple[Point, ...]

    def points(self, seat: int, places: tuple[int, ...]) -> list[Point]:
        """Where a seat's figures stand."""
        yard = iter(self.yards[seat])
        return [next(yard) if place == YARD else self.paths[seat][place] for place in places]

    def heading(self, seat: int) -> float:
        """The way in which a figure leaves its start square, in turns clockwise from the right."""
        (down, across), (next_down, next_across) = self.paths[seat][:2]
        return phase(complex(next_across - across, next_down - down)) / (2 * pi) % 1


@cache
def geometry(rules: Rules) -> Geometry:
    """The board of a rule set: a cross for four seats, or a hexagon for six.

    >>> board = geometry(Rules.read("madn"))
    >>> board.size, board.paths[0][0], board.paths[0][-1]
    (11, (4.0, 0.0), (5.0, 4.0))
    """
    # Here a square is a complex number, with 0 in the middle, so that multiplying turns it.
    seats = rules.course.seats
    reach, line_height, stretch, yard = (_cross if seats == FRONT_SEATS else _hexagon)(
        rules.track // seats
    )
    turns = [rect(1, 2 * pi * seat / seats) for seat in range(seats)]

    def points(squares: list[complex], turn: complex = 1) -> tuple[Point, ...]:
        turned = (square * turn + complex(reach, reach) for square in squares)
        return tuple((round(each.imag, 3) + 0.0, round(each.real, 3) + 0.0) for each in turned)

    ring = [square * turn for turn in turns for square in stretch]
    skipped = rules.track - rules.walk  # every walk ends on the square in front of its own lane
    ring = ring[skipped:] + ring[:skipped]
    lane = [complex(step + 1 - reach) for step in range(rules.last + 1 - rules.walk)]
    corners = [complex(right, down * line_height) / 2 for down in (-1, 1) for right in (-1, 1)]
    return Geometry(
        size=2 * reach + 1,
        line_height=line_height,
        ring=points(ring),
        paths=tuple(points(ring[: rules.walk] + lane, turn) for turn in turns),
        yards=tuple(points([yard * turn + corner for corner in corners]) for turn in turns),
        safe=tuple(
            point
            for square, point in enumerate(points(ring))
            if not is_exposed(rules.variant, square % len(stretch))
        ),
    )


# A shape: how far it reaches from the middle, its line height, seat 0's stretch of the track, and
# the middle of that seat's yard.
Shape = tuple[int, float, list[complex], complex]


def _cross(squares: int) -> Shape:
    """A stretch runs in along one arm, out along the next, and over that arm's tip."""
    arm, has_corner = divmod(squares - 1, 2)  # the English board cuts the inner corner
    reach = arm + 1
    stretch = [complex(step - reach, -1) for step in range(arm + has_corner)]
    stretch += [complex(-1, -2 - step) for step in range(arm)] + [complex(0, -reach)]
    return reach, 1, stretch, (arm // 2 - 0.5 - reach) * (1 + 1j)


def _hexagon(squares: int) -> Shape:
    """A stretch is one side, and ends on the next corner."""
    along = rect(1, -pi / 3)
    stretch = [step * along - squares for step in range(1, squares + 1)]
    return squares, -along.imag, stretch, rect(0.57 * squares, -5 * pi / 6)
