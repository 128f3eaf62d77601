"""Where the figures stand, and what a roll can do there."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from kibitz.core.errors import IllegalMoveError, KibitzError, check_range, quote
from kibitz.core.native.bits import members
from kibitz.ludo.rules import engine
from kibitz.ludo.rules.engine import ABSENT, MOST_MOVES, YARD
from kibitz.ludo.rules.geometry import COLOURS
from kibitz.ludo.rules.notation import Move, Roll, Step, both_dice, read_figures, read_roll, unpack
from kibitz.ludo.rules.presets import Rules, check_turn
from kibitz.ludo.rules.refusal import refusal
from kibitz.ludo.rules.svg import draw_svg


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

    def __init__(
        self, figures: str | Sequence[Sequence[int]], rules: str | Rules | None = None
    ) -> None:
        rows = read_figures(figures)
        if not 2 <= len(rows) <= 4:
            raise KibitzError(
                f"figures must list 2 to 4 players, parted by '/', not {len(rows)}: "
                f"{quote(figures)}"
            )
        self._set(rows, Rules.read(rules, len(rows)))
        self._check_places()
        self._check_squares()

    @classmethod
    def start(cls, rules: str | Rules | None = None) -> Self:
        """The position before the first roll."""
        rules = Rules.read(rules)
        row = [YARD] * (rules.figures_each - 1) + [0 if rules.start_out else YARD]
        return cls([row] * rules.players, rules)

    def __str__(self) -> str:
        return " / ".join(" ".join(map(str, row)) for row in self.figures)

    def __repr__(self) -> str:
        return f"Position({str(self)!r}, {str(self.rules)!r})"

    def _repr_svg_(self) -> str:
        return draw_svg(self.rules, self.figures)

    def to_json(self) -> dict[str, Any]:
        """The rules and the figures, as a batch line gives them."""
        return {"rules": str(self.rules), "figures": [list(row) for row in self.figures]}

    @property
    def winner(self) -> int | None:
        """The player with every figure in the goal, if there is one."""
        return next((p for p, row in enumerate(self.figures) if row[0] >= self.rules.goal), None)

    def colour(self, player: int) -> str:
        """A player's colour: red, blue, yellow or green."""
        return COLOURS[self.rules.seats[player]]

    def in_goal(self, player: int) -> int:
        """How many of a player's figures are in the goal."""
        return engine.in_goal(self.rules.law, board_of(self)[player])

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

        >>> Position("3 17 -1 -1 / 0 30 57 -1").assign(0, (3, 4), (17, None))
        Traceback (most recent call last):
        kibitz.core.errors.IllegalMoveError: both dice must be used, unless one wins the game
        """
        roll = read_roll(roll, self.rules)
        if len(origins) != len(roll):
            raise IllegalMoveError(f"name one figure for each die, not {quote(origins)}")
        if YARD in origins and None in origins:
            raise IllegalMoveError("entering uses the whole roll")
        targets: dict[int, int] = {}
        for origin, die in zip(origins, roll, strict=True):
            if origin is not None:
                targets[origin] = 0 if origin == YARD else targets.get(origin, origin) + die
        move = Move(roll, tuple(sorted(Step(*step) for step in targets.items())))
        return unpack(roll, packed(self, mover, move, streak))

    def after(self, mover: int, move: Move) -> "Position":
        """The position that a move leaves. Says why, if it is illegal."""
        board = board_of(self)
        engine.make_move(self.rules.law, board, mover, packed(self, mover, move))
        return position_on(board, self.rules)

    def captures(self, mover: int, move: Move) -> list[tuple[int, int]]:
        """The player and place of each figure that a move captures."""
        slots = engine.victims(self.rules.law, board_of(self), mover, packed(self, mover, move))
        return [(slot // 4, self.figures[slot // 4][slot % 4]) for slot in members(slots)]

    def _set(self, rows: list[list[int]], rules: Rules) -> None:
        object.__setattr__(self, "figures", tuple(tuple(sorted(row)) for row in rows))
        object.__setattr__(self, "rules", rules)

    def _check_places(self) -> None:
        rules = self.rules
        for player, row in enumerate(self.figures):
            if len(row) != rules.figures_each:
                raise KibitzError(
                    f"player {player} has {len(row)} figures, {quote(list(row))}, but the rules "
                    f"say figures_each={rules.figures_each}; a figure in the yard is -1"
                )
            for place in row:
                check_range(f"a figure's place in {rules.preset}", place, YARD, rules.last)
                if place != YARD and row.count(place) > 1 and not rules.stacking:
                    raise KibitzError(f"player {player} has two figures on one square, {place}")
        if sum(row[0] >= rules.goal for row in self.figures) > 1:
            raise KibitzError(f"only one player can have finished, but more have in '{self}'")

    def _check_squares(self) -> None:
        law = self.rules.law
        holders: dict[int, tuple[int, int]] = {}
        for player, row in enumerate(self.figures):
            for place in row:
                if engine.is_exposed(law, place):
                    square = (place + player * law.spacing) % law.track
                    other, theirs = holders.setdefault(square, (player, place))
                    if other != player:
                        raise KibitzError(
                            f"two figures are on one square: player {other}'s {theirs} "
                            f"and player {player}'s {place}"
                        )


def board_of(position: Position) -> list[list[int]]:
    """A new board, for the engine in Python."""
    rows = *position.figures, (), ()
    return [[*row, ABSENT, ABSENT, ABSENT, ABSENT][:4] for row in rows[:4]]


def array_of(position: Position) -> NDArray[np.int8]:
    """A new board, for kernels."""
    return np.array(board_of(position), np.int8)


def position_on(board: list[list[int]], rules: Rules) -> Position:
    """The position on a board that the engine made, and that so needs no checks."""
    position = object.__new__(Position)
    position._set([row[: rules.figures_each] for row in board[: rules.players]], rules)
    return position


def packed(position: Position, mover: int, move: Move, streak: int = 0) -> int:
    """A move as the engine holds it. Raises `IllegalMoveError` unless the engine lists it."""
    return packed_among(position, mover, move, streak)[0]


def packed_among(position: Position, mover: int, move: Move, streak: int) -> tuple[int, list[int]]:
    """The same, and all that the engine lists."""
    roll = read_roll(move.roll, position.rules)
    legal = _legal(position, mover, roll, streak)
    if position.winner is not None:
        raise IllegalMoveError("the game is over")
    by_steps = {unpack(roll, each).steps: each for each in legal or [engine.PASS]}
    steps = tuple(sorted(move.steps))
    found = by_steps.get(steps, by_steps.get(_as_one_jump(steps, roll, position.figures[mover])))
    if found is None:
        law, board = position.rules.law, board_of(position)
        raise IllegalMoveError(refusal(law, board, mover, streak, move, list(by_steps)))
    return found, legal


def _legal(position: Position, mover: int, roll: Roll, streak: int) -> list[int]:
    check_turn(position.rules, mover, streak)
    if position.winner is not None:
        return []
    moves = [engine.PASS] * MOST_MOVES
    law, board = position.rules.law, board_of(position)
    return moves[: engine.legal_moves(law, board, mover, streak, *both_dice(roll), moves)]


def _as_one_jump(steps: tuple[Step, ...], roll: Roll, row: tuple[int, ...]) -> tuple[Step, ...]:
    """Two figures taking a die each, one to where the other stood, equal one jump by the sum."""
    if len(steps) == 2 and sorted(target - origin for origin, target in steps) == sorted(roll):
        behind, ahead = steps
        if behind.target == ahead.origin and ahead.origin in row:
            return (Step(behind.origin, ahead.target),)
    return steps
