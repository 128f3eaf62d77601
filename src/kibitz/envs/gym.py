"""Gymnasium's single-agent interface: one seat learns, and bots fill the rest."""

import weakref
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from kibitz.arena.entrants import LONGEST_MOVE_TIME, Entrant
from kibitz.core.chance import MASK
from kibitz.core.errors import IllegalMoveError, KibitzError, check_range
from kibitz.core.game import AnyBot, AnyGame
from kibitz.envs.base import RENDER_MODES, BaseEnv, seeded
from kibitz.envs.batches.plan import MOST_DEALS
from kibitz.envs.encoder import Features


class GymEnv(BaseEnv, gymnasium.Env[Features, Any]):
    """`info` holds the `action_mask` and the agent's `seat`.

    An illegal action ends the episode with the worst score, since most agents cannot mask.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self, game: AnyGame, opponent: str | AnyBot, seat: int | None, render_mode: str | None
    ) -> None:
        if seat is not None:
            check_range("seat", seat, 0, game.players - 1)
        super().__init__(game, render_mode)
        self._opponent = Entrant.read(game, opponent, LONGEST_MOVE_TIME)
        weakref.finalize(self, self._opponent.stop)
        self._opponent.new_game()  # one that cannot be loaded is refused now
        self._chosen_seat, self._seat = seat, seat or 0
        self._over = True
        features = self._turn.observation().shape
        self.action_space = gymnasium.spaces.Discrete(self._turn.actions)
        self.observation_space = gymnasium.spaces.Box(0, 1, features, np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Features, dict[str, Any]]:
        super().reset(seed=seed)
        drawn = int(self.np_random.integers(MASK))
        rng, self._over = seeded(drawn if seed is None else seed), True
        for _ in range(MOST_DEALS):  # in small Ludo, a seat may lose without a legal move
            self._start(rng.bits(), options)
            self._opponent.new_game()
            if self._chosen_seat is None:
                self._seat = rng.below(self._game.players)
            self._let_bots_play()
            if self.match.mover is not None:
                self._over = False
                return self._observe()
        raise KibitzError("with this setup the game ends before the agent has a move")

    def step(self, action: Any) -> tuple[Features, float, bool, bool, dict[str, Any]]:
        if self._over:
            raise IllegalMoveError("no episode is under way; reset the environment")
        try:
            self._act(action)
        except IllegalMoveError as error:
            self._over, (observation, info) = True, self._observe()
            return observation, self._turn.worst_score, True, False, info | {"illegal": str(error)}
        self._over = True  # it stays so if the opponent fails
        self._let_bots_play()
        if self.render_mode == "human":
            self.render()
        self._over, (observation, info) = self.match.mover is None, self._observe()
        return observation, self._rewards()[self._seat], self._over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask, under the name that Stable-Baselines3's MaskablePPO looks for."""
        return self._seen_by(self._seat).mask().astype(bool)

    def close(self) -> None:
        self._opponent.stop()
        self._over = True

    def _let_bots_play(self) -> None:
        while self.match.mover not in (None, self._seat):
            self._let_play(self._opponent)

    def _observe(self) -> tuple[Features, dict[str, Any]]:
        seen = self._seen_by(self._seat)
        return seen.observation(), {"action_mask": seen.mask(), "seat": self._seat}
