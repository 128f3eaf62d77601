"""The built-in players. Each makes in Python the very choices that `playout` makes for it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, NoReturn

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import Rng
from kibitz.core.errors import KibitzError, check_range, pick
from kibitz.core.game import make_bot
from kibitz.core.learning.weights import Source
from kibitz.core.options import split_spec
from kibitz.ludo.bots import playout
from kibitz.ludo.bots.heuristics import balance, in_reach, priority
from kibitz.ludo.bots.opponent_model import model_opponents
from kibitz.ludo.exact.costs import cost
from kibitz.ludo.exact.table import Table, open_table
from kibitz.ludo.learned.evaluation import Evaluation, choose_move, evaluate_each_move, roll_out
from kibitz.ludo.learned.network import Network
from kibitz.ludo.learned.weights import is_boxed, load_weights
from kibitz.ludo.rules import engine
from kibitz.ludo.rules.notation import Move
from kibitz.ludo.rules.position import Position, array_of, board_of, packed
from kibitz.ludo.rules.presets import Rules
from kibitz.ludo.rules.state import View

MOST_EFFORT = 1000
MOST_ROLLOUTS = 100_000


class Policy(ABC):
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
class Random(Policy):
    """Any legal move."""

    def ratings(self, view: View, rng: Rng) -> list[float]:
        chosen = rng.below(count := len(view.moves()))
        return [float(index == chosen) for index in range(count)]


@dataclass(frozen=True)
class Simple(Policy):
    """A priority list: capture, enter, get out of reach, advance the leading figure."""

    def ratings(self, view: View, rng: Rng) -> list[float]:
        ratings, variant, mover = [], view.rules.variant, view.roller
        for move in view.moves():
            board, made = board_of(view.position), packed(view.position, mover, move, view.streak)
            captured = engine.make_move(variant, board, mover, made)
            reached = in_reach(variant, board, mover)
            ratings.append(float(priority(variant, board[mover], reached, made, captured)))
        return ratings


@dataclass(frozen=True)
class Heuristic(Policy):
    """Weighs progress against the risk of capture, its own and its opponents'."""

    version: ClassVar[int] = 2

    def ratings(self, view: View, rng: Rng) -> list[float]:
        boards = (board_of(view.after(move).position) for move in view.moves())
        return [balance(view.rules.variant, board, view.roller) for board in boards]


@dataclass(frozen=True)
class Best(Policy):
    """Expectimax over a learned value function. Options: effort, rollouts, weights, aim.

    Effort 1 looks one roll ahead, each tenfold one roll more, and 0 none; close calls get a closer
    look. With `rollouts`, each move is instead played to the end that many times, with the same
    dice for every move. It watches how carefully the others play, and expects them to go on so.
    With `aim=first` it cares for no partner and no second place, only to finish first itself.
    """

    version: ClassVar[int] = 3

    effort: int = 1
    rollouts: int = 0
    weights: Source = "shipped"
    aim: Literal["score", "first"] = "score"

    def __post_init__(self) -> None:
        check_range("effort", self.effort, 0, MOST_EFFORT)
        check_range("rollouts", self.rollouts, 0, MOST_ROLLOUTS)
        if self.rollouts == 1:
            raise KibitzError("a standard error takes at least 2 rollouts, not 1")

    @property
    def depth(self) -> int:
        return len(str(self.effort)) if self.effort else 0

    def playing_depth(self, rules: Rules) -> int:
        """In the boxed game, one roll more than advice takes halves what it gives away."""
        return 2 if self.depth == 1 and is_boxed(rules) else self.depth

    def set_up(self, network: Network, rules: Rules) -> None:
        network.first_only, network.memo.is_on = self.aim == "first", True
        network.weights[:] = load_weights(rules, self.weights, self.aim == "first")

    def evaluations(self, view: View, rng: Rng) -> tuple[list[Evaluation], int]:
        """What each of `view.moves()` leaves, and the index of the one to play."""
        if not self.rollouts:
            return evaluate_each_move(view, self._network(view), self.depth)
        seed, network = rng.bits(), self._network(view)
        found = [roll_out(view.after(move), network, self.rollouts, seed) for move in view.moves()]
        return found, int(np.argmax([each.scores[view.roller] for each in found]))

    def ratings(self, view: View, rng: Rng) -> list[float]:
        return [each.scores[view.roller] for each in self.evaluations(view, rng)[0]]

    def choose(self, view: View, rng: Rng) -> Move:
        if self.rollouts or len(moves := view.moves()) == 1:
            return super().choose(view, rng)
        return moves[choose_move(view, self._network(view), self.playing_depth(view.rules))]

    def _network(self, view: View) -> Network:
        self.set_up(network := Network.new(), view.rules)
        model_opponents(network, view)
        return network


@dataclass(frozen=True)
class Perfect(Policy):
    """Plays from the stored table of a solved two-player game."""

    def table(self, rules: Rules) -> Table:
        if rules not in self._tables:
            self._tables[rules] = open_table(rules) or _refuse_to_play(rules)
        return self._tables[rules]

    def ratings(self, view: View, rng: Rng) -> list[float]:
        moves, table = view.moves(), self.table(view.rules)
        chances = dict(table.moves(view.position, view.roller, moves[0].roll, view.streak))
        return [chances[move] for move in moves]

    @cached_property
    def _tables(self) -> dict[Rules, Table]:
        return {}


def _refuse_to_play(rules: Rules) -> NoReturn:
    if rules.players != 2 or rules.scoring == "figures":
        raise KibitzError(
            "the bot perfect plays only solved games: two players, and the first home wins"
        )
    fewer = "" if rules.figures_each < 3 else "; with two figures each it takes seconds"
    raise KibitzError(
        f"the bot perfect needs a table that is not stored; build it with "
        f"`kibitz ludo solve --rules {rules}`, which takes {cost(rules)}{fewer}"
    )


BOTS: dict[str, type[Policy]] = {
    "random": Random,
    "simple": Simple,
    "heuristic": Heuristic,
    "best": Best,
    "perfect": Perfect,
}
_STYLES: dict[type, int] = {
    Random: playout.RANDOM,
    Simple: playout.SIMPLE,
    Heuristic: playout.HEURISTIC,
}


def read_bot(spec: str, rules: Rules) -> Policy:
    """A bot by name, with its options. One that cannot play these rules is refused at once."""
    name, settings = split_spec(spec)
    name = pick("Ludo bot", name, BOTS)
    bot = make_bot(BOTS[name], settings, name)
    assert isinstance(bot, Policy)
    if isinstance(bot, Perfect):
        bot.table(rules)
    return bot


def play_games(
    rules: Rules, bots: Sequence[object], seeds: Sequence[int]
) -> NDArray[np.float64] | None:
    """Each player's score in a game a seed; None if a bot needs Python."""
    if len(bots) != rules.players:
        raise KibitzError(f"{rules.players} play this game, not {len(bots)}")
    if (seats := seat(rules, bots)) is None:
        return None
    start, room = array_of(Position.start(rules)), playout.Room.new()
    room.styles[: rules.players] = seats["style"]
    searchers = seats if any(seats["style"] >= 0) else None
    games, scores = np.array(seeds, np.int64), np.zeros((len(seeds), rules.players))
    playout.play_games(rules.variant, start, searchers, games, room, scores)
    return scores


def seat(rules: Rules, bots: Sequence[object]) -> playout.Seats | None:
    """The bots as kernels take them; None if one needs Python."""
    seats, minds = playout.Seat.several(len(bots)), dict[tuple[str, str], int]()
    for player, (bot, own) in enumerate(zip(bots, seats, strict=True)):
        if type(bot) is Best and not bot.rollouts:
            own.style = bot.playing_depth(rules)
            own.mind = minds.setdefault((bot.weights, bot.aim), player)
            bot.set_up(own.network, rules)
        elif type(bot) in _STYLES:
            own.style = _STYLES[type(bot)]
        else:
            return None
    return seats
