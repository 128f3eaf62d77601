"""Stepping a batch of Ludo games. A game is a board, and a row of numbers about the turn."""

from typing import Any

from kibitz.core.chance import derive
from kibitz.core.native.jit import kernel
from kibitz.envs.ludo import action_of, write_features
from kibitz.ludo.rules import engine
from kibitz.ludo.rules.engine import Board, Variant

FIELDS = 5
MOVER, STREAK, SEED, PLY, STARTED = range(FIELDS)


@kernel(inline=True)
def _play(variant: Variant, board: Board, game: Any, move: int) -> None:
    mover = game[MOVER]
    first, second = engine.roll_at(variant, game[SEED], game[PLY])
    turn = mover, game[STREAK], first, second
    captured = engine.make_move(variant, board, mover, move)
    game[MOVER], game[STREAK] = engine.next_roller(variant, board, turn, move, captured)
    game[PLY] += 1


@kernel(inline=True)
def _restart(board: Board, game: Any, start: Board, mover: int, seed: int) -> None:
    for player in range(len(start)):
        for figure in range(4):
            board[player, figure] = start[player, figure]
    game[MOVER], game[STREAK], game[PLY] = mover, 0, 0
    game[SEED] = derive(seed, game[STARTED])
    game[STARTED] += 1


@kernel
def advance(
    variant: Variant,
    seed: int,
    starts: Any,
    first_movers: Any,
    boards: Any,
    games: Any,
    moves: Any,
    legal: Any,
    actions: Any,
    observations: Any,
    masks: Any,
    movers: Any,
    rewards: Any,
    done: Any,
) -> None:
    """`moves` keeps the engine's move for each action on offer, from one call to the next."""
    for row in range(len(games)):
        board, game = boards[row], games[row]
        if actions[row] >= 0:
            _play(variant, board, game, moves[row, actions[row]])
            done[row] = game[MOVER] == engine.OVER
        if done[row]:
            for player in range(variant.players):
                rewards[row, player] = engine.score(variant, board, player)
        if actions[row] < 0 or done[row]:
            _restart(board, game, starts[row], first_movers[row], derive(seed, row))
        while True:
            mover, streak = game[MOVER], game[STREAK]
            first, second = engine.roll_at(variant, game[SEED], game[PLY])
            count = engine.legal_moves(variant, board, mover, streak, first, second, legal)
            if count:
                break
            _play(variant, board, game, engine.PASS)
        for index in range(count):
            action = action_of(variant, board[mover], first, legal[index])
            moves[row, action], masks[row, action] = legal[index], True
        write_features(variant, board, mover, mover, streak, first, second, observations[row])
        movers[row] = mover
