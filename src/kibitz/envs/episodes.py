"""A row of episodes from one seed, as `reset` wants them."""

from collections.abc import Mapping
from typing import Any

from kibitz.core.chance import Rng, check_seed, fresh_seed
from kibitz.core.errors import pick
from kibitz.core.game import AnyGame
from kibitz.envs.episode import AnyEpisode
from kibitz.envs.ludo import LudoEpisode
from kibitz.envs.rummikub import RummikubEpisode
from kibitz.envs.shed import ShedEpisode

EPISODES: dict[str, type[AnyEpisode]] = {
    "shed": ShedEpisode,
    "rummikub": RummikubEpisode,
    "ludo": LudoEpisode,
}
RENDER_MODES = ["ansi", "human"]


class Episodes:
    def __init__(self, game: AnyGame, render_mode: str | None) -> None:
        self.game = game
        self.render_mode = render_mode and pick("render mode", render_mode, RENDER_MODES)
        self.rng = Rng(fresh_seed())
        self.current = EPISODES[game.name](game, 0)
        self.features = len(self.current.observe(0))

    def begin(self, seed: int | None, options: Mapping[str, Any] | None) -> AnyEpisode:
        """The first episode of a new seed, or the next of the last. `options` may hold `setup`."""
        if seed is not None:
            check_seed(seed)
            self.rng = Rng(seed)
        setup = (options or {}).get("setup", "")
        self.current = EPISODES[self.game.name](self.game, self.rng.bits(), setup)
        return self.current

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.current.render(), end="\n\n")
            return None
        return self.current.render()
