"""Steps a second of the environments on one core: python benchmarks/envs.py"""

import time

import numpy as np

from kibitz.envs import LudoBatch, ShedBatch, pettingzoo_env

SIZE, SECONDS = 1024, 2.0


def batch_rate(batch):
    """Random legal actions. The time counted is `step` alone, observations and masks included."""
    rng, step, steps, spent = np.random.default_rng(1), batch.reset(), 0, 0.0
    while spent < SECONDS:
        actions = (rng.random(step.masks.shape) * step.masks).argmax(axis=1)
        started = time.perf_counter()
        step = batch.step(actions)
        spent += time.perf_counter() - started
        steps += batch.size
    return steps / spent


def aec_rate(env, seconds=SECONDS):
    rng, steps, started = np.random.default_rng(1), 0, time.perf_counter()
    while (spent := time.perf_counter() - started) < seconds:
        env.reset(seed=steps)
        while not (last := env.last())[2]:
            env.step(rng.choice(np.flatnonzero(last[0]["action_mask"])))
            steps += 1
    return steps / spent


if __name__ == "__main__":
    print(f"{'game':<26}{'batch':>12}{'PettingZoo':>12}")
    for game, rules in [
        ("shed", "7"),
        ("shed", "13"),
        ("ludo", "madn"),
        ("ludo", "english"),
        ("ludo", "two-dice"),
        ("rummikub", "standard"),
    ]:
        kind = {"shed": ShedBatch, "ludo": LudoBatch}.get(game)
        batch = f"{batch_rate(kind(rules, SIZE)):,.0f}" if kind else "–"
        env = pettingzoo_env(game, rules)
        aec_rate(env, 0.01)  # loads the kernels
        print(f"{f'{game} {rules}':<26}{batch:>12}{aec_rate(env):>12,.0f}", flush=True)
