"""Going through a game: which moves changed the result or wasted moves, and what was better."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from typing_extensions import TypedDict

from kibitz.core.runtime import progress
from kibitz.shed.exact.value import Value
from kibitz.shed.explain.advice import Estimate, RatedMoveJson, rank_moves, rated
from kibitz.shed.learned.search import nodes_for
from kibitz.shed.rules.state import State, write_move

# blunder   changed the result
# slow      still wins, but later
# hasty     still loses, but sooner
# doubtful  is estimated to be much worse, in a position too large to solve
Mark = Literal["blunder", "slow", "hasty", "doubtful"]

DOUBTFUL = 0.5  # of advantage, which runs from -1 to 1
WHOLE_EFFORT = 100  # shared out among the moves, so that a long game takes no longer


class AnnotationJson(RatedMoveJson):
    seat: int
    exact: bool
    mark: Mark | None
    wasted: int
    better: RatedMoveJson | None


class TallyJson(TypedDict):
    moves: int
    blunder: int
    slow: int
    hasty: int
    doubtful: int
    wasted: int


class ReviewJson(TypedDict):
    moves: list[AnnotationJson]
    seats: list[TallyJson]


@dataclass(frozen=True)
class Annotation:
    """One move of a game beside the best one. Both values are for the player who made it."""

    state: State
    move: int
    value: Value | Estimate
    best: int
    best_value: Value | Estimate

    @property
    def wasted(self) -> int:
        """The moves by which it put off a win or hastened a loss."""
        match self.value, self.best_value:
            case Value(result, int(played)), Value(best, int(possible)) if result == best:
                return abs(played - possible)
        return 0

    @property
    def mark(self) -> Mark | None:
        """What was wrong with the move, if anything."""
        match self.value, self.best_value:
            case Estimate(played), Estimate(possible) if possible - played >= DOUBTFUL:
                return "doubtful"
            case Value(result), Value(best) if result != best:
                return "blunder"
            case Value(result), _ if self.wasted:
                return "slow" if result == "win" else "hasty"
        return None

    def to_json(self) -> AnnotationJson:
        """The move, its value and mark, and the better move if it is marked."""
        name = partial(write_move, self.state.position.deck, self.state.phase)
        return {
            "seat": self.state.seat,
            **rated(name(self.move), self.value),
            "exact": isinstance(self.value, Value),
            "mark": self.mark,
            "wasted": self.wasted,
            "better": rated(name(self.best), self.best_value) if self.mark else None,
        }


@dataclass(frozen=True)
class Review:
    """An annotation on each move of a game."""

    moves: tuple[Annotation, ...]

    def to_json(self) -> ReviewJson:
        """Each annotation, and each seat's tally."""
        moves = [annotation.to_json() for annotation in self.moves]
        return {"moves": moves, "seats": [tally(self, seat) for seat in range(2)]}


def tally(review: Review, seat: int) -> TallyJson:
    """A seat's moves, how many of them got each mark, and the moves that they wasted."""
    own = [annotation for annotation in review.moves if annotation.state.seat == seat]
    marks = [annotation.mark for annotation in own]
    return {
        "moves": len(own),
        "blunder": marks.count("blunder"),
        "slow": marks.count("slow"),
        "hasty": marks.count("hasty"),
        "doubtful": marks.count("doubtful"),
        "wasted": sum(annotation.wasted for annotation in own),
    }


def review(states: Sequence[State], moves: Sequence[int]) -> Review:
    nodes = nodes_for(states[0].position.deck, WHOLE_EFFORT) // max(len(moves), 50)
    annotations = []
    with progress.task("Reviewing", len(moves)) as advance:
        for state, move in zip(states, moves, strict=False):
            ranked = rank_moves(state, nodes, including=[move])
            annotations.append(Annotation(state, move, dict(ranked)[move], *ranked[0]))
            advance(1)
    return Review(tuple(annotations))
