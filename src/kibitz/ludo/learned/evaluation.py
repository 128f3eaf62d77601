"""Each player's prospects, by the learned value function."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from kibitz.core.chance import derive
from kibitz.core.errors import check_range
from kibitz.core.native.jit import kernel
from kibitz.core.runtime import progress
from kibitz.ludo.learned.expectimax import DEEPEST, Desk, look_ahead
from kibitz.ludo.learned.layers import Floats
from kibitz.ludo.learned.network import FIGURES, WIN, Network, new_network, new_outlook
from kibitz.ludo.learned.selfplay import Course, play_out
from kibitz.ludo.learned.weights import load_weights
from kibitz.ludo.rules.engine import OVER
from kibitz.ludo.rules.position import Position, array_of, board_of
from kibitz.ludo.rules.presets import check_turn


@dataclass(frozen=True)
class Outlook:
    """Each player's winning chance, and the figures that they can expect to bring to the goal."""

    chances: tuple[float, ...]
    figures: tuple[float, ...]
    errors: tuple[float, ...] | None = None  # after rollouts: standard errors, of the score

    @classmethod
    def of(cls, values: Floats, players: int, errors: tuple[float, ...] | None = None) -> Self:
        rows = values[:, :players].tolist()
        return cls(tuple(rows[WIN]), tuple(rows[FIGURES]), errors)

    def expected(self, scoring: str) -> tuple[float, ...]:
        """Each player's expected score."""
        return self.figures if scoring == "figures" else self.chances

    def to_json(self) -> dict[str, Any]:
        return {key: value and list(value) for key, value in vars(self).items()}


def chances(
    position: Position, mover: int | None = 0, streak: int = 0, depth: int = 1
) -> tuple[float, ...]:
    """Each player's chance of winning, just before `mover` rolls, if all play well.

    >>> ahead, behind = chances(Position("30 41 42 43 / -1 -1 5 43", "madn"))
    >>> ahead > 0.9 > behind
    True
    """
    return outlook(position, mover, streak, depth).chances


def outlook(
    position: Position,
    mover: int | None = 0,
    streak: int = 0,
    depth: int = 1,
    network: Network | None = None,
) -> Outlook:
    """The prospects just before `mover` rolls, averaged over the next `depth` rolls."""
    check_range("depth", depth, 0, DEEPEST)
    rules, mover, values = position.rules, _roller(position, mover, streak), new_outlook()
    board = array_of(position)
    if network is None:
        network = new_network(load_weights(rules))
    _look_ahead((rules.law, network, board, mover, streak, depth, Desk.new(), values))
    return Outlook.of(values, rules.players)


@kernel(allocates=False)
def _look_ahead(arguments: tuple[Any, ...]) -> None:
    """Python's way in to the search."""
    look_ahead(*arguments)


def rolled_out(
    position: Position, mover: int | None, streak: int, games: int, seed: int, network: Network
) -> Outlook:
    """The prospects as the mean of two or more games played to the end."""
    rules, mover = position.rules, _roller(position, mover, streak)
    if mover == OVER:
        exact = outlook(position, None)
        return Outlook(exact.chances, exact.figures, (0.0,) * rules.players)
    results, desk, course = np.zeros((games, 2, 4), np.float32), Desk.new(), Course.new()
    course.boards[0], course.turns[0] = board_of(position), (mover, streak)
    with progress.task("Rolling out", games) as advance:
        for game in range(games):
            play_out(rules.law, network, derive(seed, game), 1.0, desk, course)
            results[game] = course.hindsight[0]
            advance(1)
    scores = results[:, rules.law.count_figures, : rules.players]
    errors = scores.std(axis=0, ddof=1, dtype=np.float64) / games**0.5
    # Taking the luck off can carry a near-certain result just past its bounds.
    mean = results.mean(axis=0, dtype=np.float64).clip(0, [[1], [rules.figures_each]])
    return Outlook.of(mean, rules.players, tuple(errors.tolist()))


def _roller(position: Position, mover: int | None, streak: int) -> int:
    if position.winner is not None:
        return OVER
    check_turn(position.rules, roller := OVER if mover is None else mover, streak)
    return roller
