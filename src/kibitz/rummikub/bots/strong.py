"""The bots that hold tiles back.

Whether a player who has opened can go out depends only on the rack and the table taken together.
So laying a tile early gains nothing, and gives the others something to build on. Drawing costs
little, since the more tiles there are, the likelier they all fit.
"""

from dataclasses import dataclass
from typing import ClassVar

from kibitz.core.chance import Rng
from kibitz.core.errors import check_range
from kibitz.rummikub.bots.candidates import candidates
from kibitz.rummikub.bots.endgame import LOSS, Endgame, is_open_endgame
from kibitz.rummikub.bots.ranking import MOST_EFFORT, rank_moves
from kibitz.rummikub.bots.simple import best_move, move_laying
from kibitz.rummikub.bots.simulation import DEFAULT_HOLD, NO_HOLD, Aim, Simulator, Strategy, Tiles
from kibitz.rummikub.exact.play import can_go_out
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.melds import melds_in, tiles_on
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.state import DRAW, Move, View
from kibitz.rummikub.rules.tiles import without

CLOSE = 7  # an opponent's tiles: while all have more, a play hardly ever beats a draw
LARGE_RACK, SMALL_RACK, RICH_TABLE = 16, 8, 30  # tiles
OPENING_ONLY = 7  # tiles laid and turns not drawn on, for one opening and nothing more


@dataclass(frozen=True)
class Club:
    """Holds back like a club player: it draws by choice, but never with 18 tiles or more."""

    aim: Aim = "win"

    def choose(self, view: View, rng: Rng) -> Move:
        position = view.position
        if can_go_out(position):
            return best_move(position, "tiles")
        simulator = Simulator(view, size_up(view, Strategy("expert", DEFAULT_HOLD, self.aim)))
        move = _hold_back(simulator, 1.5 if _has_a_close_call(simulator) else 0, rng)
        if move == DRAW and len(position.rack) >= DEFAULT_HOLD:  # the policy may overlook a play
            return move_laying(position, without(position.rack, candidates(simulator)[0].rack))
        return move


@dataclass(frozen=True)
class Hoarder:
    """Opens cheaply, then draws until it can lay its whole rack in one turn.

    Once the pool is empty it checks its moves in playouts; with `effort` above 1, on every turn.
    """

    version: ClassVar[int] = 2

    effort: int = 1

    def __post_init__(self) -> None:
        check_range("effort", self.effort, 1, MOST_EFFORT)

    def choose(self, view: View, rng: Rng) -> Move:
        if can_go_out(position := view.position):
            return best_move(position, "tiles")
        simulator = Simulator(view, size_up(view, Strategy("expert", NO_HOLD)))
        if not position.opened:
            return move_laying(position, simulator.fewest(position.rack))
        return _hold_back(simulator, (self.effort - bool(view.pool_size)) / 2, rng)


@dataclass(frozen=True)
class Best:
    """The strongest: it hoards, checks close calls in playouts, and searches the endgame.

    More `effort` widens that search, and runs more playouts on more of its turns.
    """

    version: ClassVar[int] = 2

    effort: int = 1
    aim: Aim = "win"

    def __post_init__(self) -> None:
        check_range("effort", self.effort, 1, MOST_EFFORT)

    def choose(self, view: View, rng: Rng) -> Move:
        if can_go_out(view.position):
            return best_move(view.position, "tiles")
        simulator = Simulator(view, size_up(view, Strategy("expert", NO_HOLD, self.aim)))
        if is_open_endgame(view):
            return move_laying(view.position, self._endgame(simulator, rng))
        looks_ahead = _has_a_close_call(simulator) or (self.effort > 1 and not view.pool_size)
        return _hold_back(simulator, 1 + self.effort if looks_ahead else 0, rng)

    def _endgame(self, simulator: Simulator, rng: Rng) -> Tiles:
        position, endgame = simulator.view.position, Endgame(simulator.view, self.effort, rng)
        value, rack = endgame.best()
        tiles = without(position.rack, rack)
        if value != LOSS or self.aim == "score":
            return tiles
        # Lost, against the best defence: give the opponent the most turns in which to err.
        slow = simulator.usual() and simulator.fewest(tiles or position.rack)
        return slow if endgame.is_safe(without(position.rack, slow)) else tiles


def _has_a_close_call(simulator: Simulator) -> bool:
    """Whether playouts are likely to improve on the policy.

    Against one opponent it does well as it is. Against several, it errs in when to open, and in
    drawing on when one of them is close to going out.
    """
    view = simulator.view
    others = view.rack_sizes[: view.seat] + view.rack_sizes[view.seat + 1 :]
    if simulator.players[view.seat].aim == "score":
        return min(others) <= CLOSE
    close = min(others) <= CLOSE or not view.position.opened
    return close and len(others) > 1 and view.pool_size > 0


def _hold_back(simulator: Simulator, effort: float, rng: Rng) -> Move:
    """The policy's move, unless playouts of some effort find a better."""
    view = simulator.view
    position = view.position
    if view.rules.one_new_meld and view.pool_size:
        return _one_meld(position)
    if not effort:
        return move_laying(position, simulator.usual())
    usual, *others = candidates(simulator)
    if view.pool_size and simulator.players[view.seat].aim == "win":  # more never pays then
        others = [move for move in others if {"draw", "fewest"} & set(move.kinds)][:1]
    racks = [move.rack for move in (usual, *others)]
    best = rank_moves(simulator, racks, effort, rng.bits())[0].move if others else 0
    return move_laying(position, without(position.rack, racks[best]))


def _one_meld(position: Position) -> Move:
    """If the table grows by one meld a turn, a hoard's melds must go down beforehand."""
    melds = melds_in(position.rack, position.rules.wrap)
    for meld in sorted(melds, key=lambda meld: (len(meld.jokers), len(meld))):
        table = (*position.table, meld)
        if not (position.opened and meld.jokers) and why_illegal(position, table) is None:
            return Move(table)
    return DRAW


def size_up(view: View, own: Strategy) -> list[Strategy]:
    """Each seat as greedy, or as an expert if its rack is larger than a greedy one would be."""
    seats, players = len(view.rack_sizes), []
    rich = len(tiles_on(view.position.table)) >= RICH_TABLE
    for seat, size in enumerate(view.rack_sizes):
        turns = (view.turns + seats - 1 - seat) // seats
        laid_little = view.rules.deal + turns - size <= OPENING_ONLY
        holds = (
            size >= LARGE_RACK and (laid_little or rich) if view.pool_size else size > SMALL_RACK
        )
        players.append(expert_holding(size) if view.opened[seat] and holds else Strategy("greedy"))
    players[view.seat] = own
    return players


def expert_holding(size: int) -> Strategy:
    """An expert who has let the rack grow well past the usual limit has none."""
    return Strategy("expert", NO_HOLD if size > DEFAULT_HOLD + 3 else DEFAULT_HOLD)
