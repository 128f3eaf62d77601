"""What `rate` measures a bot by. Each game's module names its own as `SUITE`.

Ratings are comparable only within one version of a suite. So its version rises with any change to
its rules, its positions, its opponents' ratings or how they play, and a test holds it to that.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from kibitz.core.match import AnyMatch

SEED = 1950  # of every suite's games
EQUAL = 1e-5  # chances that differ by less may differ only by the solver's error

Chances = Mapping[Any, float]  # by move, the mover's exact winning chance; a draw counts half


class Case(NamedTuple):
    match: AnyMatch  # in which the bot is to move
    chances: Chances


class Solved(NamedTuple):
    """A game that takes seconds to solve, and the well-played games whose positions are cases."""

    rules: str
    play: Callable[[Any, int], Iterator[Case]]  # the `Game`, with a seed
    games: int


class Suite(NamedTuple):
    version: int
    rules: str
    opponents: Mapping[str, int]  # with their ratings, which `benchmarks/ratings.py anchors` fits
    games: int  # against each, by default
    solved: Solved | None = None
