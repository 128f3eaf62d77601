"""Help with a turn, as `play` and `assist` both give it."""

from collections.abc import Sequence
from typing import Any

from rich.console import RenderableType

from kibitz.cli.rummikub.drawing import Painter
from kibitz.core.errors import KibitzError
from kibitz.core.text import whole_number
from kibitz.rummikub.bots.inference import UNKNOWN
from kibitz.rummikub.explain.advice import Advice, advise, read_settings
from kibitz.rummikub.explain.hints import GRADES, Hint
from kibitz.rummikub.explain.opponents import read_kinds
from kibitz.rummikub.explain.proposals import read_proposal
from kibitz.rummikub.explain.solving import Solution, solve
from kibitz.rummikub.rules.state import Move, View


def check_settings(opponents: int, against: str = UNKNOWN, **settings: Any) -> None:
    """Refuse at the start of a game what `advise` would refuse in the middle of it."""
    read_kinds(against, opponents)
    read_settings(**settings)


class TurnHelp:
    """It remembers how much it has given away, and the moves that it showed last."""

    def __init__(self, view: View, paint: Painter, goal: str = "tiles", **settings: Any) -> None:
        """`settings` are those of `advise`."""
        self.view, self._paint, self._goal, self._settings = view, paint, goal, settings
        self._grade = 0
        self._advice: Advice | None = None
        self._shown: Sequence[Solution] = ()

    def hint(self) -> RenderableType:
        """The advice, in more detail each time: whether to play, then what, and then how."""
        self._grade = min(self._grade + 1, GRADES)
        most = self._solve()
        if most.draws or not most.rack:  # there is nothing to weigh, so do not wait for playouts
            if self._grade == GRADES:
                self._shown = [most]
            return self._paint.hint(Hint(self._grade, most))
        if self._grade == GRADES:
            return self.advise()
        return self._paint.text(self._advised().hints[self._grade - 1], "bold")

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
        self._shown = [self._solve()]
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

    def _solve(self) -> Solution:
        return solve(self.view.position, self._goal, max_steps=self._settings.get("max_steps"))

    def _advised(self) -> Advice:
        self._advice = self._advice or advise(self.view, **self._settings)
        return self._advice
