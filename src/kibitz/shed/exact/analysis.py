"""The exact answer about a position: its value, every move's, and the best line."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple, NotRequired

from typing_extensions import TypedDict

from kibitz.core.native.bits import members
from kibitz.core.runtime import machine, progress
from kibitz.shed.exact.solver import positions
from kibitz.shed.exact.solving import cost, known_table, table_for
from kibitz.shed.exact.table import Table
from kibitz.shed.exact.value import Value, ValueJson
from kibitz.shed.rules.position import Position, PositionJson, deal_of
from kibitz.shed.rules.state import State

LONGEST_DRAWN_LINE = 200  # plies
# The most positions that bots and hints solve for: in a whole deck, which is paid for once; and
# within reach of one position, which is paid for once a game. Changing these changes seeded games.
QUICK_IN_ONE_SUIT = 5e9, 1e9
QUICK_IN_OTHER_DECKS = 5e8, 2e7


class Step(NamedTuple):
    """A move of a line."""

    move: int
    unique: bool  # every other move gives a worse result
    forced: bool  # there is no other move, so being unique says nothing


class StepJson(TypedDict):
    move: str
    unique: bool
    forced: bool


class SolvedMoveJson(ValueJson):
    move: str


class AnalysisJson(ValueJson):
    moves: list[SolvedMoveJson]
    unique: bool
    position: PositionJson
    line: NotRequired[list[StepJson]]
    cycle_start: NotRequired[int | None]


@dataclass(frozen=True)
class Analysis:
    """What best play makes of a position, for the player to move."""

    position: Position
    value: Value
    moves: tuple[tuple[int, Value], ...]  # best first
    line: tuple[Step, ...] | None  # to the end, or in a draw until a position comes up again

    @property
    def unique(self) -> bool:
        """Whether every move but the best gives a worse result."""
        return is_unique(self.moves)

    @property
    def cycle_start(self) -> int | None:
        """If the line ends by coming back to a position: how many of its moves came before that."""
        line = self.line if self.line and self.value.result == "draw" else ()
        repeat = first_repeat(self.position, [step.move for step in line])
        return repeat[0] if repeat else None

    def to_json(self) -> AnalysisJson:
        """The answer of `kibitz shed solve`."""
        name = self.position.deck.name
        answer: AnalysisJson = {
            "result": self.value.result,
            "distance": self.value.distance,
            "moves": [{"move": name(move), **value.to_json()} for move, value in self.moves],
            "unique": self.unique,
            "position": self.position.to_json(),
        }
        if self.line is not None:
            answer["line"] = [
                {"move": name(move), "unique": unique, "forced": forced}
                for move, unique, forced in self.line
            ]
            answer["cycle_start"] = self.cycle_start
        return answer


def analyse(position: Position, *, outcome_only: bool = False, line: bool = True) -> Analysis:
    """Solve as much as a position can reach. Raises `TooLargeError` rather than estimate.

    `outcome_only` reaches larger decks. It has no distances, so its line may not be the quickest.

    >>> from kibitz.shed import Deck
    >>> analysis = analyse(Deck.parse(4).start())
    >>> print(analysis.value, analysis.unique)
    win in 8 True
    """
    table = table_for(position, outcome_only=outcome_only)
    value, steps = table.probe(position), None
    if line:
        is_blind = outcome_only and value.result != "draw"
        steps = winning_line(table, position) if is_blind else best_line(table, position)
    return Analysis(position, value, tuple(table.moves(position)), steps)


def is_quick_to_solve(position: Position) -> bool:
    """By a count, and not by time, memory or stored tables, so that a seed fixes a bot's game."""
    deck = position.deck
    whole, in_reach = QUICK_IN_ONE_SUIT if deck.is_one_suit else QUICK_IN_OTHER_DECKS
    is_small = positions(deck, deck.cards) <= whole or positions(deck, position.talon) <= in_reach
    return is_small and fits_ration(position)


def fits_ration(position: Position, outcome_only: bool = False) -> bool:
    """A public server solves less, so there its bots and hints search where they would solve."""
    if machine.ration is None or known_table(position, outcome_only):
        return True
    forecast = cost(position, outcome_only=outcome_only)
    return forecast.memory + forecast.disk <= machine.ration


def has_exact_moves(state: State) -> bool:
    """A split needs the values of deals alone."""
    return is_quick_to_solve(deal_of(state.position.deck, 0) if state.phase else state.position)


def is_unique(moves: Sequence[tuple[int, Value]]) -> bool:
    return bool(moves) and all(value.result != moves[0][1].result for _, value in moves[1:])


def first_repeat(position: Position, moves: Sequence[int]) -> tuple[int, int] | None:
    """The two plies at which a position first comes up twice, whichever player has it."""
    seen = {position: 0}
    for ply, move in enumerate(moves, 1):
        if (first := seen.setdefault(position := position.play(move), ply)) < ply:
            return first, ply
    return None


def best_line(table: Table, position: Position) -> tuple[Step, ...]:
    steps: dict[Position, Step] = {}
    while position not in steps and (moves := table.moves(position)):
        move, value = moves[0]
        if value.result == "draw" and len(steps) == LONGEST_DRAWN_LINE:
            break
        steps[position] = Step(move, is_unique(moves), len(moves) == 1)
        position = position.play(move)
    return tuple(steps.values())


def winning_line(table: Table, start: Position) -> tuple[Step, ...]:
    """A line to the end of a decided game, from outcomes alone.

    Moves that keep a win may go round in circles, so the winner's are found by a best-first search.
    The loser always makes the move that leaves the fewest winning replies.
    """
    rank = cache(table.moves)

    def winning(position: Position) -> list[int]:
        return [move for move, value in rank(position) if value.result == "win"]

    def hardest(position: Position) -> int:
        return min(position.moves(), key=lambda move: len(winning(position.play(move))) or inf)

    lines: dict[Position, tuple[Step, ...]] = {start: ()}
    waiting = [(0, 0, start)]
    with progress.task("Looking for a line") as advance:
        while not (position := heappop(waiting)[2]).is_over:
            wins, moves = winning(position), rank(position)
            for move in wins or [hardest(position)]:
                if (after := position.play(move)) not in lines:
                    lines[after] = *lines[position], Step(move, is_unique(moves), len(moves) == 1)
                    heappush(waiting, (_work_left(after, not wins), len(lines), after))
            advance(1)
    return lines[position]


def _work_left(position: Position, winner_moves: bool) -> int:
    """The winner's cards and the talon's, each counted once more for each card that can beat it."""
    winner, loser = (position.hand, position.opponent)[:: 1 if winner_moves else -1]
    above = position.deck.above
    return sum(1 + (above[card] & loser).bit_count() for card in members(winner | position.talon))
