"""Teaching the evaluation from solved decks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import cos, exp, pi

import numpy as np
from numpy.typing import NDArray

from kibitz.core import progress
from kibitz.core.chance import Rng, check_seed
from kibitz.core.errors import KibitzError, check_range
from kibitz.shed.advice import points
from kibitz.shed.boards import board_of, order_of
from kibitz.shed.deck import Deck, DeckLike
from kibitz.shed.evaluation import COUNTS, HAND, KINDS, OPPONENT, PILE, WIDTH, Floats, describe
from kibitz.shed.network import ODDS, SHAPES, Network, encode
from kibitz.shed.position import Position
from kibitz.shed.setups import deal, wander
from kibitz.shed.table import Table, solve
from kibitz.shed.tricks import traits
from kibitz.shed.value import Value

DECKS = (
    *("8", "11", "12", "15"),
    *("6-5", "8-4", "4-4-4", "3-3-3-2", "5-4+trump3", "3-3-2+trump3+lowjoker", "6-3+low2"),
    *("5-4+highjoker", "6-5/relaxed", "4-4-3/relaxed", "4-4+trump3/relaxed"),
    *("3-3-2+trump3+lowjoker/relaxed", "2-2-2-2+trump3+lowjoker/relaxed", "6-3+low2/relaxed"),
)
POSITIONS, STEPS = 60_000, 30_000
BATCH = 256
RATE = 0.006
STRAY = 0.15  # the share of random moves in the games studied: a search meets bad lines too
HASTE = 0.15  # how much the distance counts beside the result

Weights = dict[str, Floats]


@dataclass(frozen=True)
class Lessons:
    """Positions of one deck, with what the table says of them."""

    deck: Deck
    described: NDArray[np.uint8]  # [position, card, counts and then kind]
    points: Floats  # 1, 1/2 or 0
    scores: Floats  # further from 0 the nearer the end, so that a bot that is ahead makes progress


def train(
    decks: Sequence[DeckLike] = DECKS, positions: int = POSITIONS, steps: int = STEPS, seed: int = 0
) -> Network:
    """Learn from so many `positions` of each deck, in so many `steps` of gradient descent."""
    check_range("positions", positions, 1, 2_000_000)
    check_range("steps", steps, 1, 10_000_000)
    check_seed(seed)
    if not (parsed := [Deck.parse(deck) for deck in decks]):
        raise KibitzError("name at least one deck to learn from")
    rng, course = Rng(seed), []
    with progress.task("Studying solved decks", len(parsed)) as advance:
        for deck in parsed:
            course.append(study(solve(deck), positions, rng))
            advance(1)
    return Network(**descend(course, steps, np.random.default_rng(seed)), linear=fit_linear(course))


def well_played(
    table: Table, rng: Rng, stray: float = 0.0
) -> Iterator[tuple[Position, list[tuple[int, Value]]]]:
    """One game's positions and their moves. It starts from a deal or a random opening."""
    deck = table.deck
    position = wander(deck.start(), rng.below(4), rng) if rng.below(3) else deal(deck, rng)
    seen = set()
    while position not in seen and (moves := table.moves(position)):
        seen.add(position)
        yield position, moves
        best = [move for move, value in moves if value == moves[0][1]]
        position = position.play(rng.choice(position.moves() if rng.random() < stray else best))


def study(table: Table, count: int, rng: Rng) -> Lessons:
    """Where each move leads, in games that are mostly well played."""
    deck, order = table.deck, order_of(table.deck)
    described = np.zeros((count, deck.size, COUNTS + 1), np.uint8)
    labels: list[tuple[float, float]] = []
    while len(labels) < count:
        for position, moves in well_played(table, rng, STRAY):
            for move, value in moves[: count - len(labels)]:
                describe(order, board_of(position.play(move)), described[len(labels)])
                nearness = exp(-(value.distance or 0) / (2 * deck.size))
                labels.append((1 - points(value), (1 - 2 * points(value)) * (1 + 4 * nearness)))
    return Lessons(deck, described, *np.array(labels, np.float32).T)


def descend(course: list[Lessons], steps: int, random: np.random.Generator) -> Weights:
    """Adam (Kingma and Ba, 2015), on a batch from each deck in turn."""
    spreads = {"cards": 0.3, "head": 0.12, "output": 0.15}
    weights = {k: random.normal(0, s, SHAPES[k]).astype(np.float32) for k, s in spreads.items()}
    means = {name: np.zeros_like(array) for name, array in weights.items()}
    squares = {name: np.zeros_like(array) for name, array in weights.items()}
    with progress.task("Training", steps) as advance:
        for step in range(steps):
            lessons = course[step % len(course)]
            batch = random.integers(len(lessons.points), size=BATCH)
            rate = RATE * min(1, (step + 1) / 300) * (1 + cos(pi * step / steps)) / 2
            for name, slope in gradients(weights, lessons, batch)[1].items():
                means[name] += 0.05 * (slope - means[name])
                squares[name] += 0.005 * (slope * slope - squares[name])
                weights[name] -= rate * means[name] / (np.sqrt(squares[name]) + 1e-6)
            advance(1)
    return weights


def gradients(
    weights: Weights, lessons: Lessons, batch: NDArray[np.int64]
) -> tuple[Floats, Weights]:
    """The network's outputs for some positions, and the slope of the mean loss in each weight.

    The loss is the cross-entropy of the result, plus `HASTE` / 2 times the score's squared error.
    """
    size = lessons.deck.size
    described = lessons.described[batch].transpose(1, 0, 2).reshape(-1, COUNTS + 1)
    kinds = described[:, COUNTS]
    rows = [np.flatnonzero(kinds == kind) for kind in range(KINDS)]
    inputs = [_inputs(described[cards, :COUNTS], size) for cards in rows]
    flat = np.empty((len(kinds), WIDTH), np.float32)
    for cards, features, layer in zip(rows, inputs, weights["cards"], strict=True):
        flat[cards] = features @ layer
    units = np.maximum(flat, 0, out=flat).reshape(size, len(batch), WIDTH)
    peaks = units.max(0)
    tally = np.stack([np.bincount(cards % len(batch), minlength=len(batch)) for cards in rows], 1)
    pooled = np.hstack([units.mean(0), peaks, _inputs(tally, size)])
    hidden = np.maximum(pooled @ weights["head"], 0)
    outputs = hidden @ weights["output"]

    chances = (1 + np.tanh(ODDS * outputs / 2)) / 2
    errors = ODDS * (chances - lessons.points[batch]) + HASTE * (outputs - lessons.scores[batch])
    by_output = errors / len(batch)
    by_hidden = np.outer(by_output, weights["output"]) * (hidden > 0)
    by_mean, by_peak = (by_hidden @ weights["head"][at : at + WIDTH].T for at in (0, WIDTH))
    by_unit = ((units == peaks) * by_peak + by_mean / size).reshape(-1, WIDTH) * (flat > 0)
    return outputs, {
        "cards": np.stack([x.T @ by_unit[cards] for cards, x in zip(rows, inputs, strict=True)]),
        "head": pooled.T @ by_hidden,
        "output": hidden.T @ by_output,
    }


def _inputs(counts: NDArray[np.integer], size: int) -> Floats:
    return np.hstack([*encode(counts, size), np.ones((len(counts), 1), np.float32)])


def fit_linear(course: list[Lessons]) -> Floats:
    """The simpler learner: by least squares, what a card in hand is worth between tricks."""
    sums, scores = [], []
    for lessons in course:
        places = lessons.described[..., COUNTS] // 2
        between_tricks = (places != PILE).all(1)
        signs = (places == HAND).astype(np.float32) - (places == OPPONENT)
        sums.append(signs[between_tricks] @ traits(lessons.deck))
        scores.append(lessons.scores[between_tricks])
    return np.linalg.lstsq(np.vstack(sums), np.concatenate(scores))[0].astype(np.float32)
