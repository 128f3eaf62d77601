"""What should be played: a handful of moves, ranked by how their games end."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from typing_extensions import TypedDict

from kibitz.core.chance import check_seed
from kibitz.core.errors import IllegalMoveError, KibitzError, check_range, pick
from kibitz.core.runtime import machine, progress
from kibitz.rummikub.bots.inference import UNKNOWN, Beliefs
from kibitz.rummikub.bots.kinds import DEFAULT_HOLD
from kibitz.rummikub.bots.ranking import AIMS, MOST_EFFORT, Aim
from kibitz.rummikub.bots.seating import MES, Me, Plan
from kibitz.rummikub.bots.simulation import are_playouts_compiled, simplifications
from kibitz.rummikub.explain.analysis import (
    DEFAULT_EFFORT,
    AdvisedMove,
    AdvisedMoveJson,
    MoveAnalysis,
    percent,
)
from kibitz.rummikub.explain.first_look import first_look
from kibitz.rummikub.explain.opponents import (
    Verdict,
    VerdictJson,
    read_kinds,
    verdicts_in_words,
    view_of,
)
from kibitz.rummikub.explain.solving import check_max_steps
from kibitz.rummikub.rules import notebook
from kibitz.rummikub.rules.history import Opponent, OpponentJson
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.state import Move, View
from kibitz.rummikub.rules.tiles import counted

MOST_HOLD = 1000
MOST_PROPOSED = 10
NOTABLE_SCORE = 5

_ME = {
    "person": "play on as well as the others, with a person's reach",
    "aided": "ask Kibitz every turn",
}


class TableChanceJson(TypedDict):
    against: list[str]
    chance: float


class TableChance(NamedTuple):
    """The first move's chance if the opponents are of certain kinds."""

    against: tuple[str, ...]
    chance: float

    def to_json(self) -> TableChanceJson:
        return {"against": list(self.against), "chance": self.chance}

    def __str__(self) -> str:
        kinds = self.against if len(set(self.against)) > 1 else self.against[:1]
        return f"{percent(self.chance)} ({', '.join(kinds)})"


class AdviceJson(TypedDict):
    moves: list[AdvisedMoveJson]
    me: Me
    against: str | list[str]
    aim: Aim
    hold: int
    max_steps: int | None
    effort: int
    pool: int
    others: list[OpponentJson]
    opponents: list[VerdictJson]
    weakest: TableChanceJson | None
    strongest: TableChanceJson | None
    hints: list[str]
    summary: str
    notes: list[str]


@dataclass(frozen=True)
class Advice:
    """The moves worth weighing, the best first, and what was assumed."""

    moves: tuple[AdvisedMove, ...]
    me: Me
    against: str | tuple[str, ...]  # one kind if it is the same for all
    aim: Aim
    hold: int
    max_steps: int | None
    effort: int
    pool: int
    others: tuple[Opponent, ...]
    opponents: tuple[Verdict, ...]  # what was concluded about each of the others
    weakest: TableChance | None  # of the tables that are plausible; None if there is only one
    strongest: TableChance | None
    notes: tuple[str, ...]

    @property
    def summary(self) -> str:
        """What it assumed and concluded, and which moves it cannot tell apart."""
        clock = f", in at most {counted(self.max_steps, 'step')} a turn" if self.max_steps else ""
        sentences = [
            f"The moves are ranked for the {self.aim}, and assume that you {_ME[self.me]}{clock}.",
            verdicts_in_words(self.opponents),
        ]
        if self.weakest and self.strongest:
            sentences.append(
                f"Move 1 wins {self.weakest} at the weakest table that this could be, "
                f"and {self.strongest} at the strongest."
            )
        first, richest = self.moves[0], max(self.moves, key=lambda move: move.score)
        if richest.score - first.score > max(NOTABLE_SCORE, 2 * first.score_error):
            sentences.append(
                f"If you play for points, move {self.moves.index(richest) + 1} is better: "
                f"{richest.score:+z.0f} against {first.score:+z.0f}."
            )
        if tied := [str(number) for number, move in enumerate(self.moves, 1) if move.tied]:
            numbers = ", ".join(["1", *tied[:-1]])
            sentences.append(f"Moves {numbers} and {tied[-1]} cannot be told apart.")
        return " ".join(sentences)

    @property
    def hints(self) -> tuple[str, str]:
        """Two hints that stop short of the steps: whether to play, and then what."""
        first, plays = self.moves[0], [move for move in self.moves if not move.solution.draws]
        can = f"You can {'play' if first.solution.position.opened else 'open'}"
        if not plays:
            nudge = f"The advice is to {first.title.lower()}, since no play was found."
        elif first.solution.draws:
            nudge = f"{can}, but the advice is to {first.title.lower()}."
        elif not first.solution.rack:
            nudge = "You can go out."
        else:
            holds = any(move.solution.tiles > first.solution.tiles for move in plays)
            tiles = counted(len(first.solution.played), "tile")
            nudge = f"{can}. The advice is to lay {tiles}{', and hold some back' * holds}."
        return nudge, f"{first.title}. {first.reason}"

    def to_json(self) -> AdviceJson:
        return {
            "moves": [move.to_json() for move in self.moves],
            "me": self.me,
            "against": self.against if isinstance(self.against, str) else list(self.against),
            "aim": self.aim,
            "hold": self.hold,
            "max_steps": self.max_steps,
            "effort": self.effort,
            "pool": self.pool,
            "others": [other.to_json() for other in self.others],
            "opponents": [verdict.to_json() for verdict in self.opponents],
            "weakest": self.weakest.to_json() if self.weakest else None,
            "strongest": self.strongest.to_json() if self.strongest else None,
            "hints": list(self.hints),
            "summary": self.summary,
            "notes": list(self.notes),
        }

    def __str__(self) -> str:
        moves = (f"{number}. {move}" for number, move in enumerate(self.moves, 1))
        return "\n".join([*moves, self.summary, *self.notes])

    def _repr_html_(self) -> str:
        return notebook.text(str(self))


def advise(
    position: Position | View,
    others: Sequence[Opponent | int] | None = None,
    *,
    passes: int = 0,
    me: str = "person",
    against: str | Sequence[str] = UNKNOWN,
    aim: str = "win",
    hold: int = DEFAULT_HOLD,
    max_steps: int | None = None,
    effort: int = DEFAULT_EFFORT,
    seed: int = 0,
    proposed: Sequence[Move] = (),
    steps: bool = True,
) -> Advice:
    """Rank a handful of moves, and any `proposed`, by the chance of the `win` or by the `score`.

    `others` are the opponents in turn order, by default with racks as dealt; a bare number of
    tiles has opened if there is a table. A `View` brings its own, and its `passes`. Their kinds are
    weighed by what they have done, unless `against` names one for all or one for each. You play on
    as a `person` like them, or `aided` by Kibitz. Now and in the playouts, you draw by choice only
    with fewer than `hold` tiles, and take at most `max_steps` in a turn.

    >>> advice = advise(Position("r6 r7 k9", "r3-5, bor9"), [9], against="greedy", effort=1)
    >>> print(advice.moves[0].title, advice.moves[0].odds)
    Go out 100%
    """
    plan, goal = read_settings(me, aim, hold, max_steps, effort)
    check_range("the number of proposed moves", len(proposed), 0, MOST_PROPOSED)
    check_seed(seed)
    if isinstance(position, View) and (others is not None or passes):
        raise KibitzError("a view has its own `others` and `passes`")
    view = position if isinstance(position, View) else view_of(position, others, passes)
    _check_in_play(view)
    kinds = read_kinds(against, len(view.others))
    for move in proposed:
        if move.table is not None and (fault := why_illegal(view.position, move.table)):
            raise IllegalMoveError(fault)

    if not are_playouts_compiled():
        progress.draft(lambda: first_look(view, plan))
    beliefs = Beliefs(view, kinds)
    # A server for strangers keeps its other cores for their moves.
    threads = machine.cores() if machine.ration is None else 1
    analysis = MoveAnalysis(view, beliefs, plan, proposed, effort, seed, threads)
    ratings = analysis.rate(goal, effort)
    tables = [tuple(seat[end] for seat in beliefs.plausible()) for end in (0, -1)]
    weakest = strongest = None
    if tables[0] != tables[1] and ratings[0].standard_error:
        ends = [TableChance(table, analysis.chance_against(table, ratings[0])) for table in tables]
        # The ends have fewer playouts than the chance itself, so luck could leave it outside them.
        low, high = sorted(ends, key=lambda end: end.chance)
        weakest = high._replace(chance=max(high.chance, ratings[0].chance))
        strongest = low._replace(chance=min(low.chance, ratings[0].chance))
    assumed = [position.note] if isinstance(position, Position) and position.note else []
    return Advice(
        moves=tuple(analysis.advised(rating, rating is ratings[0], steps) for rating in ratings),
        me=plan.me,
        against=kinds if len(set(kinds)) > 1 else kinds[0],
        aim=goal,
        hold=hold,
        max_steps=max_steps,
        effort=effort,
        pool=view.pool_size,
        others=view.others,
        opponents=tuple(map(Verdict, beliefs.chances)),
        weakest=weakest,
        strongest=strongest,
        notes=(*assumed, *analysis.notes(), *simplifications(view.rules)),
    )


def read_settings(
    me: str = "person",
    aim: str = "win",
    hold: int = DEFAULT_HOLD,
    max_steps: int | None = None,
    effort: int = DEFAULT_EFFORT,
) -> tuple[Plan, Aim]:
    """The player's own settings, checked."""
    check_range("hold", hold, 0, MOST_HOLD)
    check_range("effort", effort, 1, MOST_EFFORT)
    check_max_steps(max_steps)
    plan = Plan(cast(Me, pick("value of me", me, MES)), hold, max_steps)
    return plan, cast(Aim, pick("aim", aim, AIMS))


def _check_in_play(view: View) -> None:
    if not view.position.rack:
        raise KibitzError("the rack is empty: there is no move to advise")
    if not all(view.rack_sizes) or view.passes >= len(view.rack_sizes):
        raise KibitzError("the game is over")
    hidden = view.pool_size + sum(other.tiles for other in view.others)
    if hidden != len(view.position.unseen_tiles()):
        raise KibitzError("the view's pool and racks do not add up to the unseen tiles")
