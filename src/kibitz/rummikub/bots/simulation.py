"""The compiled playouts as Python sees them: a view in, and how its games end out."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.jit import small_work
from kibitz.rummikub.bots import playouts, policies
from kibitz.rummikub.bots.cover import fits, prepare
from kibitz.rummikub.bots.policies import MOST_TILES, ONE_MELD, Board
from kibitz.rummikub.rules.bags import bag_of, load, tiles_in
from kibitz.rummikub.rules.melds import tiles_on
from kibitz.rummikub.rules.presets import LABELS, Rules, needs_single_meld
from kibitz.rummikub.rules.state import State, View
from kibitz.rummikub.rules.tiles import Tile, without

Tiles = tuple[Tile, ...]
Style = Literal["casual", "greedy", "expert"]  # in the order of the policies' numbers
Aim = Literal["win", "score"]
STYLES: tuple[Style, ...] = get_args(Style)
AIMS: tuple[Aim, ...] = get_args(Aim)

DEFAULT_HOLD = 18
NO_HOLD = MOST_TILES + 1
NODES = 40_000  # for one question to the exact cover
SIMPLIFIED = {
    "locked_jokers": "treat melds that hold a joker as free to be split",
    "take_back": "take no tiles back from the table",
    "one_new_meld": f"lay about {ONE_MELD} tiles at most, in place of one new meld",
}


class Strategy(NamedTuple):
    """How a seat is taken to play. Only an expert has a `hold` and an `aim`."""

    style: Style
    hold: int = DEFAULT_HOLD
    aim: Aim = "win"


class Endings(NamedTuple):
    """How some playouts ended. The first two have a last axis for the seat."""

    wins: NDArray[np.float64]  # equals share a win
    scores: NDArray[np.float64]
    turns: NDArray[np.int64]


class Simulator:
    """The games that may follow from a view, if the seats play in these ways.

    With `racks`, every rack is known, and only the order of the pool is left to chance.
    """

    def __init__(
        self, view: View, players: Sequence[Strategy], racks: Sequence[Tiles] = ()
    ) -> None:
        self.view, self.players = view, tuple(players)
        self._board, self._start = _board(view, players), _start(view, racks)
        self._reset()

    @property
    def nodes(self) -> int:
        """The work done so far."""
        return int(self._board.search.work)

    def usual(self) -> Tiles:
        """The tiles that the viewer's own policy would lay now."""
        view, (style, hold, _) = self.view, self.players[self.view.seat]
        # An expert who must play tries every unseen tile on the table that each play would leave.
        is_hard = style == "expert" and (len(view.position.rack) >= hold or not view.pool_size)
        with small_work(0.05 + 0.2 * len(view.position.table) * is_hard):
            return tiles_in(policies.choose(self._board, view.seat))

    def fewest(self, offer: Tiles) -> Tiles:
        """A small play from these tiles of the viewer's, of little use to the others."""
        return tiles_in(policies.lay_fewest(self._board, self.view.seat, bag_of(offer)))

    def can_meld(self, tiles: Sequence[Tile]) -> bool:
        bag = bag_of(tiles)
        return fits(self._board.search, bag, bag)

    def sample(self, seed: int) -> State:
        """A determinization: a random whole state that the view may stand for."""
        view, board = self.view, self._board
        playouts.deal(self._start, board, seed)
        pool = tuple(board.pool[: view.pool_size].tolist())
        racks = tuple(tiles_in(load(rack)) for rack in board.racks[: len(self.players)])
        self._reset()
        course = view.turns, view.passes, view.history
        return State(pool, racks, view.position.table, view.opened, *course)

    def play_out(self, racks: Sequence[Tiles], seed: int, deals: range) -> Endings:
        """By move and deal. A move is the rack that it leaves; the rack as it is, a draw."""
        afters = np.array([bag_of(rack) for rack in racks], np.int64)
        ends = np.zeros((len(racks), len(deals), len(self.players) + 1), np.int64)
        playouts.play_outs(
            self._start, self._board, self.view.seat, afters, seed, deals.start, ends
        )
        self._reset()
        excess = ends[..., :-1] - ends[..., :-1].min(axis=-1, keepdims=True)
        wins = (excess == 0) / (excess == 0).sum(axis=-1, keepdims=True)
        return Endings(wins, wins * excess.sum(axis=-1, keepdims=True) - excess, ends[..., -1])

    def _reset(self) -> None:
        """Put the board as the viewer sees it. A policy reads only the size of another rack."""
        view, board = self.view, self._board
        board.table[:], board.opened[:] = self._start.table, self._start.opened
        board.pool_size, board.passes, board.careful = view.pool_size, view.passes, True
        board.racks[: len(self.players)] = [(0, 0, 0, size) for size in view.rack_sizes]
        board.racks[view.seat] = self._start.racks[view.seat]


def simplifications(rules: Rules) -> list[str]:
    """A sentence for each house rule that the playouts do not follow to the letter."""
    return [
        f"The moves obey “{LABELS[rule]}” ({rule}), but the chances simplify it: "
        f"in the games played out, later turns {how}."
        for rule, how in SIMPLIFIED.items()
        if getattr(rules, rule)
    ]


def _board(view: View, players: Sequence[Strategy]) -> Board:
    board, rules = Board.new(), view.rules
    prepare(board.search, rules.wrap, NODES)
    board.players, board.opening = len(players), max(rules.opening, 1)
    board.joker_points, board.joker_opening = rules.joker_points, rules.joker_opening
    board.single_meld_opening, board.one_new_meld = needs_single_meld(rules), rules.one_new_meld
    board.play_after_opening, board.last_round = rules.play_after_opening, rules.last_round
    board.supply[:] = bag_of(rules.tiles)
    for seat, (style, hold, aim) in enumerate(players):
        board.policies[seat], board.holds[seat] = STYLES.index(style), min(hold, NO_HOLD)
        board.for_score[seat] = aim == "score"
    return board


def _start(view: View, racks: Sequence[Tiles]) -> playouts.Start:
    start, unseen = playouts.Start.new(), view.position.unseen_tiles()
    start.table[:] = bag_of(tiles_on(view.position.table))
    start.racks[view.seat] = bag_of(view.position.rack)
    for seat, size in enumerate(view.rack_sizes):
        start.opened[seat] = view.opened[seat]
        if seat != view.seat and racks:
            start.racks[seat], unseen = bag_of(racks[seat]), without(unseen, racks[seat])
        elif seat != view.seat:
            start.hidden[seat] = size
    start.unseen[: len(unseen)], start.unseen_size = unseen, len(unseen)
    start.pool_size, start.passes = view.pool_size, view.passes
    return start
