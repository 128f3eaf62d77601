"""A game gone through for what its decisions cost.

Each turn is weighed by the default advice, for a person and from what its player could know. Its
**cost** is the chance of winning by which the advice puts the move that was made behind its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from typing_extensions import TypedDict

from kibitz.core.game import winners as highest
from kibitz.core.runtime import progress
from kibitz.core.runtime.machine import in_threads
from kibitz.rummikub.bots.inference import UNKNOWN, Beliefs
from kibitz.rummikub.bots.ranking import MoveValue
from kibitz.rummikub.bots.seating import Plan
from kibitz.rummikub.bots.simulation import simplifications
from kibitz.rummikub.explain.analysis import (
    DEFAULT_EFFORT,
    AdvisedMove,
    AdvisedMoveJson,
    MoveAnalysis,
    percent,
    rack_after,
)
from kibitz.rummikub.explain.opponents import Verdict
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.state import MOST_TURNS, Move, State, View, round_scores
from kibitz.rummikub.rules.tiles import NAMES, Tile, without, write_tiles

# A turn is a mistake if it costs the first of these, which the text rounds to 10 points or just
# under. It is also one if it costs the second, and so many standard errors.
COSTLY, NOTICEABLE, CLEAR = 0.085, 0.04, 2.5
EASY_STEPS = 3  # a better move of more steps counts for less: one of twelve, for a quarter
NOTE = (
    "The chances are those of the advice, for a person who plays on as well as the others. Each "
    "line knows only what that player could know, so the lines need not add up to 100%."
)


class TurnJson(TypedDict):
    turn: int
    seat: int
    drew: bool
    played: list[str]
    best: float
    chance: float
    cost: float
    weight: float
    missed_win: bool
    mistake: bool
    advised: AdvisedMoveJson | None
    text: str


class SeatJson(TypedDict):
    turns: int
    mistakes: int
    missed_wins: int
    worst: float
    kind: str


class ChancesJson(TypedDict):
    turn: int
    chances: list[float]


class ReviewJson(TypedDict):
    turns: list[TurnJson]
    seats: list[SeatJson]
    chances: list[ChancesJson]
    costliest: list[int]
    notes: list[str]


@dataclass(frozen=True)
class TurnReview:
    """One turn, beside the move that the advice puts first."""

    number: int  # from 1
    seat: int
    position: Position
    move: Move
    best: float  # the chance of winning with the advised move
    chance: float  # and with the one that was made
    weight: float  # the cost, as far as the player could have seen a better move
    advised: AdvisedMove | None  # None unless the turn was a mistake

    @property
    def played(self) -> tuple[Tile, ...]:
        return without(self.position.rack, rack_after(self.position, self.move))

    @property
    def cost(self) -> float:
        return max(self.best - self.chance, 0.0)

    @property
    def mistake(self) -> bool:
        return self.advised is not None

    @property
    def missed_win(self) -> bool:
        return self.advised is not None and not self.advised.solution.rack

    def to_json(self) -> TurnJson:
        return {
            "turn": self.number,
            "seat": self.seat,
            "drew": self.move.table is None,
            "played": [NAMES[tile] for tile in self.played],
            "best": self.best,
            "chance": self.chance,
            "cost": self.cost,
            "weight": self.weight,
            "missed_win": self.missed_win,
            "mistake": self.mistake,
            "advised": self.advised.to_json() if self.advised else None,
            "text": str(self),
        }

    def __str__(self) -> str:
        did = f"played {write_tiles(self.played)}" if self.played else "laid nothing"
        if self.missed_win:
            return f"{did}, but could have gone out: a sure win → {percent(self.chance)}"
        return f"{did}: {f'{percent(self.best)} → ' * self.mistake}{percent(self.chance)}"


class Chances(NamedTuple):
    """Each seat's chance of winning, after so many turns."""

    turn: int
    chances: tuple[float, ...]


@dataclass(frozen=True)
class Review:
    """A game, turn by turn: everyone's chances, and what each decision cost."""

    turns: tuple[TurnReview, ...]
    kinds: tuple[str, ...]  # what each seat played most like, as the others saw it
    chances: tuple[Chances, ...]
    notes: tuple[str, ...]

    def mistakes(self, seat: int | None = None) -> list[TurnReview]:
        """The turns that gave something away, of one seat or of all, in order."""
        return [turn for turn in self.turns if turn.mistake and seat in (None, turn.seat)]

    def costliest(self, seat: int | None = None) -> list[TurnReview]:
        """The same by weight, so that a play that could have been seen comes before a deep one."""
        return sorted(self.mistakes(seat), key=lambda turn: -turn.weight)

    def totals(self, seat: int) -> SeatJson:
        mistakes = self.mistakes(seat)
        return {
            "turns": sum(turn.seat == seat for turn in self.turns),
            "mistakes": len(mistakes),
            "missed_wins": sum(turn.missed_win for turn in mistakes),
            "worst": max((turn.cost for turn in mistakes), default=0.0),
            "kind": self.kinds[seat],
        }

    def to_json(self) -> ReviewJson:
        return {
            "turns": [turn.to_json() for turn in self.turns],
            "seats": [self.totals(seat) for seat in range(len(self.kinds))],
            "chances": [{"turn": turn, "chances": list(each)} for turn, each in self.chances],
            "costliest": [turn.number for turn in self.costliest()],
            "notes": list(self.notes),
        }


def review_game(
    views: Sequence[View],
    moves: Sequence[Move],
    states: Sequence[State] = (),
    winners: Sequence[int] = (),
) -> Review:
    """Judge each move, given what its player saw.

    A whole game comes with its `states`: the first, and the one after each move. A game followed
    from one seat has only that seat's turns, and names its `winners` if it is over.
    """
    if not views:
        return Review((), (UNKNOWN,) * (len(states[0].racks) if states else 0), (), ())

    def judge(index: int) -> TurnReview:
        with progress.listening(progress.Listener()):  # one bar is enough
            return judge_turn(views[index], moves[index])

    turns = []
    with progress.task("Reviewing the game", total=len(moves)) as advance:
        for turn in in_threads(judge, range(len(moves))):
            turns.append(turn)
            advance(1)
    last = views[-1]
    if states and _is_over(states[-1]):
        winners = highest(round_scores([last.rules.points(rack) for rack in states[-1].racks]))
    graph = _graph(turns, len(last.opened), winners, is_whole=bool(states))
    return Review(tuple(turns), _kinds(views), graph, (NOTE, *simplifications(last.rules)))


def judge_turn(view: View, move: Move) -> TurnReview:
    """One move beside the advice, from what its player saw."""
    analysis, rack = (
        MoveAnalysis(view, Beliefs(view), Plan(), [move]),
        rack_after(view.position, move),
    )
    ratings = analysis.rate("win", DEFAULT_EFFORT, rack)
    best, made = ratings[0], next(r for r in ratings if analysis.moves[r.move].rack == rack)
    missed_win = bool(rack) and not analysis.moves[best.move].rack
    is_clear = made.behind > max(NOTICEABLE, CLEAR * made.behind_error)
    mistake = missed_win or is_clear or made.behind >= COSTLY

    def weight(better: MoveValue) -> float:
        steps = len(analysis.solution(analysis.moves[better.move]).steps or ())
        return (better.chance - made.chance) * EASY_STEPS / max(steps, EASY_STEPS)

    return TurnReview(
        number=view.turns + 1,
        seat=view.seat,
        position=view.position,
        move=move,
        best=best.chance,
        chance=made.chance,
        weight=max(map(weight, ratings)) if mistake else 0.0,
        advised=analysis.advised(best, is_first=True) if mistake else None,
    )


def _graph(
    turns: Sequence[TurnReview], seats: int, winners: Sequence[int], is_whole: bool
) -> tuple[Chances, ...]:
    """A seat's line is at the best chance before each of its turns, and at the real one after.

    In a followed game, the others share what is left of one's own chance.
    """
    points, now = {}, [1 / seats] * seats
    for turn in turns:
        for number, chance in (turn.number - 1, turn.best), (turn.number, turn.chance):
            now = now if is_whole else [(1 - chance) / (seats - 1)] * seats
            now[turn.seat] = chance
            points[number] = tuple(now)
    if winners:  # the last turn of a whole game ended it
        end = turns[-1].number + (not is_whole)
        points[end] = tuple((seat in winners) / len(winners) for seat in range(seats))
    return tuple(map(Chances, points, points.values()))


def _kinds(views: Sequence[View]) -> tuple[str, ...]:
    """Each seat's likeliest kind, in the last view of another seat."""
    seats = len(views[0].opened)
    kinds = [UNKNOWN] * seats
    for view in views[-seats:]:
        for later, chances in enumerate(Beliefs(view).chances, 1):
            verdict = Verdict(chances)
            kinds[(view.seat + later) % seats] = verdict.kind if verdict.is_clear else UNKNOWN
    return tuple(kinds)


def _is_over(state: State) -> bool:
    return not all(state.racks) or state.passes >= len(state.racks) or state.turns >= MOST_TURNS
