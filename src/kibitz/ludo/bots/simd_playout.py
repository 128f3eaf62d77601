"""Random games with one die, played LANES at a time in vector instructions.

They are the very games that `playout` plays, several times as fast. The engine's lists and loops
cannot run in lanes, so this is the one place that says the rules a second time; a test compares
the two under every option.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import BOTS_INDEX, below, derive
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.ludo.bots.simd import LANES, Flags, Lanes, anywhere, load, store, where
from kibitz.ludo.rules.engine import ABSENT, OVER, YARD, Board, Law, one_die

Integers = NDArray[np.int64]

STUCK = -1  # the target of a figure that cannot move
MOVER, STREAK, DIE, CHOICE = range(4)


class Games(Struct):
    places: Annotated[NDArray[np.int8], np.int8, 16, LANES]  # by slot
    row: Annotated[NDArray[np.int8], np.int8, 4, LANES]  # the mover's figures
    targets: Annotated[NDArray[np.int8], np.int8, 4, LANES]  # of those
    turn: Annotated[NDArray[np.int8], np.int8, 4, LANES]
    numbers: Annotated[Integers, np.int64, LANES]
    seeds: Annotated[Integers, np.int64, LANES]
    bots: Annotated[Integers, np.int64, LANES]  # the half of `bot_seed` that a game keeps
    plies: Annotated[Integers, np.int64, LANES]


@kernel(allocates=False)
def play_games(law: Law, start: Board, seeds: Integers, games: Games, arrived: Integers) -> None:
    """Play a game for each seed, and add up how many figures each player brought to the goal."""
    for lane in range(LANES):
        _begin(start, seeds, games, lane, lane)
    begun, finished = LANES, 0
    while finished < len(seeds):
        for lane in range(LANES):
            games.turn[DIE, lane] = one_die(games.seeds[lane], games.plies[lane])
        store(games.turn, CHOICE, _list_moves(law, games))
        for lane in range(LANES):
            bits = derive(derive(games.bots[lane], games.plies[lane]), 0)
            games.turn[CHOICE, lane] = below(bits, games.turn[CHOICE, lane])
            games.plies[lane] += 1
        _move(law, games)
        for lane in range(LANES if anywhere(load(games.turn, MOVER) == OVER) else 0):
            if games.turn[MOVER, lane] == OVER:
                if games.numbers[lane] < len(seeds):
                    finished += 1
                    for slot in range(4 * law.players):
                        place = games.places[slot, lane]
                        arrived[games.numbers[lane], slot >> 2] += law.goal <= place <= law.last
                _begin(start, seeds, games, lane, begun)
                begun += 1


@kernel(inner=True, allocates=False)
def _begin(start: Board, seeds: Integers, games: Games, lane: int, number: int) -> None:
    """Once the seeds have run out, a lane idles on games that do not count."""
    games.numbers[lane], games.plies[lane] = number, 0
    games.seeds[lane] = seeds[number] if number < len(seeds) else number
    games.bots[lane] = derive(games.seeds[lane], BOTS_INDEX)
    games.turn[MOVER, lane] = games.turn[STREAK, lane] = 0
    for slot in range(16):
        games.places[slot, lane] = start[slot >> 2, slot & 3]


@kernel(inline=True, allocates=False)
def _shifted(law: Law, place: Lanes, seats: Lanes) -> Lanes:
    """A place on the track, as seen by the player who starts so many seats earlier."""
    theirs = place + seats * law.spacing
    return where(theirs < 0, theirs + law.track, theirs - where(theirs < law.track, 0, law.track))


@kernel(inline=True, allocates=False)
def _is_hit(law: Law, games: Games, slot: int, target: Lanes) -> Flags:
    """Whether the mover, landing on `target`, captures the figure in a slot."""
    seats = load(games.turn, MOVER) - (slot >> 2)
    place, exposed = load(games.places, slot), (target >= 0) & (target < law.walk)
    for corner in range(0, law.track * law.safe_squares, 13):
        exposed = exposed & (target != corner) & (target != corner + 8)
    return exposed & (seats != 0) & (place < law.walk) & (place == _shifted(law, target, seats))


@kernel(inline=True, allocates=False)
def _list_moves(law: Law, games: Games) -> Lanes:
    """Write the mover's row, and each figure's target or STUCK. Returns how many can move."""
    mover, die, row = load(games.turn, MOVER), load(games.turn, DIE), games.row
    for figure in range(4):
        place = load(games.places, figure)
        for player in range(1, 4):
            place = where(mover == player, load(games.places, 4 * player + figure), place)
        store(row, figure, place)
    may_move = (die != 6) | (load(games.turn, STREAK) * law.three_sixes != 2)
    for figure in range(4):
        origin = load(row, figure)
        target = where(origin == YARD, 0, origin + die)
        free = may_move & (origin != ABSENT) & (target <= law.last)
        free = free & ((origin != YARD) | (die == 6))
        for other in range(4):
            friend = load(row, other)
            if not law.stacking:
                free = free & (friend != target)
            if law.no_goal_jumping:
                free = free & ~((friend >= law.goal) & (origin < friend) & (friend <= target))
            if other == figure - 1:  # figures on one place have one move between them
                free = free & (friend != origin)
        store(games.targets, figure, where(free, target, STUCK))
        if law.must_enter:
            may_move = may_move & ~(free & (origin == YARD))
        if law.must_clear_start:
            may_move = may_move & ~(free & (origin == 0) & (load(row, 0) == YARD))
    if law.blocks:
        _heed_blocks(law, games)
    if law.must_capture:
        _keep_captures(law, games)
    count = die * 0
    for figure in range(4):
        count = count + where(load(games.targets, figure) != STUCK, 1, 0)
    return count


@kernel(inline=True, allocates=False)
def _heed_blocks(law: Law, games: Games) -> None:
    for other in range(law.players):
        seats = (load(games.turn, MOVER) - other) * -1
        for slot in range(4 * other, 4 * other + 3):
            place = load(games.places, slot)
            wall, is_pair = _shifted(law, place, seats), place == load(games.places, slot + 1)
            blocks = is_pair & (seats != 0) & (place >= 0) & (place < law.walk) & (wall < law.walk)
            for figure in range(4):
                origin, target = load(games.row, figure), load(games.targets, figure)
                stopped = blocks & (origin < wall) & (wall <= target)
                store(games.targets, figure, where(stopped, STUCK, target))


@kernel(inline=True, allocates=False)
def _keep_captures(law: Law, games: Games) -> None:
    captures = load(games.turn, DIE) * 0  # a bit for each figure
    for figure in range(4):
        for slot in range(4 * law.players):
            hit = _is_hit(law, games, slot, load(games.targets, figure))
            captures = captures | where(hit, 1 << figure, 0)
    for figure in range(4):
        stays = (captures == 0) | (captures & 1 << figure != 0)
        store(games.targets, figure, where(stays, load(games.targets, figure), STUCK))


@kernel(inline=True, allocates=False)
def _move(law: Law, games: Games) -> None:
    """Make the chosen move, and pass the turn on."""
    mover, choice, places = load(games.turn, MOVER), load(games.turn, CHOICE), games.places
    landing, captured = choice * 0 + STUCK, mover != mover
    for figure in range(4):
        target = load(games.targets, figure)
        chosen = (target != STUCK) & (choice == 0)
        store(games.row, figure, where(chosen, target, load(games.row, figure)))
        landing, choice = where(chosen, target, landing), choice - where(target != STUCK, 1, 0)
    for player in range(law.players):
        for figure in range(4):
            slot = 4 * player + figure
            place = where(mover == player, load(games.row, figure), load(places, slot))
            hit = _is_hit(law, games, slot, landing)
            store(places, slot, where(hit, YARD, place))
            captured = captured | hit
        for first, second in (0, 1), (2, 3), (0, 2), (1, 3), (1, 2):  # a sorting network
            one, other = load(places, 4 * player + first), load(places, 4 * player + second)
            store(places, 4 * player + first, where(one < other, one, other))
            store(places, 4 * player + second, where(one < other, other, one))
    _next_roller(law, games, landing, captured)


@kernel(inline=True, allocates=False)
def _next_roller(law: Law, games: Games, landing: Lanes, captured: Flags) -> None:
    mover, streak = load(games.turn, MOVER), load(games.turn, STREAK)
    again = counts = (load(games.turn, DIE) == 6) & (streak * law.three_sixes != 2)
    if not law.three_sixes:
        counts = mover != mover
    if law.bonus_rolls:
        again = again | captured | (landing == law.last)
    if law.tries:
        stuck = landing == STUCK
        for figure in range(law.figures):
            place, packed = load(games.row, figure), law.last - (law.figures - 1 - figure)
            stuck = stuck & ((place == YARD) | (place == packed))
        counts = stuck & (streak < 2)
        again = counts | again & ~stuck
    roller = where(again, mover, where(mover + 1 < law.players, mover + 1, 0))
    for player in range(law.players):
        roller = where(load(games.places, 4 * player) >= law.goal, OVER, roller)
    store(games.turn, MOVER, roller)
    store(games.turn, STREAK, where(counts, streak + 1, 0))
