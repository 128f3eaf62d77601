"""When the table says that a game cannot be won: the move after which the opponent likeliest errs.

The opponent is imagined to play at a glance: the better a move looks to the learned evaluation,
the likelier it is. So a good trap is one whose only good answer looks bad.
"""

from functools import lru_cache
from math import exp

from kibitz.shed.exact.history import table_moves
from kibitz.shed.exact.value import points
from kibitz.shed.learned.evaluation import UNIT
from kibitz.shed.learned.search import score_moves
from kibitz.shed.rules.position import Position
from kibitz.shed.rules.state import State

# How many of the opponent's moves are looked at. Relaxed tricks are long, and so slow to probe.
REPLIES = {"strict": 4, "relaxed": 2}
LIKELY = 0.25  # a reply less likely than this is not followed further
DEFENCES = 2  # how many of our own later moves are followed
TEMPERATURE = 0.5 * UNIT
LATER_ERROR = 0.03  # the chance of error at each move beyond the horizon
DRAWN_LENGTH = 10  # moves that a draw is taken to last


def trap(state: State, moves: list[int]) -> int:
    """The most promising of some moves with the same result."""
    replies = REPLIES[state.position.deck.rule]

    def expected_error(move: int) -> float:
        after = state.play(move)
        if after.draw:
            return 0.0
        # A trap that was seen through once is worth less, and repeating it would end the game.
        return _expected_error(after.position, replies) / 4.0 ** (after.occurrence - 1)

    return max(moves, key=expected_error) if len(moves) > 1 else moves[0]


@lru_cache(maxsize=2**15)
def _expected_error(position: Position, replies: int) -> float:
    """The points that the player to move can be expected to throw away."""
    if position.is_over:
        return 0.0
    moves, chances = table_moves(position), _opponent_model(position)
    due, total = points(moves[0][1]), 0.0
    for move, value in moves:
        if points(value) < due:
            total += chances[move] * (due - points(value))
        elif replies > 1 and chances[move] >= LIKELY:
            total += chances[move] * _best_trap(position.play(move), replies - 1)
        else:
            length = DRAWN_LENGTH if value.distance is None else value.distance
            total += chances[move] * due * (1 - (1 - LATER_ERROR) ** length)
    return total


def _best_trap(position: Position, replies: int) -> float:
    moves = table_moves(position)
    sound = [move for move, value in moves[:DEFENCES] if value.result == moves[0][1].result]
    return max((_expected_error(position.play(move), replies) for move in sound), default=0.0)


@lru_cache(maxsize=2**14)
def _opponent_model(position: Position) -> dict[int, float]:
    scores = score_moves(position, nodes=0)
    top = max(scores.values())
    weights = {move: exp((score - top) / TEMPERATURE) for move, score in scores.items()}
    return {move: weight / sum(weights.values()) for move, weight in weights.items()}
