"""The engines that hoard.

Whether a player who has opened can go out depends only on the rack and the table taken together.
So for one who finds every play, laying a tile early gains nothing, and gives the others something
to build on. Drawing costs little, since the more tiles there are, the likelier they all fit.
"""

from dataclasses import dataclass
from typing import ClassVar

from kibitz.core.chance import Rng
from kibitz.core.errors import check_range
from kibitz.rummikub.bots.board import UNLIMITED
from kibitz.rummikub.bots.candidates import Candidates
from kibitz.rummikub.bots.endgame import LOSS, Endgame, is_open_endgame
from kibitz.rummikub.bots.inference import Beliefs
from kibitz.rummikub.bots.kinds import Strategy, engine
from kibitz.rummikub.bots.ranking import MOST_EFFORT, Aim, Race
from kibitz.rummikub.bots.reach import small_play, usual_play
from kibitz.rummikub.bots.seating import seating
from kibitz.rummikub.bots.simple import best_move, move_laying, move_of
from kibitz.rummikub.bots.simulation import Simulator, Tiles
from kibitz.rummikub.exact.play import Play, can_go_out
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.melds import melds_in
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.state import DRAW, Move, View
from kibitz.rummikub.rules.tiles import without

CLOSE = 7  # an opponent's tiles: while all have more, a play hardly ever beats a draw
HOARDING = engine(UNLIMITED)


@dataclass(frozen=True)
class Hoarder:
    """Opens cheaply, then draws until it can lay its whole rack in one turn.

    Once the pool is empty it checks its moves in playouts; with `effort` above 1, on every turn.
    """

    version: ClassVar[int] = 2

    effort: int = 1

    def __post_init__(self) -> None:
        check_range("effort", self.effort, 1, MOST_EFFORT)

    def hoards_plainly(self, players: int) -> bool:
        """Whether it runs no playouts while the pool lasts."""
        return self.effort == 1

    def choose(self, view: View, rng: Rng) -> Move:
        if can_go_out(position := view.position):
            return best_move(position, "tiles")
        if not position.opened:
            return move_of(position, small_play(Simulator(view), HOARDING, position.rack))
        return _hold_back(view, "win", (self.effort - bool(view.pool_size)) / 2, rng)


@dataclass(frozen=True)
class Best:
    """The engine: it hoards, checks close calls in playouts, and searches the endgame.

    More `effort` widens that search, and runs more playouts on more of its turns.
    """

    version: ClassVar[int] = 3

    effort: int = 1
    aim: Aim = "win"

    def __post_init__(self) -> None:
        check_range("effort", self.effort, 1, MOST_EFFORT)

    def hoards_plainly(self, players: int) -> bool:
        """Whether it runs no playouts while the pool lasts: see `_has_a_close_call`."""
        return self.aim == "win" and players == 2

    def choose(self, view: View, rng: Rng) -> Move:
        if can_go_out(view.position):
            return best_move(view.position, "tiles")
        if is_open_endgame(view):
            return move_laying(view.position, self._endgame(view, rng))
        looks_ahead = self._has_a_close_call(view) or (self.effort > 1 and not view.pool_size)
        return _hold_back(view, self.aim, 1 + self.effort if looks_ahead else 0, rng)

    def _endgame(self, view: View, rng: Rng) -> Tiles:
        own, endgame = view.position.rack, Endgame(view, self.effort, rng)
        value, rack = endgame.best()
        tiles = without(own, rack)
        if value != LOSS or self.aim == "score":
            return tiles
        # Lost, against the best defence: give the opponent the most turns in which to err.
        simulator = Simulator(view)
        slow = simulator.turn(HOARDING, own).tiles
        slow = slow and simulator.small_play(HOARDING, tiles or own).tiles
        return slow if endgame.is_safe(without(own, slow)) else tiles

    def _has_a_close_call(self, view: View) -> bool:
        """Whether playouts are likely to improve on the policy.

        Against one opponent it does well as it is. Against several, it errs in when to open, and
        in drawing on when one of them is close to going out.
        """
        is_close = min(other.tiles for other in view.others) <= CLOSE
        if self.aim == "score":
            return is_close
        return (
            (is_close or not view.position.opened) and len(view.others) > 1 and view.pool_size > 0
        )


def _hold_back(view: View, aim: Aim, effort: float, rng: Rng) -> Move:
    """The policy's move, unless playouts of some effort find a better."""
    position, simulator = view.position, Simulator(view)
    own: Strategy = HOARDING._replace(alarm=int(aim == "score"))
    if view.rules.one_new_meld and view.pool_size:
        return _one_meld(position)
    if not effort:
        return move_of(position, usual_play(simulator, own, position.rack))
    best, *others = Candidates(simulator, own, may_draw=True)
    if view.pool_size and aim == "win":  # more never pays then
        others = [move for move in others if {"draw", "fewest"} & set(move.kinds)][:1]
    if others:
        moves, seats = [best, *others], seating(view, Beliefs(view), lambda _: own)
        best = moves[Race(simulator, seats, moves, rng.bits()).run(effort).ratings(aim)[0].move]
    return move_of(position, Play(best.rack, best.table))


def _one_meld(position: Position) -> Move:
    """If the table grows by one meld a turn, a hoard's melds must go down beforehand."""
    melds = melds_in(position.rack, position.rules.wrap)
    for meld in sorted(melds, key=lambda meld: (len(meld.jokers), len(meld))):
        table = (*position.table, meld)
        if not (position.opened and meld.jokers) and why_illegal(position, table) is None:
            return Move(table)
    return DRAW
