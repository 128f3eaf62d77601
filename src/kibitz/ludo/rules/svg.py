"""A position as a picture, for notebooks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kibitz.ludo.rules.board import YARD
from kibitz.ludo.rules.geometry import Point, geometry
from kibitz.ludo.rules.presets import Rules

SQUARE = 28  # pixels
INKS = ("#c62828", "#1565c0", "#b8860b", "#2e7d32", "#6a1b9a", "#546e7a")  # by seat
TINTS = ("#ffcdd2", "#bbdefb", "#fff3b0", "#c8e6c9", "#e1bee7", "#cfd8dc")


def draw_svg(rules: Rules, figures: Sequence[tuple[int, ...]]) -> str:
    size = geometry(rules).size
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-0.7 -0.7 {size + 0.4} {size + 0.4}" '
        f'width="{size * SQUARE}" height="{size * SQUARE}" font-family="sans-serif" '
        f'text-anchor="middle" role="img" aria-label="Ludo board">'
        f'<rect x="-0.7" y="-0.7" width="100%" height="100%" rx="0.4" fill="#f6f1e7"/>'
        f"{''.join(_squares(rules))}{''.join(_figures(rules, figures))}</svg>"
    )


def _squares(rules: Rules) -> Iterator[str]:
    board = geometry(rules)
    fills = dict.fromkeys(board.ring, "#ffffff") | dict.fromkeys(board.safe, "#d5d5d5")
    for path, yard, tint in zip(board.paths, board.yards, TINTS, strict=False):
        fills |= dict.fromkeys((path[0], *path[rules.walk :], *yard), tint)
    for (row, column), fill in fills.items():
        yield (
            f'<circle cx="{column}" cy="{row}" r="0.45" fill="{fill}" '
            f'stroke="#8a8478" stroke-width="0.04"/>'
        )


def _figures(rules: Rules, figures: Sequence[tuple[int, ...]]) -> Iterator[str]:
    crowds: dict[Point, list[tuple[int, int]]] = defaultdict(list)
    for seat, places in zip(rules.seats, figures, strict=True):
        for point, place in zip(geometry(rules).points(seat, places), places, strict=True):
            crowds[point].append((seat, place))
    for (row, column), crowd in crowds.items():
        for index, (seat, place) in enumerate(crowd):
            shift = 0.4 * (index - (len(crowd) - 1) / 2) / len(crowd)
            yield (
                f'<g transform="translate({column + shift:.2f} {row - shift:.2f})">'
                f'<circle r="0.36" fill="{INKS[seat]}" stroke="#fff" stroke-width="0.05"/>'
                f'<text y="0.14" font-size="0.4" fill="#fff">{"" if place == YARD else place}'
                f"</text></g>"
            )
