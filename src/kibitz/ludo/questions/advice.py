"""What `ludo advise` asks."""

from kibitz.core.schema import Integer, Question
from kibitz.ludo.explain.advice import Advice, advise
from kibitz.ludo.questions import Figures, Numbers
from kibitz.ludo.rules.position import Position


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
