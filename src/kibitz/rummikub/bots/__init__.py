"""The players that come with the game."""

from collections.abc import Callable, Mapping

from kibitz.core.game import Bot
from kibitz.rummikub.bots.best import Best
from kibitz.rummikub.bots.heuristic import Heuristic
from kibitz.rummikub.bots.simple import Greedy, Human, Random
from kibitz.rummikub.rules.state import Move, View

BOTS: Mapping[str, Callable[..., Bot[View, Move]]] = {
    "random": Random,
    "greedy": Greedy,
    "heuristic": Heuristic,
    "human": Human,
    "best": Best,
}
