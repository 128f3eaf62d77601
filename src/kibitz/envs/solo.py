"""Gymnasium's single-agent interface: one seat learns, and bots fill the rest."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from kibitz.core.errors import IllegalMoveError, KibitzError, check_range
from kibitz.core.game import AnyGame
from kibitz.core.match import AnyMatch
from kibitz.envs.episode import Features
from kibitz.envs.episodes import RENDER_MODES, Episodes

MOST_DEALS = 1000


class SoloEnv(gymnasium.Env[Features, Any]):
    """`info` holds the `action_mask` and the agent's `seat`.

    An illegal action ends the episode with the worst score, since most agents cannot mask.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self, game: AnyGame, opponent: str, seat: int | None, render_mode: str | None
    ) -> None:
        if seat is not None:
            check_range("seat", seat, 0, game.players - 1)
        self._opponent = game.bot(opponent)
        self._episodes = episodes = Episodes(game, render_mode)
        self._chosen_seat, self._seat = seat, seat or 0
        self._over = True
        self.render_mode = episodes.render_mode
        self.action_space = gymnasium.spaces.Discrete(episodes.current.actions)
        self.observation_space = gymnasium.spaces.Box(0, 1, (episodes.features,), np.float32)

    @property
    def match(self) -> AnyMatch:
        """The game being played, to save or review. It knows what the agent must not."""
        return self._episodes.current.match

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Features, dict[str, Any]]:
        super().reset(seed=seed)
        episodes = self._episodes
        for _ in range(MOST_DEALS):  # in small Ludo, a seat may lose without a legal move
            episodes.begin(seed, options)
            if self._chosen_seat is None:
                self._seat = episodes.rng.below(episodes.game.players)
            self._let_bots_play()
            if self.match.mover is not None:
                self._over = False
                return episodes.current.observe(self._seat), self._info()
            seed = None
        raise KibitzError("with this setup the game ends before the agent has a move")

    def step(self, action: Any) -> tuple[Features, float, bool, bool, dict[str, Any]]:
        episode = self._episodes.current
        if self._over:
            raise IllegalMoveError("no episode is under way; reset the environment")
        try:
            episode.act(action)
        except IllegalMoveError as error:
            self._over = True
            info = {**self._info(), "illegal": str(error)}
            return episode.observe(self._seat), episode.worst_score, True, False, info
        self._let_bots_play()
        if self.render_mode == "human":
            self.render()
        reward, self._over = episode.scores()[self._seat], self.match.mover is None
        return episode.observe(self._seat), reward, self._over, False, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask, under the name that Stable-Baselines3's MaskablePPO looks for."""
        return self._episodes.current.mask(self._seat).astype(bool)

    def action_values(self) -> Features:
        """Shed only: 1, 0 or -1 for each action that wins, draws or loses; NaN if illegal."""
        return self._episodes.current.action_values()

    def render(self) -> Any:
        return self._episodes.render()

    def _let_bots_play(self) -> None:
        while self.match.mover not in (None, self._seat):
            self._episodes.current.play(self.match.ask(self._opponent))

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self._episodes.current.mask(self._seat), "seat": self._seat}
