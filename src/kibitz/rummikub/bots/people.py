"""The levels of the ladder: the one policy, with a person's reach."""

from dataclasses import dataclass
from typing import ClassVar

from kibitz.core.chance import Rng
from kibitz.rummikub.bots.kinds import KINDS, Strategy
from kibitz.rummikub.bots.ranking import Aim
from kibitz.rummikub.bots.reach import usual_play
from kibitz.rummikub.bots.simple import move_of
from kibitz.rummikub.bots.simulation import Simulator
from kibitz.rummikub.rules.state import Move, View


@dataclass(frozen=True)
class Person:
    kind: ClassVar[str]

    @property
    def strategy(self) -> Strategy:
        return KINDS[self.kind].strategy

    def choose(self, view: View, rng: Rng) -> Move:
        position = view.position
        return move_of(position, usual_play(Simulator(view), self.strategy, position.rack))


@dataclass(frozen=True)
class _Holder(Person):
    aim: Aim = "win"

    @property
    def strategy(self) -> Strategy:
        """Holding back wins more games, but loses more points than it gains."""
        strategy = KINDS[self.kind].strategy
        return strategy._replace(hold=0) if self.aim == "score" else strategy


@dataclass(frozen=True)
class Beginner(Person):
    """Makes one plain play a turn, and never rearranges."""

    kind, version = "beginner", 2


@dataclass(frozen=True)
class Casual(Person):
    """Lays what it sees, and borrows from one meld at a time."""

    kind, version = "casual", 2


@dataclass(frozen=True)
class Sharp(Person):
    """Lays what it sees, and rearranges two melds at a time."""

    kind = "sharp"


@dataclass(frozen=True)
class Club(_Holder):
    """Rearranges three melds at a time, and holds a few tiles back."""

    kind, version = "club", 2


@dataclass(frozen=True)
class Expert(_Holder):
    """Sees deep rearrangements, and builds a rack to go out at once."""

    kind = "expert"
