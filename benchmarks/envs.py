"""Steps a second of the environments on one core."""

import time

import numpy as np

from kibitz.envs import LudoBatch, ShedBatch, pettingzoo_env

SIZE = 1024


def batch_rate(batch, seconds):
    """Random legal actions. The time counted is `step` alone, observations and masks included."""
    rng, step, steps, spent = np.random.default_rng(1), batch.reset(), 0, 0.0
    while spent < seconds:
        actions = (rng.random(step.masks.shape) * step.masks).argmax(axis=1)
        started = time.perf_counter()
        step = batch.step(actions)
        spent += time.perf_counter() - started
        steps += batch.size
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
    seconds = 0.01 if quick else 0.5
    yield "Game", "Compiled batch", "PettingZoo"
    for game, rules in [
        ("shed", "7"),
        ("shed", "13"),
        ("ludo", "madn"),
        ("ludo", "english"),
        ("ludo", "two-dice"),
        ("rummikub", "standard"),
    ]:
        kind = {"shed": ShedBatch, "ludo": LudoBatch}.get(game)
        batch = f"{round(batch_rate(kind(rules, SIZE), seconds), -4):,.0f}" if kind else ""
        env = pettingzoo_env(game, rules)
        aec_rate(env, 0.01)  # loads the kernels
        yield f"{game.title()}, `{rules}`", batch, f"{round(aec_rate(env, seconds), -1):,.0f}"
