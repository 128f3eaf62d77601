"""Shed's bots, from random to perfect. All of them play any deck."""

from dataclasses import dataclass
from math import log
from typing import ClassVar

from kibitz.core.chance import Rng
from kibitz.core.errors import check_range
from kibitz.core.learning.weights import Source
from kibitz.core.native.jit import portable
from kibitz.shed.bots.splits import exact_hands, random_hand, score_hands
from kibitz.shed.bots.traps import trap
from kibitz.shed.exact.analysis import has_exact_moves
from kibitz.shed.exact.history import exact_moves, table_moves
from kibitz.shed.learned.evaluation import UNIT
from kibitz.shed.learned.network import network_from
from kibitz.shed.learned.search import MOST_EFFORT, USUAL_EFFORT, best_move, nodes_for, score_moves
from kibitz.shed.rules.state import State

MOST_NODES = 5_000_000


@dataclass(frozen=True)
class Random:
    """Any legal move."""

    def choose(self, view: State, rng: Rng) -> int:
        return random_hand(view, rng) if view.phase else rng.choice(view.position.moves())


@dataclass(frozen=True)
class NoisySearch:
    """The learned evaluation and a search of `nodes`, with each move's score blurred by `noise`."""

    version: ClassVar[int] = 2

    nodes: int
    noise: float
    weights: Source = "shipped"

    def __post_init__(self) -> None:
        network_from(self.weights)  # a missing file is told before the game starts
        check_range("nodes", self.nodes, 0, MOST_NODES)
        check_range("noise", self.noise, 0, 100)

    def choose(self, view: State, rng: Rng) -> int:
        network = network_from(self.weights)
        if view.phase:
            scores = score_hands(view, self.nodes, rng, network)
        elif self.noise:
            scores = score_moves(view, self.nodes, network)
        else:
            return best_move(view, self.nodes, network)
        return max(scores, key=lambda move: blurred(scores[move], self.noise, rng.random()))


@dataclass(frozen=True)
class Easy(NoisySearch):
    """Plays at a glance, and is often careless."""

    nodes: int = 0
    noise: float = 1.0


@dataclass(frozen=True)
class Medium(NoisySearch):
    """Looks a move or two ahead, and now and then slips."""

    nodes: int = 50
    noise: float = 0.45


@dataclass(frozen=True)
class Hard(NoisySearch):
    """Searches a few tricks ahead, without the exact tables."""

    nodes: int = 3000
    noise: float = 0.0


@dataclass(frozen=True)
class Best:
    """Perfect where solving is quick, setting traps when it cannot win; else a deep search."""

    version: ClassVar[int] = 2

    effort: int = USUAL_EFFORT
    traps: bool = True
    weights: Source = "shipped"

    def __post_init__(self) -> None:
        network_from(self.weights)
        check_range("effort", self.effort, 1, MOST_EFFORT)

    def choose(self, view: State, rng: Rng) -> int:
        if not has_exact_moves(view):
            nodes, network = nodes_for(view.position.deck, self.effort), network_from(self.weights)
            if view.phase:
                return next(iter(score_hands(view, nodes, rng, network)))
            return best_move(view, nodes, network)
        if view.phase:  # any of the best few, or a player would soon know the split by heart
            hands = exact_hands(view)
            return rng.choice([hand for hand, value in hands if value.result == hands[0][1].result])
        moves = exact_moves(view)
        best, value = moves[0]
        # If only repetition can stop a win, the best trap is to leave the opponent to find that.
        if dict(table_moves(view.position))[best].result == "win" or not self.traps:
            return best
        return trap(view, [move for move, other in moves if other.result == value.result])


@portable
def blurred(score: int, noise: float, chance: float) -> float:
    """With Gumbel noise: the best of several is drawn in proportion to their exponentials."""
    return score + noise * UNIT * -log(-log(chance if chance else 0.5))


BOTS = {"random": Random, "easy": Easy, "medium": Medium, "hard": Hard, "best": Best}
