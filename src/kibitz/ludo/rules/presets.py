"""The presets and their house rules, each with its wording for people.

A house rule is a field here, and its logic in `engine`. Specs, the forms of the app and the
terminal, refusals, risks, the exact solver and the network's features all follow from those two.
"""

import dataclasses
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal, NamedTuple

from kibitz.core.errors import KibitzError, check_range
from kibitz.core.options import Presets, RuleSet
from kibitz.ludo.rules.board import ROW, SEATS
from kibitz.ludo.rules.variant import SCORINGS, Variant

SCORING_WORDS = {
    "win": "First home wins",
    "places": "Play on for places",
    "figures": "Count figures in the goal",
}


def _rule(wording: str, preset: str | None = None) -> bool:
    """A rule that is on or off. With a preset, it is one of that preset's house rules."""
    return dataclasses.field(default=False, metadata={"wording": wording, "preset": preset})


class Course(NamedTuple):
    """One side of a printed board."""

    seats: int
    track: int  # squares in the ring
    walk: int  # how many of them a figure walks
    goal: int  # the first place that counts as in the goal
    last: int


@dataclass(frozen=True)
class Rules(RuleSet):
    """A preset with its options.

    >>> rules = Rules.read("madn, players=2, three_tries")
    >>> str(rules), rules.track
    ('madn,players=2,three_tries=true', 40)
    """

    # What makes the preset. No spec can change these.
    blurb: str
    dice: int
    courses: tuple[Course, ...]  # the first with enough seats is played on
    stacking: bool = False
    must_enter: bool = _rule("A roll that can do so must enter a figure")
    must_clear_start: bool = _rule("The start square must be cleared while figures wait")
    entering_ends_turn: bool = False
    yard_tries: bool = False

    # Options of every preset.
    players: int = 4
    figures_each: int = 4
    scoring: Literal["win", "figures", "places"] = "win"
    teams: bool = _rule("Two against two: those who sit opposite are partners")

    # House rules. A preset's new one goes last among its own: trained weights know them by order.
    start_out: bool = _rule("One figure begins on the start square", "madn")
    three_tries: bool = _rule("Three tries for a six when nothing can move", "madn")
    must_capture: bool = _rule("A capture must be made", "madn")
    no_goal_jumping: bool = _rule("No jumping: a figure in the goal is in the way", "madn")
    safe_start: bool = _rule("A figure on its own start square cannot be landed on", "madn")
    three_sixes: bool = _rule("The third six in a row is void", "english")
    safe_squares: bool = _rule("No captures on start squares and stars", "english")
    bonus_rolls: bool = _rule("Another roll for a capture or reaching home", "english")
    no_blocks: bool = _rule("Two figures on a square do not block", "english")
    passable_blocks: bool = _rule("A block may be passed, but not landed on", "english")
    bounce: bool = _rule("A roll that is too high bounces back from home", "english")
    enter_on_one: bool = _rule("A one may enter a figure too, as in Fia", "english")

    def __post_init__(self) -> None:
        check_range("players", self.players, 2, SEATS)
        if self.players > (most := self.courses[-1].seats):
            raise KibitzError(
                f"the board of {self.preset} seats {most} players, not {self.players}; "
                f"madn has a board for up to {SEATS}"
            )
        check_range("each player's figures", self.figures_each, 1, ROW)
        if self.teams and self.players != 4:
            raise KibitzError(f"teams need four players, not {self.players}")
        if self.teams and self.scoring != "win":
            raise KibitzError(
                f"teams win together, so they cannot {SCORING_WORDS[self.scoring].lower()}"
            )
        if self.passable_blocks and self.no_blocks:
            raise KibitzError("choose blocks that may be passed, or no blocks, but not both")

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
        return "players", "figures_each", "scoring", "teams", *self.house_rules

    @cached_property
    def house_rules(self) -> tuple[str, ...]:
        """The options that only this preset has."""
        fields = dataclasses.fields(self)
        return tuple(each.name for each in fields if each.metadata.get("preset") == self.preset)

    @cached_property
    def course(self) -> Course:
        """The side of the board that these players use."""
        return next(course for course in self.courses if course.seats >= self.players)

    @property
    def track(self) -> int:
        return self.course.track

    @property
    def walk(self) -> int:
        return self.course.walk

    @property
    def goal(self) -> int:
        return self.course.goal

    @property
    def last(self) -> int:
        return self.course.last

    @property
    def seats(self) -> tuple[int, ...]:
        """Each player's seat on the board."""
        return (0, 2) if self.players == 2 else tuple(range(self.players))

    @cached_property
    def variant(self) -> Variant:
        """These rules as the engine reads them. What it holds may change in any release."""
        named = {name: int(getattr(self, name)) for name in Variant._fields[4:]}
        return Variant(
            figures=self.figures_each,
            spacing=self.seats[1] * self.track // self.course.seats,
            scoring=SCORINGS.index(self.scoring),
            house_rules=sum(named.get(name, 0) << bit for bit, name in enumerate(self.house_rules)),
            **named,
        )


WORDING = {
    each.name: each.metadata["wording"] for each in dataclasses.fields(Rules) if each.metadata
}


def switched_on(rules: Rules) -> set[str]:
    """The engine's optional rules that are in force."""
    return {name for name in ("teams", *rules.house_rules) if getattr(rules.variant, name, 0)}


def check_player(rules: Rules, player: int, what: str = "mover") -> None:
    check_range(what, player, 0, rules.players - 1)


def check_turn(rules: Rules, mover: int, streak: int) -> None:
    check_player(rules, mover)
    check_range("streak", streak, 0, 2)


PRESETS = Presets(
    Rules(
        "two-dice",
        "Two dice, 56 squares; a double six enters, and doubles roll again.",
        dice=2,
        courses=(Course(seats=4, track=56, walk=56, goal=56, last=59),),
        must_enter=True,
        entering_ends_turn=True,
        yard_tries=True,
    ),
    Rules(
        "madn",
        "Mensch ärgere Dich nicht: one die, 40 squares, or 48 for five or six; a six must enter.",
        dice=1,
        courses=(
            Course(seats=4, track=40, walk=40, goal=40, last=43),
            Course(seats=6, track=48, walk=48, goal=48, last=51),
        ),
        must_enter=True,
        must_clear_start=True,
        start_out=True,
    ),
    Rules(
        "english",
        "English Ludo: one die, 52 squares, blocks, and a home column.",
        dice=1,
        courses=(Course(seats=4, track=52, walk=51, goal=56, last=56),),
        stacking=True,
    ),
)


class Familiar(NamedTuple):
    """A rule set as people know it."""

    title: str
    blurb: str
    spec: str


FAMILIAR = (
    Familiar("As boxed in Britain", "English Ludo, with blocks", "english"),
    Familiar("As boxed in Germany", "Mensch ärgere Dich nicht", "madn"),
    Familiar("With two dice", "A double six enters", "two-dice"),
    Familiar(
        "As in phone apps",
        "Safe squares, bonus rolls, three sixes",
        "english,three_sixes,safe_squares,bonus_rolls",
    ),
    Familiar(
        "As in German homes",
        "Three tries, and a capture must be made",
        "madn,three_tries,must_capture",
    ),
)


@cache
def nearest_familiar(rules: Rules) -> Familiar:
    """The familiar rule set with the most house rules, of those whose rules are all in force."""
    return max(
        (
            each
            for each in FAMILIAR
            if (known := Rules.read(each.spec)).preset == rules.preset
            and switched_on(known) <= switched_on(rules)
        ),
        key=lambda each: len(switched_on(Rules.read(each.spec))),
    )


def in_words(rules: Rules) -> list[str]:
    """The nearest familiar rule set, and each way in which these rules differ from it.

    >>> in_words(Rules.read("madn,figures_each=2,must_capture"))
    ['As boxed in Germany', '2 figures each', 'A capture must be made']
    """
    familiar = nearest_familiar(rules)
    known, words = Rules.read(familiar.spec), [familiar.title]
    if (figures := rules.figures_each) != known.figures_each:
        words.append("1 figure each" if figures == 1 else f"{figures} figures each")
    if rules.scoring != known.scoring:
        words.append(SCORING_WORDS[rules.scoring])
    if known.start_out and not rules.start_out:
        words.append("Every figure begins in the yard")
    return words + [
        WORDING[name] for name in WORDING if getattr(rules, name) > getattr(known, name)
    ]
