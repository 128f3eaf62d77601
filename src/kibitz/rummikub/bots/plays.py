"""The plays that a policy chooses among, on bags of tiles: an opening, the most, and the least."""

from kibitz.core.native.bits import count, highest, lowest
from kibitz.core.native.jit import kernel
from kibitz.rummikub.bots.board import SIGHT, Board, is_engine, unseen_by
from kibitz.rummikub.bots.cover import CoverSearch, fits, is_hopeless, melds_worth
from kibitz.rummikub.bots.melds import copy
from kibitz.rummikub.bots.rearranging import DEEP, play
from kibitz.rummikub.rules.bags import (
    EMPTY,
    ONES,
    Bag,
    completions,
    copies,
    load,
    minus,
    one,
    other_colours,
    partners,
    plus,
    size,
    take,
    up,
    with_jokers,
    worth,
)
from kibitz.rummikub.rules.tiles import JOKER

# What a play costs, as tuned in self-play. For each unseen tile: that it then makes a meld with two
# of the table's, is near one, or can really be laid. For each tile laid: any; a joker; a second
# copy, which opens no new place. And that the play lets the opponent go out.
COMPLETES, IS_NEAR, FITS = 4, 1, 10
A_TILE, A_JOKER, A_COPY = 30, 200, -10
FATAL = 1 << 20


@kernel
def any_opening(board: Board, rack: Bag, single: bool) -> Bag:
    """An opening with the fewest jokers, if there is one; if `single`, of one meld."""
    search = board.search
    for jokers in range(rack[3] + 1 if board.joker_opening else 1):
        have = with_jokers(rack, jokers)
        if single:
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
def cheapest_opening(board: Board, seat: int, offer: Bag) -> Bag:
    best = any_opening(board, offer, board.single_meld_opening)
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
def lay_fewest(board: Board, seat: int, offer: Bag) -> Bag:
    """The small play, from these tiles of the rack, that is of least use to the others."""
    best, least, first, best_helpers = EMPTY, 2 * FATAL, 0, EMPTY
    copy(board.melds, board.undo)
    for stage in range(3 if offer[3] else 2):  # a tile alone, with others, with jokers too
        untried = offer[0]
        while untried:
            tile = one(lowest(untried))
            untried &= untried - 1
            if _rough_cost(board, seat, tile) >= least:
                continue
            helpers = with_jokers(offer, offer[3] * (stage == 2)) if stage else tile
            laid = lay_tile(board, seat, tile[0], helpers)
            if laid != EMPTY:
                copy(board.undo, board.melds)
                cost = _cost(board, seat, laid)
                if cost < least:
                    best, least, first, best_helpers = laid, cost, tile[0], helpers
        if least < FATAL // 2:
            break
    if not is_engine(board, seat):  # a person's play must be made on the melds
        return lay_tile(board, seat, first, best_helpers) if first else EMPTY
    return one(JOKER) if best == EMPTY and offer[3] and board.table[0] else best


@kernel
def lay_tile(board: Board, seat: int, tile: int, offer: Bag) -> Bag:
    """Lay a tile, given as a mask, with any others of the offer that it needs. Gives them all."""
    search, table, sight = board.search, load(board.table), board.strategies[seat, SIGHT]
    must, have = plus(table, (tile, 0, 0, 0)), plus(table, offer)
    if not is_engine(board, seat):
        laid = play(board.melds, tile, offer, 0)
        if laid != EMPTY or not sight or (sight >= DEEP and is_hopeless(search, must, have, tile)):
            return laid
        return play(board.melds, tile, offer, sight)
    search.conflicts = tile
    if not fits(search, must, have):
        return EMPTY
    laid = minus(minus(have, load(search.left)), table)
    return with_jokers(laid, max(laid[3], 0))


@kernel
def _rough_cost(board: Board, seat: int, laid: Bag) -> int:
    wrap, table, unseen = board.search.wrap, load(board.table), unseen_by(board, seat)
    cost = COMPLETES * copies(unseen, completions(table[0] | laid[0], wrap))
    cost += IS_NEAR * copies(unseen, partners(table[0] | laid[0], wrap))
    return cost + A_TILE * size(laid) + A_JOKER * laid[3] + A_COPY * count(laid[0] & table[0])


@kernel(inline=True)
def _cost(board: Board, seat: int, laid: Bag) -> int:
    search, unseen, cost = board.search, unseen_by(board, seat), _rough_cost(board, seat, laid)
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
