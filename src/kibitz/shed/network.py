"""The learned evaluation's weights. They serve decks of every size and shape.

Each card is described by counts of other cards (see `evaluation`). One layer, with its own weights
for each kind of card, turns those into units. Their means and maxima over the cards feed a second
layer, and that gives the score.
"""

import json
from dataclasses import dataclass, fields
from functools import cache, lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from kibitz.core.errors import StorageError, quote
from kibitz.core.storage import write_text
from kibitz.core.text import parse_object, read_text
from kibitz.shed.evaluation import COUNTS, HEAD, KINDS, WIDTH, Floats, Tables

FORMAT, VERSION = "kibitz-shed-network", 1
SHIPPED = Path(__file__).with_name("network.json")
ODDS = 2.0  # an output of 1 means log-odds of winning of this much
LARGEST_WEIGHT = 100
SHAPES = {
    "cards": (KINDS, 2 * COUNTS + 1, WIDTH),  # each count in two encodings, then a bias
    "head": (2 * WIDTH + 2 * KINDS + 1, HEAD),  # means, maxima, the tally of kinds, a bias
    "output": (HEAD,),
    "linear": (5,),
}


def encode(counts: Any, size: int) -> tuple[Floats, Floats]:
    """Counts as shares of the deck, and in a form that tells 0 from 1 from 2 in any deck."""
    counts = counts.astype(np.float32)
    return counts / np.float32(size), 1 / (1 + counts)


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """An evaluation of Shed positions, as `train` makes it."""

    cards: Floats
    head: Floats
    output: Floats
    linear: Floats  # the simpler learner that it is graded beside: weights of `tricks.traits`

    @staticmethod
    @cache
    def shipped() -> "Network":
        """The one that the bots use."""
        return Network.load(SHIPPED)

    @staticmethod
    def load(path: str | PathLike[str]) -> "Network":
        """Read what `save` wrote."""
        name = quote(str(path))
        stored = parse_object(read_text(path), name)
        if (stored.get("format"), str(stored.get("version"))) != (FORMAT, str(VERSION)):
            raise StorageError(f"{name} is not a Shed network of format version {VERSION}")
        try:
            with np.errstate(over="ignore"):
                arrays = {k: np.array(stored[k], np.float32).reshape(SHAPES[k]) for k in SHAPES}
        except (KeyError, TypeError, ValueError, OverflowError):
            raise StorageError(f"{name} is damaged: weights are missing or misshapen") from None
        if not all((abs(array) <= LARGEST_WEIGHT).all() for array in arrays.values()):
            raise StorageError(f"{name} is damaged: it has weights over {LARGEST_WEIGHT}")
        return Network(**arrays)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the weights as JSON, to four decimal places."""
        stored: dict[str, Any] = {"format": FORMAT, "version": VERSION}
        for field in fields(self):
            stored[field.name] = getattr(self, field.name).astype(float).round(4).ravel().tolist()
        write_text(Path(path), json.dumps(stored, separators=(",", ":")) + "\n")

    def tables(self, size: int) -> Tables:
        """What the compiled evaluation needs for a deck of this size, with fresh scratch space."""
        described, tally = np.zeros((size, COUNTS + 1), np.uint8), np.zeros(KINDS, np.int64)
        sums, peaks, hidden = (np.zeros(width, np.float32) for width in (WIDTH, WIDTH, HEAD))
        return Tables(*_lay_out(self, size), self.output, described, tally, sums, peaks, hidden)


@lru_cache(maxsize=16)
def _lay_out(network: Network, size: int) -> tuple[Floats, Floats, Floats]:
    share, nearness = (form[:, None] for form in encode(np.arange(size + 1), size))

    def by_count(weights: Floats) -> Floats:
        of_share, of_nearness = np.split(weights[..., :-1, None, :], 2, axis=-3)
        table: Floats = share * of_share + nearness * of_nearness
        table[..., 0, :, :] += weights[..., -1:, :]  # the bias rides on the first count
        return table

    means, maxima, tally = np.split(network.head, [WIDTH, 2 * WIDTH])
    return by_count(network.cards), by_count(tally), np.stack([means / np.float32(size), maxima])
