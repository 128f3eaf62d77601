"""What `ludo risk` asks."""

from dataclasses import dataclass

from kibitz.core.errors import KibitzError, check_range, quote
from kibitz.core.schema import Integer, Question
from kibitz.ludo.exact.risk import DEFAULT_DEPTH, FigureRisk, Risks, ThreatJson, risk, risks
from kibitz.ludo.questions import Figures, Numbers
from kibitz.ludo.rules.notation import read_figures, read_number, words
from kibitz.ludo.rules.position import Position, PositionJson
from kibitz.ludo.rules.presets import check_player


class RiskQuestion(Question):
    """The risk to one figure from the mover, or to every figure."""

    rules: str | None = None
    figures: Figures
    mover: Integer | None = None  # if not given: 0 for a target, and otherwise each in turn
    target: Numbers | None = None  # a player, and an index into their figures as given
    depth: Integer = DEFAULT_DEPTH

    def answer(self) -> "Risks | TargetRisk":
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
        return TargetRisk(Risks(position, self.depth, (FigureRisk(player, place, (threat,)),)))


class TargetRiskJson(ThreatJson, PositionJson):
    player: int
    place: int
    depth: int


@dataclass(frozen=True)
class TargetRisk:
    """One threat to one figure, which its JSON puts at the top."""

    risks: Risks

    def to_json(self) -> TargetRiskJson:
        (figure,) = self.risks.figures
        return {
            **figure.threats[0].to_json(),
            "player": figure.player,
            "place": figure.place,
            **self.risks.position.to_json(),
            "depth": self.risks.depth,
        }
