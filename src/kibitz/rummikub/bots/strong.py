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
from kibitz.rummikub.bots.hoarder import one_meld
from kibitz.rummikub.bots.ranking import MOST_EFFORT, rank_moves
from kibitz.rummikub.bots.simple import best_move, move_laying
from kibitz.rummikub.bots.simulation import (
    DEFAULT_HOLD,
    NO_HOLD,
    Aim,
    Player,
    Simulation,
    Tiles,
)
from kibitz.rummikub.exact.play import can_go_out
from kibitz.rummikub.rules.state import DRAW, Move, View
from kibitz.rummikub.rules.tiles import without

EARLY = 4  # turns, in which a rack's size says little about its player


@dataclass(frozen=True)
class Club:
    """Holds back like a club player: it draws by choice, but never with 18 tiles or more."""

    aim: Aim = "win"

    def choose(self, view: View, rng: Rng) -> Move:
        position = view.position
        if can_go_out(position):
            return best_move(position, "tiles")
        simulation = Simulation(view, size_up(view, Player("expert", DEFAULT_HOLD, self.aim)))
        if view.rules.one_new_meld and view.pool_size:
            move = one_meld(position)
        else:
            move = move_laying(position, simulation.usual())
        if move == DRAW and len(position.rack) >= DEFAULT_HOLD:  # the policy may overlook a play
            return move_laying(position, without(position.rack, candidates(simulation)[0].rack))
        return move


@dataclass(frozen=True)
class Best:
    """The strongest: it hoards without limit, sizes its opponents up, and searches the endgame.

    More `effort` widens that search, and checks its other moves in playouts.
    """

    version: ClassVar[int] = 2

    effort: int = 1
    aim: Aim = "win"

    def __post_init__(self) -> None:
        check_range("effort", self.effort, 1, MOST_EFFORT)

    def choose(self, view: View, rng: Rng) -> Move:
        position = view.position
        if can_go_out(position):
            return best_move(position, "tiles")
        if view.rules.one_new_meld and view.pool_size:
            return one_meld(position)
        simulation = Simulation(view, size_up(view, Player("expert", NO_HOLD, self.aim)))
        if is_open_endgame(view):
            return move_laying(position, self._endgame(simulation, rng))
        if self.effort == 1:
            return move_laying(position, simulation.usual())
        racks = [move.rack for move in candidates(simulation)]
        if len(racks) > 1:
            racks = [racks[rank_moves(simulation, racks, self.effort - 1, rng.bits())[0].move]]
        return move_laying(position, without(position.rack, racks[0]))

    def _endgame(self, simulation: Simulation, rng: Rng) -> Tiles:
        value, rack = Endgame(simulation.view, self.effort, rng).best()
        tiles = without(simulation.view.position.rack, rack)
        if value == LOSS and self.aim == "win":  # give the opponent the most turns in which to err
            return simulation.usual()
        return tiles


def size_up(view: View, own: Player) -> list[Player]:
    """How each seat seems to play, from how few tiles it can have laid in its turns so far."""
    seats, players = len(view.rack_sizes), []
    for seat, size in enumerate(view.rack_sizes):
        turns = (view.turns + seats - 1 - seat) // seats
        draws = size - view.rules.deal  # at least
        if turns > EARLY and view.opened[seat] and draws >= 0.6 * turns - EARLY:
            players.append(expert_holding(size))
        else:
            players.append(Player("greedy"))
    players[view.seat] = own
    return players


def expert_holding(size: int) -> Player:
    """An expert who has let the rack grow well past the usual limit has none."""
    return Player("expert", NO_HOLD if size > DEFAULT_HOLD + 3 else DEFAULT_HOLD)
