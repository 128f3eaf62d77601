"""Rows: tiles that lie together, in any order, and may or may not be a meld."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations

from kibitz.rummikub.rules.melds import (
    SHORTEST,
    Meld,
    jokers_alone,
    make_meld,
    shapes,
    shapes_through,
)
from kibitz.rummikub.rules.tiles import JOKER, RANKS, Tile, Token, colour, name, rank, write_tiles

Row = tuple[Token, ...]
UNNAMED = Token(JOKER, JOKER)


def row_of(tiles: Iterable[Tile]) -> Row:
    return tuple(Token(tile, tile) for tile in tiles)


def readings(row: Row, wrap: bool) -> list[Meld]:
    """The melds that a row can be. If some fit the order it is written in, only those."""
    known = [token.face for token in row if token.face != JOKER]
    if not known:
        return [jokers_alone(len(row))] if SHORTEST <= len(row) <= RANKS else []
    if len(row) < SHORTEST or len(needed := set(known)) < len(known):
        return []
    real = {token.tile for token in row}
    melds = [
        make_meld(faces, (face for face in faces if face not in real))
        for faces in shapes_through(known[0], wrap, RANKS)
        if len(faces) == len(row) and needed.issubset(faces)
    ]
    upwards = [meld for meld in melds if not meld.is_run or _fits(row, meld.faces)]
    return upwards or [meld for meld in melds if _fits(row, meld.faces[::-1])] or melds


@lru_cache(maxsize=2**14)
def as_meld(row: Row, wrap: bool) -> Meld | None:
    """The meld that a row is, if any. Where its jokers leave a choice, the one of most worth."""
    return max(readings(row, wrap), key=lambda meld: meld.worth, default=None)


@lru_cache(maxsize=2**14)
def settled(row: Row, wrap: bool) -> Meld | None:
    """Like `as_meld`, for a row being worked on: jokers lose their names if they must."""
    named = [place for place, token in enumerate(row) if token.tile != token.face]
    for number in range(len(named) + 1):
        for freed in combinations(named, number):
            loose = tuple(UNNAMED if place in freed else token for place, token in enumerate(row))
            if meld := as_meld(loose, wrap):
                return meld
    return None


def in_order(row: Row, wrap: bool) -> Row:
    """A row as a person would lay it out."""
    if meld := settled(row, wrap):
        return meld.tokens
    tokens = sorted(row, key=lambda token: token.face)
    faces = [token.face for token in tokens if token.face != JOKER]
    if wrap and len({colour(face) for face in faces}) == 1:
        start = max(range(len(faces)), key=lambda i: (faces[i] - faces[i - 1]) % RANKS)
        tokens[: len(faces)] = tokens[start : len(faces)] + tokens[:start]
    return tuple(tokens)


def write_row(row: Iterable[Token]) -> str:
    return " ".join(map(str, row))


def why_no_meld(row: Row, wrap: bool) -> str:
    """What is wrong with a row that is no meld."""
    faces = [token.face for token in row if token.face != JOKER]
    if len(row) < SHORTEST:
        return f"a meld needs at least {SHORTEST} tiles"
    if len(row) > RANKS:
        return f"a meld holds at most {RANKS} tiles"
    if twice := [face for face in faces if faces.count(face) > 1]:
        return f"it holds {name(twice[0])} twice"
    if len({colour(face) for face in faces}) > 1:
        if len({rank(face) for face in faces}) > 1:
            return "its tiles share neither one colour nor one rank"
        return "a group holds at most 4 tiles"
    if not wrap and as_meld(row, wrap=True):
        return "these rules do not let a run wrap from 13 to 1"
    shortest = min((run for run in shapes(wrap) if set(faces).issubset(run)), key=len)
    gaps = write_tiles(face for face in shortest if face not in faces)
    return f"the run lacks {gaps}" + (", more than its jokers can fill" if UNNAMED in row else "")


def _fits(row: Row, faces: Sequence[Tile]) -> bool:
    return all(token.face in (JOKER, face) for token, face in zip(row, faces, strict=True))
