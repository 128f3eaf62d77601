"""The compiled policy and its playouts as Python sees them: a view in, and moves or endings out."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import derive
from kibitz.core.native.bits import members
from kibitz.core.native.jit import bulk_work, is_compiled, small_work
from kibitz.core.runtime.machine import in_threads, shared_parts
from kibitz.rummikub.bots import playouts, policies
from kibitz.rummikub.bots.board import Board
from kibitz.rummikub.bots.cover import Ints, fits, prepare
from kibitz.rummikub.bots.kinds import Strategy
from kibitz.rummikub.bots.melds import MOST_ROWS
from kibitz.rummikub.rules.bags import EMPTY, ONES, bag_of, load, tiles_in
from kibitz.rummikub.rules.melds import Faces, Meld, Table, make_meld, shapes, tiles_on
from kibitz.rummikub.rules.presets import LABELS, Rules, needs_single_meld
from kibitz.rummikub.rules.state import State, View
from kibitz.rummikub.rules.tiles import Tile, without

Tiles = tuple[Tile, ...]
Seating = Callable[[int], Sequence[Strategy]]  # from a deal's seed to a strategy for each seat

NODES = 40_000  # for one question to the exact cover
PERSON_NODE = 2  # a node of a person's search takes as long as so many of the exact cover's
SIFTED = 3  # a player who holds back has made one telling small play for so many tiles laid
# The chance that a large rack's last turn was a draw, if that was not seen. Among players who lay
# what they find it falls in step with 1 - 1 / tiles, to none for a single tile.
JUST_DREW = 0.65
USUAL_PLAY = 2.5  # tiles, for a turn that was not seen
SIMPLIFIED = {
    "locked_jokers": "an engine treats melds that hold a joker as free to be split",
    "take_back": "nobody takes tiles back from the table",
    "one_new_meld": f"an engine lays about {policies.ONE_MELD} tiles in place of one new meld",
}

_NONE = np.zeros((0, 0, 0), np.int64)
_NO_PLAYOUTS = _NONE, _NONE, _NONE.ravel(), _NONE


class Found(NamedTuple):
    """A turn that the policy found. It may simplify the rules, so the judge has yet to see it."""

    tiles: Tiles  # none for a draw
    table: Table | None  # as a person leaves it; an engine says only which tiles it lays


class Endings(NamedTuple):
    """How some playouts ended. The first two have a last axis for the seat."""

    wins: NDArray[np.float64]  # equals share a win
    scores: NDArray[np.float64]
    turns: NDArray[np.int64]


class Simulator:
    """What the policy does in a view, and the games that may follow.

    With `racks`, every rack is known, and only the order of the pool is left to chance. In the
    playouts, an engine gives up on a question after `limit` nodes. The `threads` change no result.
    """

    def __init__(
        self, view: View, racks: Sequence[Tiles] = (), limit: int = NODES, threads: int = 1
    ) -> None:
        self.view, self._racks, self._limit, self._threads = view, racks, limit, threads
        self._board, self._start = new_board(view.rules, len(view.opened)), _start(view)
        self._playout_nodes = 0

    @property
    def nodes(self) -> int:
        """The work done so far."""
        return _nodes(self._board) + self._playout_nodes

    def load(self) -> None:
        """For one who will need playouts anyway, so that no turn is interpreted before them."""
        with bulk_work():
            self.tiles_laid(Strategy(0, 1), ())

    def turn(self, strategy: Strategy, offer: Tiles, seed: int = 0) -> Found:
        """The viewer's turn by a strategy, if their rack held only the tiles on offer.

        With a seed, a person tries their plays in a random order.
        """
        view = self.view
        # An engine that must play tries every unseen tile on the table that each play would leave.
        must_play = len(offer) >= strategy.hold or not view.pool_size
        is_hard = strategy.is_engine and strategy.hold > 0 and must_play
        with small_work(0.05 + 0.2 * len(view.position.table) * is_hard):
            return self._find(strategy, offer, False, seed)

    def tiles_laid(self, strategy: Strategy, offer: Tiles) -> Tiles:
        """Only the tiles of a person's `turn`, which is quicker."""
        return self._lay(strategy, offer, False, 0)

    def small_play(self, strategy: Strategy, offer: Tiles) -> Found:
        """A small play from these tiles of the viewer's, of little use to the others."""
        with small_work(0.05 + 0.2 * len(self.view.position.table)):
            return self._find(strategy, offer, True)

    def can_meld(self, tiles: Sequence[Tile]) -> bool:
        bag = bag_of(tiles)
        return fits(self._board.search, bag, bag)

    def sample(self, strategies: Sequence[Strategy], seed: int) -> State:
        """A determinization: a random whole state that the view may stand for."""
        view, board = self.view, self._board
        board.strategies[: len(strategies)], board.careful, board.seed = strategies, False, 0
        playouts.deal(self._whole_start, board, seed)
        pool = tuple(board.pool[: view.pool_size].tolist())
        racks = tuple(tiles_in(load(rack)) for rack in board.racks[: len(strategies)])
        course = view.turns, view.passes, view.history
        return State(pool, racks, view.position.table, view.opened, *course)

    def play_out(
        self, tables: Sequence[Table], seating: Seating, seed: int, deals: range
    ) -> Endings:
        """By move and deal. A move is the table that it leaves; the table as it is, a draw."""
        seeds = [derive(seed, deal) for deal in deals]
        strategies = np.array([seating(derive(each, -5)) for each in seeds], np.int64)
        rows = np.zeros((len(tables), MOST_ROWS, 2), np.int64)
        for table, filled in zip(tables, rows, strict=True):
            _write(table, filled)
        ends = self._ends(rows, strategies, np.array(seeds)).swapaxes(0, 1)
        excess = ends[..., :-1] - ends[..., :-1].min(axis=-1, keepdims=True)
        wins = (excess == 0) / (excess == 0).sum(axis=-1, keepdims=True)
        return Endings(wins, wins * excess.sum(axis=-1, keepdims=True) - excess, ends[..., -1])

    def _ends(self, tables: Ints, strategies: Ints, seeds: Ints) -> Ints:
        """By deal and move. Deals differ much in length, so each thread takes a few at a time."""
        view, start, threads = self.view, self._whole_start, min(self._threads, len(seeds))
        ends = np.zeros((len(seeds), len(tables), len(view.opened) + 1), np.int64)
        parts = shared_parts(0, len(seeds), threads)

        def work(_: int) -> int:
            board = new_board(view.rules, len(view.opened))
            board.search.limit = self._limit
            for part in parts:
                deals = strategies[part], seeds[part], ends[part]
                playouts.simulate(start, board, view.seat, EMPTY, False, (tables, *deals))
            return _nodes(board)

        self._playout_nodes += sum(in_threads(work, range(threads)))
        return ends

    @cached_property
    def _whole_start(self) -> playouts.Start:
        _add_unseen(self._start, self.view, self._racks)
        return self._start

    def _lay(self, strategy: Strategy, offer: Tiles, is_small: bool, seed: int) -> Tiles:
        board, seat = self._board, self.view.seat
        board.strategies[seat], board.careful, board.seed = strategy, strategy.is_engine, seed
        bag = bag_of(offer)
        return tiles_in(playouts.simulate(self._start, board, seat, bag, is_small, _NO_PLAYOUTS))

    def _find(self, strategy: Strategy, offer: Tiles, is_small: bool, seed: int = 0) -> Found:
        tiles = self._lay(strategy, offer, is_small, seed)
        if strategy.is_engine or not tiles:
            return Found(tiles, None)
        melds, faces_of = self._board.melds, _faces_by_mask(self.view.rules.wrap)
        lying = {_masks(meld): meld for meld in self.view.position.table}
        table = (
            lying.get((faces, jokers)) or make_meld(faces_of[faces], members(jokers))
            for faces, jokers in melds.rows[: melds.length, :2].tolist()
        )
        return Found(tiles, tuple(table))


def are_playouts_compiled() -> bool:
    return is_compiled(playouts.simulate)


def simplifications(rules: Rules) -> list[str]:
    """A sentence for each house rule that the playouts do not follow to the letter."""
    return [
        f"The moves obey “{LABELS[rule]}” ({rule}), but the chances simplify it: "
        f"in the games played out, {how}."
        for rule, how in SIMPLIFIED.items()
        if getattr(rules, rule)
    ]


def _nodes(board: Board) -> int:
    return int(board.search.work + PERSON_NODE * board.melds.work)


def new_board(rules: Rules, players: int) -> Board:
    boards = Board.several(1)
    boards.view(np.uint8)[:] = _empty_board(rules, players)
    return cast(Board, boards[0])


@lru_cache(maxsize=8)
def _empty_board(rules: Rules, players: int) -> NDArray[np.uint8]:
    """Its bytes, since copying them is much quicker than setting the fields for every turn."""
    board = (boards := Board.several(1))[0]
    prepare(board.search, rules.wrap, NODES)
    board.melds.wrap, board.melds.locked_jokers = ONES * rules.wrap, rules.locked_jokers
    board.players, board.opening = players, max(rules.opening, 1)
    board.joker_points, board.joker_opening = rules.joker_points, rules.joker_opening
    board.single_meld_opening, board.one_new_meld = needs_single_meld(rules), rules.one_new_meld
    board.play_after_opening, board.last_round = rules.play_after_opening, rules.last_round
    board.supply[:] = bag_of(rules.tiles)
    return boards.view(np.uint8)


def _start(view: View) -> playouts.Start:
    """What the viewer's own turn needs. The policy reads only the size of another rack."""
    start, players = playouts.Start.new(), len(view.opened)
    _write(view.position.table, start.table)
    racks = [(0, 0, 0, size) for size in view.rack_sizes]
    racks[view.seat] = bag_of(view.position.rack)
    start.racks[:players], start.opened[:players] = racks, view.opened
    start.pool_size, start.passes = view.pool_size, view.passes
    return start


def _add_unseen(start: playouts.Start, view: View, racks: Sequence[Tiles]) -> None:
    """What a deal needs too: the unseen tiles, and what is known of each hidden rack."""
    players, unseen = len(view.opened), view.position.unseen_tiles()
    on_table, laid_since = len(tiles_on(view.position.table)), 0.0
    for later, (size, opened, history) in reversed(list(enumerate(view.others, 1))):
        seat = (view.seat + later) % players
        if racks:
            start.racks[seat], unseen = bag_of(racks[seat]), without(unseen, racks[seat])
            continue
        drew = JUST_DREW * (1 - 1 / size) if opened else 1.0
        drew = float(not history[-1].laid) if history else drew
        start.hidden[seat], start.moved[seat] = size, opened or size != view.rules.deal
        start.plays[seat] = on_table // (SIFTED * players)
        start.just_drew[seat] = drew if view.pool_size else 0
        start.laid_since[seat] = laid_since / max(on_table, 1)
        laid_since += history[-1].laid if history else (1 - drew) * USUAL_PLAY
    start.unseen[: len(unseen)], start.unseen_size = unseen, len(unseen)


def _write(table: Table, rows: Ints) -> None:
    if table:
        rows[: len(table)] = list(map(_masks, table))


def _masks(meld: Meld) -> tuple[int, int]:
    """A meld's faces, and those that its jokers stand for."""
    jokers = sum([1 << face for face in meld.jokers])
    return meld.bag[0] | jokers, jokers


@cache
def _faces_by_mask(wrap: bool) -> dict[int, Faces]:
    return {bag_of(faces)[0]: faces for faces in shapes(wrap)}
