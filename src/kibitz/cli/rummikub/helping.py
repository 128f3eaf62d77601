"""Help with a turn, as `play` and `assist` both give it."""

from collections.abc import Sequence
from typing import Any

from rich.console import RenderableType

from kibitz.cli.output import show
from kibitz.cli.rummikub.drawing import Painter
from kibitz.core.errors import KibitzError, check_range, pick
from kibitz.core.text import whole_number
from kibitz.rummikub.bots.ranking import MOST_EFFORT
from kibitz.rummikub.bots.simulation import AIMS
from kibitz.rummikub.explain.advice import AGAINST, MOST_HOLD, Advice, advise
from kibitz.rummikub.explain.hints import GRADES, hint
from kibitz.rummikub.explain.proposals import read_proposal
from kibitz.rummikub.explain.solving import Solution, solve
from kibitz.rummikub.rules.state import Move, View
from kibitz.rummikub.rules.tiles import counted


def check_settings(
    against: str = "casual", aim: str = "win", hold: int = 0, effort: int = 1
) -> None:
    """Refuse at the start of a game what `advise` would refuse in the middle of it."""
    pick("kind of opponent", against, AGAINST)
    pick("aim", aim, AIMS)
    check_range("hold", hold, 0, MOST_HOLD)
    check_range("effort", effort, 1, MOST_EFFORT)


class TurnHelp:
    """It remembers how much it has given away, and the moves that it showed last."""

    def __init__(self, view: View, paint: Painter, goal: str = "tiles", **settings: Any) -> None:
        """`settings` are those of `advise`."""
        self.view, self._paint, self._goal, self._settings = view, paint, goal, settings
        self._grade = 0
        self._advice: Advice | None = None
        self._shown: Sequence[Solution] = ()

    def hint(self) -> RenderableType:
        """What can be played, and then what should be, in more detail each time."""
        self._grade = min(self._grade + 1, GRADES)
        nudge = hint(self.view.position, self._grade, self._goal)
        most, paint = nudge.solution, self._paint
        if most.draws or not most.rack:  # there is nothing to weigh
            if self._grade == GRADES:
                self._shown = [most]
            return paint.hint(nudge)
        if self._grade == GRADES:
            return self.advise()
        show(paint.hint(nudge))  # at once, since the advice takes a moment
        best = self._advised().moves[0]
        if self._grade == 2:
            verdict = f"That is the most you can play. Advice: {best.title}. {best.reason}"
        elif best.solution.draws:
            verdict = f"But the advice is to {best.title.lower()}."
        elif best.solution.rack == most.rack:
            verdict = "The advice is to play the most you can."
        else:
            size = counted(len(best.solution.played), "tile")
            verdict = f"The advice is to play {size}, and hold some back."
        return paint.text(verdict)

    def advise(self, proposal: str = "", laid: Sequence[Move] = ()) -> RenderableType:
        """The ranked moves, with one that is typed or some that are already made."""
        proposed = list(laid)
        if proposal:
            proposed.append(read_proposal(self.view.position, self._paint.notation.read(proposal)))
        advice = (
            advise(self.view, proposed=proposed, **self._settings) if proposed else self._advised()
        )
        self._shown = [move.solution for move in advice.moves]
        return self._paint.advice(advice)

    def most(self) -> Solution:
        self._shown = [solve(self.view.position, self._goal)]
        return self._shown[0]

    def chosen(self, number: str) -> Solution:
        """A move that was shown, by its number; or else the most that can be played."""
        if not number:
            return self._shown[0] if self._shown else self.most()
        if not self._shown:
            raise KibitzError("no moves are numbered yet: ask `advise` first")
        if not 1 <= (place := whole_number(number, "a move's number")) <= len(self._shown):
            raise KibitzError(f"there is no move {place} among the {len(self._shown)} shown")
        return self._shown[place - 1]

    def _advised(self) -> Advice:
        self._advice = self._advice or advise(self.view, **self._settings)
        return self._advice
