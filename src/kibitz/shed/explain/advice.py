"""What each move is worth, in any deck: exactly where that is quick, and else as an estimate."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NotRequired

from typing_extensions import TypedDict

from kibitz.core.chance import Rng
from kibitz.core.errors import check_range
from kibitz.shed.bots.splits import exact_hands, score_hands
from kibitz.shed.exact.analysis import has_exact_moves
from kibitz.shed.exact.history import exact_moves
from kibitz.shed.exact.value import Outcome, Value
from kibitz.shed.learned.search import MOST_EFFORT, USUAL_EFFORT, advantage, nodes_for, score_moves
from kibitz.shed.rules.position import Position, PositionJson
from kibitz.shed.rules.state import Phase, State, as_state, write_move


class EstimateJson(TypedDict):
    estimate: float


class RatedMoveJson(TypedDict):
    """A move with its result and distance, or else with an estimate."""

    move: str
    result: NotRequired[Outcome]
    distance: NotRequired[int | None]
    estimate: NotRequired[float]


class AdviceJson(TypedDict):
    exact: bool
    moves: list[RatedMoveJson]
    position: PositionJson


@dataclass(frozen=True)
class Estimate:
    """A guess at a value, from a search over the learned evaluation."""

    advantage: float  # from -1, surely lost, to 1, surely won

    def to_json(self) -> EstimateJson:
        """The advantage, under the key `estimate`."""
        return {"estimate": round(self.advantage, 3)}

    def __str__(self) -> str:
        return f"{round(self.advantage, 2) + 0:+.2f} (estimate)"


@dataclass(frozen=True)
class Advice:
    """Every move of a position, best first: all with a `Value`, or all with an `Estimate`."""

    position: Position
    exact: bool
    moves: tuple[tuple[int, Value | Estimate], ...]
    phase: Phase | None = None  # of split and choose, in which the moves are hands

    def to_json(self) -> AdviceJson:
        """The answer of `kibitz shed advise`."""
        name = partial(write_move, self.position.deck, self.phase)
        moves = [rated(name(move), value) for move, value in self.moves]
        return {"exact": self.exact, "moves": moves, "position": self.position.to_json()}


def rated(move: str, value: Value | Estimate) -> RatedMoveJson:
    return {"move": move, **value.to_json()}


def advise(where: Position | State, effort: int = USUAL_EFFORT) -> Advice:
    """Rank the moves. Given a game's state, it also heeds repetition and the move limit.

    An estimate takes time in proportion to `effort`, from 1 to 100.

    >>> from kibitz.shed import Deck
    >>> advise(Deck.parse(4).start()).to_json()["moves"][0]
    {'move': '2', 'result': 'win', 'distance': 8}
    >>> advise(Deck.parse("tarot").start(), effort=1).exact
    False
    """
    check_range("effort", effort, 1, MOST_EFFORT)
    state = as_state(where)
    if state.is_over:
        return Advice(state.position, True, ())
    moves = rank_moves(state, nodes_for(state.position.deck, effort))
    return Advice(state.position, has_exact_moves(state), tuple(moves), state.phase)


def rank_moves(
    state: State, nodes: int, including: Sequence[int] = ()
) -> Sequence[tuple[int, Value | Estimate]]:
    """Every move, best first. Of splits, only some, `including` those given."""
    if has_exact_moves(state):
        return exact_hands(state, including) if state.phase else exact_moves(state)
    if state.phase:
        scores = score_hands(state, nodes, Rng(0), including=including)
    else:
        scores = score_moves(state, nodes)
    deck = state.position.deck
    return [(move, Estimate(advantage(score, deck))) for move, score in scores.items()]
