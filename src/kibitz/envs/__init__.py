"""The games as reinforcement-learning environments.

pettingzoo_env  every seat is an agent (needs the `envs` extra)
gymnasium_env   one agent against any bot (needs the `envs` extra); also `kibitz/Ludo-v0` etc.
ShedBatch       many games stepped at once in compiled code; LudoBatch and RummikubBatch likewise
policy_bot      a policy as a bot, by way of `observe` and `move_of`
dataset         saved games as arrays

All number actions and lay out observations alike, so a policy moves between them.
`kibitz.envs.search` has the parts of a search, and `kibitz.envs.openspiel` registers Shed and
Ludo with OpenSpiel.
"""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from kibitz.catalog import GAMES, adapters, load_game
from kibitz.core.errors import missing_extra
from kibitz.core.game import AnyBot
from kibitz.envs.batches.ludo import LudoBatch
from kibitz.envs.batches.plan import Step
from kibitz.envs.batches.rummikub import RummikubBatch
from kibitz.envs.batches.shed import ShedBatch
from kibitz.envs.datasets import Dataset, dataset
from kibitz.envs.encoder import encoder_type
from kibitz.envs.policy import move_of, observe, policy_bot

if TYPE_CHECKING:
    from kibitz.envs.aec import AecEnv
    from kibitz.envs.gym import GymEnv

__all__ = [
    "Dataset",
    "LudoBatch",
    "RummikubBatch",
    "ShedBatch",
    "Step",
    "dataset",
    "gymnasium_env",
    "move_of",
    "observe",
    "pettingzoo_env",
    "policy_bot",
]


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
    opponent: str | AnyBot = "random",
    seat: int | None = None,
    render_mode: str | None = None,
) -> "GymEnv":
    """A Gymnasium environment with `opponent` in all seats but `seat` (None: a random one).

    The opponent is anything that `arena.run` takes as a bot.

    >>> env = gymnasium_env("shed", "3", opponent="random", seat=0)
    >>> observation, info = env.reset(seed=1)
    >>> info["action_mask"].tolist()
    [1, 1, 1, 0]
    """
    if not find_spec("gymnasium"):
        raise missing_extra("a Gymnasium environment", "envs")
    from kibitz.envs.gym import GymEnv

    return GymEnv(load_game(game, rules), opponent, seat, render_mode)


def _register() -> None:
    import gymnasium

    for game in adapters(__name__):
        name = f"kibitz/{GAMES[game]}-v{encoder_type(game).version}"
        gymnasium.register(name, f"{__name__}:gymnasium_env", kwargs={"game": game})


if find_spec("gymnasium"):
    _register()
