"""Racks and tables as HTML, for notebooks."""

from collections.abc import Iterable
from html import escape

from kibitz.rummikub.rules.melds import Table
from kibitz.rummikub.rules.tiles import JOKER, Tile, Token, colour, rank

_INKS = ("#1a1a1a", "#1565c0", "#d97706", "#c62828", "#7b1fa2")
_TILE = (
    "display:inline-block;width:1.7em;line-height:2.3em;margin:1px;text-align:center;"
    "font:bold 15px/2.3em sans-serif;background:#fdf6e3;border:1px solid #bba;border-radius:4px"
)


def layout(rack: Iterable[Tile], table: Table) -> str:
    melds = "".join(_row(meld.tokens) for meld in table)
    tiles = _row(Token(tile, tile) for tile in rack)
    return (
        f'<div style="background:#2e6b4f;padding:8px;border-radius:6px 6px 0 0">{melds}</div>'
        f'<div style="background:#8a5a33;padding:8px;border-radius:0 0 6px 6px">{tiles}</div>'
    )


def text(lines: str) -> str:
    return f'<p style="white-space:pre-line">{escape(lines)}</p>'


def _row(tokens: Iterable[Token]) -> str:
    tiles = "".join(
        f'<span title="{token}" style="{_TILE};color:{_INKS[colour(token.face)]}">'
        f"{'☺' if token.tile == JOKER else rank(token.tile)}</span>"
        for token in tokens
    )
    return f'<span style="display:inline-block;margin:3px 12px 3px 0">{tiles}</span>'
