"""A stored solution, and probing it. Nothing here compiles.

The part `rows` lists one player's possible figures, stage by stage. Each stage has a square against
each other one, of lower bounds on the chance of the player about to roll. A probe adds half the gap
that the solver has proven for that square.
"""

import dataclasses
from bisect import bisect
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import accumulate, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypedDict

from kibitz.core.chance import Rng, check_seed
from kibitz.core.errors import KibitzError, check_range
from kibitz.core.files.block_file import damaged
from kibitz.core.files.tables import StoredTable, TableStore
from kibitz.core.runtime import progress
from kibitz.core.runtime.machine import free_memory
from kibitz.ludo.exact.lanes import ONE, SHORT_SHIFT
from kibitz.ludo.exact.rows import Integers, Numbering, Rows, code_of, streaks
from kibitz.ludo.exact.squares import Square
from kibitz.ludo.rules import engine
from kibitz.ludo.rules.board import Board
from kibitz.ludo.rules.engine import OVER, PASS
from kibitz.ludo.rules.notation import Move, Roll, both_dice, legal_moves, read_roll, unpack
from kibitz.ludo.rules.position import Position, board_of
from kibitz.ludo.rules.presets import Rules, check_turn
from kibitz.ludo.rules.state import View
from kibitz.ludo.rules.variant import distinct_rolls, nth_roll

LAYOUT = 2
TABLES = TableStore("ludo", layout=1, newest_layout=LAYOUT)
MOST_SAMPLES = 10_000_000
BYTES_A_LOOKUP = 2000  # reading so many in one go costs far less than a look at the disk


class TableJson(TypedDict):
    rules: str
    positions: int
    tolerance: float
    first_player: float


class Option(NamedTuple):
    """A move, and the winning chance that it leaves the mover."""

    move: Move
    chance: float


class _Chances(NamedTuple):
    """A square, with the chance that 1 stands for in it, and what is to be added."""

    square: Square
    unit: float
    shift: float


class Table:
    """Every position's winning chance under perfect play. `solve` makes one; it is also a bot.

    >>> from kibitz import ludo
    >>> table = ludo.solve("madn,figures_each=1")
    >>> round(table.probe(Position("39 / 39", table.rules)), 4)
    0.8333
    """

    def __init__(self, rules: Rules, stored: StoredTable) -> None:
        self.rules = rules
        self.stored = stored
        self.positions: int = stored.facts["positions"]
        self.tolerance: float = stored.facts["tolerance"]  # no chance is further from the truth
        self._loaded: dict[tuple[int, int], NDArray[Any]] = {}

    def __repr__(self) -> str:
        return f"<Table {self.rules}: {self.positions:,} positions>"

    @property
    def first_player(self) -> float:
        """The winning chance of the player who starts the game."""
        return self.probe(Position.start(self.rules))

    def probe(self, position: Position, mover: int = 0, streak: int = 0) -> float:
        """The winning chance of the mover, who is about to roll.

        `streak` is the number of tries that have failed this turn, or of sixes in a row.
        """
        self._check(position, mover, streak)
        if position.winner is not None:
            return float(position.winner == mover)
        return self._chance_on(board_of(position), mover, streak)

    def moves(
        self, position: Position, mover: int, roll: str | int | Sequence[int], streak: int = 0
    ) -> list[Option]:
        """Each move of a roll, best first. A roll that cannot be played has one: the pass."""
        self._check(position, mover, streak)
        roll = read_roll(roll, self.rules)
        if position.winner is not None:
            return []
        chances = self._options(board_of(position), mover, streak, roll)
        options = [Option(unpack(roll, move), chance) for move, chance in chances.items()]
        return sorted(options, key=lambda option: -option.chance)

    def choose(self, view: View, rng: Rng) -> Move:
        """The best move."""
        mover, roll = view.roller, view.moves()[0].roll
        return self.moves(view.position, mover, roll, view.streak)[0].move

    def to_json(self) -> TableJson:
        """The table's rules, size and error, and the first player's chance."""
        return {
            "rules": str(self.rules),
            "positions": self.positions,
            "tolerance": self.tolerance,
            "first_player": self.first_player,
        }

    def verify(self, samples: int = 2000, seed: int = 0) -> float:
        """Check every checksum, and random entries against the engine's own moves.

        Returns the largest disagreement; one too large for the stated error is a `StorageError`.
        """
        check_range("samples", samples, 0, MOST_SAMPLES)
        check_seed(seed)
        self.stored.check()
        rng, rows, worst = Rng(seed), self.rows.tolist(), 0.0
        with progress.task("Checking against the rules", samples) as advance:
            for _ in range(samples):
                board = board_of(self._random_position(rows, rng))
                streak = rng.below(streaks(self.rules.variant))
                found = self._chance_on(board, 0, streak)
                worst = max(worst, abs(found - self._look_ahead(board, 0, streak)))
                advance(1)
        if worst > 2 * self.tolerance:
            raise damaged(self.stored.folder, f"an entry is {worst:.1e} from what the rules give")
        return worst

    def chances(self, streaks: Integers, ours: Integers, theirs: Integers) -> NDArray[np.float64]:
        """`probe` for many positions at once, given the codes of the rows. None may be over."""
        ours, theirs, found = self._number(ours), self._number(theirs), np.empty(len(streaks))
        ones, twos = (np.searchsorted(self._starts, rows, "right") - 1 for rows in (ours, theirs))
        for (one, two), (square, unit, shift) in self._squares.items():
            if len(at := np.flatnonzero((ones == one) & (twos == two))):
                rows = ours[at] - self._starts[one], theirs[at] - self._starts[two]
                stored = self._loaded.get((one, two), square.part)
                found[at] = stored.take(square.entry(streaks[at], *rows)) * unit + shift
        return np.minimum(found, 1)

    def load(self, lookups: int) -> None:
        """Make `chances` quick: read the smaller squares whole, where so many lookups repay it."""
        room = min(free_memory() // 2, lookups * BYTES_A_LOOKUP)
        for stages, (square, _, _) in sorted(self._squares.items(), reverse=True):
            if (room := room - square.part.label.size) >= 0 and stages not in self._loaded:
                self._loaded[stages] = square.part.read()

    @property
    def is_loaded(self) -> bool:
        return len(self._loaded) == len(self._squares)

    @cached_property
    def rows(self) -> Rows:
        """Every unfinished arrangement of one player's figures."""
        rows = self.stored.parts["rows"].read().reshape(-1, self.rules.figures_each)
        return rows[
            rows[:, 0] < self.rules.goal
        ]  # the first layout has the finished ones too, last

    @cached_property
    def _number(self) -> Numbering:
        return _numbering(self.rows.tobytes(), self.rules.figures_each)

    @cached_property
    def _starts(self) -> list[int]:
        """Each stage's first row."""
        return [0, *accumulate(self.stored.facts.get("stages", [])[:-1])]

    @cached_property
    def _squares(self) -> dict[tuple[int, int], _Chances]:
        parts, facts, count = self.stored.parts, self.stored.facts, streaks(self.rules.variant)
        if "chances" in parts:  # The first layout has one square, in one tile, of plain chances.
            side = len(parts["rows"]) // self.rules.figures_each
            return {(0, 0): _Chances(Square(parts["chances"], (count, side, side), side), 1, 0)}
        squares = {}
        for (one, height), (two, width) in product(enumerate(facts["stages"]), repeat=2):
            square = Square(parts[name := square_name(one, two)], (count, height, width))
            unit = 1 << SHORT_SHIFT if square.part.dtype == np.uint16 else 1
            squares[one, two] = _Chances(square, unit / ONE, facts["gaps"][name] / 2 / ONE)
        return squares

    def _chance_on(self, board: Board, mover: int, streak: int) -> float:
        """`probe` for an unfinished game on the engine's board."""
        if streak and not self.rules.three_sixes:  # tries are not stored
            return self._look_ahead(board, mover, streak)
        codes = [code_of(self.rules.figures_each, board[player]) for player in (mover, 1 - mover)]
        ours, theirs = self._number(codes).tolist()
        one, two = (bisect(self._starts, row) - 1 for row in (ours, theirs))
        square, unit, shift = self._squares[one, two]
        entry = square.entry(streak, ours - self._starts[one], theirs - self._starts[two])
        return min(float(square.part[entry]) * unit + shift, 1.0)

    def _look_ahead(self, board: Board, mover: int, streak: int) -> float:
        """The same chance, from the engine's moves and the entries that they lead to."""
        variant, total = self.rules.variant, 0.0
        for number in range(distinct_rolls(variant)):
            *roll, ways = nth_roll(variant, number)
            total += ways * max(self._options(board, mover, streak, tuple(roll)).values())
        return float(total / 6**variant.dice)

    def _options(self, board: Board, mover: int, streak: int, roll: Roll) -> dict[int, float]:
        variant, turn, chances = self.rules.variant, (mover, streak, *both_dice(roll)), {}
        for move in legal_moves(variant, board, mover, streak, roll) or [PASS]:
            after = [list(row) for row in board]
            captured = engine.make_move(variant, after, mover, move)
            roller, then = engine.next_roller(variant, after, turn, move, captured)
            chance = 0.0 if roller == OVER else self._chance_on(after, roller, then)
            chances[move] = chance if roller == mover else 1 - chance
        return chances

    def _random_position(self, rows: list[list[int]], rng: Rng) -> Position:
        while True:
            with suppress(KibitzError):  # two figures on one square
                position = Position([rng.choice(rows), rng.choice(rows)], self.rules)
                if position.winner is None:
                    return position

    def _check(self, position: Position, mover: int, streak: int) -> None:
        if key_of(position.rules) != key_of(self.rules):
            raise KibitzError(f"this table is for {self.rules}, not for {position.rules}")
        check_turn(position.rules, mover, streak)


def square_name(ours: int, theirs: int) -> str:
    return f"{ours}-{theirs}"


@lru_cache(maxsize=8)  # each line of a batch opens its table anew
def _numbering(rows: bytes, figures: int) -> Numbering:
    return Numbering(np.frombuffer(rows, np.int8).reshape(-1, figures))


def two_player_rules(spec: str | Rules | None) -> Rules:
    """Rules that can be solved, given room. A spec need not say `players=2`."""
    if isinstance(spec, Rules) or "players" in (spec or "").lower():
        rules = Rules.read(spec)
    else:
        rules = Rules.read(spec, players=2)
    if rules.players != 2:
        raise KibitzError(f"only two-player games can be solved, not games of {rules.players}")
    if rules.scoring == "figures":
        raise KibitzError(
            "counting the figures in the goal is not zero-sum, so a position has no one value to "
            "solve for; play for the win instead"
        )
    return rules


def key_of(rules: Rules) -> str:
    """A table has every position, wherever a game starts; and for two, a first place is a win."""
    scoring = "win" if rules.scoring == "places" and rules.players == 2 else rules.scoring
    start_out = Rules.read(rules.preset).start_out
    return str(dataclasses.replace(rules, start_out=start_out, scoring=scoring))


def open_table(rules: Rules) -> Table | None:
    """The stored table of these rules, if there is one."""
    stored = TABLES.open(key_of(rules)) if rules.players == 2 else None
    return Table(rules, stored) if stored else None
