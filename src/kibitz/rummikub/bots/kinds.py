"""The kinds of player: each is a strategy for the one policy, and a bot of the same name.

They are models. No records of people's games went into them.
"""

from typing import NamedTuple

from kibitz.rummikub.bots.board import UNLIMITED
from kibitz.rummikub.bots.rearranging import DEEPEST

PERSON_STEPS = 8  # the most that a person takes in one turn
DEFAULT_HOLD = 18


class Strategy(NamedTuple):
    """How a seat plays. The first two numbers are its reach, and the last two its habit."""

    sight: int  # the table's melds that it takes tiles from for one play; an engine has no limit
    steps: int  # in a turn
    # With 0 it lays all that it finds. Otherwise it draws by choice with fewer tiles than this, and
    # with more it makes one small play, until it can go out.
    hold: int = 0
    alarm: int = 0  # it stops holding back when an opponent has no more tiles than this

    @property
    def is_engine(self) -> bool:
        return self.sight == UNLIMITED


class Kind(NamedTuple):
    strategy: Strategy
    share: float  # of opponents, before anything is known of them
    blurb: str


def engine(hold: int = 0, alarm: int = 0) -> Strategy:
    """A player who finds every play, and carries out any number of steps."""
    return Strategy(UNLIMITED, UNLIMITED, min(hold, UNLIMITED), alarm)


# From the weakest to the strongest.
KINDS = {
    "beginner": Kind(Strategy(0, 3, 1), 0.13, "makes one plain play a turn, and never rearranges"),
    "casual": Kind(Strategy(1, 6), 0.24, "lays what it sees, and borrows from one meld at a time"),
    "sharp": Kind(Strategy(2, 4), 0.22, "lays what it sees, and rearranges two melds at a time"),
    "club": Kind(
        Strategy(3, 7, 6), 0.17, "rearranges three melds at a time, and holds a few tiles back"
    ),
    "expert": Kind(
        Strategy(5, 8, 11), 0.12, "sees deep rearrangements, and builds a rack to go out at once"
    ),
    "greedy": Kind(engine(), 0.11, "finds the most that can be laid, and always lays it"),
    "hoarder": Kind(
        engine(UNLIMITED), 0.01, "draws until its whole rack fits, however large it grows"
    ),
}


def as_person(strategy: Strategy, steps: int = PERSON_STEPS) -> Strategy:
    """The nearest that a person can come to a strategy, in so many steps a turn."""
    if strategy.is_engine:
        return Strategy(DEEPEST, steps, min(strategy.hold, KINDS["expert"].strategy.hold))
    return strategy._replace(steps=min(strategy.steps, steps))
