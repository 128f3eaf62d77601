"""The built-in players. Each makes in Python the very choices that `playout` makes for it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kibitz.core.chance import Rng
from kibitz.core.errors import KibitzError, check_range
from kibitz.ludo.bots import playout, simd_playout
from kibitz.ludo.bots.heuristics import balance, priority
from kibitz.ludo.bots.opponent_model import size_up
from kibitz.ludo.learned.evaluation import Outlook, outlook, rolled_out
from kibitz.ludo.learned.network import new_network
from kibitz.ludo.learned.weights import Source, load_weights
from kibitz.ludo.rules import engine
from kibitz.ludo.rules.notation import Move
from kibitz.ludo.rules.position import Position, array_of, board_of, packed
from kibitz.ludo.rules.presets import Rules
from kibitz.ludo.rules.state import View

MOST_EFFORT = 1000
MOST_ROLLOUTS = 100_000


class Rater(ABC):
    """A bot that gives each move a number, and plays the first with the highest."""

    @abstractmethod
    def ratings(self, view: View, rng: Rng) -> list[float]:
        """A number for each of `view.moves()`."""

    def choose(self, view: View, rng: Rng) -> Move:
        if len(moves := view.moves()) == 1:
            return moves[0]
        ratings = self.ratings(view, rng)
        return moves[ratings.index(max(ratings))]


@dataclass(frozen=True)
class Random(Rater):
    """Any legal move."""

    def ratings(self, view: View, rng: Rng) -> list[float]:
        chosen = rng.below(count := len(view.moves()))
        return [float(index == chosen) for index in range(count)]


@dataclass(frozen=True)
class Simple(Rater):
    """A priority list: capture, enter, get out of reach, advance the leading figure."""

    def ratings(self, view: View, rng: Rng) -> list[float]:
        ratings, law, mover = [], view.rules.law, view.roller
        for move in view.moves():
            board, made = board_of(view.position), packed(view.position, mover, move, view.streak)
            captured = engine.make_move(law, board, mover, made)
            ratings.append(priority(law, board, mover, made, captured))
        return ratings


@dataclass(frozen=True)
class Heuristic(Rater):
    """Weighs progress against the risk of capture, its own and its opponents'."""

    def ratings(self, view: View, rng: Rng) -> list[float]:
        boards = (board_of(view.after(move).position) for move in view.moves())
        return [balance(view.rules.law, board, view.roller) for board in boards]


@dataclass(frozen=True)
class Best(Rater):
    """Expectimax over a value function learned by self-play. Options: effort, rollouts, weights.

    Effort 1 looks one roll ahead, each tenfold one roll more, and 0 none. With `rollouts`, each
    move is instead played to the end that many times, with the same dice for every move. It
    watches how carefully the others play, and expects them to go on so.
    """

    effort: int = 1
    rollouts: int = 0
    weights: Source = "shipped"

    def __post_init__(self) -> None:
        check_range("effort", self.effort, 0, MOST_EFFORT)
        check_range("rollouts", self.rollouts, 0, MOST_ROLLOUTS)
        if self.rollouts == 1:
            raise KibitzError("a standard error takes at least 2 rollouts, not 1")

    @property
    def depth(self) -> int:
        return len(str(self.effort)) if self.effort else 0

    def outlooks(self, view: View, rng: Rng) -> list[Outlook]:
        """Everyone's prospects after each of `view.moves()`."""
        seed, network = rng.bits(), new_network(load_weights(view.rules, self.weights))
        size_up(network, view)
        return [
            rolled_out(then.position, then.mover, then.streak, self.rollouts, seed, network)
            if self.rollouts
            else outlook(then.position, then.mover, then.streak, self.depth, network)
            for then in map(view.after, view.moves())
        ]

    def ratings(self, view: View, rng: Rng) -> list[float]:
        scoring = view.rules.scoring
        return [each.expected(scoring)[view.roller] for each in self.outlooks(view, rng)]


BOTS: dict[str, type[Rater]] = {
    "random": Random,
    "simple": Simple,
    "heuristic": Heuristic,
    "best": Best,
}
_STYLES: dict[type, int] = {
    Random: playout.RANDOM,
    Simple: playout.SIMPLE,
    Heuristic: playout.HEURISTIC,
}


def figures_brought_home(
    rules: Rules, bots: Sequence[object], seeds: Sequence[int]
) -> playout.Integers | None:
    """Each player's figures in the goal after a game a seed; None if a bot needs Python."""
    if len(bots) != rules.players:
        raise KibitzError(f"{rules.players} play this game, not {len(bots)}")
    start, law = array_of(Position.start(rules)), rules.law
    games, arrived = np.array(seeds, np.int64), np.zeros((len(seeds), rules.players), np.int64)
    if rules.dice == 1 and all(type(bot) is Random for bot in bots):
        simd_playout.play_games(law, start, games, simd_playout.Games.new(), arrived)
    elif (seats := seat(rules, bots)) is not None:
        room = start.copy(), np.zeros(engine.MOST_MOVES, np.int64)
        playout.play_games(law, start, seats, games, *room, arrived)
    else:
        return None
    return arrived


def seat(rules: Rules, bots: Sequence[object]) -> playout.Seats | None:
    """The bots as kernels take them; None if one needs Python."""
    seats = playout.Seat.several(len(bots))
    for bot, own in zip(bots, seats, strict=True):
        if type(bot) is Best and not bot.rollouts:
            own.style, own.network.weights[:] = bot.depth, load_weights(rules, bot.weights)
        elif type(bot) in _STYLES:
            own.style = _STYLES[type(bot)]
        else:
            return None
    return seats
