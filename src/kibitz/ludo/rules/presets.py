"""The presets and their house rules, as data."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from kibitz.core.errors import check_range
from kibitz.core.options import Presets, RuleSet
from kibitz.ludo.rules.engine import NO_TRIES, TRIES_IN_YARD, TRIES_WHEN_STUCK, Law


@dataclass(frozen=True)
class Rules(RuleSet):
    """A preset with its options.

    >>> rules = Rules.read("madn, players=2, three_tries")
    >>> str(rules), rules.track
    ('madn,players=2,three_tries=true', 40)
    """

    # What makes the preset. No spec can change these.
    blurb: str
    house_rules: tuple[str, ...]
    dice: int
    track: int  # squares in the ring
    walk: int  # how many of them a figure walks
    goal: int  # the first place that counts as in the goal
    last: int
    stacking: bool = False
    must_enter: bool = False
    must_clear_start: bool = False
    entering_ends_turn: bool = False
    yard_tries: bool = False

    # Options of every preset.
    players: int = 4
    figures_each: int = 4
    scoring: Literal["win", "figures"] = "win"

    # Options of the presets that list them.
    start_out: bool = False
    three_tries: bool = False
    must_capture: bool = False
    no_goal_jumping: bool = False
    three_sixes: bool = False
    safe_squares: bool = False
    bonus_rolls: bool = False
    no_blocks: bool = False

    def __post_init__(self) -> None:
        check_range("players", self.players, 2, 4)
        check_range("figures_each", self.figures_each, 1, 4)

    def __str__(self) -> str:
        return PRESETS.spec(self)

    def __repr__(self) -> str:
        return f"Rules.read({str(self)!r})"

    @staticmethod
    def read(spec: "str | Rules | None" = None, players: int | None = None) -> "Rules":
        """The rules that a spec names. `players`, if known from elsewhere, must agree with it."""
        if isinstance(spec, Rules) and players in (None, spec.players):
            return spec
        return PRESETS.parse(spec, players)

    def options(self) -> tuple[str, ...]:
        return "players", "figures_each", "scoring", *self.house_rules

    @property
    def seats(self) -> tuple[int, ...]:
        """The quarter of the board where each player starts."""
        return (0, 2) if self.players == 2 else tuple(range(self.players))

    @cached_property
    def law(self) -> Law:
        """These rules as the engine reads them. What it holds may change in any release."""
        tries = TRIES_WHEN_STUCK if self.three_tries else NO_TRIES
        return Law(
            players=self.players,
            figures=self.figures_each,
            dice=self.dice,
            track=self.track,
            walk=self.walk,
            goal=self.goal,
            last=self.last,
            spacing=self.seats[1] * self.track // 4,
            tries=TRIES_IN_YARD if self.yard_tries else tries,
            stacking=int(self.stacking),
            must_enter=int(self.must_enter),
            must_clear_start=int(self.must_clear_start),
            entering_ends_turn=int(self.entering_ends_turn),
            must_capture=int(self.must_capture),
            no_goal_jumping=int(self.no_goal_jumping),
            blocks=int(self.stacking and not self.no_blocks),
            safe_squares=int(self.safe_squares),
            three_sixes=int(self.three_sixes),
            bonus_rolls=int(self.bonus_rolls),
            count_figures=int(self.scoring == "figures"),
        )


def check_player(rules: Rules, player: int, what: str = "mover") -> None:
    check_range(what, player, 0, rules.players - 1)


def check_turn(rules: Rules, mover: int, streak: int) -> None:
    check_player(rules, mover)
    check_range("streak", streak, 0, 2)


PRESETS = Presets(
    Rules(
        "two-dice",
        "Two dice, 56 squares; a double six enters, and doubles roll again.",
        house_rules=(),
        dice=2,
        track=56,
        walk=56,
        goal=56,
        last=59,
        must_enter=True,
        entering_ends_turn=True,
        yard_tries=True,
    ),
    Rules(
        "madn",
        "Mensch ärgere Dich nicht: one die, 40 squares; a six must enter.",
        house_rules=("start_out", "three_tries", "must_capture", "no_goal_jumping"),
        dice=1,
        track=40,
        walk=40,
        goal=40,
        last=43,
        must_enter=True,
        must_clear_start=True,
        start_out=True,
    ),
    Rules(
        "english",
        "English Ludo: one die, 52 squares, blocks, and a home column.",
        house_rules=("three_sixes", "safe_squares", "bonus_rolls", "no_blocks"),
        dice=1,
        track=52,
        walk=51,
        goal=56,
        last=56,
        stacking=True,
    ),
)
