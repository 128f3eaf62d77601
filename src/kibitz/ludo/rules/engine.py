"""The rules, written once. Kernels run them on arrays, and Python runs them on lists.

law      a rule set as numbers
board    4 rows of 4 places, a row to a player, each sorted; ABSENT fills what is not in play
place    a figure's progress from its own start square, or YARD
slot     a figure's index in the board: 4 * player + its index in the row
roll     `first` and `second`; with one die, `second` is 0
step     one figure's origin and target, packed in an integer
move     one step, two packed together, or PASS
streak   what a turn remembers: tries that failed, or sixes in a row

A set of places is the bits of an integer. `place & 63` puts ABSENT and YARD past every square.
One roll is `legal_moves`, then `make_move`, then `next_roller`.
"""

from typing import Any, NamedTuple, TypeAlias

from kibitz.core.chance import below, derive
from kibitz.core.native.bits import lowest
from kibitz.core.native.jit import portable

Board: TypeAlias = Any  # int8[4, 4] in a kernel, a list of lists in Python
Row: TypeAlias = Any
Moves: TypeAlias = Any  # room for MOST_MOVES integers

YARD = -1
ABSENT = 126  # past every goal, so it sorts last, counts as finished, and never moves
PASS = 0
OVER = -1  # the mover, once the game has ended
MOST_MOVES = 20  # four sums, twelve splits and two single dice at most

NO_TRIES, TRIES_IN_YARD, TRIES_WHEN_STUCK = range(3)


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
def one_die(seed: int, ply: int) -> int:
    return below(derive(seed, ply), 6) + 1


@portable
def roll_at(law: Law, seed: int, ply: int) -> tuple[int, int]:
    """The roll numbered `ply`, from 0, of the game with this seed."""
    if law.dice == 1:
        return one_die(seed, ply), 0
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
    return origin + 1 + 64 * (target + 1)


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
    """Which of a row's figures are on a place, as bits. All four are compared at once."""
    word: int = row[0] & 255 | (row[1] & 255) << 8 | (row[2] & 255) << 16 | (row[3] & 255) << 24
    differences = (word ^ (place & 255) * 0x01010101) & 0x7F7F7F7F
    equal = 0x80808080 - differences & 0x80808080  # the top bit of each byte that is zero
    return equal * 0x00204081 >> 28 & 15


@portable
def seen_by(law: Law, other: int, player: int, place: int) -> int:
    """A player's place on the track as another player's place; ABSENT if they never walk it."""
    theirs = place + (player - other) * law.spacing
    theirs += law.track if theirs < 0 else 0
    theirs -= law.track if theirs >= law.track else 0
    return theirs if theirs < law.walk else ABSENT


@portable
def is_exposed(law: Law, place: int) -> bool:
    """Whether a figure on this place is on the track and not on a safe square."""
    if law.safe_squares and (place % 13 == 0 or place % 13 == 8):
        return False
    return (place >= 0) & (place < law.walk)


@portable
def has_finished(law: Law, row: Row) -> bool:
    return bool(row[0] >= law.goal)


@portable
def in_goal(law: Law, row: Row) -> int:
    count = law.figures
    for figure in range(4):
        count -= row[figure] < law.goal
    return count


@portable
def closed_places(law: Law, row: Row) -> int:
    """Where a player cannot land: past the last square, and on their own figures."""
    closed = -1 << law.last + 1
    if not law.stacking:
        for figure in range(4):
            closed |= 1 << (row[figure] & 63)
    return closed


@portable
def walls(law: Law, board: Board, mover: int) -> int:
    """Where the mover can neither land nor pass."""
    found = 0
    if law.blocks:
        for other in range(4):
            row, pairs = board[other], 0
            for figure in range(3):
                pairs |= (row[figure] == row[figure + 1]) << (row[figure] & 63)
            pairs &= ((1 << law.walk) - 1) * (other != mover)
            while pairs:
                found |= 1 << (seen_by(law, mover, other, lowest(pairs)) & 63)
                pairs &= pairs - 1
    if law.no_goal_jumping:
        found = closed_places(law, board[mover]) & -1 << law.goal
    return found


@portable
def free_origins(closed: int, wall: int, pips: int) -> int:
    """The places from which a figure can go `pips` squares, given `closed_places` and `walls`."""
    stopped = closed >> pips
    while wall and pips:
        stopped |= wall >> pips
        pips -= 1
    return ~stopped


@portable
def victims(law: Law, board: Board, mover: int, move: int) -> int:
    """The slots of the figures that a legal move captures, as bits."""
    slots = 0
    while move:
        if is_exposed(law, target_of(move)):
            for other in range(4):
                theirs = seen_by(law, other, mover, target_of(move))
                slots |= (standing(board[other], theirs) if theirs != ABSENT else 0) << 4 * other
        move = rest_of(move)
    return slots & (1 << 4 * law.players) - 1 & ~(15 << 4 * mover)


@portable
def _add_steps(row: Row, free: int, pips: int, moves: Moves, count: int) -> int:
    """Add each way for one figure on a `free` place to go `pips` squares."""
    for figure in range(4):
        origin = row[figure]
        moves[count] = pack(origin, origin + pips)  # written first, kept after: no branch to guess
        count += free >> (origin & 63) & 1
        free &= ~(1 << (origin & 63))
    return count


@portable
def _add_splits(
    row: Row, closed: int, wall: int, first: int, second: int, moves: Moves, count: int
) -> int:
    """Add each way for two figures to take a die each.

    A figure that steps to where the other stood gives the same position as its jump by the sum,
    so both targets must be free beforehand, and the order of the steps never matters.
    """
    takes_first = free_origins(closed, wall, first)
    takes_second = free_origins(closed, wall, second)
    for one in range(4):
        if takes_first >> (row[one] & 63) & 1:
            target = row[one] + first
            for two in range(one + 1 if first == second else 0, 4):
                other = row[two] + second
                moves[count] = join(pack(row[one], target), pack(row[two], other))
                count += takes_second >> (row[two] & 63) & (two != one) & (other != target)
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
    if is_void(law, streak, first):
        return 0
    closed, wall = closed_places(law, row), walls(law, board, mover)
    enters = is_entering_roll(law, first, second) & (row[0] == YARD) & ~(closed | wall) & 1
    moves[0] = pack(YARD, 0)
    pips = first + second
    count = _add_steps(row, free_origins(closed, wall, pips), pips, moves, enters)
    if second:
        count = _add_splits(row, closed, wall, first, second, moves, count)
        count = _add_winning_die(law, row, first, moves, count)
        if second != first:
            count = _add_winning_die(law, row, second, moves, count)
    # Moves are in order of origin, so if one of these two is compulsory it is the first.
    clears = (count > 0) & (row[0] == YARD) & (origin_of(moves[0]) == 0)
    count = 1 if enters & law.must_enter | clears & law.must_clear_start else count
    if law.must_capture and count > 1:
        count = _keep_captures(law, board, mover, moves, count)
    return count


@portable
def advance(row: Row, move: int) -> None:
    """What a move does to the mover's own row, which stays sorted."""
    while move:
        origin, target = origin_of(move), target_of(move)
        for figure in range(3):
            # Those behind the origin stay: for them the shift fills `bound` with ones, making YARD.
            bound = target | row[figure] - origin >> 63
            row[figure] = max(row[figure], min(row[figure + 1], bound))
        row[3] = max(row[3], target)
        move = rest_of(move)


@portable
def make_move(law: Law, board: Board, mover: int, move: int) -> int:
    """Play a legal move in place. Returns its `victims`."""
    captured = waiting = victims(law, board, mover, move)
    advance(board[mover], move)
    while waiting:
        row, figure = board[lowest(waiting) >> 2], lowest(waiting) & 3
        row[3] = row[2] if figure > 2 else row[3]
        row[2] = row[1] if figure > 1 else row[2]
        row[1] = row[0] if figure > 0 else row[1]
        row[0] = YARD
        waiting &= waiting - 1
    return captured


@portable
def has_tries(law: Law, row: Row) -> bool:
    """Whether a player gets three rolls to enter a figure."""
    if law.tries == NO_TRIES:
        return False
    if law.tries == TRIES_IN_YARD:
        return bool(row[law.figures - 1] == YARD)
    stuck = True
    for figure in range(4):
        place, packed = row[figure], law.last - (law.figures - 1 - figure)
        stuck &= (place == YARD) | (place == packed) | (place == ABSENT)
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
