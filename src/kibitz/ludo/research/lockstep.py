"""Many two-player games side by side, each stopped at its next decision.

A large table stays on disk, where one look at a time would be slow. So all games are advanced
together, and all of their moves are then looked up at once.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import bot_seed
from kibitz.core.native.jit import kernel
from kibitz.ludo.bots.players import seat
from kibitz.ludo.bots.playout import Seats, choose, watch
from kibitz.ludo.exact.rows import Integers, code_of
from kibitz.ludo.exact.table import Table
from kibitz.ludo.learned.expectimax import play_into
from kibitz.ludo.learned.layers import Floats
from kibitz.ludo.rules.board import BOARD, ROW, Board
from kibitz.ludo.rules.engine import MOST_MOVES, OVER, PASS, Moves, legal_moves
from kibitz.ludo.rules.position import Position, array_of
from kibitz.ludo.rules.presets import Rules
from kibitz.ludo.rules.variant import Variant, roll_at

Chances = NDArray[np.float64]

MOVER, STREAK, FIRST, SECOND, PLY = range(5)  # the columns of a turn
MOVE, ROLLER, NEXT_STREAK, OURS, THEIRS = range(5)  # and of an option; the last two are codes
NO_OPTION = -2  # the roller, in the options that a decision lacks


class Decisions(NamedTuple):
    """Rolls that can be played in more than one way."""

    games: Integers
    boards: NDArray[np.int8]
    turns: Integers
    options: Integers  # by decision and move: what it leads to, as the next to roll sees it

    def chances(self, table: Table) -> Chances:
        """What each move leaves its mover, or minus infinity where there is no such move."""
        rollers = self.options[..., ROLLER]
        chances = np.where(rollers == NO_OPTION, -np.inf, 0.0)
        chances[rollers >= 0] = table.chances(*self.options[rollers >= 0, NEXT_STREAK:].T)
        passes_on = (rollers != self.turns[:, MOVER, None]) & (rollers != NO_OPTION)
        return np.where(passes_on, 1 - chances, chances)


# Given the decisions, and the moves that others would choose, it gives those that are played.
Player = Callable[[Decisions, Integers], Integers]


class Lockstep:
    """A game for each seed. Call `decisions` and `play` in turn, until there are no more."""

    def __init__(self, rules: Rules, seeds: Integers) -> None:
        self.rules, self.seeds = rules, seeds
        self._boards = np.repeat(array_of(Position.start(rules))[None], len(seeds), axis=0)
        self._turns = np.zeros((len(seeds), PLY + 1), np.int64)
        self._chosen = np.full(len(seeds), PASS)

    def decisions(self) -> Decisions | None:
        games = np.flatnonzero(self._turns[:, MOVER] != OVER)
        most = ROW if self.rules.dice == 1 else MOST_MOVES
        options = np.full((len(games), most, THEIRS + 1), NO_OPTION)
        state = self.seeds, self._boards, self._turns, self._chosen
        room = np.zeros(BOARD, np.int8), np.zeros(MOST_MOVES, np.int64)
        _advance(self.rules.variant, *state, games, options, *room)
        if not (going := self._turns[games, MOVER] != OVER).any():
            return None
        games = games[going]
        return Decisions(games, self._boards[games], self._turns[games], options[going])

    def play(self, decisions: Decisions, chosen: Integers) -> None:
        self._chosen[decisions.games] = decisions.options[np.arange(len(chosen)), chosen, MOVE]

    @property
    def first_won(self) -> NDArray[np.bool_]:
        return np.asarray(self._boards[:, 0, 0] >= self.rules.goal)

    def bot(self, bot: object, taken: Integers) -> Player:
        """A built-in bot that has taken a seat in each game, and watches the other one."""
        seats = seat(self.rules, [bot, bot])
        assert seats is not None
        regrets, moves = (
            np.zeros((len(taken), 2, 2), np.float32),
            np.zeros(MOST_MOVES + 1, np.int64),
        )

        def player(decisions: Decisions, others: Integers) -> Integers:
            known, chosen = (seats, self.seeds, taken, regrets), others.copy()
            _let_bot_choose(self.rules.variant, *known, decisions, chosen, moves)
            return chosen

        return player


@kernel
def _advance(
    variant: Variant,
    seeds: Integers,
    boards: NDArray[np.int8],
    turns: Integers,
    chosen: Integers,
    games: Integers,
    options: Integers,
    after: Board,
    moves: Moves,
) -> None:
    """Play each game's chosen move, and then every roll that leaves no choice."""
    for number, game in enumerate(games):
        board, own = boards[game], turns[game]
        turn, ply, move = (own[MOVER], own[STREAK], own[FIRST], own[SECOND]), own[PLY], chosen[game]
        mover, streak, count = own[MOVER], own[STREAK], 0
        while count < 2:
            if turn[FIRST]:  # nothing has been rolled before the first call
                mover, streak = play_into(variant, board, turn, move, board)
                ply += 1
            if mover == OVER:
                break
            first, second = roll_at(variant, seeds[game], ply)
            turn = mover, streak, first, second
            count = legal_moves(variant, board, mover, streak, first, second, moves)
            move = moves[0] if count else PASS
        own[MOVER], own[STREAK], own[PLY] = mover, streak, ply
        own[FIRST], own[SECOND] = turn[FIRST], turn[SECOND]
        for index in range(count if mover != OVER else 0):
            option = options[number, index]
            roller, then = play_into(variant, board, turn, moves[index], after)
            option[MOVE], option[ROLLER], option[NEXT_STREAK] = moves[index], roller, then
            option[OURS] = code_of(variant.figures, after[roller & 1])
            option[THEIRS] = code_of(variant.figures, after[1 - (roller & 1)])


@kernel
def _let_bot_choose(
    variant: Variant,
    seats: Seats,
    seeds: Integers,
    taken: Integers,
    regrets: Floats,
    decisions: Decisions,
    chosen: Integers,
    moves: Moves,
) -> None:
    """One bot plays all the games, so what it has seen in each is kept in `regrets`."""
    for number, game in enumerate(decisions.games):
        board, own, bot = decisions.boards[number], decisions.turns[number], seats[taken[game]]
        turn, count = (own[MOVER], own[STREAK], own[FIRST], own[SECOND]), 0
        for option in decisions.options[number]:
            moves[count] = option[MOVE]
            count += option[ROLLER] != NO_OPTION
        _copy_regrets(regrets[game], bot.regrets)
        if own[MOVER] == taken[game]:
            bits = bot_seed(seeds[game], own[PLY])
            chosen[number] = choose(variant, bot, board, turn, moves[:count], bits)
        else:
            watch(variant, seats, board, turn, chosen[number])
        _copy_regrets(bot.regrets, regrets[game])


@kernel(inline=True)
def _copy_regrets(source: Floats, target: Floats) -> None:
    for player in range(2):
        target[0, player], target[1, player] = source[0, player], source[1, player]
