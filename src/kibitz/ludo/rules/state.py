"""A game at one moment: how it began, all there is to know of it, and what players see."""

from array import array
from dataclasses import dataclass, field
from itertools import chain
from typing import Self

from kibitz.core.errors import IllegalMoveError, KibitzError, pick, quote
from kibitz.core.text import tidy
from kibitz.ludo.rules.engine import OVER, make_move, next_roller
from kibitz.ludo.rules.notation import Move, Roll, both_dice, read_number, words, write_roll
from kibitz.ludo.rules.position import Position, PositionJson, board_of, packed_among, position_on
from kibitz.ludo.rules.presets import Rules, check_player


class ViewJson(PositionJson):
    mover: int | None
    roll: list[int] | None
    streak: int
    finished: list[int]


@dataclass(frozen=True)
class View:
    """What everyone at the table sees: all but the dice to come."""

    position: Position
    mover: int | None  # None once the game is over
    roll: Roll | None  # the roll to be played; None until the dice have fallen
    streak: int = 0  # the tries that have failed this turn, or the sixes in a row
    # The real choices so far, packed for `best`. Each is the board's rows of four bytes, a row with
    # the mover, the streak and the dice, and a row with the index of the move.
    past: bytes = field(default=b"", kw_only=True, repr=False, compare=False)

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self.position.rules

    @property
    def roller(self) -> int:
        """The mover, in a game that must not be over."""
        if self.mover is None:
            raise IllegalMoveError("the game is over")
        return self.mover

    def moves(self) -> list[Move]:
        """Every legal move. A roll that cannot be played has one: the pass."""
        if self.mover is None:
            return []
        if self.roll is None:
            raise KibitzError(f"{self.position.colour(self.mover)} has not thrown the dice yet")
        return self.position.moves(self.mover, self.roll, self.streak) or [Move(self.roll)]

    def after(self, move: Move) -> "View":
        """What a move leaves, before the next dice fall. Says why, if it is illegal."""
        variant, mover, board = self.rules.variant, self.roller, board_of(self.position)
        if not isinstance(move, Move):
            raise IllegalMoveError(f"{quote(move)} is not a Ludo move")
        if self.roll is not None and sorted(move.roll) != sorted(self.roll):
            rolled, named = write_roll(self.roll), write_roll(move.roll)
            raise IllegalMoveError(f"the roll is {rolled}, not {named}")
        packed, legal = packed_among(self.position, mover, move, self.streak)
        turn, past = (mover, self.streak, *both_dice(move.roll)), self.past
        if len(legal) > 1:
            past += array("b", chain(*board, turn, (legal.index(packed), 0, 0, 0))).tobytes()
        captured = make_move(variant, board, mover, packed)
        roller, streak = next_roller(variant, board, turn, packed, captured)
        position = position_on(board, self.rules)
        return View(position, None if roller == OVER else roller, None, streak, past=past)

    def to_json(self) -> ViewJson:
        """The position, who has finished, the mover, the roll and the streak."""
        return {
            **self.position.to_json(),
            "finished": list(self.position.finished),
            "mover": self.mover,
            "roll": list(self.roll) if self.roll else None,
            "streak": self.streak,
        }

    def _repr_svg_(self) -> str:
        return self.position._repr_svg_()


@dataclass(frozen=True)
class State(View):
    """A view, and where the dice come from."""

    seed: int = field(default=0, repr=False)
    ply: int = 0  # how many rolls have been played
    real_dice: tuple[int, ...] = ()


@dataclass(frozen=True)
class Setup:
    """How a game starts. Its text is what `Match` and a saved game take as `setup`.

    >>> setup = Setup.read("figures=3 -1 / 0 30; mover=1; real_dice=0", "madn,figures_each=2")
    >>> setup.mover, setup.real_dice
    (1, (0,))
    """

    position: Position
    mover: int = 0
    real_dice: tuple[int, ...] = ()  # the players whose rolls are typed in, with their moves

    @classmethod
    def read(cls, text: str, rules: str | Rules | None) -> Self:
        """Any of `figures=…`, `finished=…`, `mover=…` and `real_dice=…`, parted by `;`.

        `finished` is the order in which players have, and `real_dice` alone means everyone.
        """
        given: dict[str, str] = {}
        for part in filter(str.strip, tidy(text).split(";")):
            word, _, value = part.partition("=")
            key = pick("setup key", word, ("figures", "finished", "mover", "real_dice"))
            if key in given:
                raise KibitzError(f"{key} is given twice in the setup {quote(text)}")
            given[key] = value.strip()
        start = Position(given["figures"], rules) if "figures" in given else Position.start(rules)
        if order := [read_number(word, "finished") for word in words(given.get("finished", ""))]:
            start = Position(start.figures, start.rules, order)
        mover = read_number(given.get("mover", 0), "mover")
        check_player(start.rules, mover)
        throwers = {read_number(word, "real_dice") for word in words(given.get("real_dice", ""))}
        if "real_dice" in given and not throwers:
            throwers = set(range(start.rules.players))
        for player in throwers:
            check_player(start.rules, player, "a player with real dice")
        return cls(start, mover, tuple(sorted(throwers)))

    def __str__(self) -> str:
        usual = self.position == Position.start(self.position.rules)
        order = self.position.finished
        parts = [
            "" if usual else f"figures={self.position}",
            "" if list(order) == sorted(order) else f"finished={' '.join(map(str, order))}",
            f"mover={self.mover}" if self.mover else "",
            f"real_dice={' '.join(map(str, self.real_dice))}" if self.real_dice else "",
        ]
        return "; ".join(filter(None, parts))
