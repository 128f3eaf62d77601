"""Ludo as people type it: the one reader of figures, rolls and moves.

figures   `3 17 -1 -1 / 0 30 57 -1`; `yard` or `y` is -1
roll      `3,4` or `6`
move      `3,4: 3>6 17>21`, `6: enter` or `2: pass`
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import NamedTuple

from kibitz.core.errors import KibitzError, check_range, quote
from kibitz.core.text import tidy, whole_number
from kibitz.ludo.rules import engine
from kibitz.ludo.rules.board import YARD, Board
from kibitz.ludo.rules.engine import MOST_MOVES, PASS, origin_of, rest_of, target_of
from kibitz.ludo.rules.presets import Rules
from kibitz.ludo.rules.variant import Variant

Roll = tuple[int, ...]

LONGEST_TEXT = 1000


class Step(NamedTuple):
    """One figure's journey, in its owner's progress."""

    origin: int
    target: int

    def __str__(self) -> str:
        return "enter" if self == (YARD, 0) else f"{self.origin}>{self.target}"


@dataclass(frozen=True)
class Move:
    """A roll and what was done with it. A roll that cannot be played has no steps.

    >>> print(Move((3, 4), (Step(3, 6), Step(17, 21))))
    3,4: 3>6 17>21
    """

    roll: Roll
    steps: tuple[Step, ...] = ()

    def __str__(self) -> str:
        return f"{write_roll(self.roll)}: {self.action}"

    @property
    def action(self) -> str:
        """The move without its roll."""
        return " ".join(map(str, self.steps)) or "pass"


def unpack(roll: Roll, packed: int) -> Move:
    """One of the engine's moves."""
    steps = []
    while packed:
        steps.append(Step(origin_of(packed), target_of(packed)))
        packed = rest_of(packed)
    return Move(roll, tuple(sorted(steps)))


def both_dice(roll: Roll) -> tuple[int, int]:
    """A roll as the engine takes it."""
    return roll[0], sum(roll[1:])


def legal_moves(variant: Variant, board: Board, mover: int, streak: int, roll: Roll) -> list[int]:
    """The engine's moves, as a list."""
    moves = [PASS] * MOST_MOVES
    return moves[: engine.legal_moves(variant, board, mover, streak, *both_dice(roll), moves)]


def write_roll(roll: Roll) -> str:
    return ",".join(map(str, roll))


def read_number(value: object, what: str) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, str):
        return whole_number(value, what)
    raise KibitzError(f"{what} must be a whole number, not {quote(value)}")


def read_place(value: object) -> int:
    if isinstance(value, str) and tidy(value).lower() in ("y", "yard"):
        return YARD
    return read_number(value, "a figure's place")


def words(text: str) -> list[str]:
    """The items of a list, parted by spaces or commas, with or without brackets."""
    return re.findall(r"[^\s,\[\]()]+", _short(text))


def read_figures(figures: str | Sequence[Sequence[int]]) -> list[list[int]]:
    """Each player's places, in the order given.

    >>> read_figures("3, 17, y, y | 0 30 57 –1") == read_figures("[[3,17,-1,-1], [0,30,57,-1]]")
    True
    """
    if isinstance(figures, str):
        text = _short(figures).strip("/|;")
        rows = re.split(r"[\])][\s,]*[\[(]|\s*[/|;]\s*|\s*\n\s*", text)
        return [[read_place(word) for word in words(row)] for row in rows]
    return [[read_place(place) for place in _items(row)] for row in _items(figures)]


def read_roll(roll: str | int | Sequence[int], rules: Rules) -> Roll:
    """The dice of one roll.

    >>> read_roll("3+4", Rules.read("two-dice"))
    (3, 4)
    """
    given: Sequence[object]
    if isinstance(roll, str):
        given = words(re.sub(r"(?<=\d)[-+/]", " ", _short(roll)))
    else:
        given = [roll] if isinstance(roll, Integral | int) else roll
    if len(given) != rules.dice:
        dice = "one die" if rules.dice == 1 else "two dice, as in 3,4"
        other = "; for one die choose the rules madn or english" if len(given) == 1 else ""
        raise KibitzError(f"a roll in {rules.preset} is {dice}, not {quote(roll)}{other}")
    numbers = tuple(read_number(die, "a die") for die in given)
    for die in numbers:
        check_range("a die", die, 1, 6)
    return numbers


def read_move(text: str, rules: Rules, roll: Roll | None = None) -> Move:
    """A move as `str` writes it. Its roll may be left out if `roll` is known.

    >>> print(read_move("17-21, 3 to 6", Rules.read("two-dice"), (3, 4)))
    3,4: 3>6 17>21
    """
    dice, colon, action = _short(text).lower().rpartition(":")
    if colon:
        roll = read_roll(dice, rules)
    if roll is None:
        raise KibitzError(f"the move {quote(text)} needs its roll first, as in '6: enter'")
    parts = words(re.sub(r"(?<=[\dyd])\s*(?:->|>|→|to|-)\s*(?=\d)", ">", action))
    if parts == ["pass"]:
        return Move(roll)
    if not 1 <= len(parts) <= rules.dice:
        raise KibitzError(f"cannot read the move {quote(text)}; write 3>6, enter or pass")
    return Move(roll, tuple(sorted(map(_read_step, parts))))


def _read_step(word: str) -> Step:
    if word == "enter":
        return Step(YARD, 0)
    origin, arrow, target = word.partition(">")
    if not arrow:
        raise KibitzError(f"cannot read the step {quote(word)}; write 3>6, enter or pass")
    return Step(read_place(origin), read_place(target))


def _items(given: object) -> list[object]:
    if isinstance(given, str):
        return list(words(given))
    if not isinstance(given, Iterable):
        raise KibitzError(f"figures must be a list for each player, not {quote(given)}")
    return list(given)


def _short(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise KibitzError(f"{quote(text)} is over {LONGEST_TEXT:,} characters long")
    return tidy(text).removesuffix(".")
