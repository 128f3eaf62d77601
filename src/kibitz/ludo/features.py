"""What the value function is told of each player, besides the places of their figures.

The shipped weights depend on every line here: after a change, retrain them.
"""

import numpy as np
from numpy.typing import NDArray

from kibitz.core.bits import count
from kibitz.core.jit import kernel
from kibitz.ludo.danger import held_by, is_capturable, threat, trail, within
from kibitz.ludo.engine import ABSENT, YARD, Board, Law, has_tries, seen_by

Floats = NDArray[np.float32]

FEATURES = 32
(
    PROGRESS,  # of the hindmost figure; the next three features are the others'
    _,
    _,
    _,
    TOTAL,
    WAITING,
    ARRIVED,
    HAS_TRIES,
    DANGER_NOW,  # from players who roll before this one can get away
    STAKE_NOW,  # a stake is a danger times the progress that would be lost
    DANGER_LATER,
    STAKE_LATER,
    CHASED,  # stakes again, by opponents within two rolls, within four, and anywhere behind
    FOLLOWED,
    EXPOSED,
    HITTING,
    PRIZE,
    CHASING,
    BLOCKING,
    BLOCKED,
    TO_ROLL,
    WAIT,
    STREAK,
    BEST_RIVAL,
    MEAN_RIVAL,
    RIVAL_HINDMOST,
    RIVALS_WAITING,
    FEWER_FIGURES,
    COUNT_FIGURES,
    CAPTURE_RULE,
    MOVING_RULE,
    THIRD_RULE,
) = range(FEATURES)


@kernel(allocates=False)
def encode(law: Law, board: Board, mover: int, streak: int, features: Floats) -> None:
    """Fill `features[player]` for the moment before `mover` rolls."""
    for player in range(law.players):
        _describe(law, board, player, mover, streak, features[player])
    for other in range(law.players):
        held = held_by(law, board[other])
        for player in range(law.players):
            if player != other:
                _compare(law, features[player], features[other])
                _confront(law, board, player, other, held, features)


@kernel(inline=True, allocates=False)
def _progress(law: Law, place: int) -> float:
    return 0.0 if place == YARD else (min(place, law.last) + 6) * (1 / 64)


@kernel(inline=True, allocates=False)
def _describe(law: Law, board: Board, player: int, mover: int, streak: int, own: Floats) -> None:
    for feature in range(FEATURES):
        own[feature] = 0
    for figure in range(4):
        place = board[player, figure]
        own[PROGRESS + figure] = _progress(law, place)
        own[TOTAL] += _progress(law, place) / 2
        own[WAITING] += (place == YARD) / 2
        own[ARRIVED] += (place >= law.walk) / 2
    own[HAS_TRIES] = has_tries(law, board[player])
    own[TO_ROLL] = player == mover
    own[WAIT] = (player - mover + law.players * (player < mover)) / 4
    own[STREAK] = streak * (player == mover) / 2
    own[FEWER_FIGURES] = (4 - law.figures) / 2
    own[COUNT_FIGURES] = law.count_figures
    # A house rule belongs to one preset, and each preset has its own weights, so they can share.
    own[CAPTURE_RULE] = law.must_capture + law.bonus_rolls
    own[MOVING_RULE] = law.no_goal_jumping + law.stacking - law.blocks
    own[THIRD_RULE] = law.safe_squares + (law.tries > 0)


@kernel(inline=True, allocates=False)
def _compare(law: Law, own: Floats, rival: Floats) -> None:
    own[BEST_RIVAL] = max(own[BEST_RIVAL], rival[TOTAL])
    own[MEAN_RIVAL] += rival[TOTAL] / 2
    own[RIVAL_HINDMOST] = max(own[RIVAL_HINDMOST], rival[PROGRESS])
    own[RIVALS_WAITING] += rival[WAITING] / 2


@kernel(inline=True, allocates=False)
def _confront(law: Law, board: Board, player: int, other: int, held: int, features: Floats) -> None:
    """Add what `other`, who holds these places, can do to `player`."""
    hits = stake = chased = followed = exposed = blocking = 0.0
    for figure in range(law.figures):
        place = board[player, figure]
        theirs = seen_by(law, other, player, place)
        if (place < 0) | (place >= law.walk) | (theirs == ABSENT):
            continue
        behind, progress = trail(held, theirs), _progress(law, place)
        if is_capturable(law, board[player], place):
            chance = threat(law, board[other], held, theirs)
            hits += chance
            stake += chance * progress
            chased += within(behind, 12) * progress
            followed += count(behind) * progress
        elif figure and place == board[player, figure - 1]:
            blocking += within(behind, 6) + (theirs == 0) * features[other, WAITING]
        passing = count(held & (1 << theirs) - 1) + 2 * features[other, WAITING]
        exposed += passing * progress
    now = features[other, WAIT] < features[player, WAIT]
    features[player, DANGER_NOW if now else DANGER_LATER] += 3 * hits
    features[player, STAKE_NOW if now else STAKE_LATER] += 6 * stake
    features[player, CHASED] += chased / 2
    features[player, FOLLOWED] += followed / 4
    features[player, EXPOSED] += exposed / 8
    features[player, BLOCKING] += blocking / 2
    features[other, HITTING] += (3 if now else 1) * hits
    features[other, PRIZE] += (6 if now else 2) * stake
    features[other, CHASING] += chased / 2
    features[other, BLOCKED] += blocking / 2
