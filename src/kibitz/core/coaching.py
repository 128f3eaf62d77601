"""What the coach needs of a game: its positions as JSON, and its judgement of a move.

decision  a turn at which a player had more than one move
loss      the chance of winning that a move gives away, from 0 to 1
mistake   a move whose loss is clear and large enough to learn from
"""

import hashlib
import json
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple, Self

from pydantic import FiniteFloat

from kibitz.core.game import AnyGame, Game, Move, Result, State, View, winners
from kibitz.core.match import AnyMatch
from kibitz.core.schema import Schema

Json = Mapping[str, Any]
Fact = str | bool | int | list[str] | list[bool] | list[int] | list[list[int]]


def fingerprint(*parts: object) -> str:
    """A short name for some JSON."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


class Puzzle(Schema):
    """A position with a move to find: one that was missed in a game, or one that Kibitz set."""

    game: str
    rules: str
    position: dict[str, Fact]  # what the player to move knows, in the game's own keys
    task: str
    hints: tuple[str, ...]  # each gives away more than the last
    best: str  # a solution, in the game's notation
    why: str
    kind: str  # of the mistake, or the puzzle's idea
    played: str | None = None  # the move that was made in the game
    loss: FiniteFloat = 0  # what that move gave away

    @property
    def id(self) -> str:
        return fingerprint(self.game, self.rules, self.position)


class Judgement(NamedTuple):
    """A move that is neither as good as the best nor a mistake is a little worse."""

    is_good: bool
    is_mistake: bool
    text: str  # what the move comes to, without naming a better one


class Decision(NamedTuple):
    loss: float
    puzzle: Puzzle | None = None  # if it was a mistake
    is_repeat: bool = False  # the same thing was missed on the turn before


@dataclass(frozen=True)
class Played:
    """One game to learn from: a saved game, a round of a match, or a round that was followed."""

    game: AnyGame
    players: Sequence[str]  # as `core.seats` writes them
    seats: Sequence[int]  # who made each move; a followed game has only the moves of seat 0
    views: Sequence[Any]  # what they saw
    moves: Sequence[Any]
    winners: Sequence[int] | None  # None if it was not played to its end
    review: Callable[[], Result]
    content: str  # changes whenever its review would
    # None while a saved game goes on. Nobody says when a followed round is over, so it always has
    # one, which stays the same as it grows.
    id: str | None
    time: float = field(default_factory=time.time)  # when it was last played

    @classmethod
    def of(cls, match: AnyMatch) -> Self:
        game, states = match.game, match.states[:-1]
        seats = [game.mover(state) or 0 for state in states]
        content = fingerprint(game.name, game.spec, match.seed, match.setup, match.written)
        return cls(
            game=game,
            players=match.players,
            seats=seats,
            views=list(map(game.view, states, seats)),
            moves=match.moves,
            winners=winners(game.scores(match.state)) if match.mover is None else None,
            review=match.review,
            content=content,
            id=content if match.over else None,
        )


class Coaching(ABC, Generic[State, Move, View]):
    """A game's part in the coach. Its package has one, as `coaching.COACHING`."""

    levels: ClassVar[tuple[str, ...]]  # the bots to work one's way up through
    puzzle_rules: ClassVar[str]  # for puzzles, unless others are asked for

    def __init__(self, game: Game[State, Move, View]) -> None:
        self.game = game

    @abstractmethod
    def state_at(self, position: Json) -> State:
        """A state in which the mover faces a puzzle's position."""

    @abstractmethod
    def judge(self, view: View, move: Move) -> Judgement:
        """A legal move, by the same measure as the game's advice and review."""

    @abstractmethod
    def decisions(self, played: Played, review: Json, seat: int) -> Iterator[Decision]:
        """A seat's decisions, from the game's review."""

    @abstractmethod
    def puzzle(self, difficulty: int | None, seed: int) -> Puzzle:
        """A new puzzle, which the rules, the difficulty and the seed fix."""

    def judge_answer(self, view: View, move: Move, best: Move) -> Judgement:
        """A move that is offered for a puzzle, whose solution is `best`."""
        return self.judge(view, move)

    def part(self, played: Played, seat: int) -> Played:
        """As little of a game as has to be reviewed to know one seat's decisions."""
        return played

    def steps(self, view: View, move: Move) -> list[str]:
        """How a move is carried out, if that takes explaining."""
        return []

    def dice(self, played: Played, seat: int) -> list[int]:
        """Every die that a seat threw."""
        return []

    def judged_by(self) -> str:
        """A review that was kept is worked out again when this changes."""
        return ""

    @classmethod
    def games_in(cls, stored: Json) -> list[Played] | None:
        """The games in a file whose format is `kibitz-GAME-…`; None if it is not one for games."""
        return None

    def _puzzle(self, **fields: Any) -> Puzzle:
        return Puzzle(game=self.game.name, rules=self.game.spec, **fields)


AnyCoaching = Coaching[Any, Any, Any]


def points(loss: float) -> str:
    """A loss as players say it.

    >>> points(0.124), points(0.012)
    ('12 points', '1.2 points')
    """
    return f"{100 * loss:.{int(loss < 0.0995)}f} points"
