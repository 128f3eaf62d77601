"""How a person finds a play: put a tile down, fetch its partners, and mend what that breaks.

play   one rack tile laid, with whatever it takes to make the table whole again
sight  how many of the table's melds a player takes tiles from for one play; with 0 they only lay
       melds from the rack and add to ends
loose  the tiles that must still be placed: the one being tried, and the rests of broken melds

Steps are counted nearly as `explain.steps` words them: one for each meld that is made, added to,
split, or relieved of its joker. The search changes the melds in place, and puts them back if it
fails.
"""

from kibitz.core.chance import derive
from kibitz.core.native.bits import count, highest
from kibitz.core.native.jit import kernel
from kibitz.rummikub.bots.cover import CoverSearch, is_hopeless
from kibitz.rummikub.bots.melds import (
    ENDS,
    FACES,
    FED,
    FLAGS,
    GROWN,
    JOKERS,
    ROBBED,
    Melds,
    Row,
    add_joker,
    add_to,
    append,
    is_run,
    put,
    tidy,
)
from kibitz.rummikub.rules.bags import (
    EMPTY,
    EVERY_TILE,
    ONES,
    Bag,
    completions,
    down,
    load,
    minus,
    other_colours,
    partners,
    plus,
    recolour,
    store,
    take,
    up,
    with_jokers,
)

DEEPEST = 6  # a person's greatest sight. Such a keen player also looks for hidden jokers.
DEEP = 3  # from this sight on, it pays to ask first whether a tile is hopeless
NODES, KEEN_NODES = 400, 1200  # for one play: a person gives up on a tile that will not go


@kernel
def lay_what_shows(
    melds: Melds, search: CoverSearch, table: Bag, rack: Bag, sight: int, untried: int, seed: int
) -> Bag:
    """Make play after play, the plainest first and the rack's jokers last. Gives the tiles laid.

    Until a play is made, only the tiles in `untried` are tried. With a `seed`, the plays are tried
    in a random order instead.
    """
    left, looks, order = rack, 0, seed % 6
    whole, hopeless = plus(table, rack), 0
    while looks < (6 if left[3] else 3) and untried & left[0]:
        # A look goes to one of three depths, first without the jokers and then with them.
        stage = (looks + order) % (6 if left[3] else 3)
        offer, depth = with_jokers(left, left[3] * (stage >= 3)), stage % 3
        looks += 1
        if depth > sight:
            continue
        depth = sight if depth == 2 else depth
        tiles = untried & left[0] & ~hopeless & _hopeful(melds, offer, depth)
        while tiles:
            seed = derive(seed, 0) if seed else 0
            tile = _next_tile(tiles, left[0], melds.wrap, seed)
            tiles ^= tile
            must = minus(whole, take(left, tile, 0))
            if depth >= DEEP and is_hopeless(search, must, whole, tile):
                hopeless |= tile
                continue
            laid = play(melds, tile, offer, depth)
            if laid != EMPTY:
                left, untried = minus(left, laid), EVERY_TILE
                looks, order = 0, seed % 6
                break
    while not left[0] and left[3] and melds.steps > 0 and add_joker(melds):
        left = take(left, 0, 1)
    return minus(rack, left)


@kernel(inline=True)
def _next_tile(tiles: int, rack: int, wrap: int, seed: int) -> int:
    if seed:
        for _ in range(seed % count(tiles)):
            tiles &= tiles - 1
        return tiles & -tiles
    tiles = tiles & completions(rack, wrap) or tiles  # whole melds come before ends
    return 1 << highest(tiles & ONES << highest((tiles | other_colours(tiles)) & 2**13 - 1))


@kernel
def play(melds: Melds, tile: int, offer: Bag, sight: int) -> Bag:
    """Lay a tile, given as a mask, with any others of the offer that it needs. Gives them all."""
    melds.tried, steps = tile, min(melds.steps, 2 * sight + 1)
    found = _search(melds, take(offer, tile, 0), (tile, 0, 0, 0), sight, steps)
    return minus(offer, load(melds.rack)) if found else EMPTY


@kernel
def lay_all(melds: Melds, rack: Bag, sight: int) -> bool:
    """Look for a way out, by one search in which the whole rack is loose."""
    melds.tried = -1
    return _search(melds, EMPTY, rack, sight, melds.steps)


@kernel(inline=True)
def _search(melds: Melds, rack: Bag, loose: Bag, sight: int, steps: int) -> bool:
    """Place the loose tiles in so many of the turn's steps, or leave all as it was."""
    melds.is_keen = sight >= DEEPEST
    nodes = KEEN_NODES if melds.is_keen else NODES
    melds.nodes, melds.steps = nodes, melds.steps - steps
    found = _settle(melds, rack, loose, 0, 0, min(sight, DEEPEST), steps)
    melds.work += nodes - melds.nodes
    if found:
        tidy(melds, FED)
    else:
        melds.steps += steps
    return found


@kernel
def _settle(
    melds: Melds, rack: Bag, loose: Bag, trio: int, lacking: int, sight: int, steps: int
) -> bool:
    """Whether every loose tile can be placed, with help from the rack.

    If a meld of three is being made, `trio` is its row, and it is still `lacking` some faces.
    """
    melds.nodes -= 1
    if steps < 0 or melds.nodes < 0:
        return False
    size = melds.length
    rack, lacking = take(rack, lacking & ~loose[0], 0), lacking & ~(rack[0] & ~loose[0])
    loose, lacking = take(loose, lacking, 0), lacking & ~loose[0]

    if lacking:  # Fetch one more face: from a meld of the table, or else as a joker in hand.
        face, made = lacking & -lacking, load(melds.rows[trio])
        for index in range(melds.first, size):
            old = load(melds.rows[index])
            taken = face & old[FACES] & ~old[JOKERS] or _joker_to_take(melds, old)
            if taken and _may_rob(melds, old, sight):
                if taken & old[JOKERS]:
                    put(melds, trio, made[FACES], made[JOKERS] | face, made[FLAGS])
                rests, more = _rob(melds, index, taken)
                rests, still = plus(loose, rests), sight - (not old[FLAGS] & ROBBED)
                if _settle(melds, rack, rests, trio, lacking ^ face, still, steps - more):
                    return True
                store(melds.rows[index], old)
                store(melds.rows[trio], made)
                melds.length = size
        if not loose[3] + rack[3]:
            return False
        put(melds, trio, made[FACES], made[JOKERS] | face, made[FLAGS])
        rack, loose = take(rack, 0, int(not loose[3])), take(loose, 0, min(loose[3], 1))
        return _settle(melds, rack, loose, trio, lacking ^ face, sight, steps)

    if loose == EMPTY:
        return _finish(melds, rack, steps)

    ends, near, jokers = _survey(melds, plus(rack, loose), sight)
    if loose[0] & ~(ends | _with_partners(near, jokers, melds.wrap)):
        return False
    # The tile with the least hope goes first, so that a search that must fail does so early.
    hardest = loose[0] & ~ends & ~completions(plus(rack, loose)[0], melds.wrap)
    hardest = hardest & ~completions(near, melds.wrap) or hardest or loose[0] & ~ends or loose[0]
    tile = hardest & -hardest  # none if only jokers are loose
    loose, is_own = take(loose, tile, int(not tile)), tile == melds.tried
    # A tile that makes a meld within the rack goes there, and not on an end.
    in_meld = is_own and steps and size < melds.most and tile & completions(rack[0], melds.wrap)
    for index in range(melds.first, size if not in_meld and (tile & ends or not tile) else 0):
        old = load(melds.rows[index])
        if old[ENDS] & (tile or EVERY_TILE):
            add_to(melds, index, tile, old[FLAGS] | GROWN | FED * is_own)
            freed, more = 0, int(not old[FLAGS] & (FED if is_own else GROWN))
        elif tile & old[JOKERS] and sight and (is_own or not melds.locked_jokers):
            put(melds, index, old[FACES], old[JOKERS] ^ tile, old[FLAGS] | GROWN)
            freed, more = 1, 1
        else:
            continue
        if _settle(melds, rack, take(loose, 0, -freed), trio, lacking, sight - freed, steps - more):
            return True
        store(melds.rows[index], old)
        if not tile:  # one place is as good as another for a joker
            return False
    for pair in _pairs(tile, melds.wrap):
        if count(pair) == 2 and count(pair & ~near) <= jokers:
            append(melds, tile | pair, 0, GROWN | FED)
            if _settle(melds, rack, loose, size, pair, sight, steps - 1):
                return True
            melds.length = size
    return False


@kernel(inline=True)
def _finish(melds: Melds, rack: Bag, steps: int) -> bool:
    whole = 0
    for index in range(melds.length):
        whole += melds.rows[index, FACES] != 0
    if whole > melds.most:
        return False
    store(melds.rack, rack)
    melds.steps += steps  # those that were not needed
    return True


@kernel(inline=True)
def _hopeful(melds: Melds, hand: Bag, sight: int) -> int:
    """The tiles that have a place, or partners in sight."""
    melds.is_keen = sight >= DEEPEST
    ends, near, jokers = _survey(melds, hand, sight)
    return ends | _with_partners(near, jokers, melds.wrap)


@kernel
def _survey(melds: Melds, hand: Bag, sight: int) -> tuple[int, int, int]:
    """The tiles that a meld would take; the real tiles to be had; and how many jokers are."""
    ends, near, jokers = 0, hand[0], hand[3]
    for index in range(melds.first, melds.length):
        row = load(melds.rows[index])
        ends |= row[ENDS] | (row[JOKERS] if sight else 0)
        if _may_rob(melds, row, sight):
            near |= row[FACES] ^ row[JOKERS]
            jokers += _joker_to_take(melds, row) != 0
    return ends, near, jokers


@kernel(inline=True)
def _with_partners(near: int, jokers: int, wrap: int) -> int:
    """The tiles that make a meld of three with these tiles and so many jokers."""
    if not jokers:
        return completions(near, wrap)
    return partners(near, wrap) if jokers == 1 else EVERY_TILE


@kernel(inline=True)
def _pairs(tile: int, wrap: int) -> tuple[int, ...]:
    """The partners of a tile in each meld of three. Past the ends of a colour, some are missing."""
    above, below, x = up(tile, wrap), down(tile, wrap), recolour(tile)
    y = recolour(x)
    z = recolour(y)
    return above | up(above, wrap), above | below, below | down(below, wrap), x | y, x | z, y | z


@kernel(inline=True)
def _may_rob(melds: Melds, row: Row, sight: int) -> bool:
    if row[FLAGS] & GROWN or (row[JOKERS] and melds.locked_jokers):
        return False
    return sight > 0 or row[FLAGS] & ROBBED != 0


@kernel(inline=True)
def _joker_to_take(melds: Melds, row: Row) -> int:
    """The face of a joker that can be lifted off a meld, or for a keen player of any, or none."""
    faces, jokers, wrap = row[FACES], row[JOKERS], melds.wrap
    if melds.is_keen:
        return jokers & -jokers
    if not jokers or count(faces) == 3:
        return 0
    spare = jokers & ~(up(faces, wrap) & down(faces, wrap))
    return spare & -spare


@kernel
def _rob(melds: Melds, index: int, face: int) -> tuple[Bag, int]:
    """Take one face out of a meld. Gives the rests that come loose, and the steps that it adds."""
    faces, jokers, _, flags = load(melds.rows[index])
    lower, upper = 0, faces ^ face
    while is_run(faces) and down(lower | face, melds.wrap) & upper:
        lower |= down(lower | face, melds.wrap) & upper
        upper &= ~lower
    if count(lower) > count(upper):
        lower, upper = upper, lower
    stays, splits = upper if count(upper) >= 3 else 0, count(lower) >= 3
    put(melds, index, stays, jokers & stays, flags | ROBBED)
    if splits:
        append(melds, lower, jokers & lower, ROBBED)
    rests = upper ^ stays | (0 if splits else lower)
    return (rests & ~jokers, 0, 0, count(rests & jokers)), int(splits or flags & ROBBED != 0)
