"""What should be played: a handful of moves, ranked by how their games end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, cast

from typing_extensions import TypedDict

from kibitz.core.chance import check_seed
from kibitz.core.errors import IllegalMoveError, KibitzError, check_range, pick, quote
from kibitz.rummikub.bots.policies import MOST_PLAYERS
from kibitz.rummikub.bots.ranking import MOST_EFFORT
from kibitz.rummikub.bots.simulation import (
    AIMS,
    DEFAULT_HOLD,
    NO_HOLD,
    STYLES,
    Aim,
    Simulator,
    Strategy,
    Style,
    simplifications,
)
from kibitz.rummikub.bots.strong import expert_holding
from kibitz.rummikub.explain.analysis import AdvisedMove, AdvisedMoveJson, MoveAnalysis
from kibitz.rummikub.rules import notebook
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.position import Position, unchecked
from kibitz.rummikub.rules.state import Move, View
from kibitz.rummikub.rules.tiles import counted

AGAINST = STYLES
DEFAULT_EFFORT = 5
MOST_HOLD = 1000
MOST_PROPOSED = 10

_OPPONENTS = {
    "casual": "casual opponents, who lay what they see and miss deep rearrangements",
    "greedy": "greedy opponents, who always lay the most they can",
    "expert": "expert opponents, who hold tiles back",
}


class Opponent(NamedTuple):
    """What everyone can see of another player."""

    tiles: int
    opened: bool = True


class OpponentJson(TypedDict):
    tiles: int
    opened: bool


class AdviceJson(TypedDict):
    moves: list[AdvisedMoveJson]
    against: Style
    aim: Aim
    hold: int
    effort: int
    pool: int
    others: list[OpponentJson]
    summary: str
    notes: list[str]


@dataclass(frozen=True)
class Advice:
    """The moves worth weighing, the best first, and what was assumed."""

    moves: tuple[AdvisedMove, ...]
    against: Style
    aim: Aim
    hold: int
    effort: int
    pool: int
    others: tuple[Opponent, ...]
    notes: tuple[str, ...]

    @property
    def summary(self) -> str:
        """Whom it assumed, and which moves it cannot tell apart."""
        text = f"Playing well from here on, for the {self.aim}, against {_OPPONENTS[self.against]}."
        tied = [str(number) for number, move in enumerate(self.moves, 1) if move.tied]
        if tied:
            numbers = ", ".join(["1", *tied[:-1]])
            text += f" Moves {numbers} and {tied[-1]} cannot be told apart."
        return text

    def to_json(self) -> AdviceJson:
        return {
            "moves": [move.to_json() for move in self.moves],
            "against": self.against,
            "aim": self.aim,
            "hold": self.hold,
            "effort": self.effort,
            "pool": self.pool,
            "others": [{"tiles": tiles, "opened": opened} for tiles, opened in self.others],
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
    against: str = "casual",
    aim: str = "win",
    hold: int = DEFAULT_HOLD,
    effort: int = DEFAULT_EFFORT,
    seed: int = 0,
    proposed: Sequence[Move] = (),
    steps: bool = True,
) -> Advice:
    """Rank a handful of moves, and any `proposed`, by the chance of the `win` or by the `score`.

    `others` are the opponents in turn order, by default with racks as dealt; a bare number of
    tiles has opened if there is a table. A `View` brings its own, and its `passes`. They are taken
    to be `casual`, `greedy` or `expert`. A draw is advised by choice only with fewer than `hold`
    tiles, now and in the playouts.

    >>> advice = advise(Position("r6 k1 k9 b2 o13", "r3-5"), [9], against="greedy", effort=2)
    >>> [move.title for move in advice.moves]
    ['Draw', 'Play r6']
    """
    style = cast(Style, pick("kind of opponent", against, AGAINST))
    own = Strategy("expert", hold, cast(Aim, pick("aim", aim, AIMS)))
    check_range("hold", hold, 0, MOST_HOLD)
    check_range("effort", effort, 1, MOST_EFFORT)
    check_range("the number of proposed moves", len(proposed), 0, MOST_PROPOSED)
    check_seed(seed)
    if isinstance(position, View) and (others is not None or passes):
        raise KibitzError("a view has its own `others` and `passes`")
    view = position if isinstance(position, View) else _view(position, others, passes)
    _check_in_play(view)
    for move in proposed:
        if move.table is not None and (fault := why_illegal(view.position, move.table)):
            raise IllegalMoveError(fault)

    players = [opponent(style, size) for size in view.rack_sizes]
    players[view.seat] = own if view.pool_size else own._replace(hold=NO_HOLD)  # a pass adds none
    analysis = MoveAnalysis(Simulator(view, players), proposed, effort, seed)
    seats = [(view.seat + turn) % len(players) for turn in range(1, len(players))]
    return Advice(
        moves=tuple(analysis.advised(rating, steps) for rating in analysis.ratings),
        against=style,
        aim=own.aim,
        hold=hold,
        effort=effort,
        pool=view.pool_size,
        others=tuple(Opponent(view.rack_sizes[seat], view.opened[seat]) for seat in seats),
        notes=(*analysis.notes(), *simplifications(view.rules)),
    )


def opponent(style: Style, size: int) -> Strategy:
    return expert_holding(size) if style == "expert" else Strategy(style)


def _view(position: Position, others: Sequence[Opponent | int] | None, passes: int) -> View:
    rules, unseen = position.rules, sum(position.unseen())
    if others is None:
        others = [min(rules.deal, unseen // (rules.players - 1))] * (rules.players - 1)
    seen = [
        Opponent(o, bool(position.table)) if isinstance(o, int) else Opponent(*o) for o in others
    ]
    check_range("the number of opponents", len(seen), 1, MOST_PLAYERS - 1)
    rules = replace(rules, players=len(seen) + 1)
    sizes, opened = zip(*seen, strict=True)
    for size in sizes:
        check_range("an opponent's tiles", size, 1, len(rules.tiles))
    if sum(sizes) > unseen:
        raise KibitzError(
            f"the others hold {quote(sum(sizes))} tiles, but only {unseen} are not on your rack "
            "or the table"
        )
    check_range("passes", passes, 0, len(seen))
    if passes and sum(sizes) < unseen:
        raise KibitzError(
            f"passes is {passes}, but nobody passes while the pool still holds "
            f"{counted(unseen - sum(sizes), 'tile')}"
        )
    position = unchecked(position.rack, position.table, rules, position.opened)
    sizes, opened = (len(position.rack), *sizes), (position.opened, *opened)
    return View(0, position, sizes, opened, unseen - sum(sizes[1:]), 0, passes)


def _check_in_play(view: View) -> None:
    if not view.position.rack:
        raise KibitzError("the rack is empty: there is no move to advise")
    if not all(view.rack_sizes) or view.passes >= len(view.rack_sizes):
        raise KibitzError("the game is over")
    if view.pool_size + sum(view.rack_sizes) - len(view.position.rack) != sum(
        view.position.unseen()
    ):
        raise KibitzError("the view's pool and racks do not add up to the unseen tiles")
