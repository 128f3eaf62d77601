"""Every way that one player's turn can go, and whom each way captures.

node     a moment in the turn, as an integer: the attacker's row, the streak, and who is captured
level    the nodes after so many rolls, each once
edge     one legal move from a node: its roll, its victims, and the node it leads to, or ENDS
ways     for each slot, in how many sequences of the remaining rolls it can be captured
"""

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.bits import lowest
from kibitz.core.native.jit import kernel, small_work
from kibitz.ludo.rules.board import (
    BOARD,
    RANKS,
    ROW,
    SLOTS,
    YARD,
    Board,
    Row,
    all_seen_by,
    on_track,
    places_of,
)
from kibitz.ludo.rules.engine import (
    MOST_MOVES,
    PASS,
    TURN_ENDS,
    Moves,
    advance,
    legal_moves,
    next_streak,
    rest_of,
    target_of,
    victims,
)
from kibitz.ludo.rules.variant import Variant, distinct_rolls, nth_roll

Integers = NDArray[np.int64]

ENDS = -1
ROLL, VICTIMS, CHILD = range(3)  # the columns of an edge; ROLL counts on from node to node
STREAK_SHIFT, CAPTURED_SHIFT = 28, 30
SECONDS_A_ROLL, SECONDS_AN_EDGE = 2e-5, 1e-5  # interpreted


@kernel(inline=True)
def _node(row: Row, streak: int, captured: int) -> int:
    places: int = row[0] + 1 | row[1] + 1 << 7 | row[2] + 1 << 14 | row[3] + 1 << 21
    return places | streak << STREAK_SHIFT | captured << CAPTURED_SHIFT


@kernel(inline=True)
def _place(node: int, figure: int) -> int:
    return (node >> 7 * figure & 127) - 1


@kernel(inline=True)
def _in_range(variant: Variant, targets: int, rolls: int) -> int:
    """The places, YARD among them, from which so many rolls could reach one of the `targets`."""
    places = 0
    for place in range(YARD, variant.walk):
        ahead = targets >> place + 1
        places |= (ahead != 0 and lowest(ahead) < 6 * variant.dice * rolls) << (place & 63)
    return places


@kernel(inline=True)
def _distances(variant: Variant, row: Row, targets: int) -> int:
    """The pips that would take a figure to one of the `targets`, as bits."""
    pips = (row[0] == YARD and targets & 1) * (1 << 6 * variant.dice | variant.enter_on_one << 1)
    for figure in range(ROW):
        pips |= targets >> (row[figure] & 63)
    return int(pips) & ~1


@kernel(inline=True)
def _add_edge(edges: Integers, count: int, roll: int, hit: int, child: int) -> int:
    edges[count, ROLL], edges[count, VICTIMS], edges[count, CHILD] = roll, hit, child
    return count + 1


@kernel
def _expand(
    variant: Variant,
    start: Board,
    attacker: int,
    targets: int,
    remembered: int,
    rolls: int,
    level: Integers,
    board: Board,
    moves: Moves,
    edges: Integers,
) -> int:
    """Write a level's edges. Those of one roll that lead nowhere are merged into one."""
    row, after, count, held = board[attacker], board[RANKS], 0, 0
    in_range = _in_range(variant, targets, rolls - 1)
    distinct, shown = distinct_rolls(variant), -1  # the board shows the captures of `shown`
    for other in range(variant.players):
        if other != attacker:
            held |= all_seen_by(variant, attacker, other, on_track(variant, start[other]))
    for number, node in enumerate(level):
        streak, gone = node >> STREAK_SHIFT & 3, node >> CAPTURED_SHIFT
        if gone != shown:
            shown = gone
            for slot in range(ROW * variant.players):
                at = slot // ROW, slot % ROW
                board[at] = YARD if gone >> slot & 1 else start[at]
        for figure in range(ROW):
            row[figure] = _place(node, figure)
        hitting = _distances(variant, row, targets)
        for roll in range(distinct if hitting or rolls > 1 else 0):
            first, second, _ = nth_roll(variant, roll)
            # No move earns another roll where a pass would not, were it to count as a capture.
            again = rolls > 1 and (
                next_streak(variant, row, streak, first, second, PASS, 1) != TURN_ENDS
            )
            if not (again or hitting & (1 << first | 1 << second | 1 << first + second)):
                continue
            choices = legal_moves(variant, board, attacker, streak, first, second, moves)
            number_of_roll, last_hits = number * distinct + roll, 0
            for choice in range(max(choices, 1)):
                move = moves[choice]
                hit, child = 0, ENDS
                if (held >> (target_of(move) & 63) | held >> (target_of(rest_of(move)) & 63)) & 1:
                    hit = victims(variant, board, attacker, move)
                if again:
                    after[0], after[1], after[2], after[3] = row[0], row[1], row[2], row[3]
                    advance(after, move)
                    then = next_streak(variant, after, streak, first, second, move, hit)
                    if then != TURN_ENDS and places_of(after) & in_range:
                        child = _node(after, then, gone | hit & remembered)
                if child == ENDS:
                    last_hits |= hit
                else:
                    count = _add_edge(edges, count, number_of_roll, hit, child)
            if last_hits:
                count = _add_edge(edges, count, number_of_roll, last_hits, ENDS)
    return count


@kernel
def _fold(
    variant: Variant,
    edges: Integers,
    slots: Integers,
    later: Integers,
    certain: int,
    best: Integers,
    ways: Integers,
) -> None:
    """Add up a level's ways: for each roll and slot, those of the move that is worst for it.

    The `edges` are given by column, and both sets of ways as one long row.
    """
    numbers, hits, children = edges[ROLL], edges[VICTIMS], edges[CHILD]
    distinct, last = distinct_rolls(variant), len(numbers) - 1
    for index, number in enumerate(numbers):
        hit, onward = hits[index], SLOTS * children[index]
        for slot in slots:
            best[slot] = max(best[slot], certain if hit >> slot & 1 else later[onward + slot])
        if index == last or numbers[index + 1] != number:
            own, falls = SLOTS * (number // distinct), nth_roll(variant, number % distinct)[2]
            for slot in slots:
                ways[own + slot] += falls * best[slot]
                best[slot] = 0


def capturing_ways(
    variant: Variant, start: list[list[int]], attacker: int, targets: dict[int, int], depth: int
) -> tuple[Integers, Integers]:
    """For each first roll and each slot: its ways over `depth` rolls, and whether it hits at once.

    Only the slots of `targets` are counted. Each comes with its place, as the attacker sees it.
    """
    places, slots = sum({1 << place for place in targets.values()}), np.array([*targets], np.int64)
    root = sum(place + 1 << 7 * figure for figure, place in enumerate(start[attacker]))
    level, levels = np.array([root], np.int64), []
    for rolls in range(depth, 0, -1):
        with small_work(len(level) * distinct_rolls(variant) * SECONDS_A_ROLL):
            edges = _edges(variant, np.array(start, np.int8), attacker, places, rolls, level)
        levels.append((len(level), edges))
        onward = edges[:, CHILD] != ENDS
        level, edges[onward, CHILD] = np.unique(edges[onward, CHILD], return_inverse=True)

    # The first level keeps its rolls apart, by posing as one node for each.
    count, first = distinct_rolls(variant), levels[0][1]
    at_once = np.zeros(count, np.int64)
    np.bitwise_or.at(at_once, first[:, ROLL], first[:, VICTIMS])
    first[:, ROLL] *= count + 1
    levels[0] = count, first

    ways, best = np.zeros((1, SLOTS), np.int64), np.zeros(SLOTS, np.int64)
    for rolls, (size, edges) in enumerate(reversed(levels)):
        later, ways = ways, np.zeros((size + 1, SLOTS), np.int64)  # the last row is for ENDS
        with small_work(len(edges) * SECONDS_AN_EDGE):
            certain = 6 ** (variant.dice * rolls)
            _fold(variant, edges.T.copy(), slots, later.ravel(), certain, best, ways.ravel())
    return ways[:-1], at_once[:, None] >> np.arange(SLOTS) & 1


def _edges(
    variant: Variant, start: Board, attacker: int, targets: int, rolls: int, level: Integers
) -> Integers:
    board, moves = np.zeros(BOARD, np.int8), np.zeros(MOST_MOVES, np.int64)
    step = 256  # nodes to a call: it bounds the room, and lets Ctrl-C through
    room = np.empty((min(len(level), step) * distinct_rolls(variant) * MOST_MOVES, 3), np.int64)
    parts = [room[:0]]
    # Only a house rule can let one capture change what follows it. Nodes then remember them.
    search = variant, start, attacker, targets, -1 if variant.house_rules else 0, rolls
    for done in range(0, len(level), step):
        nodes = level[done : done + step]
        part = room[: _expand(*search, nodes, board, moves, room)].copy()
        part[:, ROLL] += done * distinct_rolls(variant)
        parts.append(part)
    return np.concatenate(parts)
