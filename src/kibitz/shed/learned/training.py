"""Training the evaluation from solved decks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from math import cos, exp, pi

import numpy as np

from kibitz.core.chance import Rng, check_seed, derive
from kibitz.core.errors import KibitzError, check_range
from kibitz.core.learning.adam import Adam
from kibitz.core.runtime import progress
from kibitz.core.runtime.executor import distribute
from kibitz.core.runtime.machine import in_threads
from kibitz.shed.exact.solving import solve
from kibitz.shed.exact.table import Table
from kibitz.shed.exact.value import Value, points
from kibitz.shed.learned.evaluation import (
    COUNTS,
    HAND,
    OPPONENT,
    PILE,
    Activations,
    Features,
    Floats,
    Lookups,
    Words,
    board_of,
    extract_features,
    order_of,
)
from kibitz.shed.learned.gradients import backpropagate
from kibitz.shed.learned.network import (
    SHAPES,
    Network,
    card_features,
    lookup_tables,
    weight_gradients,
)
from kibitz.shed.rules.position import Deck, DeckLike, Position
from kibitz.shed.rules.setups import random_deal, random_walk

DECKS = (
    *("9", "11", "12", "15"),
    *("6-5", "8-4", "9-4", "6-6", "4-4-4", "6-4-2", "4-4-3-2", "3-3-3-2", "7-3-1"),
    *("5-4+trump3", "4-4+trump2", "3-3-2+trump3+lowjoker", "6-3+low2", "4-4+low3"),
    *("5-4+highjoker", "6-5+lowjoker", "4-4-3+lowjoker"),
    *("5-4/relaxed", "4-4+highjoker/relaxed", "6-2+low1+highjoker/relaxed"),
    *("5-3+trump2/relaxed", "3-3-2+trump2/relaxed", "4-4+trump3/relaxed", "6-3+trump3/relaxed"),
    *("3-3-2+trump3+lowjoker/relaxed", "2-2-2-2+trump4/relaxed"),
)
POSITIONS, STEPS = 36_000, 40_000
BATCH, DECKS_A_STEP = 512, 2
RATE, DECAY = 0.006, 0.01
WARM_UP = 200  # steps
EPSILON = 0.15  # the share of random moves in the games sampled: a search meets bad lines too


@dataclass(frozen=True)
class Samples:
    """Positions of one deck, with what the table says of them."""

    deck: Deck
    features: Features  # for each position
    points: Floats  # 1, 1/2 or 0
    scores: Floats  # further from 0 the nearer the end, so that a bot that is ahead makes progress

    def batch(self, random: np.random.Generator) -> Words:
        return random.integers(len(self.points), size=BATCH)


def train(
    decks: Sequence[DeckLike] = DECKS, positions: int = POSITIONS, steps: int = STEPS, seed: int = 0
) -> Network:
    """Learn from so many `positions` of each deck, in so many `steps` of gradient descent."""
    check_range("positions", positions, 1, 2_000_000)
    check_range("steps", steps, 1, 10_000_000)
    check_seed(seed)
    if not (parsed := [Deck.parse(deck) for deck in decks]):
        raise KibitzError("name at least one deck to learn from")
    for deck in parsed:
        solve(deck)  # here, where a refusal comes first and progress is shown
    tasks = [(deck.spec, positions, derive(seed, index)) for index, deck in enumerate(parsed)]
    datasets = []
    with progress.task("Collecting samples", len(parsed)) as advance:
        for samples in distribute(_collect, tasks):
            datasets.append(samples)
            advance(1)
    cards, head, output = fit_network(datasets, steps, np.random.default_rng(seed))
    return Network(cards, head, output, fit_linear(datasets))


def epsilon_greedy_game(
    table: Table, rng: Rng, epsilon: float = 0.0
) -> Iterator[tuple[Position, list[tuple[int, Value]]]]:
    """One game's positions and their moves. It starts from a deal or a random opening."""
    deck = table.deck
    position = (
        random_walk(deck.start(), rng.below(4), rng) if rng.below(3) else random_deal(deck, rng)
    )
    seen = set()
    while position not in seen and (moves := table.moves(position)):
        seen.add(position)
        yield position, moves
        best = [move for move, value in moves if value == moves[0][1]]
        position = position.play(rng.choice(position.moves() if rng.random() < epsilon else best))


def collect_samples(table: Table, count: int, rng: Rng) -> Samples:
    """Where each move leads, in games that are mostly well played."""
    deck, order = table.deck, order_of(table.deck)
    features = np.zeros((count, deck.size, COUNTS + 1), np.uint8)
    labels: list[tuple[float, float]] = []
    while len(labels) < count:
        for position, moves in epsilon_greedy_game(table, rng, EPSILON):
            for move, value in moves[: count - len(labels)]:
                extract_features(order, board_of(position.play(move)), features[len(labels)])
                nearness = exp(-(value.distance or 0) / (2 * deck.size))
                labels.append((1 - points(value), (1 - 2 * points(value)) * (1 + 4 * nearness)))
    return Samples(deck, features, *np.array(labels, np.float32).T)


def _collect(task: tuple[str, int, int]) -> Samples:
    deck, count, seed = task
    return collect_samples(solve(deck), count, Rng(seed))


def fit_network(datasets: list[Samples], steps: int, random: np.random.Generator) -> list[Floats]:
    """Adam with weight decay, each step on a batch from each of a few decks."""
    spreads = {"cards": 0.3, "head": 0.08, "output": 0.1}
    weights = [random.normal(0, s, SHAPES[name]).astype(np.float32) for name, s in spreads.items()]
    optimisers = [Adam(array.shape) for array in weights]
    turns, warm_up = cycle(datasets), min(WARM_UP, steps / 10)
    with progress.task("Training", steps) as advance:
        for step in range(steps):
            batches = [(samples, samples.batch(random)) for samples in islice(turns, DECKS_A_STEP)]
            parts = in_threads(lambda batch: batch_gradients(weights, *batch), batches)
            gradients = [np.sum(part, axis=0) for part in zip(*parts, strict=True)]
            rate = RATE * min(1, (step + 1) / warm_up) * (1 + cos(pi * step / steps)) / 2
            for weight, adam, gradient in zip(weights, optimisers, gradients, strict=True):
                weight -= rate * (adam.step(gradient) + DECAY * weight)
            advance(1)
    return weights


def batch_gradients(weights: list[Floats], samples: Samples, batch: Words) -> tuple[Floats, ...]:
    """The gradient of the loss over some positions, for each array of weights."""
    (cards, head, output), size = weights, samples.deck.size
    lookups = lookup_tables(cards, head, output, size)
    gradients = Lookups(*map(np.zeros_like, lookups))
    examples = samples.features[batch], samples.points[batch], samples.scores[batch]
    backpropagate(*examples, lookups, Activations.blank(size), gradients, Activations.blank(size))
    return weight_gradients(gradients, size)


def fit_linear(datasets: list[Samples]) -> Floats:
    """The simpler learner: by least squares, what a card in hand is worth between tricks."""
    sums, scores = [], []
    for samples in datasets:
        places = samples.features[..., COUNTS] // 2
        between_tricks = (places != PILE).all(1)
        signs = (places == HAND).astype(np.float32) - (places == OPPONENT)
        sums.append(signs[between_tricks] @ card_features(samples.deck))
        scores.append(samples.scores[between_tricks])
    # In one deck some features follow from the others, and rounding must not tell them apart.
    fit = np.linalg.lstsq(np.vstack(sums), np.concatenate(scores), rcond=1e-4)[0]
    return np.asarray(fit, np.float32)
