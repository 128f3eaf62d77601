"""What `rummikub puzzle` asks."""

from kibitz.core.chance import fresh_seed
from kibitz.core.schema import Integer, Question
from kibitz.rummikub.coaching.puzzles import USUAL_DIFFICULTY, RackPuzzle, puzzle


class PuzzleQuestion(Question):
    """A rack that can be laid whole."""

    difficulty: Integer = USUAL_DIFFICULTY
    seed: Integer | None = None

    def answer(self) -> RackPuzzle:
        return puzzle(self.difficulty, fresh_seed() if self.seed is None else self.seed)
