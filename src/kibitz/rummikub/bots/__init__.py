"""The players that come with the game.

simple, heuristic     the bots that look no further than the move itself
human_search          how `human` finds its move, with `partners`
strong                `club`, `hoarder` and `best`

What those and the advice are made of, each on top of the last:

cover                 whether tiles can be melded
policies, playouts    the opponent models, and whole games of them, compiled
simulation            those from Python: a random state for a view, and how its games end
candidates, ranking   the moves worth weighing, and which does best
endgame               the search for two players and no pool
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from kibitz.core.game import Bot
from kibitz.rummikub.bots.heuristic import Heuristic
from kibitz.rummikub.bots.simple import Beginner, Casual, Greedy, Human, Random
from kibitz.rummikub.bots.simulation import Style
from kibitz.rummikub.bots.strong import Best, Club, Hoarder
from kibitz.rummikub.rules.state import Move, View

BOTS: Mapping[str, Callable[..., Bot[View, Move]]] = {
    "random": Random,
    "beginner": Beginner,
    "casual": Casual,
    "greedy": Greedy,
    "heuristic": Heuristic,
    "human": Human,
    "club": Club,
    "hoarder": Hoarder,
    "best": Best,
}


class Level(NamedTuple):
    """A rung of the ladder of opponents."""

    bot: str
    title: str
    blurb: str
    against: Style  # the opponent model that it is most like


LADDER = (
    Level("beginner", "Beginner", "Lays melds and adds to their ends; never rearranges", "casual"),
    Level("casual", "Casual", "Lays what it sees, and misses deep rearrangements", "casual"),
    Level("greedy", "Sharp", "Finds every play, and makes it at once", "greedy"),
    Level("club", "Club player", "Holds tiles back, on a rack that a person can handle", "expert"),
    Level("best", "Champion", "Hoards without limit, and searches the endgame", "expert"),
)
