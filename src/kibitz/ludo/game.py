"""Ludo as a `Game`. Each roll is one move, so a roll that cannot be played is a pass."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kibitz.core.errors import KibitzError, quote
from kibitz.core.game import Bot, Facts, Game, Result
from kibitz.ludo.bots.players import BOTS, figures_brought_home
from kibitz.ludo.rules.engine import roll_at
from kibitz.ludo.rules.notation import Move, read_move
from kibitz.ludo.rules.presets import PRESETS, Rules
from kibitz.ludo.rules.state import Setup, State, View


class Ludo(Game[State, Move, View]):
    """Ludo under one set of rules.

    >>> game = Ludo("madn", players=2)
    >>> state = game.start(seed=3)
    >>> state = game.play(state, state.moves()[0])
    >>> state.ply
    1
    """

    name = "ludo"
    facts = Facts(
        title="Ludo",
        summary="Race four figures round the board, and send the others back to their yards.",
        information="perfect",
        chance="dice",
        zero_sum=True,
        players=range(2, 5),
        presets={name: rules.blurb for name, rules in PRESETS.items()},
    )
    bots = BOTS

    def __init__(self, rules: str | Rules | None = None, players: int | None = None) -> None:
        self.rules = Rules.read(rules, players)
        self.spec = str(self.rules)
        self.players = self.rules.players

    def start(self, seed: int = 0, setup: str = "") -> State:
        begin = Setup.read(setup, self.rules)
        if begin.position.rules != self.rules:
            raise KibitzError(f"{self.players} play this game, unlike the setup {quote(setup)}")
        mover = begin.mover if begin.position.winner is None else None
        return self._rolled(View(begin.position, mover, None), seed, 0, begin.real_dice)

    def mover(self, state: State) -> int | None:
        return state.mover

    def play(self, state: State, move: Move) -> State:
        return self._rolled(state.after(move), state.seed, state.ply + 1, state.real_dice)

    def view(self, state: State, player: int) -> View:
        return View(state.position, state.mover, state.roll, state.streak, past=state.past)

    def scores(self, state: State) -> tuple[float, ...]:
        """1 for the winner and 0 for the rest; under `scoring=figures`, the figures in the goal."""
        arrived = [state.position.in_goal(player) for player in range(self.players)]
        return tuple(self._scores(np.array(arrived)).tolist())

    def write_move(self, state: State, move: Move) -> str:
        return str(move)

    def read_move(self, state: State, text: str) -> Move:
        return read_move(text, self.rules, state.roll)

    def review(self, states: Sequence[State], moves: Sequence[Move]) -> Result:
        from kibitz.ludo.explain.review import review

        return review(states, moves)

    def playouts(
        self, bots: Sequence[Bot[View, Move]], seeds: Sequence[int]
    ) -> Sequence[Sequence[float]] | None:
        arrived = figures_brought_home(self.rules, bots, seeds)
        return None if arrived is None else self._scores(arrived).tolist()

    def _scores(self, arrived: NDArray[np.int64]) -> NDArray[np.float64]:
        by_figures = self.rules.scoring == "figures"
        return np.asarray(arrived if by_figures else arrived == self.rules.figures_each, np.float64)

    def _rolled(self, view: View, seed: int, ply: int, real_dice: tuple[int, ...]) -> State:
        """The state in which the mover's dice have fallen, unless they are real."""
        waits = view.mover is None or view.mover in real_dice
        roll = None if waits else roll_at(self.rules.law, seed, ply)[: self.rules.dice]
        seen = view.position, view.mover, roll, view.streak
        return State(*seen, seed, ply, real_dice, past=view.past)
