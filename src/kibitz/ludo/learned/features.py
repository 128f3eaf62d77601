"""What the network is told: some facts about each player, and about each figure on the track.

fact      a number, which picks a row of weights, and an amount of it; most amounts are 1
subject   whom facts are about: a figure's slot, or PLAYER + a player
whim      the share of a player's choices that are expected to be made at random

The shipped weights depend on every line here: after a change, retrain them.
"""

from itertools import accumulate
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.bits import count, lowest
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.ludo.exact.attacks import held_by, is_capturable, threat
from kibitz.ludo.learned.layers import Floats
from kibitz.ludo.rules.engine import (
    ABSENT,
    YARD,
    Board,
    Law,
    has_tries,
    in_goal,
    seen_by,
    standing,
)

PLAYER, SUBJECTS = 16, 20
MOST_FACTS = 40  # about one subject
SCALE = 64  # a scale has a fact for each place or distance
NEAR = 12  # squares; nothing further ahead is told of

# Facts about a player. Each is the first of so many.
PLACE, CIRCUMSTANCES, SETTLED, _AMOUNTS = accumulate((0, SCALE, 4 * 5 * 2, 16))
(
    PROGRESS,
    HINDMOST,
    WHIM,
    RIVALS_WHIM,
    STREAK,
    TRIES,
    FEWER_FIGURES,
    COUNT_FIGURES,
    # A house rule belongs to one preset, and each preset has its own weights, so they can share.
    CAPTURE_RULE,
    MOVING_RULE,
    THIRD_RULE,
    PLAYER_FACTS,
) = range(_AMOUNTS, _AMOUNTS + 12)

# Facts about a figure. Hunters and yards have a scale for opponents who roll before this player
# can get away, and then one for the others.
SQUARE, HUNTER, YARD_BEHIND, PREY, BLOCK, FRIEND_AHEAD, FRIEND_BEHIND, _AMOUNTS = accumulate(
    (0, SCALE, 2 * SCALE, 2 * SCALE, *[NEAR + 1] * 4)
)
(
    DISTANCE,
    SHELTERED,
    DANGER_NOW,
    DANGER_LATER,
    STAKE,  # the danger, times the progress that would be lost
    IDLE_DANGER,  # the danger, times the whims of those who pose it
    FIGURE_FACTS,
) = range(_AMOUNTS, _AMOUNTS + 7)
FIGURE_SCALES = PREY // SCALE


class Facts(Struct):
    numbers: Annotated[NDArray[np.int32], np.int32, SUBJECTS, MOST_FACTS]
    amounts: Annotated[Floats, np.float32, SUBJECTS, MOST_FACTS]
    counts: Annotated[NDArray[np.int64], np.int64, SUBJECTS]  # 0 for a figure off the track


@kernel(inline=True, allocates=False)
def _note(facts: Facts, subject: int, noted: int, fact: int, amount: float) -> int:
    """Add to the `noted` facts of a subject, and return how many there now are."""
    at = np.uint64(subject), np.uint64(noted)  # unsigned indices spare the test for negative ones
    facts.numbers[at], facts.amounts[at] = fact, amount
    return noted + (amount != 0)


@kernel(inline=True, allocates=False)
def _progress(law: Law, place: int) -> float:
    return 0.0 if place == YARD else (min(place, law.last) + 6) * (1 / 64)


@kernel(inline=True, allocates=False)
def _wait(law: Law, player: int, mover: int) -> int:
    """How many turns come before a player's."""
    return player - mover + law.players * (player < mover)


@kernel(inner=True, allocates=False)
def describe(law: Law, board: Board, mover: int, streak: int, whims: Floats, facts: Facts) -> None:
    """Write the facts of the moment before `mover` rolls."""
    for player in range(law.players):
        facts.counts[PLAYER + player] = _of_player(law, board, player, mover, streak, whims, facts)
        for figure in range(4):
            slot = 4 * player + figure
            facts.counts[slot] = 0
            if 0 <= board[player, figure] < law.walk:
                facts.counts[slot] = _of_figure(law, board, slot, mover, whims, facts)


@kernel(inline=True, allocates=False)
def _of_player(
    law: Law, board: Board, player: int, mover: int, streak: int, whims: Floats, facts: Facts
) -> int:
    subject, row = PLAYER + player, board[player]
    n, progress, settled, all_whims = 0, 0.0, 0, 0.0
    for figure in range(4):
        place = row[figure]
        n = _note(facts, subject, n, PLACE + min(place + 1, SCALE - 1), 1.0)
        progress += _progress(law, place)
        settled |= (law.goal <= place <= law.last) << (place - law.goal & 3)
        all_whims += whims[figure]
    waiting, on_start = count(standing(row, YARD)), standing(row, 0) != 0
    circumstances = _wait(law, player, mover) + 4 * (waiting + 5 * on_start)
    n = _note(facts, subject, n, CIRCUMSTANCES + circumstances, 1.0)
    n = _note(facts, subject, n, SETTLED + (in_goal(law, row) if law.stacking else settled), 1.0)
    n = _note(facts, subject, n, PROGRESS, progress / 2)
    n = _note(facts, subject, n, HINDMOST, _progress(law, row[0]))
    n = _note(facts, subject, n, WHIM, float(whims[player]))
    n = _note(facts, subject, n, RIVALS_WHIM, (all_whims - whims[player]) / (law.players - 1))
    n = _note(facts, subject, n, STREAK, streak * (player == mover) / 2)
    n = _note(facts, subject, n, TRIES, 1.0 * has_tries(law, row))
    n = _note(facts, subject, n, FEWER_FIGURES, (4 - law.figures) / 2)
    n = _note(facts, subject, n, COUNT_FIGURES, 1.0 * law.count_figures)
    n = _note(facts, subject, n, CAPTURE_RULE, 1.0 * (law.must_capture + law.bonus_rolls))
    moving = law.no_goal_jumping + law.stacking - law.blocks
    n = _note(facts, subject, n, MOVING_RULE, 1.0 * moving)
    return _note(facts, subject, n, THIRD_RULE, 1.0 * (law.safe_squares + (law.tries > 0)))


@kernel(inline=True, allocates=False)
def _of_figure(law: Law, board: Board, slot: int, mover: int, whims: Floats, facts: Facts) -> int:
    player, figure = slot >> 2, slot & 3
    place = board[player, figure]
    capturable = is_capturable(law, board[player], place)
    n = _note(facts, slot, 0, SQUARE + place, 1.0)
    now = later = idle = 0.0
    for other in range(law.players):
        if other == player:
            continue
        row, theirs = board[other], seen_by(law, other, player, place)
        held, late = held_by(law, row), _wait(law, other, mover) > _wait(law, player, mover)
        if theirs != ABSENT:
            hunters = held & (1 << theirs) - 1
            while hunters:
                n = _note(facts, slot, n, HUNTER + SCALE * late + theirs - lowest(hunters), 1.0)
                hunters &= hunters - 1
            n = _note(facts, slot, n, YARD_BEHIND + SCALE * late + theirs, 1.0 * (row[0] == YARD))
            danger = 3 * threat(law, row, held, theirs) * capturable
            now, later = now + danger * (not late), later + danger * late
            idle += danger * whims[other]
        while held:
            gap = seen_by(law, player, other, lowest(held)) - place
            blocks = law.blocks and count(standing(row, lowest(held))) > 1
            n = _note(facts, slot, n, (BLOCK if blocks else PREY) + gap, 1.0 * (0 <= gap <= NEAR))
            held &= held - 1
    if figure < 3:
        n = _note(facts, slot, n, FRIEND_AHEAD + min(board[player, figure + 1] - place, NEAR), 1.0)
    if figure > 0 and board[player, figure - 1] != YARD:
        n = _note(facts, slot, n, FRIEND_BEHIND + min(place - board[player, figure - 1], NEAR), 1.0)
    n = _note(facts, slot, n, DISTANCE, 2 * _progress(law, place))
    n = _note(facts, slot, n, SHELTERED, 1.0 * (not capturable))
    n = _note(facts, slot, n, DANGER_NOW, now)
    n = _note(facts, slot, n, DANGER_LATER, later)
    n = _note(facts, slot, n, STAKE, (2 * now + later) * _progress(law, place))
    return _note(facts, slot, n, IDLE_DANGER, idle)
