"""A game gone through for what its decisions cost.

Each turn is weighed as `advise` would, from what its player could know and against opponents like
those of this game. Its **cost** is the chance of winning that it gave away. Among a game's many
turns some seem costly by luck, so those are weighed again on new deals, and only that counts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import fsum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypedDict

from kibitz.core.chance import derive
from kibitz.core.game import winners as highest
from kibitz.core.runtime import progress
from kibitz.core.runtime.machine import in_threads
from kibitz.rummikub.bots.ranking import BATCH
from kibitz.rummikub.bots.simulation import (
    DEFAULT_HOLD,
    NO_HOLD,
    STYLES,
    Simulator,
    Strategy,
    Style,
    simplifications,
)
from kibitz.rummikub.bots.strong import size_up
from kibitz.rummikub.explain.analysis import AdvisedMove, AdvisedMoveJson, MoveAnalysis, rack_after
from kibitz.rummikub.explain.solving import Solution, SolutionJson, solve
from kibitz.rummikub.rules.position import Position, rack_cost
from kibitz.rummikub.rules.state import MOST_TURNS, Move, State, View, round_scores
from kibitz.rummikub.rules.tiles import NAMES, Tile, without

COSTLIEST = 5
NOTICEABLE = 0.02
SUSPECT, CLEAR = 0.5, 2.5  # standard errors, by which a turn must trail each time
EFFORTS = 0.7, 2.0  # for every turn, and for one that seems a mistake
GRAPH_DEALS, GRAPH_NODES = 256, 400_000  # at most, for one turn
STEADY = 64  # deals behind each point of the graph, at least
OFTEN = 1 / 3  # of the turns with a play
NOTE = (
    "The graph expects everyone to go on as they played in this game, and is rough. The advice "
    "expects you to go on following it, so its chances are often far higher. A decision is judged "
    "as the advice would, on what its player could know."
)

Wins = NDArray[np.float64]  # of some playouts, by deal and seat


class TurnJson(TypedDict):
    turn: int
    seat: int
    drew: bool
    played: list[str]
    missed_tiles: int
    missed_points: int
    missed_win: bool
    better: SolutionJson | None
    chance: float
    cost: float
    mistake: bool
    advised: AdvisedMoveJson | None


class TallyJson(TypedDict):
    turns: int
    missed: int
    missed_wins: int
    mistakes: int
    cost: float
    style: Style


class ChancesJson(TypedDict):
    turn: int
    chances: list[float]


class ReviewJson(TypedDict):
    turns: list[TurnJson]
    seats: list[TallyJson]
    chances: list[ChancesJson]
    costliest: list[int]
    notes: list[str]


@dataclass(frozen=True)
class TurnReview:
    """One turn, beside the most that it could have played and the move that it should have."""

    number: int  # from 1
    seat: int
    position: Position
    move: Move
    rack: tuple[Tile, ...]  # as the turn left it, before any draw
    better: Solution | None  # the most that could be played, unless the turn played as much
    chance: float  # of winning after it, as far as its player could know
    cost: float
    advised: AdvisedMove | None  # None unless the turn was a mistake

    @property
    def played(self) -> tuple[Tile, ...]:
        return without(self.position.rack, self.rack)

    @property
    def missed_tiles(self) -> int:
        return len(self.rack) - len(self.better.rack) if self.better else 0

    @property
    def missed_points(self) -> int:
        points = self.position.rules.points
        return points(self.rack) - points(self.better.rack) if self.better else 0

    @property
    def missed_win(self) -> bool:
        return self.better is not None and not self.better.rack

    @property
    def mistake(self) -> bool:
        return self.advised is not None

    def to_json(self) -> TurnJson:
        return {
            "turn": self.number,
            "seat": self.seat,
            "drew": self.move.table is None,
            "played": [NAMES[tile] for tile in self.played],
            "missed_tiles": self.missed_tiles,
            "missed_points": self.missed_points,
            "missed_win": self.missed_win,
            "better": self.better.to_json() if self.better else None,
            "chance": self.chance,
            "cost": self.cost,
            "mistake": self.mistake,
            "advised": self.advised.to_json() if self.advised else None,
        }


class Tally(NamedTuple):
    """A seat's turns; how many laid less than they could, and how many of those missed a win."""

    turns: int
    missed: int
    missed_wins: int


class Chances(NamedTuple):
    """Each seat's chance of winning, after so many turns."""

    turn: int
    chances: tuple[float, ...]


@dataclass(frozen=True)
class Review:
    """A game, turn by turn: everyone's chances, and what each decision cost."""

    turns: tuple[TurnReview, ...]
    seats: tuple[Tally, ...]
    styles: tuple[Style, ...] = ()  # how each seat was taken to play
    chances: tuple[Chances, ...] = ()
    notes: tuple[str, ...] = ()

    def costliest(self, seat: int | None = None) -> list[TurnReview]:
        """The few worst mistakes, of one seat or of all, and every missed chance to go out."""
        mistakes = sorted(self.mistakes(seat), key=lambda turn: -turn.cost)
        return [turn for at, turn in enumerate(mistakes) if at < COSTLIEST or turn.missed_win]

    def mistakes(self, seat: int | None = None) -> list[TurnReview]:
        """The turns that clearly gave something away, in order."""
        return [turn for turn in self.turns if turn.mistake and seat in (None, turn.seat)]

    def to_json(self) -> ReviewJson:
        return {
            "turns": [turn.to_json() for turn in self.turns],
            "seats": [self._seat_json(seat) for seat in range(len(self.seats))],
            "chances": [{"turn": turn, "chances": list(each)} for turn, each in self.chances],
            "costliest": [turn.number for turn in self.costliest()],
            "notes": list(self.notes),
        }

    def _seat_json(self, seat: int) -> TallyJson:
        (turns, missed, missed_wins), mistakes = self.seats[seat], self.mistakes(seat)
        return {
            "turns": turns,
            "missed": missed,
            "missed_wins": missed_wins,
            "mistakes": len(mistakes),
            "cost": fsum(turn.cost for turn in mistakes),
            "style": self.styles[seat],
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
    decisions = [_Decision(view, move) for view, move in zip(views, moves, strict=True)]
    if not decisions:
        seats = len(states[0].racks) if states else 0
        return Review((), (Tally(0, 0, 0),) * seats, (STYLES[0],) * seats)
    last = views[-1]
    seats = len(last.rack_sizes)
    players = [_player([d for d in decisions if d.view.seat == s], last, s) for s in range(seats)]

    def judge(index: int) -> tuple[TurnReview, Wins]:
        with progress.listening(progress.Listener()):  # one bar is enough
            racks = states[index].racks if states else ()
            return decisions[index].judged(players), decisions[index].wins(players, racks)

    turns, wins = [], []
    with progress.task("Reviewing the game", total=len(moves)) as advance:
        for turn, after in in_threads(judge, range(len(moves))):
            turns.append(turn)
            wins.append(after)
            advance(1)
    wins.insert(0, _opening_wins(views[0], players, states[0].racks if states else ()))
    numbers = [views[0].turns, *(turn.number for turn in turns)]
    chances = [Chances(number, steady_shares(wins, at)) for at, number in enumerate(numbers)]
    if states and _is_over(states[-1]):
        winners = highest(round_scores([last.rules.points(rack) for rack in states[-1].racks]))
    if winners:
        shares = tuple((seat in winners) / len(winners) for seat in range(seats))
        chances[-1:] = [
            *chances[-1:] * (not states),
            Chances(last.turns + 1 + (not states), shares),
        ]
    return Review(
        turns=tuple(turns),
        seats=tuple(_tally([turn for turn in turns if turn.seat == s]) for s in range(seats)),
        styles=tuple(player.style for player in players),
        chances=tuple(chances),
        notes=(NOTE, *simplifications(last.rules)),
    )


@dataclass(frozen=True)
class _Decision:
    view: View
    move: Move

    @cached_property
    def rack(self) -> tuple[Tile, ...]:
        return rack_after(self.view.position, self.move)

    @cached_property
    def most(self) -> tuple[Tile, ...]:
        """The rack that laying the most would leave."""
        return solve(self.view.position, least_change=False).rack

    @property
    def laid_less(self) -> bool:
        rules = self.view.rules
        return rack_cost(self.most, "tiles", rules) < rack_cost(self.rack, "tiles", rules)

    def judged(self, players: Sequence[Strategy]) -> TurnReview:
        view, seed = self.view, derive(0, self.view.turns)
        own = Strategy("expert", players[view.seat].hold if view.pool_size else NO_HOLD)
        simulator = Simulator(view, [*players[: view.seat], own, *players[view.seat + 1 :]])
        missed_win = not self.most and bool(self.rack)
        for attempt, effort in enumerate(EFFORTS):
            analysis = MoveAnalysis(simulator, [self.move], effort, derive(seed, attempt))
            made = next(r for r in analysis.ratings if analysis.moves[r.move].rack == self.rack)
            clear = made.behind_error * (CLEAR if attempt else SUSPECT)
            mistake = missed_win or made.behind > max(NOTICEABLE, clear)
            if not mistake:
                break
        return TurnReview(
            number=view.turns + 1,
            seat=view.seat,
            position=view.position,
            move=self.move,
            rack=self.rack,
            better=solve(view.position) if self.laid_less else None,
            chance=made.chance,
            cost=made.behind if mistake else 0.0,
            advised=analysis.advised(analysis.ratings[0], steps=True) if mistake else None,
        )

    def wins(self, players: Sequence[Strategy], racks: Sequence[tuple[Tile, ...]]) -> Wins:
        return _wins(Simulator(self.view, players, racks), self.rack, seed=self.view.turns + 1)


def _opening_wins(
    view: View, players: Sequence[Strategy], racks: Sequence[tuple[Tile, ...]]
) -> Wins:
    simulator = Simulator(view, players, racks)
    return _wins(simulator, without(view.position.rack, simulator.usual()), seed=view.turns)


def _wins(simulator: Simulator, rack: tuple[Tile, ...], seed: int) -> Wins:
    wins = []
    for first in range(0, GRAPH_DEALS, BATCH):
        wins.append(simulator.play_out([rack], seed, range(first, first + BATCH)).wins[0])
        if simulator.nodes > GRAPH_NODES:
            break
    return np.concatenate(wins)


def steady_shares(wins: Sequence[Wins], at: int) -> tuple[float, ...]:
    """Each seat's share of the wins at one point of the graph.

    Far from the end the playouts are long, and too few fit in the budget to tell much. But there
    a turn changes little, so a point borrows those of its neighbours.
    """
    for reach in range(len(wins)):
        near = np.concatenate(wins[max(at - reach, 0) : at + reach + 1])
        if len(near) >= STEADY:
            break
    return tuple(near.mean(axis=0).tolist())


def _player(decisions: Sequence[_Decision], last: View, seat: int) -> Strategy:
    """How a seat played: by its turns if they are known, and else by the size of its rack."""
    if not decisions:
        guess = size_up(last, Strategy("expert"))[seat]
        return guess if guess.style == "expert" else Strategy("casual")
    choices = [d for d in decisions if d.most != d.view.position.rack]
    # Declining even a whole meld of the rack, or a tile that fits alone, is no oversight.
    held = [
        len(d.rack)
        for d in choices
        if d.move.table is None
        and Simulator(d.view, [Strategy("casual")] * len(last.opened)).usual()
    ]
    if len(held) > OFTEN * len(choices):
        return Strategy("expert", DEFAULT_HOLD if max(held) < DEFAULT_HOLD else NO_HOLD)
    short = sum(len(d.most) < len(d.rack) for d in choices)
    return Strategy("casual" if short or not choices else "greedy")


def _is_over(state: State) -> bool:
    return not all(state.racks) or state.passes >= len(state.racks) or state.turns >= MOST_TURNS


def _tally(turns: Sequence[TurnReview]) -> Tally:
    missed = [turn for turn in turns if turn.better]
    return Tally(len(turns), len(missed), sum(turn.missed_win for turn in missed))
