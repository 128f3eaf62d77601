"""How each kind of player moves in a playout: compiled, on bags of tiles.

A policy returns the tiles that it lays, and none to draw. It looks only at what its player knows.
"""

from typing import Annotated

import numpy as np

from kibitz.core.native.bits import count, highest, lowest
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.rummikub.bots.bitboards import (
    EMPTY,
    JOKER,
    ONES,
    Bag,
    completions,
    load,
    minus,
    neighbours,
    one,
    other_colours,
    partners,
    plus,
    points,
    size,
    take,
    up,
    with_jokers,
    worth,
)
from kibitz.rummikub.bots.cover import MOST_MELDS, Ints, Search, fits, reaches

CASUAL, GREEDY, EXPERT = range(3)
MOST_PLAYERS = 6
MOST_TILES = 3 * JOKER + 6
ONE_MELD = 5  # the tiles that a turn may lay, in place of the rule `one_new_meld`


class Board(Struct):
    """A game in a playout: its rules, its players and its state."""

    search: Search
    melds: Annotated[Ints, np.int64, MOST_MELDS]  # the table, as a casual player sees it
    jokers: Annotated[Ints, np.int64, MOST_MELDS]
    P: Annotated[list[int], np.int64, 16]

    players: Annotated[int, np.int64]
    opening: Annotated[int, np.int64]
    joker_points: Annotated[int, np.int64]
    single_meld_opening: Annotated[bool, np.bool_]
    joker_opening: Annotated[bool, np.bool_]
    play_after_opening: Annotated[bool, np.bool_]
    one_new_meld: Annotated[bool, np.bool_]
    last_round: Annotated[bool, np.bool_]

    policies: Annotated[Ints, np.int64, MOST_PLAYERS]
    holds: Annotated[Ints, np.int64, MOST_PLAYERS]  # an expert draws by choice with fewer tiles
    for_score: Annotated[list[int], np.int64, MOST_PLAYERS]  # whether an expert counts points

    table: Annotated[Ints, np.int64, 4]
    racks: Annotated[Ints, np.int64, MOST_PLAYERS, 4]
    opened: Annotated[Ints, np.int64, MOST_PLAYERS]
    pool: Annotated[Ints, np.int64, MOST_TILES]  # the next tile drawn is the last
    pool_size: Annotated[int, np.int64]
    passes: Annotated[int, np.int64]
    supply: Annotated[Ints, np.int64, 4]  # the whole set


@kernel(allocates=False)
def choose(board: Board, seat: int) -> Bag:
    search, policy = board.search, board.policies[seat]
    table, rack = load(board.table), load(board.racks[seat])
    most = ONE_MELD if board.one_new_meld else MOST_TILES
    search.conflicts = 0
    first = EMPTY
    if not board.opened[seat]:
        first = cheap_opening(board, rack)
        if first == EMPTY or board.one_new_meld:
            return first
        table = plus(table, first) if board.play_after_opening else first
        rack = minus(rack, first)
        if not board.joker_opening and not board.play_after_opening:
            rack = with_jokers(rack, 0)
    if policy == CASUAL and rack[0]:
        return plus(first, lay_what_shows(board, table, rack, rack[0], most))
    whole = plus(table, rack)
    if (policy == EXPERT or size(rack) <= 4) and size(rack) <= most and fits(search, whole, whole):
        return plus(first, rack)
    if policy != EXPERT or _must_unload(board, seat):
        return plus(first, lay_most(search, table, rack, most))
    if _waits(board, seat, first):
        return EMPTY
    return first if first != EMPTY else lay_fewest(board, seat, rack)


@kernel(inner=True, allocates=False)
def cheap_opening(board: Board, rack: Bag) -> Bag:
    """An opening with the fewest jokers, and few tiles."""
    search = board.search
    for jokers in range(rack[3] + 1 if board.joker_opening else 1):
        have = with_jokers(rack, jokers)
        if board.single_meld_opening:
            meld = _one_meld_worth(have, board.opening, search.wrap)
            if meld:
                return meld & have[0], 0, 0, count(meld & ~have[0])
        elif reaches(search, have, board.opening):
            return minus(have, load(search.left))
    return EMPTY


@kernel(inline=True, allocates=False)
def _one_meld_worth(have: Bag, needed: int, wrap: int) -> int:
    for tile in range(JOKER):
        run = 1 << tile
        while count(run & ~have[0]) <= have[3] and run | up(run, wrap) != run:
            run |= up(run, wrap)
            if count(run) >= 3 and count(run & ~have[0]) <= have[3] and worth(run) >= needed:
                return run
        for group in (other_colours(1 << tile), ONES << tile % 13):
            if count(group & ~have[0]) <= have[3] and worth(group) >= needed:
                return group
    return 0


@kernel(allocates=False)
def lay_most(search: Search, table: Bag, rack: Bag, most: int) -> Bag:
    """Add each tile in turn that still fits. Nearly always, no move lays more."""
    laid, have = EMPTY, plus(table, rack)
    while size(laid) < most:
        untried = minus(minus(have, table), laid)[0]
        if not untried:
            break
        tile = 1 << highest(untried)
        search.conflicts = tile
        if fits(search, plus(plus(table, laid), (tile, 0, 0, 0)), have):
            laid = with_jokers(minus(minus(have, table), load(search.left)), 0)
        else:
            have = take(have, tile, 0)
    return with_jokers(laid, rack[3] if table[0] | laid[0] else 0)


@kernel(inner=True, allocates=False)
def lay_what_shows(board: Board, table: Bag, rack: Bag, untried: int, most: int) -> Bag:
    """For each tile in `untried`, take up only the melds that it could lie beside."""
    search, melds, faces = board.search, board.melds, board.jokers
    laid, arranged = EMPTY, False
    while untried and size(laid) < most:
        tile = 1 << highest(untried)
        untried ^= tile
        now, held = plus(table, laid), minus(rack, laid)
        if not tile & held[0] or not (
            now[3] + held[3] or tile & completions(now[0] | held[0], search.wrap)
        ):
            continue
        # The cover's own melds stand in for those on the table.
        if not arranged:
            if not fits(search, now, now):
                break
            for index in range(size(now) // 3 + 1):
                melds[index], faces[index] = search.melds[index], search.jokers[index]
            arranged = True
        near, spare, beside, taken = EMPTY, now[3], neighbours(tile, search.wrap), 0
        for index in range(MOST_MELDS):
            meld, jokers = melds[index], faces[index]
            if not meld:
                break
            spare -= count(jokers)
            if (meld & beside or jokers & tile) and taken < board.P[13]:
                taken += 1
                near = plus(near, (meld & ~jokers, 0, 0, count(jokers)))
        have = plus(with_jokers(near, near[3] + spare), held)
        search.conflicts = tile
        if fits(search, plus(near, (tile, 0, 0, 0)), have):
            left = load(search.left)
            laid = plus(laid, minus(held, with_jokers(left, min(left[3], held[3]))))
            untried, arranged = minus(rack, laid)[0], False
    return rack if laid != EMPTY and with_jokers(laid, rack[3]) == rack else laid


@kernel(allocates=False)
def lay_fewest(board: Board, seat: int, rack: Bag) -> Bag:
    """The small play from `rack`, or a part of it, that is of least use to the others."""
    if not board.opened[seat]:
        return cheap_opening(board, rack)
    search, table = board.search, load(board.table)
    unseen = minus(minus(load(board.supply), table), load(board.racks[seat]))
    open_racks = board.players == 2 and not board.pool_size
    best, least = EMPTY, 2**30
    for stage in range(3 if rack[3] else 2):  # a tile alone, with others, with jokers too
        untried = rack[0]
        while untried:
            tile = one(lowest(untried))
            untried &= untried - 1
            if _exposure(board, table, tile, unseen) >= least:
                continue
            have = plus(table, with_jokers(rack, rack[3] * (stage == 2)) if stage else tile)
            search.conflicts = tile[0]
            if not fits(search, plus(table, tile), have):
                continue
            laid = minus(minus(have, load(search.left)), table)
            laid = with_jokers(laid, max(laid[3], 0))
            cost = _exposure(board, table, laid, unseen)
            if cost < least and open_racks:
                theirs = plus(plus(table, laid), unseen)
                cost += 2**20 * fits(search, theirs, theirs)
            if cost < least:
                best, least = laid, cost
        if least < 2**20 and stage >= board.P[9]:
            break
    return one(JOKER) if best == EMPTY and rack[3] and table[0] else best


@kernel(inline=True, allocates=False)
def _exposure(board: Board, table: Bag, laid: Bag, unseen: Bag) -> int:
    """How much laying these tiles is likely to help the other players."""
    wrap, after = board.search.wrap, plus(table, laid)
    fit, near = completions(after[0], wrap), partners(after[0], wrap)
    cost = board.P[0] * (count(fit & unseen[0]) + count(fit & unseen[1]))
    cost += board.P[1] * (count(near & unseen[0]) + count(near & unseen[1]))
    # A tile that a meld can spare is there for the taking.
    near = partners(laid[0], wrap)
    cost += board.P[10] * (count(near & unseen[0]) + count(near & unseen[1]))
    return cost + board.P[2] * size(laid) + 200 * laid[3] + board.P[3] * count(laid[0] & table[0])


@kernel(inline=True, allocates=False)
def _waits(board: Board, seat: int, opening: Bag) -> bool:
    """Whether an expert draws, or passes, even if it has a play."""
    rack = load(board.racks[seat])
    if size(rack) >= board.holds[seat]:
        return False
    if not board.pool_size:
        last_word = board.passes == board.players - 1 or board.players == 2
        return opening == EMPTY and (not last_word or _leads(board, seat))
    whole = plus(load(board.table), rack)
    stranded = count(whole[0] & ~completions(whole[0], board.search.wrap))
    if opening != EMPTY:
        if board.pool_size <= 2 * board.players:
            return False
        if opening[3]:
            return stranded > board.P[7] + whole[3] and _shortest_rack(board, seat) > board.P[8]
        return stranded > board.P[4] + whole[3] and _shortest_rack(board, seat) > board.P[5]
    return stranded > board.P[6] + whole[3] or _shortest_rack(board, seat) > board.P[11]


@kernel(inline=True, allocates=False)
def _must_unload(board: Board, seat: int) -> bool:
    """Whether an expert lays all that it can."""
    if board.one_new_meld or (board.last_round and not board.pool_size):
        return True
    return board.for_score[seat] != 0 and _shortest_rack(board, seat) <= board.P[12]


@kernel(inline=True, allocates=False)
def _shortest_rack(board: Board, seat: int) -> int:
    shortest = MOST_TILES
    for other in range(board.players):
        if other != seat:
            shortest = min(shortest, size(load(board.racks[other])))
    return shortest


@kernel(inline=True, allocates=False)
def _leads(board: Board, seat: int) -> bool:
    """Whether the rack has the fewest points, if the unseen ones are shared out evenly."""
    rack = load(board.racks[seat])
    unseen = minus(minus(load(board.supply), load(board.table)), rack)
    theirs = points(unseen, board.joker_points) * _shortest_rack(board, seat)
    return points(rack, board.joker_points) * size(unseen) < theirs
