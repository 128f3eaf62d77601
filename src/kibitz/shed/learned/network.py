"""The learned evaluation's weights. They serve decks of every size and shape.

Each card's features are counts of other cards (see `evaluation`). A set of weights for each kind of
card turns those into the card's units. Their means and maxima over the cards feed the head's hidden
units, which give the score. In large decks the network gives way to a linear learner's card values.
"""

from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from kibitz.core.files.formats import Format
from kibitz.core.learning.weights import JsonWeights, Source
from kibitz.shed.learned.evaluation import (
    COUNTS,
    FEATURES,
    HEAD,
    KINDS,
    WIDTH,
    Activations,
    Evaluator,
    Floats,
    Lookups,
)
from kibitz.shed.rules.position import Deck

FILE = "network.v1.json"
ALL_NETWORK, NO_NETWORK = 20, 40
SHAPES = {
    "cards": (KINDS, 2 * COUNTS + 1, WIDTH),  # each count in two encodings, then a bias
    "head": (2 * WIDTH + 2 * KINDS + 1, HEAD),  # means, maxima, the count of each kind, a bias
    "output": (HEAD,),
    "linear": (5,),
}
STORE = JsonWeights(
    game="shed",
    shipped=Path(__file__).parent,
    features=FEATURES,
    shapes=SHAPES,
    unhashed="1cd3c4c3c0fcc23f",
    format=Format("kibitz-shed-network", 1, "a Shed network"),
)


def encode(counts: Any, size: int) -> tuple[Floats, Floats]:
    """Counts as shares of the deck, and in a form that tells 0 from 1 from 2 in any deck."""
    counts = counts.astype(np.float32)
    return counts / np.float32(size), 1 / (1 + counts)


def card_features(deck: Deck) -> Floats:
    """For each card, what the linear learner weighs to find its worth."""
    counts = np.array([[mask.bit_count() for mask in side] for side in (deck.below, deck.above)])
    return np.vstack([*encode(counts, deck.size), np.ones(deck.size, np.float32)]).T


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """An evaluation of Shed positions, as `train` makes it."""

    cards: Floats
    head: Floats
    output: Floats
    linear: Floats  # what a card is worth, as weights of its `card_features`

    @staticmethod
    def load(path: str | PathLike[str]) -> "Network":
        """Read what `save` wrote."""
        return Network(**STORE.read(Path(path)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the weights as JSON, to four decimal places."""
        STORE.write(Path(path), vars(self))

    def card_values(self, deck: Deck) -> Floats:
        """What each card is worth in a hand, to the linear learner."""
        card_values: Floats = (card_features(deck) * self.linear).sum(1)
        return card_values

    def evaluator(self, deck: Deck) -> Evaluator:
        """What the compiled search needs for a deck, with working space of its own."""
        features = np.zeros((deck.size, COUNTS + 1), np.uint8)
        lookups, card_values = _prepared(self, deck)
        return Evaluator(
            lookups, network_share(deck.size), card_values, features, Activations.blank(deck.size)
        )


_networks: dict[Source, Network] = {}


def network_from(source: Source = "shipped") -> Network:
    """The weights that ship with Kibitz, or those that `kibitz shed train` last saved."""
    if source == "shipped" and source in _networks:
        return _networks[source]
    weights = STORE.load(FILE, source, "kibitz shed train")
    # The same object while the file is unchanged, since its look-up tables are kept by identity.
    if source not in _networks or _networks[source].cards is not weights["cards"]:
        _networks[source] = Network(**weights)
    return _networks[source]


def network_share(size: int) -> float:
    """The network's share of a score. Far past the decks that it learned from, it misleads."""
    return min(1.0, max(0.0, (NO_NETWORK - size) / (NO_NETWORK - ALL_NETWORK)))


@lru_cache(maxsize=16)
def _prepared(network: Network, deck: Deck) -> tuple[Lookups, Floats]:
    lookups = lookup_tables(network.cards, network.head, network.output, deck.size)
    return lookups, network.card_values(deck)


def lookup_tables(cards: Floats, head: Floats, output: Floats, size: int) -> Lookups:
    """Weights as look-up tables for decks of one size."""
    share, nearness = (form[:, None] for form in encode(np.arange(size + 1), size))

    def by_count(weights: Floats) -> Floats:
        of_share, of_nearness = np.split(weights[..., :-1, None, :], 2, axis=-3)
        table: Floats = share * of_share + nearness * of_nearness
        table[..., 0, :, :] += weights[..., -1:, :]  # the bias is added to the first count's rows
        return table

    pooling = np.stack([head[:WIDTH] / np.float32(size), head[WIDTH : 2 * WIDTH]])
    return Lookups(by_count(cards), by_count(head[2 * WIDTH :]), pooling, output)


def weight_gradients(gradients: Lookups, size: int) -> tuple[Floats, Floats, Floats]:
    """The transpose of `lookup_tables`: gradients in its tables, as gradients in the weights."""
    share, nearness = encode(np.arange(size + 1), size)

    def by_weight(table: Floats) -> Floats:
        bias = table[..., :1, :, :].sum(-2)
        return np.concatenate([share @ table, nearness @ table, bias], axis=-2)

    head = np.vstack(
        [gradients.head[0] / np.float32(size), gradients.head[1], by_weight(gradients.totals)]
    )
    return by_weight(gradients.cards), head, gradients.output
