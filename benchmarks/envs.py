"""Steps a second of the environments."""

import os
import time

import numpy as np

from kibitz.envs import LudoBatch, RummikubBatch, ShedBatch, gymnasium_env, pettingzoo_env

SIZE = 1024
BATCHES = {"shed": ShedBatch, "ludo": LudoBatch, "rummikub": RummikubBatch}


def batch_rate(batch, seconds, warm_up):
    """Random legal actions. The time counted is `step` alone, observations and masks included.

    The first steps are not counted, since all the games are then at their start.
    """
    rng, step, times = np.random.default_rng(1), batch.reset(), []
    while sum(times[warm_up:]) < seconds:
        actions = (rng.random(step.masks.shape) * step.masks).argmax(axis=1)
        started = time.perf_counter()
        step = batch.step(actions)
        times.append(time.perf_counter() - started)
    return batch.size * len(times[warm_up:]) / sum(times[warm_up:])


def gym_rate(env, seconds):
    rng, steps, started = np.random.default_rng(1), 0, time.perf_counter()
    while (spent := time.perf_counter() - started) < seconds:
        (_, info), over = env.reset(seed=steps), False
        while not over:
            _, _, over, _, info = env.step(rng.choice(np.flatnonzero(info["action_mask"])))
            steps += 1
    return steps / spent


def aec_rate(env, seconds):
    rng, steps, started = np.random.default_rng(1), 0, time.perf_counter()
    while (spent := time.perf_counter() - started) < seconds:
        env.reset(seed=steps)
        while not (last := env.last())[2]:
            env.step(rng.choice(np.flatnonzero(last[0]["action_mask"])))
            steps += 1
    return steps / spent


def steps(quick):
    size, seconds, warm_up = (32, 0.01, 0) if quick else (SIZE, 1.0, 100)

    def batch(game, rules, opponent, threads):
        os.environ["KIBITZ_THREADS"] = threads
        games = BATCHES[game](rules, size, opponent=opponent)
        return rounded(batch_rate(games, seconds, warm_up))

    yield "Game", "Opponent", "Batch, one core", "Batch, all cores", "PettingZoo or Gymnasium"
    for game, rules, opponent in [
        ("shed", "7", None),
        ("shed", "13", "random"),
        ("shed", "13", "medium"),
        ("ludo", "madn", None),
        ("ludo", "two-dice", None),
        ("ludo", "madn", "heuristic"),
        ("ludo", "madn", "best"),
        ("rummikub", "standard", "greedy"),
        ("rummikub", "standard", "club"),
        ("rummikub", "standard", "best"),
    ]:
        threaded = batch(game, rules, opponent, "") if game == "rummikub" else ""
        alone = batch(game, rules, opponent, "1")
        env, rate = pettingzoo_env(game, rules), aec_rate
        if opponent:
            env, rate = gymnasium_env(game, rules, opponent=opponent), gym_rate
        rate(env, 0.01)  # loads the kernels
        names = f"{game.title()}, `{rules}`", f"`{opponent}`" if opponent else "none"
        yield *names, alone, threaded, rounded(rate(env, seconds))


def rounded(rate):
    return f"{float(f'{rate:.2g}'):,.0f}"
