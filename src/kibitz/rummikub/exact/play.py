"""The best move: the dynamic programme where its answer is legal, else the integer programme."""

from contextlib import suppress
from typing import NamedTuple

from kibitz.rummikub.exact.formulation import KEPT, POINTS, STAYING, TILES, Formulation
from kibitz.rummikub.exact.layout import UndecidedError, lay_all, lay_out
from kibitz.rummikub.exact.least_change import in_old_order, undisturbed
from kibitz.rummikub.exact.programme import Deadline
from kibitz.rummikub.rules.bags import bag_of
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.melds import Table, kept
from kibitz.rummikub.rules.position import Goal, Position, may_use_table, rack_cost, unchecked
from kibitz.rummikub.rules.presets import opening_tiles
from kibitz.rummikub.rules.tiles import Tile


class Play(NamedTuple):
    """The rack and table as a turn leaves them. A draw leaves both as they were."""

    rack: tuple[Tile, ...]
    table: Table
    proven: bool = True  # false if the time ran out: the move is legal, but may not be the best


def best_play(
    position: Position,
    goal: Goal = "tiles",
    least_change: bool = True,
    time_limit: float | None = None,
) -> Play:
    """The best move by a goal, in about `time_limit` seconds at most, compiling aside.

    With `least_change` it is the one among equals that keeps the most melds, and then moves the
    fewest real tiles out of their melds.

    >>> best_play(Position("k9 o9", "b1-4, j b5 b6 b7")).table
    (<Meld b1 b2 b3 b4>, <Meld b5 b6 b7>, <Meld k9 j=b9 o9>)
    """
    deadline = Deadline(time_limit)
    if not may_use_table(position):
        own = opening_tiles(position.rack, position.rules)
        rack, melds, proven = _best_rack(unchecked(own, (), position.rules, False), goal, deadline)
        rack += position.rack[len(own) :]  # the jokers, if they may not help
        return Play(rack, position.table + in_old_order((), melds), proven)
    play = _best_rack(position, goal, deadline)
    if play.rack == position.rack:
        return play
    if least_change and play.proven and kept(position.table, play.table) < len(position.table):
        play = _least_change(position, play, deadline)
    return Play(play.rack, in_old_order(position.table, play.table), play.proven)


def quick_play(position: Position, goal: Goal = "tiles") -> Play:
    """The best rack, and a table with little change but perhaps not the least: for bots."""
    play = best_play(position, goal, least_change=False)
    if kept(position.table, play.table) >= len(position.table) - 1:
        return play
    if not position.rules.wrap:
        table = undisturbed(position.table, play.table)
        if why_illegal(position, table) is None:
            return Play(play.rack, in_old_order(position.table, table))
    rack, table, _ = _least_change(position, play, Deadline())
    return Play(rack, in_old_order(position.table, table))


def can_go_out(position: Position) -> bool:
    """Whether one turn can empty the rack. Much quicker to answer than the best move."""
    rules = position.rules
    if not may_use_table(position):
        if opening_tiles(position.rack, rules) != position.rack:
            return False
        position = unchecked(position.rack, (), rules, opened=False)
    if not rules.wrap:
        with suppress(UndecidedError):
            melds = lay_all(position.pooled)
            if melds is None:
                return False
            if why_illegal(position, melds) is None:
                return True
    return Formulation(position).programme.minimise(TILES, ceiling=1).values is not None


def _best_rack(position: Position, goal: Goal, deadline: Deadline) -> Play:
    # The sweep knows no wrapping runs. The other options that it ignores only ever forbid moves.
    rules, rack = position.rules, position.rack
    if rules.wrap:
        return _programmed(position, goal, (0, 0), deadline)
    opening = 0 if may_use_table(position) else max(rules.opening, 1)
    try:
        melds = lay_out(position.pooled, bag_of(rack), rules.take_back, goal, opening)
    except UndecidedError:
        return _programmed(position, goal, (0, 0), deadline)
    if melds is None:
        return Play(rack, position.table)
    left = position.rack_after(melds)
    bound = rack_cost(left, goal, rules)
    if bound >= rack_cost(rack, goal, rules):
        return Play(rack, position.table)
    if why_illegal(position, melds) is None:
        return Play(left, melds)
    return _programmed(position, goal, bound, deadline)


def _programmed(position: Position, goal: Goal, bound: tuple[int, int], deadline: Deadline) -> Play:
    """Minimise the two parts of the rack's cost in turn. No rack costs less than `bound`."""
    formulation, play = Formulation(position), Play(position.rack, position.table)
    for part, row in enumerate((TILES, POINTS) if goal == "tiles" else (POINTS, TILES)):
        cost = rack_cost(play.rack, goal, position.rules)
        least = bound[part] if cost[:part] == bound[:part] else 0
        total = cost[part]
        if least < total:
            formulation.programme.limit(row, low=least)
            values, total, proven = formulation.programme.minimise(row, total, deadline)
            if values:
                table = formulation.table(values)
                play = Play(position.rack_after(table), table)
            if not proven:
                return play._replace(proven=False)
        formulation.programme.limit(row, total, total)
    return play


def _least_change(position: Position, play: Play, deadline: Deadline) -> Play:
    """Among the moves whose rack is as good as this one's, the one that disturbs the least."""
    formulation, table = Formulation(position), play.table
    for row, total in ((TILES, len(play.rack)), (POINTS, position.rules.points(play.rack))):
        formulation.programme.limit(row, total, total)
    formulation.add_kept_melds()
    values, total, proven = formulation.programme.minimise(
        KEPT, -kept(position.table, table), deadline
    )
    table = formulation.table(values) if values else table
    if proven and -total < len(position.table):
        formulation.programme.limit(KEPT, total, total)
        formulation.add_successors()
        values, _, proven = formulation.programme.minimise(STAYING, 0, deadline)
        table = formulation.table(values) if values else table
    return Play(position.rack_after(table), table, proven)
