"""A game as kernels hold it: its rules, its players and its state."""

from typing import Annotated

import numpy as np

from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.rummikub.bots.cover import CoverSearch, Ints
from kibitz.rummikub.bots.melds import Melds
from kibitz.rummikub.rules.bags import Bag, load, minus, size
from kibitz.rummikub.rules.tiles import JOKER

MOST_PLAYERS = 6
MOST_TILES = 3 * JOKER + 6
SIGHT, STEPS, HOLD, ALARM = range(4)  # the numbers of a `Strategy`
UNLIMITED = MOST_TILES + 1  # for any of them


class Board(Struct):
    search: CoverSearch

    players: Annotated[int, np.int64]
    supply: Annotated[Ints, np.int64, 4]  # the whole set
    opening: Annotated[int, np.int64]
    joker_points: Annotated[int, np.int64]
    single_meld_opening: Annotated[bool, np.bool_]
    joker_opening: Annotated[bool, np.bool_]
    play_after_opening: Annotated[bool, np.bool_]
    one_new_meld: Annotated[bool, np.bool_]
    last_round: Annotated[bool, np.bool_]

    strategies: Annotated[Ints, np.int64, MOST_PLAYERS, 4]
    careful: Annotated[bool, np.bool_]  # whether small plays are costed fully, which is slow
    seed: Annotated[int, np.int64]  # if not 0, a person tries their tiles in a random order

    table: Annotated[Ints, np.int64, 4]
    melds: Melds  # the table as it lies, if `arranged`: an engine needs only its tiles
    arranged: Annotated[bool, np.bool_]
    undo: Melds  # the melds before a play that is only being tried
    racks: Annotated[Ints, np.int64, MOST_PLAYERS, 4]
    first_racks: Annotated[Ints, np.int64, MOST_PLAYERS, 4]  # of the deal that is being played out
    stuck: Annotated[Ints, np.int64, MOST_PLAYERS]  # the tiles that found no place on this table
    opened: Annotated[Ints, np.int64, MOST_PLAYERS]
    passes: Annotated[int, np.int64]
    pool_size: Annotated[int, np.int64]
    pool: Annotated[Ints, np.int64, MOST_TILES]  # as it was dealt
    dealt: Annotated[int, np.int64]  # its size then
    drawn: Annotated[Ints, np.int64, MOST_TILES]
    next_draw: Annotated[Ints, np.int64, MOST_PLAYERS]


@kernel(inline=True)
def is_engine(board: Board, seat: int) -> bool:
    """Whether the seat sees every play, and so has no use for the melds as they lie."""
    return bool(board.strategies[seat, SIGHT] == UNLIMITED)


@kernel(inline=True)
def shortest_rack(board: Board, seat: int) -> int:
    """Among the opponents of a seat."""
    shortest = MOST_TILES
    for other in range(board.players):
        if other != seat:
            shortest = min(shortest, size(load(board.racks[other])))
    return shortest


@kernel(inline=True)
def unseen_by(board: Board, seat: int) -> Bag:
    return minus(minus(load(board.supply), load(board.table)), load(board.racks[seat]))
