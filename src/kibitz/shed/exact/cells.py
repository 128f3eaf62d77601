"""The solver for any deck, on vectors: `general`, with the four lowest cards in their lanes.

A stage is all the slabs whose talon has so many of the higher cards, and it needs only the stage
before. Its lanes add up to four low cards to a talon. So it completes the table's talons of its own
size, and holds some of the next four sizes, which are kept until those are complete too.
"""

from collections.abc import Iterator
from functools import cached_property
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.files.block_file import Part
from kibitz.core.native.bits import extract
from kibitz.core.runtime.progress import Advance
from kibitz.shed.exact.cell_kernels import Rules, Stage, copy_scores, settle
from kibitz.shed.exact.general import allowed_on_piles, by_size, settle_in_threads
from kibitz.shed.exact.general_kernels import lay_out
from kibitz.shed.exact.solver import Masks, Scope, Scores, Solver, positions, subsets
from kibitz.shed.exact.sweep.simd import BYTE_WIN, LANES, LOW_CARDS
from kibitz.shed.exact.sweep.vectors import (
    BYTES,
    LOW,
    LOW_HAND,
    LOW_OPPONENT,
    LOW_PILE,
    LOW_TALON,
    OUTCOMES,
    SCORES,
    mask,
    new_vectors,
    on_pile,
    swapped,
    vector_bytes,
    vectors_of,
)
from kibitz.shed.exact.symmetry import Symmetry, symmetry_of
from kibitz.shed.exact.value import LOSS, WIN, as_stored

Lanes = NDArray[np.bool_]

CELL_WORK = 30  # a pass over a cell takes as long as one over so many of `general`'s positions
MOST_CARDS_IN_BYTES = 14  # larger decks would too often outgrow them, and have to start again


class Cells(Solver):
    name = "cells"
    checkpoint_layout = 2

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        small = scope.deck.size <= MOST_CARDS_IN_BYTES
        self._kind = OUTCOMES if scope.outcome_only else BYTES if small else SCORES

    @property
    def lanes(self) -> float:
        """How many lanes the cells have, counting those that no legal position uses."""
        return int(LANES) * positions(self.scope.deck, self.scope.talon, LOW_CARDS)

    def estimate(self) -> tuple[float, float]:
        deck, talon = self.scope.deck, self.scope.talon
        cells, endgames = self.lanes / LANES, positions(deck, 0, LOW_CARDS)
        higher = (talon >> LOW_CARDS).bit_count()
        kept = cells * min(1.0, 2.1 / (higher + 1) ** 0.5)  # the two largest stages
        scores = 2.0**deck.size * 1.5 ** talon.bit_count()
        seconds = (1.5e-9 * cells + 5e-9 * endgames) * vector_bytes(self._kind) + 1e-8 * scores
        widest = OUTCOMES if self.scope.outcome_only else SCORES
        return seconds, vector_bytes(widest) * kept + 2 * scores

    def order(self) -> Masks:
        return np.concatenate(by_size(self.scope.talon))

    def stages(self, done: int, carried: Part | None, advance: Advance) -> Iterator[NDArray[Any]]:
        """With nothing `carried`, the stages done are solved again, but not yielded again."""
        if carried is not None:
            self._widen()
        sizes = self.scope.talon.bit_count()
        layers = np.cumsum([0, *(comb(sizes, size) for size in range(sizes + 1))])
        ends, first = self.offsets[layers], int(np.searchsorted(layers, done))
        stages, scores = self._lay_out(), np.zeros(ends[-1], np.int16)
        cells = [len(stage.cells) for stage in stages]
        for size in range(sizes + 1):
            stage, end = stages[min(size, len(stages) - 1)], ends[min(size + LOW_CARDS, sizes) + 1]
            kept = [stage.cells.view(np.uint8).ravel(), scores[ends[size + 1] : end].view(np.uint8)]
            if carried is not None and size < first:
                advance(sum(cells[size : size + 1]) / sum(cells))
                if size == first - 1:
                    kept[0][:] = carried.read(0, len(kept[0]))
                    kept[1][:] = carried.read(len(kept[0]))
            elif size < len(stages):
                self._solve(stage, stages[size - 1], _scaled(advance, 1 / sum(cells)))
                if self._outgrows_bytes(self._copy(stage, self._talons[size], scores)):
                    self._widen()
                    rest = _scaled(advance, sum(cells[size + 1 :]) / sum(cells))
                    yield from self.stages(layers[max(size, first)], None, rest)
                    return
            # A solve in bytes is quick enough to do again, so it saves only a placeholder.
            self._carried = [np.zeros(1, BYTES)] if self._kind == BYTES else kept
            if size >= first:
                yield as_stored(scores[ends[size] : ends[size + 1]], self.scope.outcome_only)

    def carry(self) -> Iterator[NDArray[Any]]:
        return iter(self._carried)

    def _lay_out(self) -> list[Stage]:
        """Every stage. They take turns in two arrays, since fresh memory is slow to touch."""
        cards, allowed, laid_out = self._rules.cards, self._rules.allowed, []
        for size, talons in enumerate(map(self._solved_of, self._talons)):
            starts = np.empty((len(talons), cards + 1 >> size), np.int64)
            laid_out.append((talons, starts, lay_out(talons, cards, allowed, starts)))
        lengths = [length for _, _, length in laid_out]
        rooms = [new_vectors(max(lengths[turn::2], default=0), self._kind) for turn in range(2)]
        return [
            Stage(talons, starts, rooms[size % 2][:length])
            for size, (talons, starts, length) in enumerate(laid_out)
        ]

    def _solve(self, stage: Stage, earlier: Stage, advance: Advance) -> None:
        def work(slabs: Masks, passes: int, fresh: bool) -> int:
            pick_ups = new_vectors(stage.starts.shape[1], self._kind)
            return settle(self._rules, stage, earlier, pick_ups, slabs, passes, fresh)

        positions = CELL_WORK * len(stage.cells)
        settle_in_threads(work, len(stage.talons), positions, _scaled(advance, 1 / CELL_WORK))

    def _copy(self, stage: Stage, talons: Masks, scores: Scores) -> int:
        rows = np.searchsorted(subsets(self.scope.talon >> LOW_CARDS), talons)
        starts, scratch = self._starts[rows], np.empty(LANES, np.int16)
        return copy_scores(self._rules, stage, talons, starts, self._table_lanes, scores, scratch)

    def _solved_of(self, talons: Masks) -> Masks:
        """The talons that are solved as they are: way 0 exchanges no suits."""
        return talons.compress(self._symmetry.ways[talons] == 0)

    def _outgrows_bytes(self, plies: int) -> bool:
        """A win too long for a byte passes through one within a trick of the longest that fits."""
        return self._kind == BYTES and plies > 2 * (BYTE_WIN - 1) - self.scope.deck.size - 4

    def _widen(self) -> None:
        if self._kind == BYTES:
            self._kind = SCORES
            vars(self).pop("_rules", None)

    @cached_property
    def _talons(self) -> list[Masks]:
        return by_size(self.scope.talon >> LOW_CARDS)

    @cached_property
    def _symmetry(self) -> Symmetry:
        return symmetry_of(self.scope.deck, self.scope.talon, LOW_CARDS)

    @cached_property
    def _starts(self) -> Masks:
        """Where the table's layers start: a row for each slab, and a column for each low talon."""
        return self.starts().reshape(-1, 1 << (self.scope.talon & LOW).bit_count())

    @cached_property
    def _table_lanes(self) -> Masks:
        """The `lanes` of `copy_scores`."""
        rows = []
        for lane in np.flatnonzero(LOW_PILE | LOW_TALON & ~(self.scope.talon & LOW) == 0).tolist():
            talon, hand = int(LOW_TALON[lane]), int(LOW_HAND[lane])
            column, step = extract(talon, self.scope.talon), LOW + 1 >> talon.bit_count()
            rows.append((lane, column, extract(hand, LOW ^ talon), step))
        return np.array(rows)

    @cached_property
    def _rules(self) -> Rules:
        deck = self.scope.deck
        allowed = np.maximum(allowed_on_piles(deck, range(LOW_CARDS)), 0)[LOW_PILE]
        allowed &= LOW_HAND | LOW_TALON & (self.scope.talon & LOW) | ~LOW
        playable = allowed >> np.arange(deck.size)[:, None] & 1 > 0
        rounds = np.array([*_rounds(playable[:LOW_CARDS])])
        has_won = LOW_HAND | LOW_TALON | (0 if deck.normal_play else LOW_PILE) == 0
        has_lost = (LOW_OPPONENT | LOW_TALON == 0) & deck.normal_play
        masks = [np.zeros(LANES), mask(LOW_PILE > 0), mask(has_won), np.where(has_lost, LOSS, WIN)]
        slabs = np.zeros(1 << deck.size - LOW_CARDS, np.int64)
        for talons in self._talons:
            images = self._symmetry.images[self._symmetry.ways[talons], talons]
            slabs[talons] = np.searchsorted(self._solved_of(talons), images)
        return Rules(
            deck.cards >> LOW_CARDS,
            deck.normal_play,
            allowed_on_piles(deck, range(LOW_CARDS, deck.size)),
            vectors_of(masks, self._kind),
            vectors_of(mask(playable[LOW_CARDS:]), self._kind),
            rounds.any(axis=2) @ (1 << np.arange(LOW_CARDS)),
            vectors_of(mask(rounds.reshape(-1, LANES)), self._kind),
            self._symmetry,
            slabs,
        )


def _scaled(advance: Advance, by: float) -> Advance:
    return lambda amount: advance(by * amount)


def _rounds(playable: Lanes) -> Iterator[Lanes]:
    """For each round and low card, the lanes in which to try that card.

    A card is tried only once the lane that it leads to is complete. A round goes from the highest
    card down, so one round is enough unless a lower card can follow a higher one.
    """
    untried = playable.copy()
    while untried.any():
        tried = np.zeros_like(untried)
        for card in reversed(range(LOW_CARDS)):
            waiting: NDArray[Any] = np.asarray(untried.any(axis=0))
            tried[card] = untried[card] & ~on_pile(swapped(waiting), card)
            untried[card] &= ~tried[card]
        yield tried
