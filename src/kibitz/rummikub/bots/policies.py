"""How each kind of player moves in a playout: compiled, on bags of tiles.

A policy returns the tiles that it lays, and none to draw. It looks only at what its player knows.
"""

from typing import Annotated

import numpy as np

from kibitz.core.native.bits import count, highest, lowest
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.rummikub.bots.cover import MOST_MELDS, CoverSearch, Ints, fits, melds_worth
from kibitz.rummikub.rules.bags import (
    EMPTY,
    ONES,
    Bag,
    completions,
    copies,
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
from kibitz.rummikub.rules.tiles import JOKER

CASUAL, GREEDY, EXPERT = range(3)
MOST_PLAYERS = 6
MOST_TILES = 3 * JOKER + 6
ONE_MELD = 5  # the tiles that a turn may lay, in place of the rule `one_new_meld`
FEW_TILES = 4  # a greedy player with no more first looks for a way out, which `lay_most` can miss
ALARM = 1  # an opponent's tiles, at which an expert who counts points unloads

# What a play costs, as tuned in self-play. For each unseen tile: that it then makes a meld with two
# of the table's, is near one, or can really be laid. For each tile laid: any; a joker; a second
# copy, which opens no new place. And that the play lets the opponent go out.
COMPLETES, IS_NEAR, FITS = 4, 1, 10
A_TILE, A_JOKER, A_COPY = 30, 200, -10
FATAL = 1 << 20


class Board(Struct):
    """A game in a playout: its rules, its players and its state."""

    search: CoverSearch
    melds: Annotated[Ints, np.int64, MOST_MELDS]  # the table, as a casual player sees it
    jokers: Annotated[Ints, np.int64, MOST_MELDS]

    players: Annotated[int, np.int64]
    supply: Annotated[Ints, np.int64, 4]  # the whole set
    opening: Annotated[int, np.int64]
    joker_points: Annotated[int, np.int64]
    single_meld_opening: Annotated[bool, np.bool_]
    joker_opening: Annotated[bool, np.bool_]
    play_after_opening: Annotated[bool, np.bool_]
    one_new_meld: Annotated[bool, np.bool_]
    last_round: Annotated[bool, np.bool_]

    policies: Annotated[Ints, np.int64, MOST_PLAYERS]
    holds: Annotated[Ints, np.int64, MOST_PLAYERS]  # an expert draws by choice with fewer tiles
    for_score: Annotated[Ints, np.int64, MOST_PLAYERS]  # whether an expert counts points
    careful: Annotated[bool, np.bool_]  # whether plays are costed by `FITS`: too slow for playouts

    table: Annotated[Ints, np.int64, 4]
    racks: Annotated[Ints, np.int64, MOST_PLAYERS, 4]
    opened: Annotated[Ints, np.int64, MOST_PLAYERS]
    passes: Annotated[int, np.int64]
    pool_size: Annotated[int, np.int64]
    pool: Annotated[Ints, np.int64, MOST_TILES]  # as it was dealt
    dealt: Annotated[int, np.int64]  # its size then
    drawn: Annotated[Ints, np.int64, MOST_TILES]
    next_draw: Annotated[Ints, np.int64, MOST_PLAYERS]


@kernel
def choose(board: Board, seat: int) -> Bag:
    search, policy = board.search, board.policies[seat]
    table, rack = load(board.table), load(board.racks[seat])
    most = ONE_MELD if board.one_new_meld else MOST_TILES
    opening = EMPTY
    if not board.opened[seat]:
        opening = lay_fewest(board, seat, rack) if policy == EXPERT else any_opening(board, rack)
        if opening == EMPTY or board.one_new_meld:
            return opening
        rack = minus(rack, opening)
        if board.play_after_opening:
            table = plus(table, opening)
        else:  # more melds may join the opening's, but a single one must stay whole
            table = EMPTY if board.single_meld_opening else opening
            rack = with_jokers(rack, rack[3] * board.joker_opening)
    if policy == CASUAL and rack[0]:
        return plus(opening, lay_what_shows(board, table, rack, rack[0], most))
    whole, search.conflicts = plus(table, rack), 0
    looks = size(rack) <= (most if policy == EXPERT else FEW_TILES)
    if looks and fits(search, whole, whole):
        return plus(opening, rack)
    if policy != EXPERT or _unloads(board, seat):
        return plus(opening, lay_most(search, table, rack, most))
    if _waits(board, seat, opening):
        return EMPTY
    return opening if opening != EMPTY else lay_fewest(board, seat, rack)


@kernel
def any_opening(board: Board, rack: Bag) -> Bag:
    """An opening with the fewest jokers, if there is one."""
    search = board.search
    for jokers in range(rack[3] + 1 if board.joker_opening else 1):
        have = with_jokers(rack, jokers)
        if board.single_meld_opening:
            meld = _one_meld_worth(have, board.opening, search.wrap)
            if meld:
                return meld & have[0], 0, 0, count(meld & ~have[0])
        else:
            laid = melds_worth(search, have, board.opening)
            if laid != EMPTY:
                return laid
    return EMPTY


@kernel(inline=True)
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


@kernel
def lay_most(search: CoverSearch, table: Bag, rack: Bag, most: int) -> Bag:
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


@kernel
def lay_what_shows(board: Board, table: Bag, rack: Bag, untried: int, most: int) -> Bag:
    """For each tile in `untried`, take up only the melds that it could lie beside."""
    search, melds, faces = board.search, board.melds, board.jokers
    laid, arranged = EMPTY, False
    while untried and size(laid) < most:
        tile = 1 << highest(untried)
        untried ^= tile
        now, held = plus(table, laid), minus(rack, laid)
        has_partners = now[3] + held[3] or tile & completions(now[0] | held[0], search.wrap)
        if not (tile & held[0] and has_partners):
            continue
        # The cover's own melds stand in for those on the table.
        if not arranged:
            if not fits(search, now, now):
                break
            for index in range(size(now) // 3 + 1):
                melds[index], faces[index] = search.melds[index], search.jokers[index]
            arranged = True
        near, spare, beside = EMPTY, now[3], neighbours(tile, search.wrap)
        for index in range(MOST_MELDS):
            meld, jokers = melds[index], faces[index]
            if not meld:
                break
            spare -= count(jokers)
            if meld & beside or jokers & tile:
                near = plus(near, (meld & ~jokers, 0, 0, count(jokers)))
        have = plus(with_jokers(near, near[3] + spare), held)
        search.conflicts = tile
        if fits(search, plus(near, (tile, 0, 0, 0)), have):
            left = load(search.left)
            laid = plus(laid, minus(held, with_jokers(left, min(left[3], held[3]))))
            untried, arranged = minus(rack, laid)[0], False
    return rack if laid != EMPTY and with_jokers(laid, rack[3]) == rack else laid


@kernel
def lay_fewest(board: Board, seat: int, offer: Bag) -> Bag:
    """The small play, from these tiles of the rack, that is of least use to the others."""
    if not board.opened[seat]:
        return _cheapest_opening(board, seat, offer)
    search, table = board.search, load(board.table)
    best, least = EMPTY, 2 * FATAL
    for stage in range(3 if offer[3] else 2):  # a tile alone, with others, with jokers too
        untried = offer[0]
        while untried:
            tile = one(lowest(untried))
            untried &= untried - 1
            if _rough_cost(board, seat, tile) >= least:
                continue
            have = plus(table, with_jokers(offer, offer[3] * (stage == 2)) if stage else tile)
            search.conflicts = tile[0]
            if fits(search, plus(table, tile), have):
                laid = minus(minus(have, load(search.left)), table)
                laid = with_jokers(laid, max(laid[3], 0))
                cost = _cost(board, seat, laid)
                if cost < least:
                    best, least = laid, cost
        if least < FATAL // 2:
            break
    return one(JOKER) if best == EMPTY and offer[3] and table[0] else best


@kernel(inline=True)
def _cheapest_opening(board: Board, seat: int, offer: Bag) -> Bag:
    best = any_opening(board, offer)
    if best == EMPTY:
        return best
    least = _rough_cost(board, seat, best)
    for tile in range(JOKER):
        for meld in board.search.melds_through[tile]:
            laid = meld & offer[0], 0, 0, count(meld & ~offer[0])
            if meld & -meld == 1 << tile and laid[3] <= best[3] and worth(meld) >= board.opening:
                cost = _rough_cost(board, seat, laid)
                if cost < least:
                    best, least = laid, cost
    return best


@kernel
def _rough_cost(board: Board, seat: int, laid: Bag) -> int:
    wrap, table, unseen = board.search.wrap, load(board.table), _unseen(board, seat)
    cost = COMPLETES * copies(unseen, completions(table[0] | laid[0], wrap))
    cost += IS_NEAR * copies(unseen, partners(table[0] | laid[0], wrap))
    return cost + A_TILE * size(laid) + A_JOKER * laid[3] + A_COPY * count(laid[0] & table[0])


@kernel(inline=True)
def _cost(board: Board, seat: int, laid: Bag) -> int:
    search, unseen, cost = board.search, _unseen(board, seat), _rough_cost(board, seat, laid)
    table = plus(load(board.table), laid)
    if board.players == 2 and not board.pool_size:  # the unseen tiles are the other rack
        return cost + FATAL * fits(search, plus(table, unseen), plus(table, unseen))
    untried = unseen[0] if board.careful else 0
    while untried:
        tile = one(lowest(untried))
        untried &= untried - 1
        search.conflicts = tile[0]
        if fits(search, plus(table, tile), plus(table, tile)):
            cost += FITS * copies(unseen, tile[0])
    return cost


@kernel(inline=True)
def _waits(board: Board, seat: int, opening: Bag) -> bool:
    """Whether an expert draws, or passes, even if it has a play."""
    rack = load(board.racks[seat])
    if size(rack) >= board.holds[seat]:
        return False
    if opening == EMPTY:
        has_another_turn = board.players > 2 and board.passes < board.players - 1
        return board.pool_size > 0 or has_another_turn or _leads(board, seat)
    if board.pool_size <= 2 * board.players or (size(opening) <= 4 and not opening[3]):
        return False
    # A dear opening can wait until the rack and the table nearly fit.
    whole = plus(load(board.table), rack)
    stranded = count(whole[0] & ~completions(whole[0], board.search.wrap)) - whole[3]
    return stranded > (1 if opening[3] else 2)


@kernel(inline=True)
def _unloads(board: Board, seat: int) -> bool:
    """Whether an expert lays all that it can."""
    if board.one_new_meld or (board.last_round and not board.pool_size):
        return True
    return bool(board.for_score[seat]) and _shortest_rack(board, seat) <= ALARM


@kernel(inline=True)
def _leads(board: Board, seat: int) -> bool:
    """Whether the rack has the fewest points, if the unseen ones are shared out evenly."""
    rack, unseen = load(board.racks[seat]), _unseen(board, seat)
    theirs = points(unseen, board.joker_points) * _shortest_rack(board, seat)
    return points(rack, board.joker_points) * size(unseen) < theirs


@kernel(inline=True)
def _shortest_rack(board: Board, seat: int) -> int:
    shortest = MOST_TILES
    for other in range(board.players):
        if other != seat:
            shortest = min(shortest, size(load(board.racks[other])))
    return shortest


@kernel(inline=True)
def _unseen(board: Board, seat: int) -> Bag:
    return minus(minus(load(board.supply), load(board.table)), load(board.racks[seat]))
