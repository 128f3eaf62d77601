"""The search and rollouts, for Python."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from kibitz.core.chance import derive
from kibitz.core.errors import check_range
from kibitz.core.native.jit import kernel, small_work
from kibitz.core.runtime import progress
from kibitz.ludo.learned.expectimax import DEEPEST, Search, best_move, look_ahead
from kibitz.ludo.learned.layers import Floats
from kibitz.ludo.learned.network import Network
from kibitz.ludo.learned.selfplay import Trajectory, play_out
from kibitz.ludo.learned.values import SCORE, VALUES
from kibitz.ludo.rules.board import has_won, score
from kibitz.ludo.rules.engine import Turn
from kibitz.ludo.rules.notation import both_dice
from kibitz.ludo.rules.position import Position, array_of, board_of
from kibitz.ludo.rules.presets import Rules
from kibitz.ludo.rules.state import View

SECONDS_A_PLAYER = 4e-4  # of one evaluation, interpreted


@dataclass(frozen=True)
class Evaluation:
    """Each player's winning chance, expected figures in the goal, and expected score."""

    chances: tuple[float, ...]
    figures: tuple[float, ...]
    scores: tuple[float, ...]
    errors: tuple[float, ...] | None = None  # after rollouts: standard errors, of the score

    @classmethod
    def of(cls, values: Floats, rules: Rules, errors: tuple[float, ...] | None = None) -> Self:
        """Corrections for luck or depth can carry a near-certain result just past its bounds."""
        tops = [
            [1],
            [rules.figures_each],
            [rules.figures_each if rules.scoring == "figures" else 1],
        ]
        chances, figures, scores = map(tuple, values[:, : rules.players].clip(0, tops).tolist())
        return cls(chances, figures, scores, errors)

    @classmethod
    def final(cls, position: Position, errors: tuple[float, ...] | None = None) -> Self:
        variant, board = position.rules.variant, board_of(position)
        players = range(variant.players)
        return cls(
            tuple(float(has_won(variant, board, player)) for player in players),
            tuple(float(position.in_goal(player)) for player in players),
            tuple(score(variant, board, player) for player in players),
            errors,
        )


def evaluate_view(view: View, network: Network, depth: int = 1) -> Evaluation:
    """Just before the mover rolls, averaged over the next `depth` rolls."""
    check_range("depth", depth, 0, DEEPEST)
    if view.mover is None:
        return Evaluation.final(view.position)
    search = Search.new()
    _search_view(view, network, (view.mover, view.streak, 0, 0), depth, True, search)
    return Evaluation.of(search.root_values[0], view.rules)


def choose_move(view: View, network: Network, depth: int) -> int:
    """The index of the best of `view.moves()`."""
    return _search_view(view, network, _turn(view), depth, False, Search.new())


def evaluate_each_move(view: View, network: Network, depth: int) -> tuple[list[Evaluation], int]:
    """What each of `view.moves()` leaves, and the index of the best."""
    search = Search.new()
    best = _search_view(view, network, _turn(view), depth, True, search)
    return [
        Evaluation.final(then.position) if then.mover is None else Evaluation.of(values, view.rules)
        for then, values in zip(map(view.after, view.moves()), search.root_values, strict=False)
    ], best


def _turn(view: View) -> Turn:
    return view.roller, view.streak, *both_dice(view.roll or view.moves()[0].roll)


def _search_view(
    view: View, network: Network, turn: Turn, depth: int, each: bool, search: Search
) -> int:
    variant = view.rules.variant
    moves, branching = (3, 15) if variant.dice == 1 else (4, 50)  # in a usual position
    evaluations = (moves if turn[2] else 1) * branching**depth
    with small_work(evaluations * SECONDS_A_PLAYER * variant.players):
        return _search(variant, network, array_of(view.position), turn, depth, each, search)


@kernel
def _search(
    variant: Any, network: Any, board: Any, turn: Turn, depth: int, each: bool, search: Any
) -> int:
    """Python's one way in, which is compiled once. A turn without dice is still to be rolled."""
    if turn[2]:
        return best_move(variant, network, board, turn, depth, each, search)
    look_ahead(variant, network, board, turn[0], turn[1], depth, search, search.root_values[0])
    return 0


def roll_out(view: View, network: Network, games: int, seed: int) -> Evaluation:
    """The mean of two or more games played to the end."""
    rules = view.rules
    if view.mover is None:
        return Evaluation.final(view.position, (0.0,) * rules.players)
    results, search, game = np.zeros((games, *VALUES), np.float32), Search.new(), Trajectory.new()
    game.boards[0], game.turns[0] = board_of(view.position), (view.mover, view.streak)
    with progress.task("Rolling out", games) as advance:
        for number in range(games):
            play_out(rules.variant, network, derive(seed, number), 1.0, search, game)
            results[number] = game.returns[0]
            advance(1)
    errors = results[:, SCORE, : rules.players].std(axis=0, ddof=1, dtype=np.float64) / games**0.5
    return Evaluation.of(results.mean(axis=0, dtype=np.float64), rules, tuple(errors.tolist()))
