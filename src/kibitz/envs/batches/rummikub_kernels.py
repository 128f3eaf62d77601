"""Stepping a batch of Rummikub games, and writing what agents see of them."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import below, bot_seed, derive
from kibitz.core.native.bits import lowest
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.envs.batches.plan import MOST_DEALS, RESET, Plan, Step, is_agent, seed_of
from kibitz.envs.batches.rummikub_offer import UNSETTLED, Sweeper, Turn, playing_from
from kibitz.envs.batches.rummikub_opponents import (
    Policy,
    arrange_table,
    heuristic_rack,
    hoarders_rack,
    keep_melds,
    simple_play,
)
from kibitz.envs.rummikub import LONG_PLAY, PLAY, RECENT, TAKE
from kibitz.rummikub.bots.board import MOST_PLAYERS, MOST_TILES, Board, is_engine
from kibitz.rummikub.bots.cover import Ints
from kibitz.rummikub.bots.heuristic import Habit
from kibitz.rummikub.bots.playouts import Start, first_turn
from kibitz.rummikub.rules.bags import EMPTY, Bag, load, minus, one, plus, points, size, store
from kibitz.rummikub.rules.state import MOST_TURNS
from kibitz.rummikub.rules.tiles import JOKER, KINDS

TAKEN = RESET - 1  # in place of an action, once it has been
DEED = 4  # bits: 0 for no turn, 1 for a draw or a pass, and else one more than the tiles laid


class Undealt(Struct):
    """How a game starts."""

    racks: Annotated[Ints, np.int64, MOST_PLAYERS, 4]  # an empty one is dealt
    opened: Annotated[Ints, np.int64, MOST_PLAYERS]
    table: Annotated[Ints, np.int64, 4]
    pool: Annotated[NDArray[np.int8], np.int8, MOST_TILES]  # in order
    pool_size: Annotated[int, np.int64]
    deal: Annotated[int, np.int64]


class Game(Struct):
    known: Start  # the racks, the pool's size and the passes; and the melds, if `arranged`
    arranged: Annotated[bool, np.bool_]
    table: Annotated[Ints, np.int64, 4]
    pool: Annotated[NDArray[np.int8], np.int8, MOST_TILES]  # the next tile drawn is the last
    deeds: Annotated[Ints, np.int64, MOST_PLAYERS]  # by seat, the latest in the lowest bits
    turns: Annotated[int, np.int64]
    started: Annotated[int, np.int64]
    deals: Annotated[int, np.int64]  # those started since the agent's last action
    held: Annotated[Ints, np.int64, 4]
    left: Annotated[Ints, np.int64, 4]  # on the rack by the offer or the opponent, or `UNSETTLED`
    is_settled: Annotated[bool, np.bool_]  # whether the caller has put the answer in `left`


@kernel
def advance(
    plan: Plan,
    board: Board,
    sweeper: Sweeper,
    shapes: Any,
    policy: Policy | None,
    habit: Habit | None,
    starts: Any,
    start_of: Any,
    games: Any,
    first: int,
    stop: int,
    actions: Any,
    step: Step,
) -> int:
    """As `Batch._run`, but it also returns where `left` is `UNSETTLED`, to be called again.

    The opponent is `random` if there are `shapes`, plays by a `policy` or a `habit` if there is
    one, and else is `greedy`. No code is compiled for the others.
    """
    for row in range(first, stop):
        game, action = games[row], actions[row]
        actions[row] = TAKEN
        if action == RESET:
            game.deals, game.turns = 1, MOST_TURNS
        elif action != TAKEN:
            game.deals = 0
            _act(board, game, action)
        while True:
            if _is_over(board, game):
                if not game.deals:
                    step.done[row] = True
                    _score(board, game, step.rewards[row])
                if game.deals > MOST_DEALS:
                    return row
                game.deals += 1
                game.started += 1
                _deal(board, game, starts[start_of[row]], seed_of(plan, row, game.started))
            seat = game.turns % board.players
            rack, asks = load(game.known.racks[seat]), is_agent(plan, row, game.started, seat)
            turn = Turn(board, sweeper, load(game.table), game.known.opened[seat] != 0)
            if game.is_settled:
                left, game.is_settled = load(game.left), False
            elif not asks and shapes is not None:
                bits = bot_seed(seed_of(plan, row, game.started), game.turns)
                _arrange(board, game)
                _lay_melds(board, game, simple_play(game.known, board, shapes, seat, bits))
                continue
            elif not asks and policy is not None:
                store(board.strategies[seat], load(policy.strategy))
                _arrange(board, game)
                if not is_engine(board, seat):
                    _lay_melds(board, game, first_turn(game.known, board, seat, rack, False))
                    continue
                left = hoarders_rack(game.known, turn, policy, seat)
            elif not asks and habit is not None:
                left = heuristic_rack(game.known, turn, habit, seat)
            else:
                left = playing_from(turn, rack, minus(rack, load(game.held)), False)
            store(game.left, left)
            if left == UNSETTLED:
                return row
            if asks and not (plan.skip_forced and left == rack):
                break
            _end_turn(board, game, left)
        _observe(board, game, step.observations[row], step.masks[row])
        step.movers[row] = seat
    return stop


# The rules.


@kernel
def _deal(board: Board, game: Game, start: Undealt, seed: int) -> None:
    """The deal that `Rummikub.start` makes, with the pool the other way round."""
    known, pool, tiles = game.known, game.pool, start.pool_size
    for index in range(tiles):
        pool[tiles - 1 - index] = start.pool[index]
    for index in range(tiles - 1):
        other = tiles - 1 - below(derive(seed, index), tiles - index)
        pool[index], pool[other] = pool[other], pool[index]
    for seat in range(board.players):
        rack = load(start.racks[seat])
        for _ in range(start.deal if rack == EMPTY else 0):
            tiles -= 1
            rack = plus(rack, one(int(pool[tiles])))
        store(known.racks[seat], rack)
        known.opened[seat], game.deeds[seat] = start.opened[seat], 0
    store(game.table, load(start.table))
    store(game.held, EMPTY)
    known.pool_size, known.passes, game.turns = tiles, 0, 0
    game.arranged = game.is_settled = False


@kernel
def _end_turn(board: Board, game: Game, left: Bag) -> None:
    """End the mover's turn with this rack. If that is their rack as it is, they draw."""
    known, seat = game.known, game.turns % board.players
    rack, deed = load(known.racks[seat]), 1
    counts = not known.pool_size and (left == rack or board.last_round)
    known.passes = known.passes + 1 if counts else 0
    if left != rack:
        store(game.table, minus(plus(load(game.table), rack), left))
        known.opened[seat], game.arranged = True, False
        deed += min(max(size(rack) - size(left), 1), LONG_PLAY)
    elif known.pool_size:
        known.pool_size -= 1
        left = plus(rack, one(int(game.pool[known.pool_size])))
    store(known.racks[seat], left)
    store(game.held, EMPTY)
    game.deeds[seat] = (game.deeds[seat] << DEED | deed) & (1 << DEED * RECENT) - 1
    game.turns += 1


@kernel(inline=True)
def _is_over(board: Board, game: Game) -> bool:
    went_out = load(game.known.racks[(game.turns - 1) % board.players]) == EMPTY
    return went_out or game.known.passes >= board.players or game.turns >= MOST_TURNS


@kernel
def _score(board: Board, game: Game, scores: Any) -> None:
    """As `round_scores`."""
    for seat in range(board.players):
        scores[seat] = points(load(game.known.racks[seat]), board.joker_points)
    least, pot, winners = scores[0], 0.0, 0
    for left in scores:
        least = min(least, left)
    for left in scores:
        pot, winners = pot + left - least, winners + (left == least)
    for seat in range(board.players):
        scores[seat] = pot / winners if scores[seat] == least else least - scores[seat]


# The opponents.


@kernel(inline=True)
def _arrange(board: Board, game: Game) -> None:
    if not game.arranged:
        arrange_table(game.known, board, load(game.table))
        game.arranged = True


@kernel(inline=True)
def _lay_melds(board: Board, game: Game, laid: Bag) -> None:
    """End a turn whose play has been made on the board's melds."""
    _end_turn(board, game, minus(load(game.known.racks[game.turns % board.players]), laid))
    if laid != EMPTY:
        keep_melds(game.known, board)
        game.arranged = True


# The agent.


@kernel(inline=True)
def _act(board: Board, game: Game, action: int) -> None:
    if action < KINDS:
        store(game.held, plus(load(game.held), one(action)))
        return
    rack = load(game.known.racks[game.turns % board.players])
    _end_turn(board, game, load(game.left) if action == PLAY else rack)


@kernel(inline=True)
def _observe(board: Board, game: Game, out: Any, mask: Any) -> None:
    """As `RummikubEncoder.observation` and `mask`, into arrays of zeros."""
    known, players, supply = game.known, board.players, load(board.supply)
    mover, tiles, copies = game.turns % players, size(supply), 3 if supply[2] else 2
    rack, at = load(known.racks[mover]), 0
    for bag in rack, load(game.table), load(game.held), load(game.left):
        for copy in range(3):
            real = bag[copy]
            while real:
                out[at + lowest(real)] = (copy + 1) / copies
                real &= real - 1
        out[at + JOKER] = bag[3] / max(supply[3], 1)
        at += KINDS
    for later in range(players):
        seat = (mover + later) % players
        out[at], out[at + 1] = size(load(known.racks[seat])) / tiles, known.opened[seat]
        out[at + 2] = later == 0
        at += 3
    out[at], out[at + 1] = known.pool_size / tiles, known.passes / players
    for later in range(1, players):
        for ago in range(RECENT):
            at += 2
            deed = game.deeds[(mover + later) % players] >> DEED * ago & (1 << DEED) - 1
            out[at], out[at + 1] = deed == 1, max(deed - 1, 0) / LONG_PLAY

    laid = minus(rack, load(game.left))
    real = laid[0]
    while real:
        mask[lowest(real)] = True
        real &= real - 1
    mask[JOKER], mask[PLAY], mask[TAKE] = laid[3] > 0, load(game.left) != rack, True
