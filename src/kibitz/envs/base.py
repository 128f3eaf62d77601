"""What the environments share: a match, played by numbered actions."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from kibitz.arena.entrants import Entrant
from kibitz.arena.process import BotFailedError
from kibitz.core.chance import MASK, Rng
from kibitz.core.errors import KibitzError, pick, quote
from kibitz.core.game import AnyGame
from kibitz.core.match import AnyMatch, Match
from kibitz.envs.encoder import AnyEncoder, Features, encoder_type

RENDER_MODES = ["ansi", "human"]


def seeded(seed: int) -> Rng:
    """Our generator, from any seed that Gymnasium takes."""
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise KibitzError(f"the seed must be a whole number from 0 up, not {quote(seed)}")
    return Rng(int(seed if seed <= MASK else np.random.default_rng(seed).integers(MASK)))


class BaseEnv:
    match: AnyMatch  # the game being played, to save or review; it knows what agents must not

    def __init__(self, game: AnyGame, render_mode: str | None) -> None:
        self.render_mode = render_mode and pick("render mode", render_mode, RENDER_MODES)
        self._game, self._encoder_type = game, encoder_type(game.name)
        self._start(0, None)

    def action_values(self) -> Features:
        """Shed only: 1, 0 or -1 for each action that wins, draws or loses; NaN if illegal."""
        return self._turn.action_values()

    def render(self) -> Any:
        text = self._turn.render()
        if self.match.mover is None:
            text += f"\nGame over. Scores: {' '.join(f'{score:g}' for score in self._rewards())}"
        return print(text, end="\n\n") if self.render_mode == "human" else text

    def _start(self, seed: int, options: Mapping[str, Any] | None) -> None:
        self.match = Match(self._game, seed, setup=(options or {}).get("setup", ""))
        self._next_turn()

    def _act(self, action: Any) -> None:
        if (move := self._turn.act(action)) is not None:
            self.match.play(move)
            self._next_turn()

    def _let_play(self, opponent: Entrant) -> None:
        try:
            opponent.play_turn(self.match)
        except BotFailedError as error:  # a forfeit would reward the agent for nothing
            raise KibitzError(f"the opponent failed: {error}") from error
        self._next_turn()

    def _next_turn(self) -> None:
        self._turn = self._encoder(self.match.mover or 0)
        while (move := self._turn.forced()) is not None:
            self.match.play(move)
            self._turn = self._encoder(self.match.mover or 0)

    def _encoder(self, seat: int) -> AnyEncoder:
        return self._encoder_type(self._game.view(self.match.state, seat), seat, self.match.mover)

    def _seen_by(self, seat: int) -> AnyEncoder:
        """The mover's encoder is kept, since it holds the actions of the turn so far."""
        return self._turn if seat == self._turn.seat else self._encoder(seat)

    def _rewards(self) -> tuple[float, ...]:
        """Nothing until the game ends, and then each seat's score."""
        over = self.match.mover is None
        return self._game.scores(self.match.state) if over else (0.0,) * self._game.players
