"""PettingZoo's turn-based interface."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from kibitz.core.chance import Rng, fresh_seed
from kibitz.core.game import AnyGame
from kibitz.envs.base import RENDER_MODES, BaseEnv, seeded


class AecEnv(BaseEnv, AECEnv):  # type: ignore[misc]
    """Agents are `player_0` and up. An illegal action raises, and changes nothing."""

    def __init__(self, game: AnyGame, render_mode: str | None) -> None:
        super().__init__(game, render_mode)
        self._rng = Rng(fresh_seed())
        self.metadata = {
            "name": f"kibitz_{game.name}_v{self._turn.version}",
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        actions, features = self._turn.actions, self._turn.observation().shape
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, features, np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._seat_agents()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = seeded(seed)
        self._start(self._rng.bits(), options)
        self._seat_agents()

    def observe(self, agent: str) -> dict[str, Any]:
        seen = self._seen_by(self.possible_agents.index(agent))
        return {"observation": seen.observation(), "action_mask": seen.mask()}

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._act(action)
        self._follow_game()
        if self.render_mode == "human":
            self.render()

    def close(self) -> None:
        pass

    def _seat_agents(self) -> None:
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._follow_game()

    def _follow_game(self) -> None:
        mover = self.match.mover
        self.rewards = dict(zip(self.agents, self._rewards(), strict=True))
        self._cumulative_rewards = dict(self.rewards)  # all rewards come at the end
        self.terminations = dict.fromkeys(self.agents, mover is None)
        if mover is not None:
            self.agent_selection = self.agents[mover]
