"""The games as reinforcement-learning environments.

pettingzoo_env  every seat is an agent (needs the `envs` extra)
gymnasium_env   one agent against built-in bots (needs the `envs` extra)
ShedBatch       many games stepped at once in compiled code; LudoBatch likewise

All three number actions and lay out observations alike, so a policy moves between them.
`kibitz.envs.openspiel` registers Shed and Ludo with OpenSpiel.
"""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from kibitz.catalog import load_game
from kibitz.core.errors import missing_extra
from kibitz.envs.batch import LudoBatch, ShedBatch, Step

if TYPE_CHECKING:
    from kibitz.envs.aec import AecEnv
    from kibitz.envs.gym import GymEnv

__all__ = ["LudoBatch", "ShedBatch", "Step", "gymnasium_env", "pettingzoo_env"]


def pettingzoo_env(
    game: str, rules: str | None = None, *, render_mode: str | None = None
) -> "AecEnv":
    """A PettingZoo AEC environment. For Shed, `rules` is the deck.

    >>> env = pettingzoo_env("shed", "3")
    >>> env.reset(seed=1)
    >>> env.observe(env.agent_selection)["action_mask"].tolist()
    [1, 1, 1, 0]
    """
    if not find_spec("pettingzoo"):
        raise missing_extra("a PettingZoo environment", "envs")
    from kibitz.envs.aec import AecEnv

    return AecEnv(load_game(game, rules), render_mode)


def gymnasium_env(
    game: str,
    rules: str | None = None,
    *,
    opponent: str = "random",
    seat: int | None = None,
    render_mode: str | None = None,
) -> "GymEnv":
    """A Gymnasium environment with `opponent` in all seats but `seat` (None: a random one).

    >>> env = gymnasium_env("shed", "3", opponent="random", seat=0)
    >>> observation, info = env.reset(seed=1)
    >>> info["action_mask"].tolist()
    [1, 1, 1, 0]
    """
    if not find_spec("gymnasium"):
        raise missing_extra("a Gymnasium environment", "envs")
    from kibitz.envs.gym import GymEnv

    return GymEnv(load_game(game, rules), opponent, seat, render_mode)
