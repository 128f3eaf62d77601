"""Who plays how in a playout: the opponents by their kinds, and the viewer by their plan."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from kibitz.core.chance import Rng
from kibitz.rummikub.bots.board import UNLIMITED
from kibitz.rummikub.bots.inference import Beliefs
from kibitz.rummikub.bots.kinds import (
    DEFAULT_HOLD,
    KINDS,
    PERSON_STEPS,
    Strategy,
    as_person,
    engine,
)
from kibitz.rummikub.bots.simulation import Seating
from kibitz.rummikub.rules.state import View

Me = Literal["person", "aided"]
MES: tuple[Me, ...] = get_args(Me)


@dataclass(frozen=True)
class Plan:
    """How the viewer will play: as a `person` like the others, or `aided` by Kibitz every turn."""

    me: Me = "person"
    hold: int = DEFAULT_HOLD
    max_steps: int | None = None

    @property
    def now(self) -> Strategy:
        """The strategy whose move is the usual one now, when Kibitz is doing the seeing."""
        if self.me == "person":
            return as_person(engine(), min(self.max_steps or PERSON_STEPS, PERSON_STEPS))
        aided = engine(max(self.hold, 1))
        return aided if self.max_steps is None else as_person(aided, self.max_steps)

    def later(self, like: str) -> Strategy:
        """The strategy of the later turns, at a table where an opponent is of this kind."""
        if self.me == "aided":
            return self.now
        strategy = as_person(KINDS[like].strategy, self.now.steps)
        return strategy._replace(hold=min(strategy.hold, max(self.hold, 1)))

    def without_hold(self) -> "Plan":
        return Plan(self.me, UNLIMITED, self.max_steps)


def seating(
    view: View, beliefs: Beliefs, own: Callable[[str], Strategy], others: Sequence[str] = ()
) -> Seating:
    """For each deal, draw the opponents' kinds. The viewer plays like them, by `own`.

    With `others`, the opponents are of those kinds instead, while the viewer plays as before.
    """
    own_by_kind, before = {kind: own(kind) for kind in KINDS}, len(view.others) - view.seat

    def seats(seed: int) -> list[Strategy]:
        kinds, like = beliefs.draw(Rng(seed))
        in_turn = [KINDS[kind].strategy for kind in others or kinds]
        return [*in_turn[before:], own_by_kind[like], *in_turn[:before]]

    return seats
