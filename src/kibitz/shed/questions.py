"""What a command, a batch line or a web request may ask about Shed."""

from typing import Any

from kibitz.core.chance import fresh_seed
from kibitz.core.schema import Integer, Question
from kibitz.shed.exact.analysis import Analysis, analyse
from kibitz.shed.explain.advice import Advice, advise
from kibitz.shed.explain.puzzles import USUAL_DECK, USUAL_DIFFICULTY, Puzzle, puzzle
from kibitz.shed.learned.search import USUAL_EFFORT
from kibitz.shed.research.censuses import USUAL_EXAMPLES, Census, census
from kibitz.shed.rules.notation import notation_of
from kibitz.shed.rules.position import Deck, Position
from kibitz.shed.rules.state import State


class PositionQuestion(Question):
    """Cards not named are in the talon, and `moves` are played from there."""

    deck: str | dict[str, Any]
    hand: str | list[str] = ""
    opponent: str | list[str] = ""
    pile: str | list[str] = ""
    moves: str | list[str] = ""

    def start(self) -> Position:
        return Deck.parse(self.deck).position(self.hand, self.opponent, self.pile)

    def written(self) -> str:
        return self.moves if isinstance(self.moves, str) else " ".join(self.moves)

    def position(self) -> Position:
        return self.start().after(self.written())


class SolveQuestion(PositionQuestion):
    """The exact value of a position and of each of its moves."""

    outcome_only: bool = False
    line: bool = False

    def answer(self) -> Analysis:
        return analyse(self.position(), outcome_only=self.outcome_only, line=self.line)


class AdviseQuestion(PositionQuestion):
    """The moves of a position in any deck, with exact values or estimates.

    `moves` are the game so far, so a position that they repeat counts toward a draw.
    """

    effort: Integer = USUAL_EFFORT

    def answer(self) -> Advice:
        self.position()  # refuses an illegal move, with its number
        state = State.first(self.start())
        for move in notation_of(state.position.deck.names).moves(self.written()):
            state = state.play(move)
            if state.draw:  # the players have gone on, so the count starts again
                state = State.first(state.position)
        return advise(state, self.effort)


class PuzzleQuestion(Question):
    """A position with one good move."""

    deck: str | dict[str, Any] = USUAL_DECK
    difficulty: Integer = USUAL_DIFFICULTY
    seed: Integer | None = None

    def answer(self) -> Puzzle:
        return puzzle(self.deck, self.difficulty, fresh_seed() if self.seed is None else self.seed)


class CensusQuestion(Question):
    """How every deal of a deck ends."""

    deck: str | dict[str, Any]
    outcome_only: bool = False
    examples: Integer = USUAL_EXAMPLES
    cycles: bool = False

    def answer(self) -> Census:
        return census(
            self.deck, outcome_only=self.outcome_only, examples=self.examples, cycles=self.cycles
        )
