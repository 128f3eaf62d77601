"""What the network is told: sparse features of each player, and of each figure on the track.

feature   a row of weights to add: either picked by its index, or times an amount
subject   whom features are about: a player, or a figure's slot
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
from kibitz.ludo.learned import layers
from kibitz.ludo.learned.lanes import (
    FIGURES,
    LANES,
    PLAYERS,
    Lanes,
    at_most,
    following,
    lanes_of,
    preceding,
    store,
    where,
    wrapped,
)
from kibitz.ludo.learned.layers import Floats, floats_of
from kibitz.ludo.learned.shots import (
    UNSEEN,
    capturable_figures,
    from_start_of,
    hitting_ways,
    seen_from,
)
from kibitz.ludo.rules.board import (
    ROW,
    YARD,
    Board,
    are_opponents,
    blocks,
    in_goal,
    on_track,
    places_of,
)
from kibitz.ludo.rules.engine import has_tries
from kibitz.ludo.rules.variant import BY_FIGURES, Variant
from kibitz.ludo.rules.vectors import standing

NONE = -1  # the index of a feature that a subject does not have
MOST_INDICES = 64  # of one subject
AMOUNTS = 6  # of one subject: a player's from PROGRESS on, and a figure's from DISTANCE on
SCALE = 64  # a scale has a feature for each place or distance
NEAR = 12  # squares; nothing further ahead is told of
A_WAY = 3 / 36  # what each way to be hit adds to a risk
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
    """Those of all players, or of all figures: a column for each subject."""

    indices: Annotated[NDArray[np.int16], np.int16, MOST_INDICES, LANES]
    amounts: Annotated[Floats, np.float32, AMOUNTS, LANES]
    count: Annotated[int, np.int64]  # of each subject's indices


@kernel(inline=True)
def _progress(variant: Variant, place: int) -> int:
    """In 64ths. Entering counts as six squares."""
    return (min(place, variant.last) + 6) * (place != YARD)


@kernel(inline=True)
def _wait(variant: Variant, player: int, mover: int) -> int:
    """How many turns come before a player's."""
    return player - mover + variant.players * (player < mover)


@kernel(inline=True)
def describe_players(
    variant: Variant,
    board: Board,
    mover: int,
    streak: int,
    finished: int,
    epsilons: Floats,
    out: Features,
) -> None:
    """Write the players' features, for the moment before `mover` rolls."""
    indices, amounts, carelessness = out.indices, out.amounts, np.float64(0)
    for player in range(variant.players):
        carelessness += epsilons[player]
    for player in range(variant.players):
        row = board[player]
        held, waiting, progress = places_of(row), count(standing(row, YARD)), 0
        for figure in range(ROW):
            indices[figure, player] = PLACE + min(row[figure] + 1, SCALE - 1)
            progress += _progress(variant, row[figure])
        wait = min(_wait(variant, player, mover), WAITS - 1)
        settled = in_goal(variant, row) if variant.stacking else held >> variant.goal & 15
        indices[ROW, player] = CIRCUMSTANCES + wait + WAITS * (waiting + (ROW + 1) * (held & 1))
        indices[ROW + 1, player] = SETTLED + settled
        amounts[0, player] = progress * (1 / 128)
        amounts[HINDMOST - PROGRESS, player] = _progress(variant, row[0]) * (1 / 64)
        amounts[EPSILON - PROGRESS, player] = epsilons[player]
        rivals = (carelessness - epsilons[player]) * (1 / (variant.players - 1))
        amounts[RIVALS_EPSILON - PROGRESS, player] = rivals
        amounts[STREAK - PROGRESS, player] = streak * (player == mover) * 0.5
        amounts[TRIES - PROGRESS, player] = has_tries(variant, row)

    # The rest are the same for everyone. Bit 0 stands for COUNT_FIGURES.
    common = variant.house_rules << HOUSE_RULE - COUNT_FIGURES | (variant.scoring == BY_FIGURES)
    if variant.figures < ROW:
        common |= 1 << FEWER_FIGURES - COUNT_FIGURES + 3 - variant.figures
    if finished:
        common |= 1 << FINISHED_PLAYERS - COUNT_FIGURES + min(finished, FINISHERS) - 1
    added = ROW + 2
    while common:
        added = _add(out, added, lanes_of(PLAYERS) * 0 + (COUNT_FIGURES + lowest(common)))
        common &= common - 1
    out.count = added


@kernel(inline=True)
def _add(out: Features, added: int, indices: Lanes) -> int:
    """Give each subject one more index than the `added`, and return how many they now have."""
    store(out.indices, added, indices)
    return added + 1


@kernel(inline=True)
def describe_figures(
    variant: Variant, board: Board, mover: int, epsilons: Floats, out: Features
) -> None:
    """Write the figures' features. The columns of figures that are off the track mean nothing."""
    places, players, figures = lanes_of(board), lanes_of(PLAYERS), lanes_of(FIGURES)
    ahead, behind = following(places) - places, places - preceding(places)
    added = _add(out, 0, places + SQUARE)
    added = _add(out, added, where(figures < ROW - 1, at_most(ahead, NEAR) + OWN_AHEAD, NONE))
    follows = (figures > 0) & (preceding(places) != YARD)
    added = _add(out, added, where(follows, at_most(behind, NEAR) + OWN_BEHIND, NONE))

    waits = where(players < mover, players + variant.players, players) - mover
    capturable, room_ahead = capturable_figures(variant, board, places), places * -1 + variant.walk
    now = later = places * 0
    careless = floats_of(now)
    for other in range(variant.players):
        row, squares = board[other], from_start_of(variant, other, places)
        theirs, late = seen_from(variant, other, squares), waits < _wait(variant, other, mover)
        sight = where(are_opponents(variant, players, other), at_most(room_ahead, NEAR + 1), 0)
        on_scale = where(late, theirs + SCALE, theirs)
        if row[0] == YARD:
            added = _add(out, added, where(theirs == UNSEEN, NONE, on_scale + YARD_BEHIND))
        held, pairs = on_track(variant, row), blocks(variant, row)
        while held:
            place = lowest(held)
            added = _add(out, added, where(theirs > place, on_scale + (ATTACKER - place), NONE))
            gap = wrapped(squares * -1 + place, variant.track)
            kind = BLOCK if pairs >> place & 1 else TARGET
            added = _add(out, added, where(gap < sight, gap + kind, NONE))
            held &= held - 1
        ways = where(capturable, hitting_ways(variant, row, theirs), 0)
        now, later = where(late, now, now + ways), where(late, later + ways, later)
        if epsilons[other]:
            careless = careless + floats_of(ways) * epsilons[other]
    out.count = added

    progress, amounts = floats_of(places + 6) * (1 / 64), out.amounts
    layers.store(amounts, 0, progress * 2.0)
    layers.store(amounts, SHELTERED - DISTANCE, floats_of(where(capturable, 0, 1)))
    layers.store(amounts, RISK_NOW - DISTANCE, floats_of(now) * A_WAY)
    layers.store(amounts, RISK_LATER - DISTANCE, floats_of(later) * A_WAY)
    layers.store(amounts, STAKE - DISTANCE, floats_of(now + now + later) * A_WAY * progress)
    layers.store(amounts, CARELESS_RISK - DISTANCE, careless * A_WAY)
