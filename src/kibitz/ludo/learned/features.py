"""What the network is told: sparse features of each player, and of each figure on the track.

feature   an index, which picks a row of weights, and a value; most values are 1
subject   whom features are about: a figure's slot, or PLAYER + a player
epsilon   the share of a player's choices that are expected to be made at random

Stored weights carry a hash of the two lists below. Rename a feature whose meaning changes.
"""

from itertools import accumulate
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.bits import count, lowest
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.ludo.learned.layers import Floats
from kibitz.ludo.learned.shots import hit_chance
from kibitz.ludo.rules.engine import (
    ABSENT,
    BY_FIGURES,
    ROW,
    SEATS,
    SLOTS,
    YARD,
    Board,
    Variant,
    are_opponents,
    blocks,
    count_finished,
    has_tries,
    in_goal,
    is_capturable,
    on_track,
    rank_of,
    seen_by,
    standing,
)

PLAYER, SUBJECTS = SLOTS, SLOTS + SEATS
MOST_FEATURES = 48  # of one subject
SCALE = 64  # a scale has a feature for each place or distance
NEAR = 12  # squares; nothing further ahead is told of
WAITS, FINISHERS = 4, 2  # how many turns to wait, and players who have finished, are told apart

# Each feature's name, and how many indices it takes.
PLAYER_FEATURES = {
    "place": SCALE,
    "circumstances": WAITS * (ROW + 1) * 2,  # turns to wait, figures in the yard, one on the start
    "settled": 16,
    "progress": 1,
    "hindmost": 1,
    "epsilon": 1,
    "rivals_epsilon": 1,
    "streak": 1,
    "tries": 1,
    "count_figures": 1,
    "fewer_figures": 3,
    "finished_players": FINISHERS,
    "house_rule": 8,  # by its order in the preset, with room for new ones
}
(
    PLACE,
    CIRCUMSTANCES,
    SETTLED,
    PROGRESS,
    HINDMOST,
    EPSILON,
    RIVALS_EPSILON,
    STREAK,
    TRIES,
    COUNT_FIGURES,
    FEWER_FIGURES,
    FINISHED_PLAYERS,
    HOUSE_RULE,
    PLAYER_INPUTS,
) = accumulate(PLAYER_FEATURES.values(), initial=0)

# The first scale of two is for opponents who roll before this player can get away.
FIGURE_FEATURES = {
    "square": SCALE,
    "attacker": 2 * SCALE,
    "yard_behind": 2 * SCALE,
    "target": NEAR + 1,
    "block": NEAR + 1,
    "own_ahead": NEAR + 1,
    "own_behind": NEAR + 1,
    "distance": 1,
    "sheltered": 1,
    "risk_now": 1,
    "risk_later": 1,
    "stake": 1,  # the risk, times the progress that would be lost
    "careless_risk": 1,  # the risk, times the epsilons of those who pose it
}
(
    SQUARE,
    ATTACKER,
    YARD_BEHIND,
    TARGET,
    BLOCK,
    OWN_AHEAD,
    OWN_BEHIND,
    DISTANCE,
    SHELTERED,
    RISK_NOW,
    RISK_LATER,
    STAKE,
    CARELESS_RISK,
    FIGURE_INPUTS,
) = accumulate(FIGURE_FEATURES.values(), initial=0)
FIGURE_SCALES = TARGET // SCALE


class Features(Struct):
    indices: Annotated[NDArray[np.int32], np.int32, SUBJECTS, MOST_FEATURES]
    values: Annotated[Floats, np.float32, SUBJECTS, MOST_FEATURES]
    counts: Annotated[NDArray[np.int64], np.int64, SUBJECTS]  # 0 for a figure off the track


@kernel(inline=True)
def _add(out: Features, subject: int, added: int, index: int, value: float) -> int:
    """Add to the `added` features of a subject, and return how many there now are."""
    at = np.uint64(subject), np.uint64(added)  # unsigned indices spare the test for negative ones
    out.indices[at], out.values[at] = index, value
    return added + (value != 0)


@kernel(inline=True)
def _progress(variant: Variant, place: int) -> float:
    return 0.0 if place == YARD else (min(place, variant.last) + 6) * (1 / 64)


@kernel(inline=True)
def _wait(variant: Variant, player: int, mover: int) -> int:
    """How many turns come before a player's."""
    return player - mover + variant.players * (player < mover)


@kernel
def extract_features(
    variant: Variant, board: Board, mover: int, streak: int, epsilons: Floats, out: Features
) -> None:
    """Write the features of the moment before `mover` rolls, for those who have not finished."""
    for player in range(variant.players):
        if rank_of(board, player):
            continue
        own_streak = streak * (player == mover)
        out.counts[PLAYER + player] = _of_player(
            variant, board, player, mover, own_streak, epsilons, out
        )
        for figure in range(variant.figures):
            slot = ROW * player + figure
            out.counts[slot] = 0
            if 0 <= board[player, figure] < variant.walk:
                out.counts[slot] = _of_figure(variant, board, slot, mover, epsilons, out)


@kernel(inline=True)
def _of_player(
    variant: Variant,
    board: Board,
    player: int,
    mover: int,
    streak: int,
    epsilons: Floats,
    out: Features,
) -> int:
    subject, row = PLAYER + player, board[player]
    n, progress, settled, rivals = 0, 0.0, 0, -float(epsilons[player])
    for other in range(variant.players):
        rivals += epsilons[other]
    for figure in range(ROW):
        place = row[figure]
        n = _add(out, subject, n, PLACE + min(place + 1, SCALE - 1), 1.0)
        progress += _progress(variant, place)
        settled |= (variant.goal <= place <= variant.last) << (place - variant.goal & 3)
    if variant.stacking:
        settled = in_goal(variant, row)
    waiting, on_start = count(standing(row, YARD)), standing(row, 0) != 0
    wait = min(_wait(variant, player, mover), WAITS - 1)
    circumstances = wait + WAITS * (waiting + (ROW + 1) * on_start)
    finished, house_rules = min(count_finished(board), FINISHERS), variant.house_rules
    n = _add(out, subject, n, CIRCUMSTANCES + circumstances, 1.0)
    n = _add(out, subject, n, SETTLED + settled, 1.0)
    n = _add(out, subject, n, PROGRESS, progress / 2)
    n = _add(out, subject, n, HINDMOST, _progress(variant, row[0]))
    n = _add(out, subject, n, EPSILON, float(epsilons[player]))
    n = _add(out, subject, n, RIVALS_EPSILON, rivals / (variant.players - 1))
    n = _add(out, subject, n, STREAK, streak / 2)
    n = _add(out, subject, n, TRIES, 1.0 * has_tries(variant, row))
    n = _add(out, subject, n, COUNT_FIGURES, 1.0 * (variant.scoring == BY_FIGURES))
    n = _add(out, subject, n, FEWER_FIGURES + 3 - variant.figures, 1.0 * (variant.figures < ROW))
    n = _add(out, subject, n, FINISHED_PLAYERS + finished - 1, 1.0 * (finished > 0))
    while house_rules:
        n = _add(out, subject, n, HOUSE_RULE + lowest(house_rules), 1.0)
        house_rules &= house_rules - 1
    return n


@kernel(inline=True)
def _of_figure(
    variant: Variant, board: Board, slot: int, mover: int, epsilons: Floats, out: Features
) -> int:
    player, figure = slot // ROW, slot % ROW
    place, wait = board[player, figure], _wait(variant, player, mover)
    capturable = is_capturable(variant, board[player], place)
    n = _add(out, slot, 0, SQUARE + place, 1.0)
    now = later = careless = 0.0
    for other in range(variant.players):
        if not are_opponents(variant, player, other):
            continue
        row, theirs = board[other], seen_by(variant, other, player, place)
        held, late = on_track(variant, row), _wait(variant, other, mover) > wait
        if theirs != ABSENT:
            attackers = held & (1 << theirs) - 1
            while attackers:
                n = _add(out, slot, n, ATTACKER + SCALE * late + theirs - lowest(attackers), 1.0)
                attackers &= attackers - 1
            n = _add(out, slot, n, YARD_BEHIND + SCALE * late + theirs, 1.0 * (row[0] == YARD))
            risk = 3 * hit_chance(variant, row, held, theirs) * capturable
            now, later = now + risk * (not late), later + risk * late
            careless += risk * np.float64(epsilons[other])
        pairs = blocks(variant, row)
        while held:
            gap = seen_by(variant, player, other, lowest(held)) - place
            kind = BLOCK if pairs >> lowest(held) & 1 else TARGET
            n = _add(out, slot, n, kind + gap, 1.0 * (0 <= gap <= NEAR))
            held &= held - 1
    if figure < ROW - 1:
        n = _add(out, slot, n, OWN_AHEAD + min(board[player, figure + 1] - place, NEAR), 1.0)
    if figure > 0 and board[player, figure - 1] != YARD:
        n = _add(out, slot, n, OWN_BEHIND + min(place - board[player, figure - 1], NEAR), 1.0)
    n = _add(out, slot, n, DISTANCE, 2 * _progress(variant, place))
    n = _add(out, slot, n, SHELTERED, 1.0 * (not capturable))
    n = _add(out, slot, n, RISK_NOW, now)
    n = _add(out, slot, n, RISK_LATER, later)
    n = _add(out, slot, n, STAKE, (2 * now + later) * _progress(variant, place))
    return _add(out, slot, n, CARELESS_RISK, careless)
