"""The learner of `train_ludo.py` and `train_rummikub.py`: advantage actor-critic, in NumPy."""

import time

import numpy as np
from matplotlib.figure import Figure

from kibitz import arena, load_game
from kibitz.envs import policy_bot

HORIZON = 16  # steps of every game in an update
LAMBDA = 0.9  # how far an action is judged by what followed, rather than by the next value


class Network:
    """One hidden layer. The last output is the winning chance, and the others score the actions."""

    def __init__(self, inputs, hidden, actions, rng):
        first = rng.normal(0, 0.3, (inputs, hidden))
        self.weights = [np.float32(w) for w in (first, np.zeros((hidden, actions + 1)))]
        self.moments = [[0, 0], [0, 0]]

    def __call__(self, inputs, masks):
        hidden = np.tanh(inputs @ self.weights[0])
        outputs = hidden @ self.weights[1]
        logits = np.where(masks, outputs[:, :-1], -1e9)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True), 0.5 + outputs[:, -1], hidden

    def learn(self, inputs, hidden, errors, rate):
        """A step of Adam, given the loss's gradient by the outputs."""
        back = (errors @ self.weights[1].T) * (1 - hidden**2)
        gradients = inputs.T @ back, hidden.T @ errors
        for weights, gradient, moment in zip(self.weights, gradients, self.moments, strict=True):
            moment[:] = 0.9 * moment[0] + 0.1 * gradient, 0.99 * moment[1] + 0.01 * gradient**2
            weights -= rate * moment[0] / (np.sqrt(moment[1]) + 1e-6)


def sample(policy, rng):
    """An action for each row of chances."""
    sums = policy.cumsum(axis=1)
    return (sums > rng.random((len(policy), 1)) * sums[:, -1:]).argmax(axis=1)


def train(games, features, updates, hidden, rate, exploring, seed=0):
    """Learn to win a batch's games. Returns the bot, and its win rate as it learned.

    `exploring` is the weight of the policy's entropy.
    """
    rng, rows, step = np.random.default_rng(seed), np.arange(games.size), games.reset()
    network = Network(features(step.observations).shape[1], hidden, games.actions, rng)
    curve, results = [], []
    for update in range(1, updates + 1):
        seen = []
        for _ in range(HORIZON):
            inputs = features(step.observations)
            policy, value, units = network(inputs, step.masks)
            actions = sample(policy, rng)
            seats, step = step.movers, games.step(actions)
            won = step.rewards[rows, seats] > 0
            seen.append((inputs, units, policy, actions, value, won, step.done))
            results += won[step.done].tolist()
        inputs, units, policy, actions, values, won, done = map(np.array, zip(*seen, strict=True))

        # Generalised advantage estimation (Schulman and others, 2016).
        advantages = np.zeros_like(values)
        _, target, _ = network(features(step.observations), step.masks)
        for t in reversed(range(HORIZON)):
            advantages[t] = np.where(done[t], won[t], target) - values[t]
            target = values[t] + LAMBDA * advantages[t]
        inputs, units, policy, actions, advantages = map(
            np.concatenate, (inputs, units, policy, actions, advantages)
        )
        surprise = -np.log(policy + 1e-9)
        entropy = (policy * surprise).sum(axis=1, keepdims=True)
        errors = (policy - np.eye(games.actions, dtype=np.float32)[actions]) * advantages[:, None]
        errors = errors / advantages.std() + exploring * policy * (entropy - surprise)
        errors = np.column_stack([errors, -advantages / advantages.std()])
        network.learn(inputs, units, errors, rate * (1 - update / (updates + 1)))

        if update % max(updates // 20, 1) == 0 and results:
            steps, share = update * HORIZON * games.size, np.mean(results)
            print(f"{steps:>12,} steps: wins {share:.1%}", flush=True)
            curve.append((steps / 1e6, 100 * share))
            results = []

    def act(observation, mask):
        # Not the likeliest action: that can be a bad one, if several good ones share their chance.
        return sample(network(features(observation[None]), mask[None])[0], rng)[0]

    return policy_bot(act), curve


def report(bot, curve, game, rules, rival, games):
    """Play the bot in the arena, on deals that it has not seen, and draw its curve."""
    ours = arena.run(load_game(game, rules), [bot, rival], games, seed=2027).bots[0]
    print(f"In the arena it wins {ours.rate:.1%} ({ours.low:.1%} to {ours.high:.1%})", end=" ")
    print(f"of {games:,} games against {rival}. Processor time: {time.process_time():.0f} s.")
    figure = Figure((6, 3.4), dpi=130, layout="constrained")
    axes = figure.subplots()
    axes.plot(*zip(*curve, strict=True), "o-", markersize=3, label="in training")
    axes.axhline(100 * ours.rate, color="C1", label="trained, in the arena")
    axes.axhline(50, color="grey", ls=":", label=f"{rival} itself")
    axes.set(xlabel="Millions of steps", ylabel="Games won, %", xlim=0)
    axes.set_title(f"{game.title()} ({rules}) against {rival}")
    axes.legend(framealpha=1, loc="lower right")
    figure.savefig(f"train-{game}.png")
