"""Stepping a batch of Ludo games."""

from typing import Any, NamedTuple

from kibitz.core.chance import bot_seed
from kibitz.core.native.jit import kernel
from kibitz.envs.batches.plan import MOST_DEALS, RESET, Plan, Step, is_agent, seed_of
from kibitz.envs.ludo import action_of, write_features
from kibitz.ludo.bots.opponent_model import count_regrets, judge
from kibitz.ludo.bots.playout import Seats, choose
from kibitz.ludo.rules import engine
from kibitz.ludo.rules.board import ROW, SEATS, Board, score
from kibitz.ludo.rules.engine import Turn
from kibitz.ludo.rules.variant import Variant, roll_at

FIELDS = 5
MOVER, STREAK, SEED, PLY, STARTED = range(FIELDS)


class Games(NamedTuple):
    """All but the last have a row for each game."""

    boards: Any
    turns: Any  # the `FIELDS`
    indices: Any  # by action on offer, its place among the legal moves
    regrets: Any  # by seat, what a bot that searches has seen of the others
    moves: Any  # room for the legal moves of one roll


@kernel
def advance(
    variant: Variant,
    plan: Plan,
    seats: Seats | None,
    starts: Any,
    first_movers: Any,
    games: Games,
    first: int,
    stop: int,
    actions: Any,
    step: Step,
) -> int:
    """As `Batch._run`. Without `seats`, none of the bots' code is compiled."""
    moves = games.moves
    for row in range(first, stop):
        board, game, action, deals = games.boards[row], games.turns[row], actions[row], 0
        if action == RESET:
            game[MOVER] = engine.OVER
        answered = action != RESET
        while True:
            if game[MOVER] == engine.OVER:
                if action != RESET and not deals:
                    step.done[row] = True
                    for player in range(variant.players):
                        step.rewards[row, player] = score(variant, board, player)
                if deals == MOST_DEALS:
                    return row
                deals += 1
                _restart(plan, games, row, starts[row], first_movers[row])
            mover, streak = game[MOVER], game[STREAK]
            one, two = roll_at(variant, game[SEED], game[PLY])
            turn = mover, streak, one, two
            count, index = engine.legal_moves(variant, board, mover, streak, one, two, moves), 0
            if answered:
                index, answered = games.indices[row, action], False
            elif count and is_agent(plan, row, game[STARTED], mover):
                if _offer(variant, games, row, turn, count, step.masks[row]) > plan.skip_forced:
                    break
                index = count - 1
                for each in range(len(step.masks[row])):
                    step.masks[row, each] = False
            elif count > 1 and seats is not None:
                index = _bots_choice(variant, seats, games, row, turn, count)
            if count > 1 and seats is not None:
                _watch(variant, plan, seats, games, row, turn, index)
            move = moves[index] if count else engine.PASS
            captured = engine.make_move(variant, board, mover, move)
            game[MOVER], game[STREAK] = engine.next_roller(variant, board, turn, move, captured)
            game[PLY] += 1
        write_features(variant, board, mover, mover, streak, one, two, step.observations[row])
        step.movers[row] = mover
    return stop


@kernel(inline=True)
def _restart(plan: Plan, games: Games, row: int, start: Board, mover: int) -> None:
    game = games.turns[row]
    for player in range(len(start)):
        for figure in range(ROW):
            games.boards[row, player, figure] = start[player, figure]
    for seat in range(plan.players):
        for player in range(SEATS):
            games.regrets[row, seat, 0, player] = games.regrets[row, seat, 1, player] = 0
    game[MOVER], game[STREAK], game[PLY] = mover, 0, 0
    game[STARTED] += 1
    game[SEED] = seed_of(plan, row, game[STARTED])


@kernel(inline=True)
def _offer(variant: Variant, games: Games, row: int, turn: Turn, count: int, mask: Any) -> int:
    """Mark the legal actions, and count them. Moves that share an action all win."""
    offered = 0
    for index in range(count):
        action = action_of(variant, games.boards[row, turn[0]], turn[2], games.moves[index])
        offered += not mask[action]
        games.indices[row, action], mask[action] = index, True
    return offered


@kernel(inline=True)
def _bots_choice(
    variant: Variant, seats: Seats, games: Games, row: int, turn: Turn, count: int
) -> int:
    seat, seen, game = seats[turn[0]], games.regrets[row, turn[0]], games.turns[row]
    for player in range(variant.players):
        seat.regrets[0, player], seat.regrets[1, player] = seen[0, player], seen[1, player]
    bits = bot_seed(game[SEED], game[PLY])
    return choose(variant, seat, games.boards[row], turn, games.moves[:count], bits)


@kernel(inline=True)
def _watch(
    variant: Variant, plan: Plan, seats: Seats, games: Games, row: int, turn: Turn, index: int
) -> None:
    """Let each bot that searches see the mover's choice."""
    for player in range(variant.players):
        seat, seen = seats[player], games.regrets[row, player]
        is_bot = not is_agent(plan, row, games.turns[row, STARTED], player)
        if seat.style >= 0 and is_bot and player != turn[0]:
            judged = judge(variant, seat.network, games.boards[row], turn, index, seat.search)
            count_regrets(seen, turn[0], judged)
