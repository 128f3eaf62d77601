"""The most that one turn can play, with the steps that make it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NotRequired, TypeVar, cast, get_args

from kibitz.core.errors import KibitzError, check_range, pick, quote
from kibitz.rummikub.exact.budget import MOST_NODES
from kibitz.rummikub.exact.play import Play, best_play
from kibitz.rummikub.rules import notebook
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.melds import Table, kept
from kibitz.rummikub.rules.position import (
    Goal,
    NoteJson,
    Position,
    PositionJson,
    rack_cost,
    with_rack,
)
from kibitz.rummikub.rules.reader import Tiles, read_tiles
from kibitz.rummikub.rules.state import DRAW, Move, View
from kibitz.rummikub.rules.steps import Step, StepJson, explain
from kibitz.rummikub.rules.tiles import (
    NAMES,
    ImpossibleTilesError,
    Tile,
    counted,
    without,
    write_tiles,
)

Word = TypeVar("Word", bound=str)
Method = Literal["exact", "exhaustive", "human"]
GOALS: tuple[Goal, ...] = get_args(Goal)
METHODS: tuple[Method, ...] = get_args(Method)

TIME_LIMIT = 10.0  # seconds
LONGEST_TIME_LIMIT = 3600.0
MOST_STEPS = 100
TRIES = 96  # orders of a person's plays, to find the most within a number of steps


class SolutionJson(NoteJson):
    tiles: int
    points: int
    kept: int
    rack: list[str]
    table: list[list[str]]
    proven: bool
    gave_up: bool
    caveat: NotRequired[str]
    nodes: NotRequired[int]
    steps: NotRequired[list[StepJson]]
    position: NotRequired[PositionJson]


@dataclass(frozen=True)
class Solution:
    """A turn: the rack and the table as it leaves them. If neither has changed, draw."""

    position: Position
    rack: tuple[Tile, ...]
    table: Table
    steps: tuple[Step, ...] | None  # None if they were not asked for
    proven: bool  # there is no better move
    gave_up: bool  # a limit cut the work short
    nodes: int | None = None  # those searched, unless the method was `exact`
    held: tuple[Tile, ...] = ()  # the tiles that it was told to keep
    max_steps: int | None = None  # given only if the most that can be played takes more

    @property
    def tiles(self) -> int:
        """How much the rack shrank, net."""
        return len(self.position.rack) - len(self.rack)

    @property
    def points(self) -> int:
        points = self.position.rules.points
        return points(self.position.rack) - points(self.rack)

    @property
    def kept(self) -> int:
        """How many table melds are left with exactly the tiles they had."""
        return kept(self.position.table, self.table)

    @property
    def played(self) -> tuple[Tile, ...]:
        """The tiles that leave the rack."""
        return without(self.position.rack, self.rack)

    @property
    def draws(self) -> bool:
        return self.rack == self.position.rack

    @property
    def move(self) -> Move:
        """The turn, for `Rummikub.play`."""
        return DRAW if self.draws else Move(self.table)

    def to_json(self) -> SolutionJson:
        fields: SolutionJson = {
            "tiles": self.tiles,
            "points": self.points,
            "kept": self.kept,
            "rack": [NAMES[tile] for tile in self.rack],
            "table": [list(meld.names) for meld in self.table],
            "proven": self.proven,
            "gave_up": self.gave_up,
        }
        if self.position.note:
            fields["note"] = self.position.note
        if doubt := caveat(self):
            fields["caveat"] = doubt
        if self.nodes is not None:
            fields["nodes"] = self.nodes
        if self.steps is not None:
            fields["steps"] = [step.to_json() for step in self.steps]
            fields["position"] = self.position.to_json()
        return fields

    def __str__(self) -> str:
        steps = (f"{number}. {step}" for number, step in enumerate(self.steps or (), 1))
        return "\n".join(filter(None, [self.position.note, headline(self), *steps, caveat(self)]))

    def _repr_html_(self) -> str:
        return notebook.text(str(self)) + notebook.layout(self.rack, self.table)


def headline(solution: Solution) -> str:
    keeping = f" while keeping {write_tiles(solution.held)}" if solution.held else ""
    if solution.draws:
        return (
            f"Draw: {'nothing can be played' if solution.proven else 'no play was found'}{keeping}."
        )
    text = f"Play {counted(len(solution.played), 'tile')}"
    if taken := without(solution.rack, solution.position.rack):
        text += f" and take {len(taken)} back"
    change = f"shedding {counted(solution.points, 'point')}"
    if solution.points < 0:
        change = f"for {counted(-solution.points, 'more point')} on the rack"
    return f"{text}{keeping}, {change}{'' if solution.rack else ', and go out'}."


def caveat(solution: Solution) -> str | None:
    """Why there might be a better move."""
    if solution.max_steps and not solution.proven:
        return (
            f"The most that can be played took more than {counted(solution.max_steps, 'step')}. "
            "This is the best found within them, and is not proven the most."
        )
    if solution.gave_up:
        return "The search gave up at its limit: a better move may exist."
    return None if solution.proven else "The human-like search can miss a better move."


def solve(
    position: Position,
    goal: str = "tiles",
    *,
    keep: Tiles | Sequence[Tile] = (),
    least_change: bool = True,
    steps: bool | None = None,
    max_steps: int | None = None,
    method: str = "exact",
    hidden_jokers: bool = False,
    limit: int | None = None,
    time_limit: float = TIME_LIMIT,
) -> Solution:
    """The most you can play: the fewest `tiles` left, or the fewest `points`. See also `advise`.

    The tiles in `keep` stay on the rack. `least_change` breaks ties by keeping the most melds;
    steps come with it unless `steps` says otherwise. `method` is `exact`, `exhaustive` or `human`.
    The last two stop after `limit` nodes, and `human` looks for hidden jokers only if asked.
    A move of more than `max_steps` gives way to the best that is found within them.

    >>> print(solve(Position("k4 b4 r9", "r1-4")))
    Play 2 tiles, shedding 8 points.
    1. Make k4 b4 r4, taking r4 from r1–r4
    """
    aim, method = _choice("goal", goal, GOALS), _choice("method", method, METHODS)
    if not 0 < time_limit <= LONGEST_TIME_LIMIT:
        raise KibitzError(f"time_limit must be over 0 and at most 3,600 s, not {quote(time_limit)}")
    if limit is not None:
        check_range("limit", limit, 1, MOST_NODES)
    check_max_steps(max_steps)
    held = read_tiles(keep, position.rules) if keep else ()
    if lacking := without(held, position.rack):
        raise ImpossibleTilesError(f"cannot keep '{write_tiles(lacking)}', which the rack lacks")
    free, nodes = with_rack(position, without(position.rack, held)) if held else position, None
    if method == "exact":
        play = best_play(free, aim, least_change, time_limit)
        rack, table, gave_up = play.rack, play.table, not play.proven
    else:
        if method == "human":
            from kibitz.rummikub.bots import human_search  # with it come all the bots

            limit = limit or human_search.LIMIT
            search = human_search.human_search(free, aim, hidden_jokers, limit, time_limit)
        else:
            from kibitz.rummikub.exact import exhaustive

            limit = limit or exhaustive.LIMIT
            search = exhaustive.exhaustive_search(free, aim, least_change, limit, time_limit)
        table = position.table if search.table is None else search.table
        rack, gave_up, nodes = free.rack_after(table), search.gave_up, search.nodes
    proven = not gave_up and (method != "human" or not rack)
    if held:
        rack = tuple(sorted(rack + held))
    if rack == position.rack:
        table = position.table
    told, cut = None, None
    if (has_steps := least_change if steps is None else steps) or max_steps:
        told, table = explain(position, _with_old_names(position, table))
    if max_steps and told and len(told) > max_steps:
        cost, cut = rack_cost(rack, aim, position.rules), max_steps
        rack, table, _ = _within_steps(position, Play(rack, table), free.rack, aim, max_steps)
        proven = proven and rack_cost(rack, aim, position.rules) <= cost
        told, table = explain(position, table)
    told = told if has_steps else None
    return Solution(position, rack, table, told, proven, gave_up, nodes, held, cut)


def check_max_steps(max_steps: int | None) -> None:
    if max_steps is not None:
        check_range("max_steps", max_steps, 1, MOST_STEPS)


def _within_steps(
    position: Position, most: Play, offer: tuple[Tile, ...], goal: Goal, steps: int
) -> Play:
    """The same tiles in fewer steps, or else the most that a person's search lays in so many."""
    from kibitz.rummikub.bots.reach import fit_steps, most_within  # with it come all the bots
    from kibitz.rummikub.bots.simulation import Simulator

    alone = View(0, position, (len(position.rack),), (position.opened,), 1, 0, 0)
    return fit_steps(position, most, steps) or most_within(
        Simulator(alone), steps, offer, goal, TRIES
    )


def _choice(kind: str, word: str, choices: tuple[Word, ...]) -> Word:
    return cast(Word, word if word in choices else pick(kind, word, choices))


def _with_old_names(position: Position, table: Table) -> Table:
    """A meld that keeps its tiles should not have its jokers renamed for nothing."""
    lying = {meld.tokens for meld in table}
    if not (spare := [meld for meld in position.table if meld.tokens not in lying]):
        return table
    melds, keys = list(table), {old.key for old in spare}
    for place, meld in enumerate(table):
        if meld.key in keys and meld not in position.table:
            same = [old for old in spare if old.key == meld.key]
            melds[place] = spare.pop(spare.index(same[0])) if same else meld
    renamed = tuple(melds)
    return renamed if renamed != table and why_illegal(position, renamed) is None else table
