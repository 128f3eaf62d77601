"""What the command line, a batch line or the web app can ask about Ludo."""

from dataclasses import dataclass
from typing import Any

from kibitz.core.errors import KibitzError, check_range, quote
from kibitz.core.schema import Integer, Question
from kibitz.ludo.exact.risk import DEFAULT_DEPTH, FigureRisk, Risks, risk, risks
from kibitz.ludo.explain.advice import Advice, advise
from kibitz.ludo.rules.notation import read_figures, read_number, words
from kibitz.ludo.rules.position import Position
from kibitz.ludo.rules.presets import check_player

# Items are left as they come, for the one reader in `notation` to judge.
Figures = list[Any] | str
Numbers = list[Any] | str


class AdviseQuestion(Question):
    """The moves of a roll, best first."""

    rules: str | None = None
    figures: Figures
    mover: Integer = 0
    roll: Numbers | Integer
    bot: str = "best"
    streak: Integer = 0
    seed: Integer = 0

    def answer(self) -> Advice:
        position = Position(self.figures, self.rules)
        return advise(position, self.roll, self.mover, self.bot, self.streak, self.seed)


class RiskQuestion(Question):
    """The risk to one figure from the mover, or to every figure."""

    rules: str | None = None
    figures: Figures
    mover: Integer | None = None  # if not given: 0 for a target, and otherwise each in turn
    target: Numbers | None = None  # a player, and an index into their figures as given
    depth: Integer = DEFAULT_DEPTH

    def answer(self) -> Risks:
        position = Position(self.figures, self.rules)
        if self.target is None:
            return risks(position, self.mover, self.depth)
        given = words(self.target) if isinstance(self.target, str) else self.target
        if len(given) != 2:
            raise KibitzError(
                f"a target is a player and an index, as in 1,0, not {quote(self.target)}"
            )
        player, index = (read_number(number, "each part of a target") for number in given)
        check_player(position.rules, player, "the target's player")
        check_range("the target's index", index, 0, position.rules.figures_each - 1)
        place = read_figures(self.figures)[player][index]
        threat = risk(position, self.mover or 0, (player, place), self.depth)
        return _TargetRisk(position, self.depth, (FigureRisk(player, place, (threat,)),))


@dataclass(frozen=True)
class _TargetRisk(Risks):
    """One threat to one figure, which its JSON puts at the top."""

    def to_json(self) -> dict[str, Any]:
        (figure,) = self.figures
        target = {"player": figure.player, "place": figure.place}
        return {
            **figure.threats[0].to_json(),
            **target,
            **self.position.to_json(),
            "depth": self.depth,
        }
