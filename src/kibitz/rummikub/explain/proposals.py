"""Moves that a player proposes, to be weighed beside the advised ones."""

from kibitz.core.errors import IllegalMoveError, KibitzError
from kibitz.rummikub.exact.play import best_play
from kibitz.rummikub.explain.solving import TIME_LIMIT
from kibitz.rummikub.rules.melds import SHORTEST, tiles_on
from kibitz.rummikub.rules.position import Position, with_rack
from kibitz.rummikub.rules.reader import read_table, read_tiles
from kibitz.rummikub.rules.spelling import clean
from kibitz.rummikub.rules.state import DRAW, Move
from kibitz.rummikub.rules.tiles import without, write_tiles


def read_proposal(position: Position, text: str) -> Move:
    """`draw`, the rack tiles to lay, or the whole table as the turn would leave it.

    >>> position = Position("r4 r5 j", "r1-3")
    >>> print(read_proposal(position, "r4 r5"), read_proposal(position, "r1-3, r4 r5 j"), sep="; ")
    r1 r2 r3 r4 r5; r1 r2 r3, r4 r5 j=r6
    """
    if (words := clean(text)) in ("draw", "pass"):
        return DRAW
    if not (tiles := read_tiles(words.removeprefix("play "), position.rules)):
        raise KibitzError("a proposed move is `draw`, the tiles to lay, or the table afterwards")
    if lacking := without(tiles, position.rack):
        if len(tiles) < SHORTEST or (lacking := without(lacking, tiles_on(position.table))):
            raise IllegalMoveError(f"the rack lacks the proposed '{write_tiles(lacking)}'")
        return Move(read_table(text, position.rules))
    play = best_play(with_rack(position, tiles), time_limit=TIME_LIMIT)
    if play.rack:
        part = (
            f"only {write_tiles(laid)} can" if (laid := without(tiles, play.rack)) else "none can"
        )
        raise IllegalMoveError(f"of the proposed '{write_tiles(tiles)}', {part} be played")
    return Move(play.table)
