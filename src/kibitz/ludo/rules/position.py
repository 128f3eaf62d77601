"""Where the figures stand, and what a roll can do there."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypedDict

from kibitz.core.errors import IllegalMoveError, KibitzError, check_range, quote
from kibitz.core.native.bits import members
from kibitz.ludo.rules import engine
from kibitz.ludo.rules.board import (
    ABSENT,
    BOARD,
    RANKS,
    ROW,
    SEATS,
    YARD,
    are_opponents,
    has_won,
    in_goal,
    is_exposed,
    is_over,
)
from kibitz.ludo.rules.geometry import COLOURS
from kibitz.ludo.rules.notation import (
    Move,
    Roll,
    Step,
    legal_moves,
    read_figures,
    read_roll,
    unpack,
)
from kibitz.ludo.rules.presets import Rules, check_player, check_turn
from kibitz.ludo.rules.refusal import refusal, why_no_move
from kibitz.ludo.rules.svg import draw_svg


class PositionJson(TypedDict):
    rules: str
    figures: list[list[int]]


@dataclass(frozen=True, init=False)
class Position:
    """Each player's figures, as progress from their own start square. The yard is -1.

    >>> position = Position("3 17 -1 -1 / 0 30 57 -1")
    >>> [move.action for move in position.moves(0, (3, 4))]
    ['3>10', '17>24', '3>6 17>21', '3>7 17>20']
    >>> print(position.after(0, position.assign(0, (3, 4), (17, 3))))
    -1 -1 7 20 / -1 0 30 57
    """

    figures: tuple[tuple[int, ...], ...]  # in turn order; each player's are sorted
    rules: Rules
    finished: tuple[int, ...]  # who has, the first first; in turn order unless that was given

    def __init__(
        self,
        figures: str | Sequence[Sequence[int]],
        rules: str | Rules | None = None,
        finished: Sequence[int] = (),
    ) -> None:
        rows = read_figures(figures)
        if not 2 <= len(rows) <= SEATS:
            raise KibitzError(
                f"figures must list 2 to {SEATS} players, parted by '/', not {len(rows)}: "
                f"{quote(figures)}"
            )
        rules = Rules.read(rules, len(rows))
        home = [player for player, row in enumerate(rows) if min(row, default=0) >= rules.goal]
        self._set(rows, rules, finished or home)
        self._check_places()
        self._check_squares()
        self._check_finished(home)

    @classmethod
    def start(cls, rules: str | Rules | None = None) -> Self:
        """The position before the first roll."""
        rules = Rules.read(rules)
        row = [YARD] * (rules.figures_each - 1) + [0 if rules.start_out else YARD]
        return cls([row] * rules.players, rules)

    def __str__(self) -> str:
        return " / ".join(" ".join(map(str, row)) for row in self.figures)

    def __repr__(self) -> str:
        order = f", {self.finished}" if len(self.finished) > 1 else ""
        return f"Position({str(self)!r}, {str(self.rules)!r}{order})"

    def _repr_svg_(self) -> str:
        return draw_svg(self.rules, self.figures)

    def to_json(self) -> PositionJson:
        """The rules and the figures, as a batch line gives them."""
        return {"rules": str(self.rules), "figures": [list(row) for row in self.figures]}

    @property
    def winner(self) -> int | None:
        """The player who was first to bring every figure to the goal, if there is one.

        With teams, the first in turn order of the pair who have both done so.
        """
        if not self.finished:
            return None
        variant, board = self.rules.variant, board_of(self)
        return next((p for p in range(variant.players) if has_won(variant, board, p)), None)

    @property
    def over(self) -> bool:
        """Whether the game has ended. Under `scoring=places` it goes on after it has a winner."""
        return bool(self.finished) and is_over(self.rules.variant, board_of(self))

    def colour(self, player: int) -> str:
        """The colour of a player's seat."""
        return COLOURS[self.rules.seats[player]]

    def in_goal(self, player: int) -> int:
        """How many of a player's figures are in the goal."""
        return in_goal(self.rules.variant, board_of(self)[player])

    def moves(self, mover: int, roll: str | int | Sequence[int], streak: int = 0) -> list[Move]:
        """One move for each distinct result of a roll; none if it cannot be played.

        `streak` is the number of sixes that the mover has just rolled, for `three_sixes`.
        """
        roll = read_roll(roll, self.rules)
        return [unpack(roll, each) for each in _legal(self, mover, roll, streak)]

    def assign(
        self,
        mover: int,
        roll: str | int | Sequence[int],
        origins: Sequence[int | None],
        streak: int = 0,
    ) -> Move:
        """Give each die to the figure on a place, or to None. Says why, if that is illegal.

        >>> Position("3 17 -1 -1 / 0 30 57 -1").assign(0, (3, 4), (17, 9))
        Traceback (most recent call last):
        kibitz.core.errors.IllegalMoveError: the player has no figure on 9
        """
        roll = read_roll(roll, self.rules)
        if len(origins) != len(roll):
            raise IllegalMoveError(f"name one figure for each die, not {quote(origins)}")
        if YARD in origins and None in origins:
            raise IllegalMoveError("entering uses the whole roll")
        targets: dict[int, int] = {}
        for origin, die in zip(origins, roll, strict=True):
            if origin is not None:
                target = engine.landing(self.rules.variant, targets.get(origin, origin), die)
                targets[origin] = 0 if origin == YARD else target
        move = Move(roll, tuple(sorted(Step(*step) for step in targets.items())))
        return unpack(roll, packed(self, mover, move, streak))

    def after(self, mover: int, move: Move) -> "Position":
        """The position that a move leaves. Says why, if it is illegal."""
        board = board_of(self)
        engine.make_move(self.rules.variant, board, mover, packed(self, mover, move))
        return position_on(board, self.rules)

    def captures(self, mover: int, move: Move) -> list[tuple[int, int]]:
        """The player and place of each figure that a move captures."""
        slots = engine.victims(self.rules.variant, board_of(self), mover, packed(self, mover, move))
        return [(at // ROW, self.figures[at // ROW][at % ROW]) for at in members(slots)]

    def _set(self, rows: list[list[int]], rules: Rules, finished: Sequence[int]) -> None:
        object.__setattr__(self, "finished", tuple(finished))
        object.__setattr__(self, "figures", tuple(tuple(sorted(row)) for row in rows))
        object.__setattr__(self, "rules", rules)

    def _check_places(self) -> None:
        rules = self.rules
        for player, row in enumerate(self.figures):
            if len(row) != rules.figures_each:
                raise KibitzError(
                    f"{self.colour(player)} has {len(row)} figures, {quote(list(row))}, but these "
                    f"rules give each player {rules.figures_each}; a figure in the yard is -1"
                )
            for place in row:
                check_range(f"a figure's place in {rules.preset}", place, YARD, rules.last)
                if place != YARD and row.count(place) > 1 and not rules.stacking:
                    raise KibitzError(
                        f"{self.colour(player)} has two figures on one square, {place}"
                    )

    def _check_finished(self, home: list[int]) -> None:
        rules = self.rules
        if sorted(self.finished) != home:
            raise KibitzError(
                f"the players who have finished are {home}, not {quote(self.finished)}"
            )
        most = rules.players - 1 if rules.teams or rules.scoring == "places" else 1
        if len(home) > most:
            who = "one player" if most == 1 else f"{most} players"
            raise KibitzError(f"only {who} can have finished, but more have in '{self}'")

    def _check_squares(self) -> None:
        variant = self.rules.variant
        holders: dict[int, tuple[int, int]] = {}
        for player, row in enumerate(self.figures):
            for place in row:
                if is_exposed(variant, place):
                    square = (place + player * variant.spacing) % variant.track
                    other, theirs = holders.setdefault(square, (player, place))
                    opponents = are_opponents(variant, player, other)
                    if opponents or (other != player and not variant.stacking):
                        raise KibitzError(
                            f"two figures are on one square: {self.colour(other)}'s {theirs} "
                            f"and {self.colour(player)}'s {place}"
                        )


def board_of(position: Position) -> list[list[int]]:
    """A new board, for the engine in Python."""
    return new_board(position.figures, position.finished)


def new_board(rows: Sequence[Sequence[int]], finished: Sequence[int] = ()) -> list[list[int]]:
    board = [[*row, *[ABSENT] * (ROW - len(row))] for row in rows]
    board += [[ABSENT if at < RANKS else 0] * ROW for at in range(len(rows), BOARD[0])]
    for rank, player in enumerate(finished, 1):
        board[RANKS + player // ROW][player % ROW] = rank
    return board


def array_of(position: Position) -> NDArray[np.int8]:
    """A new board, for kernels."""
    return np.array(board_of(position), np.int8)


def position_on(board: list[list[int]], rules: Rules) -> Position:
    """The position on a board that the engine made, and that so needs no checks."""
    position = object.__new__(Position)
    ranks = board[RANKS] + board[RANKS + 1]
    finished = [ranks.index(rank + 1) for rank in range(max(ranks))]
    position._set([row[: rules.figures_each] for row in board[: rules.players]], rules, finished)
    return position


def first_roller(position: Position, mover: int) -> int | None:
    """The mover, or the next player if the mover has finished; None if the game is over."""
    check_player(position.rules, mover)
    if position.over:
        return None
    if mover in position.finished:
        return engine.next_player(position.rules.variant, board_of(position), mover)
    return mover


def why_stuck(position: Position, mover: int, roll: Roll, streak: int = 0) -> str | None:
    """Why a roll cannot be played; None if it can, or if the mover has no more turns.

    >>> why_stuck(Position("-1 -1 39 43 / -1 -1 -1 0", "madn"), 0, (5,))
    'entering takes a six; the figure on 39 would overshoot the goal'
    """
    if position.over or mover in position.finished or _legal(position, mover, roll, streak):
        return None
    return why_no_move(position.rules.variant, board_of(position), mover, streak, roll)


def packed(position: Position, mover: int, move: Move, streak: int = 0) -> int:
    """A move as the engine holds it. Raises `IllegalMoveError` unless the engine lists it."""
    return packed_among(position, mover, move, streak)[0]


def packed_among(position: Position, mover: int, move: Move, streak: int) -> tuple[int, list[int]]:
    """The same, and all that the engine lists."""
    roll = read_roll(move.roll, position.rules)
    legal = _legal(position, mover, roll, streak)
    if position.over:
        raise IllegalMoveError("the game is over")
    by_steps = {unpack(roll, each).steps: each for each in legal or [engine.PASS]}
    steps = tuple(sorted(move.steps))
    found = by_steps.get(steps, by_steps.get(_as_one_jump(steps, roll, position.figures[mover])))
    if found is None or mover in position.finished:
        variant, board = position.rules.variant, board_of(position)
        raise IllegalMoveError(refusal(variant, board, mover, streak, Move(roll, steps)))
    return found, legal


def _legal(position: Position, mover: int, roll: Roll, streak: int) -> list[int]:
    check_turn(position.rules, mover, streak)
    if position.over or mover in position.finished:
        return []
    return legal_moves(position.rules.variant, board_of(position), mover, streak, roll)


def _as_one_jump(steps: tuple[Step, ...], roll: Roll, row: tuple[int, ...]) -> tuple[Step, ...]:
    """Two figures taking a die each, one to where the other stood, equal one jump by the sum."""
    if len(steps) == 2 and sorted(target - origin for origin, target in steps) == sorted(roll):
        behind, ahead = steps
        if behind.target == ahead.origin and ahead.origin in row:
            return (Step(behind.origin, ahead.target),)
    return steps
