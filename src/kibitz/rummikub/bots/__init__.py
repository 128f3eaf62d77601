"""The players that come with the game.

simple, heuristic     the bots that look no further than the move itself
human_search          how `human` finds its move, with `partners`
people                the five levels of the ladder
strong                the engines `hoarder` and `best`

What those and the advice are made of, each on top of the last:

cover                 whether tiles can be melded, which is how an engine finds its plays
melds, rearranging    the melds as they lie, and how a person finds plays among them
board, plays          a game for kernels, and the plays that a player chooses among
policies, playouts    the one policy, and whole games of it
kinds, simulation     the strategies of the kinds of player, and those kernels from Python
reach, candidates     the policy's turns as real moves, and the moves worth weighing
inference, seating    which kind each opponent is, and who plays how in a playout
ranking, endgame      which move does best, and the search for two players and no pool
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from kibitz.core.game import Bot
from kibitz.rummikub.bots.heuristic import Heuristic
from kibitz.rummikub.bots.kinds import KINDS
from kibitz.rummikub.bots.people import Beginner, Casual, Club, Expert, Sharp
from kibitz.rummikub.bots.simple import Greedy, Human, Random
from kibitz.rummikub.bots.strong import Best, Hoarder
from kibitz.rummikub.rules.state import Move, View

BOTS: Mapping[str, Callable[..., Bot[View, Move]]] = {
    "random": Random,
    "beginner": Beginner,
    "casual": Casual,
    "sharp": Sharp,
    "club": Club,
    "expert": Expert,
    "greedy": Greedy,
    "heuristic": Heuristic,
    "human": Human,
    "hoarder": Hoarder,
    "best": Best,
}
FOR_POINTS = "club", "expert", "best"  # those that take `aim=score`


class Level(NamedTuple):
    """An opponent that is offered to people."""

    bot: str
    title: str
    blurb: str


LADDER = tuple(
    Level(bot, title, KINDS[bot].blurb.capitalize())
    for bot, title in {
        "beginner": "Beginner",
        "casual": "Casual",
        "sharp": "Sharp",
        "club": "Club player",
        "expert": "Expert",
    }.items()
)
ENGINE = Level(
    "best", "Engine", "Plays as no person does: it draws for most of the game, then lays everything"
)
