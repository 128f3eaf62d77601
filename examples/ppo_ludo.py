"""The whole loop on Ludo: train, train against itself, enter the arena, review a lost game.

python -m pip install ".[envs]" sb3-contrib
python examples/ppo_ludo.py [STEPS [GAMES]]
"""

import subprocess
import sys
from io import BytesIO
from pathlib import Path
from tempfile import mkdtemp

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

from kibitz import arena, load_game
from kibitz.envs import policy_bot

RULES = "madn,players=2"


def against(opponent):
    options = {"rules": RULES, "opponent": opponent, "render_mode": None}
    return make_vec_env("kibitz/Ludo-v0", n_envs=32, env_kwargs=options)


def frozen(model):
    """The model as it is now, as a bot."""
    model.save(saved := BytesIO())
    network = MaskablePPO.load(saved).policy

    def policy(observation, mask):
        if mask.sum() == 1:
            return mask.argmax()
        return network.predict(observation, action_masks=mask, deterministic=True)[0]

    return policy_bot(policy)


def meet(bot, rival, games, **options):
    report = arena.run(load_game("ludo", RULES), [bot, rival], games, seed=1, **options)
    ours = report.bots[0]
    print(f"  wins {ours.rate:.1%} ({ours.low:.1%} to {ours.high:.1%}) against {rival}", flush=True)


def main(steps=90_000, games=400):
    torch.set_num_threads(1)  # the network is too small to gain from more
    settings = {"n_steps": 128, "batch_size": 512, "n_epochs": 4, "learning_rate": 2e-3}
    model = MaskablePPO(
        "MlpPolicy", against("random"), gamma=1.0, gae_lambda=1.0, seed=0, **settings
    )
    print("Training against random", flush=True)
    model.learn(steps * 2 // 3)

    print("Training against itself", flush=True)
    model.set_env(against(frozen(model)))
    model.learn(steps // 3, reset_num_timesteps=False)

    print(f"In the arena, over {games} games each, it")
    agent, losses = frozen(model), Path(mkdtemp(prefix="kibitz-losses-"))
    meet(agent, "random", games)
    meet(agent, "best", games, save_games=losses, losses_of=agent)

    print(f"Its losses to best are in {losses}. One of them:\n", flush=True)
    subprocess.run([sys.executable, "-m", "kibitz", "review", min(losses.iterdir())], check=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
