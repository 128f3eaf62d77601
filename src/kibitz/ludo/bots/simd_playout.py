"""Random games with one die, played LANES at a time in vector instructions.

They are the very games that `playout` plays, several times as fast. The engine's lists and loops
cannot run in lanes, so this is the one place that says the rules a second time. It `can_play`
only those that it knows, and a test compares the two under each of them.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import BOTS_INDEX, below, derive
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.ludo.bots.simd import LANES, Flags, Lanes, anywhere, load, store, where
from kibitz.ludo.rules.engine import (
    ABSENT,
    BY_FIGURES,
    FRONT_SEATS,
    OVER,
    YARD,
    Board,
    Variant,
    one_die,
)
from kibitz.ludo.rules.presets import Rules, switched_on

Integers = NDArray[np.int64]

STUCK = -1  # the target of a figure that cannot move
MOVER, STREAK, DIE, CHOICE = range(4)
KNOWN_RULES = {
    *("three_tries", "must_capture", "no_goal_jumping"),
    *("three_sixes", "safe_squares", "bonus_rolls", "no_blocks"),
}


def can_play(rules: Rules) -> bool:
    is_plain = rules.dice == 1 and rules.players <= FRONT_SEATS and rules.scoring != "places"
    return is_plain and switched_on(rules) <= KNOWN_RULES


class Games(Struct):
    places: Annotated[NDArray[np.int8], np.int8, 16, LANES]  # by slot
    row: Annotated[NDArray[np.int8], np.int8, 4, LANES]  # the mover's figures
    targets: Annotated[NDArray[np.int8], np.int8, 4, LANES]  # of those
    turn: Annotated[NDArray[np.int8], np.int8, 4, LANES]
    numbers: Annotated[Integers, np.int64, LANES]
    seeds: Annotated[Integers, np.int64, LANES]
    bots: Annotated[Integers, np.int64, LANES]  # the half of `bot_seed` that a game keeps
    plies: Annotated[Integers, np.int64, LANES]


@kernel
def play_games(
    variant: Variant, start: Board, seeds: Integers, games: Games, scores: NDArray[np.float64]
) -> None:
    """Play a game for each seed, and write each player's score."""
    for lane in range(LANES):
        _begin(start, seeds, games, lane, lane)
    begun, finished = LANES, 0
    while finished < len(seeds):
        for lane in range(LANES):
            games.turn[DIE, lane] = one_die(games.seeds[lane], games.plies[lane])
        store(games.turn, CHOICE, _list_moves(variant, games))
        for lane in range(LANES):
            bits = derive(derive(games.bots[lane], games.plies[lane]), 0)
            games.turn[CHOICE, lane] = below(bits, games.turn[CHOICE, lane])
            games.plies[lane] += 1
        _move(variant, games)
        for lane in range(LANES if anywhere(load(games.turn, MOVER) == OVER) else 0):
            if games.turn[MOVER, lane] == OVER:
                if games.numbers[lane] < len(seeds):
                    finished += 1
                    _score(variant, games.places[:, lane], scores[games.numbers[lane]])
                _begin(start, seeds, games, lane, begun)
                begun += 1


@kernel(inline=True)
def _score(variant: Variant, places: NDArray[np.int8], scores: NDArray[np.float64]) -> None:
    for player in range(variant.players):
        arrived = 0
        for slot in range(4 * player, 4 * player + variant.figures):
            arrived += places[slot] >= variant.goal
        scores[player] = arrived if variant.scoring == BY_FIGURES else arrived // variant.figures


@kernel
def _begin(start: Board, seeds: Integers, games: Games, lane: int, number: int) -> None:
    """Once the seeds have run out, a lane idles on games that do not count."""
    games.numbers[lane], games.plies[lane] = number, 0
    games.seeds[lane] = seeds[number] if number < len(seeds) else number
    games.bots[lane] = derive(games.seeds[lane], BOTS_INDEX)
    games.turn[MOVER, lane] = games.turn[STREAK, lane] = 0
    for slot in range(16):
        games.places[slot, lane] = start[slot >> 2, slot & 3]


@kernel(inline=True)
def _shifted(variant: Variant, place: Lanes, seats: Lanes) -> Lanes:
    """A place on the track, as seen by the player who starts so many seats earlier."""
    theirs = place + seats * variant.spacing
    return where(
        theirs < 0, theirs + variant.track, theirs - where(theirs < variant.track, 0, variant.track)
    )


@kernel(inline=True)
def _is_hit(variant: Variant, games: Games, slot: int, target: Lanes) -> Flags:
    """Whether the mover, landing on `target`, captures the figure in a slot."""
    seats = load(games.turn, MOVER) - (slot >> 2)
    place, exposed = load(games.places, slot), (target >= 0) & (target < variant.walk)
    for corner in range(0, variant.track * variant.safe_squares, 13):
        exposed = exposed & (target != corner) & (target != corner + 8)
    return (
        exposed
        & (seats != 0)
        & (place < variant.walk)
        & (place == _shifted(variant, target, seats))
    )


@kernel(inline=True)
def _list_moves(variant: Variant, games: Games) -> Lanes:
    """Write the mover's row, and each figure's target or STUCK. Returns how many can move."""
    mover, die, row = load(games.turn, MOVER), load(games.turn, DIE), games.row
    for figure in range(4):
        place = load(games.places, figure)
        for player in range(1, 4):
            place = where(mover == player, load(games.places, 4 * player + figure), place)
        store(row, figure, place)
    may_move = (die != 6) | (load(games.turn, STREAK) * variant.three_sixes != 2)
    for figure in range(4):
        origin = load(row, figure)
        target = where(origin == YARD, 0, origin + die)
        free = may_move & (origin != ABSENT) & (target <= variant.last)
        free = free & ((origin != YARD) | (die == 6))
        for other in range(4):
            friend = load(row, other)
            if not variant.stacking:
                free = free & (friend != target)
            if variant.no_goal_jumping:
                free = free & ~((friend >= variant.goal) & (origin < friend) & (friend <= target))
            if other == figure - 1:  # figures on one place have one move between them
                free = free & (friend != origin)
        store(games.targets, figure, where(free, target, STUCK))
        if variant.must_enter:
            may_move = may_move & ~(free & (origin == YARD))
        if variant.must_clear_start:
            may_move = may_move & ~(free & (origin == 0) & (load(row, 0) == YARD))
    if variant.stacking and not variant.no_blocks:
        _heed_blocks(variant, games)
    if variant.must_capture:
        _keep_captures(variant, games)
    count = die * 0
    for figure in range(4):
        count = count + where(load(games.targets, figure) != STUCK, 1, 0)
    return count


@kernel(inline=True)
def _heed_blocks(variant: Variant, games: Games) -> None:
    for other in range(variant.players):
        seats = (load(games.turn, MOVER) - other) * -1
        for slot in range(4 * other, 4 * other + 3):
            place = load(games.places, slot)
            wall, is_pair = _shifted(variant, place, seats), place == load(games.places, slot + 1)
            blocks = (
                is_pair
                & (seats != 0)
                & (place >= 0)
                & (place < variant.walk)
                & (wall < variant.walk)
            )
            for figure in range(4):
                origin, target = load(games.row, figure), load(games.targets, figure)
                stopped = blocks & (origin < wall) & (wall <= target)
                store(games.targets, figure, where(stopped, STUCK, target))


@kernel(inline=True)
def _keep_captures(variant: Variant, games: Games) -> None:
    captures = load(games.turn, DIE) * 0  # a bit for each figure
    for figure in range(4):
        for slot in range(4 * variant.players):
            hit = _is_hit(variant, games, slot, load(games.targets, figure))
            captures = captures | where(hit, 1 << figure, 0)
    for figure in range(4):
        stays = (captures == 0) | (captures & 1 << figure != 0)
        store(games.targets, figure, where(stays, load(games.targets, figure), STUCK))


@kernel(inline=True)
def _move(variant: Variant, games: Games) -> None:
    """Make the chosen move, and pass the turn on."""
    mover, choice, places = load(games.turn, MOVER), load(games.turn, CHOICE), games.places
    landing, captured = choice * 0 + STUCK, mover != mover
    for figure in range(4):
        target = load(games.targets, figure)
        chosen = (target != STUCK) & (choice == 0)
        store(games.row, figure, where(chosen, target, load(games.row, figure)))
        landing, choice = where(chosen, target, landing), choice - where(target != STUCK, 1, 0)
    for player in range(variant.players):
        for figure in range(4):
            slot = 4 * player + figure
            place = where(mover == player, load(games.row, figure), load(places, slot))
            hit = _is_hit(variant, games, slot, landing)
            store(places, slot, where(hit, YARD, place))
            captured = captured | hit
        for first, second in (0, 1), (2, 3), (0, 2), (1, 3), (1, 2):  # a sorting network
            one, other = load(places, 4 * player + first), load(places, 4 * player + second)
            store(places, 4 * player + first, where(one < other, one, other))
            store(places, 4 * player + second, where(one < other, other, one))
    _next_roller(variant, games, landing, captured)


@kernel(inline=True)
def _next_roller(variant: Variant, games: Games, landing: Lanes, captured: Flags) -> None:
    mover, streak = load(games.turn, MOVER), load(games.turn, STREAK)
    again = counts = (load(games.turn, DIE) == 6) & (streak * variant.three_sixes != 2)
    if not variant.three_sixes:
        counts = mover != mover
    if variant.bonus_rolls:
        again = again | captured | (landing == variant.last)
    if variant.three_tries:
        stuck = landing == STUCK
        for figure in range(variant.figures):
            place, packed = load(games.row, figure), variant.last - (variant.figures - 1 - figure)
            stuck = stuck & ((place == YARD) | (place == packed))
        counts = stuck & (streak < 2)
        again = counts | again & ~stuck
    roller = where(again, mover, where(mover + 1 < variant.players, mover + 1, 0))
    for player in range(variant.players):
        roller = where(load(games.places, 4 * player) >= variant.goal, OVER, roller)
    store(games.turn, MOVER, roller)
    store(games.turn, STREAK, where(counts, streak + 1, 0))
