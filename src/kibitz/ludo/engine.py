"""The rules, written once. Kernels run them on arrays, and Python runs them on lists.

law      a rule set as numbers
board    4 rows of 4 places, a row to a player, each sorted; ABSENT fills what is not in play
place    a figure's progress from its own start square, or YARD
slot     a figure's index in the board: 4 * player + its index in the row
roll     `first` and `second`; with one die, `second` is 0
step     one figure's origin and target, packed in an integer
move     one step, two packed together, or PASS
streak   what a turn remembers: tries that failed, or sixes in a row

One roll is `legal_moves`, then `make_move`, then `next_roller`.
"""

from typing import Any, NamedTuple, TypeAlias

from kibitz.core.chance import below, derive
from kibitz.core.jit import portable

Board: TypeAlias = Any  # int8[4, 4] in a kernel, a list of lists in Python
Row: TypeAlias = Any
Moves: TypeAlias = Any  # room for MOST_MOVES integers

YARD = -1
ABSENT = 99  # past every goal, so it sorts last, counts as finished, and never moves
PASS = 0
OVER = -1  # the mover, once the game has ended
MOST_MOVES = 20  # four sums, twelve splits and two single dice at most

NO_TRIES, TRIES_IN_YARD, TRIES_WHEN_STUCK = range(3)
FREE, OVERSHOOT, OWN_FIGURE, BLOCK, GOAL_JUMP = range(5)


class Law(NamedTuple):
    players: int
    figures: int
    dice: int
    track: int  # squares in the ring
    walk: int  # how many of them a figure walks
    goal: int  # the first place that counts as in the goal
    last: int
    spacing: int  # squares from one player's start to the next player's
    tries: int
    stacking: int
    must_enter: int
    must_clear_start: int
    entering_ends_turn: int
    must_capture: int
    no_goal_jumping: int
    blocks: int
    safe_squares: int
    three_sixes: int
    bonus_rolls: int
    count_figures: int


@portable
def roll_at(law: Law, seed: int, ply: int) -> tuple[int, int]:
    """The roll numbered `ply`, from 0, of the game with this seed."""
    if law.dice == 1:
        return below(derive(seed, ply), 6) + 1, 0
    both = below(derive(seed, ply), 36)
    return both // 6 + 1, both % 6 + 1


@portable
def distinct_rolls(law: Law) -> int:
    return 6 if law.dice == 1 else 21


@portable
def nth_roll(law: Law, index: int) -> tuple[int, int, int]:
    """One of the distinct rolls, and in how many of the 6 or 36 ways it falls."""
    if law.dice == 1:
        return index + 1, 0, 1
    high = 1
    while index >= high:
        index -= high
        high += 1
    return index + 1, high, 1 if index + 1 == high else 2


@portable
def pack(origin: int, target: int) -> int:
    return origin + 1 | target + 1 << 6


@portable
def join(step: int, other: int) -> int:
    return step | other << 12


@portable
def origin_of(move: int) -> int:
    """Where a move's first step starts."""
    return (move & 63) - 1


@portable
def target_of(move: int) -> int:
    """Where a move's first step ends."""
    return (move >> 6 & 63) - 1


@portable
def rest_of(move: int) -> int:
    """A move without its first step."""
    return move >> 12


@portable
def standing(row: Row, place: int) -> int:
    """Which of a row's figures are on a place, as bits."""
    found: int = (row[0] == place) + 2 * (row[1] == place)
    found += 4 * (row[2] == place) + 8 * (row[3] == place)
    return found


@portable
def seen_by(law: Law, other: int, player: int, place: int) -> int:
    """A player's place on the track as another player's place; ABSENT if they never walk it."""
    theirs = place + (player - other) * law.spacing
    theirs += law.track * ((theirs < 0) - (theirs >= law.track))
    return theirs if theirs < law.walk else ABSENT


@portable
def is_exposed(law: Law, place: int) -> bool:
    """Whether a figure on this place is on the track and not on a safe square."""
    if law.safe_squares and place % 13 in (0, 8):
        return False
    return (place >= 0) & (place < law.walk)


@portable
def has_finished(law: Law, row: Row) -> bool:
    return bool(row[0] >= law.goal)


@portable
def in_goal(law: Law, row: Row) -> int:
    count = 0
    for figure in range(law.figures):
        count += row[figure] >= law.goal
    return count


@portable
def _meets_block(law: Law, board: Board, mover: int, origin: int, target: int) -> bool:
    for other in range(law.players):
        row = board[other]
        for figure in range(3):
            place = row[figure]
            if (other != mover) & (place == row[figure + 1]) & (place >= 0) & (place < law.walk):
                ours = seen_by(law, mover, other, place)
                if origin < ours <= target:
                    return True
    return False


@portable
def obstacle(law: Law, board: Board, mover: int, origin: int, target: int) -> int:
    """What stops one step, or FREE."""
    row = board[mover]
    found = FREE
    if law.blocks and _meets_block(law, board, mover, origin, target):
        found = BLOCK
    if law.no_goal_jumping:
        for figure in range(4):
            if row[figure] >= law.goal and origin < row[figure] < target:
                found = GOAL_JUMP
    if not law.stacking:
        found = OWN_FIGURE if standing(row, target) else found
    return OVERSHOOT if target > law.last else found


@portable
def victims(law: Law, board: Board, mover: int, move: int) -> int:
    """The slots of the figures that a legal move captures, as bits."""
    slots = 0
    while move:
        if is_exposed(law, target_of(move)):
            for other in range(law.players):
                theirs = seen_by(law, other, mover, target_of(move))
                there = standing(board[other], theirs)
                slots |= there * ((other != mover) & (theirs != ABSENT)) << 4 * other
        move = rest_of(move)
    return slots


@portable
def _add_steps(law: Law, board: Board, mover: int, pips: int, moves: Moves, count: int) -> int:
    """Add each way for one figure that is out of the yard to go `pips` squares."""
    previous = YARD
    for figure in range(4):
        origin = board[mover][figure]
        free = obstacle(law, board, mover, origin, origin + pips) == FREE
        moves[count] = pack(origin, origin + pips)
        count += free & (origin != previous)  # written first and kept after: no branch to guess
        previous = origin
    return count


@portable
def _add_splits(
    law: Law, board: Board, mover: int, first: int, second: int, moves: Moves, count: int
) -> int:
    """Add each way for two figures to take a die each.

    A figure that steps to where the other stood gives the same position as its jump by the sum,
    so both targets must be free beforehand, and the order of the steps never matters.
    """
    row = board[mover]
    for one in range(law.figures):
        target = row[one] + first
        if row[one] == YARD or obstacle(law, board, mover, row[one], target) != FREE:
            continue
        for two in range(one + 1 if first == second else 0, law.figures):
            other = row[two] + second
            free = obstacle(law, board, mover, row[two], other) == FREE
            moves[count] = join(pack(row[one], target), pack(row[two], other))
            count += free & (two != one) & (row[two] != YARD) & (other != target)
    return count


@portable
def _add_winning_die(law: Law, row: Row, pips: int, moves: Moves, count: int) -> int:
    """Add the use of one die of two, if that wins the game."""
    target = row[0] + pips
    if row[1] >= law.goal and law.goal <= target <= law.last and not standing(row, target):
        moves[count] = pack(row[0], target)
        return count + 1
    return count


@portable
def _keep_captures(law: Law, board: Board, mover: int, moves: Moves, count: int) -> int:
    """Keep only the captures, if there are any."""
    kept = 0
    for index in range(count):
        if victims(law, board, mover, moves[index]):
            moves[kept] = moves[index]
            kept += 1
    return kept if kept else count


@portable
def is_entering_roll(law: Law, first: int, second: int) -> bool:
    return first + second == 6 * law.dice


@portable
def is_void(law: Law, streak: int, first: int) -> bool:
    return law.three_sixes != 0 and streak == 2 and first == 6


@portable
def legal_moves(
    law: Law, board: Board, mover: int, streak: int, first: int, second: int, moves: Moves
) -> int:
    """Write one move for each distinct result of a roll, and return how many. With none, PASS."""
    row = board[mover]
    count = 0
    if is_void(law, streak, first):
        return 0
    if is_entering_roll(law, first, second) & (row[0] == YARD):
        moves[0] = pack(YARD, 0)
        count += obstacle(law, board, mover, YARD, 0) == FREE
        if count and law.must_enter:
            return 1
    count = _add_steps(law, board, mover, first + second, moves, count)
    if second:
        count = _add_splits(law, board, mover, first, second, moves, count)
        count = _add_winning_die(law, row, first, moves, count)
        if second != first:
            count = _add_winning_die(law, row, second, moves, count)
    if law.must_clear_start:  # that figure is the hindmost, so its move is the first
        clears = (count > 0) & (row[0] == YARD) & (origin_of(moves[0]) == 0)
        count = 1 if clears else count
    if law.must_capture and count > 1:
        count = _keep_captures(law, board, mover, moves, count)
    return count


@portable
def _put_sorted(row: Row, a: int, b: int, c: int, d: int) -> None:
    a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
    a, c, b, d = min(a, c), max(a, c), min(b, d), max(b, d)
    row[0], row[1], row[2], row[3] = a, min(b, c), max(b, c), d


@portable
def _relocate(row: Row, figures: int, place: int) -> None:
    """Put the figures that these bits name on a place."""
    _put_sorted(
        row,
        place if figures & 1 else row[0],
        place if figures & 2 else row[1],
        place if figures & 4 else row[2],
        place if figures & 8 else row[3],
    )


@portable
def advance(row: Row, move: int) -> None:
    """What a move does to the mover's own row."""
    while move:
        there = standing(row, origin_of(move))
        _relocate(row, there & -there, target_of(move))
        move = rest_of(move)


@portable
def make_move(law: Law, board: Board, mover: int, move: int) -> int:
    """Play a legal move in place. Returns its `victims`."""
    captured = victims(law, board, mover, move)
    advance(board[mover], move)
    if captured:
        for other in range(law.players):
            _relocate(board[other], captured >> 4 * other & 15, YARD)
    return captured


@portable
def has_tries(law: Law, row: Row) -> bool:
    """Whether a player gets three rolls to enter a figure."""
    if law.tries == NO_TRIES:
        return False
    if law.tries == TRIES_IN_YARD:
        return bool(row[law.figures - 1] == YARD)
    stuck = True
    for figure in range(law.figures):
        stuck &= row[figure] in (YARD, law.last - (law.figures - 1 - figure))
    return stuck


@portable
def next_roller(
    law: Law, row: Row, mover: int, streak: int, first: int, second: int, move: int, captured: int
) -> tuple[int, int]:
    """Who rolls next (or OVER), and with what streak. `row` is the mover's, after the move."""
    following = mover + 1 if mover + 1 < law.players else 0
    if has_finished(law, row):
        return OVER, 0
    if has_tries(law, row) and move == PASS:
        return (mover, streak + 1) if streak < 2 else (following, 0)
    if is_void(law, streak, first):
        return following, 0
    again = first == (second if second else 6)
    streak = (streak + 1) * again * law.three_sixes
    if law.entering_ends_turn and move == pack(YARD, 0):
        again = False
    if law.bonus_rolls and (captured or target_of(move) == law.last):
        again = True
    return (mover if again else following), streak
