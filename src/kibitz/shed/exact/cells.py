"""The solver for any deck, on vectors: `general`, with the four lowest cards in their lanes.

A stage is all the talons with so many of the other cards, and needs only the last stage. It
completes the table's talons of that size, and has parts of the next four sizes, which wait.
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
from kibitz.shed.exact.cell_kernels import LOW, Rules, Stage, copy_scores, settle
from kibitz.shed.exact.general import allowed_on_piles, by_size, settle_in_threads
from kibitz.shed.exact.general_kernels import lay_out
from kibitz.shed.exact.solver import PER_BYTE, Masks, Scope, Scores, Solver, positions
from kibitz.shed.exact.sweep.simd import BYTE_WIN, HAND, LANES, LOW_CARDS, OPPONENT, PILE, TALON
from kibitz.shed.exact.sweep.vectors import (
    BYTES,
    OUTCOMES,
    PLACE,
    SCORES,
    Vectors,
    as_bytes,
    new_vectors,
    on_pile,
    store,
    swapped,
    vector_bytes,
)
from kibitz.shed.exact.symmetry import Symmetry, symmetry_of
from kibitz.shed.exact.value import LOSS, WIN, pack_outcomes

Lanes = NDArray[np.bool_]

CELL_WORK = 30  # a pass over a cell takes as long as one over so many of `general`'s positions
MOST_CARDS_IN_BYTES = 14  # larger decks would too often outgrow them, and have to start again
# By lane, the low cards in each place.
_HAND, _OPPONENT, _PILE, _TALON = (
    (1 << np.arange(LOW_CARDS)) @ (place == PLACE) for place in (HAND, OPPONENT, PILE, TALON)
)


class Cells(Solver):
    name = "cells"
    checkpoint_layout = 2

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        small = scope.deck.size <= MOST_CARDS_IN_BYTES
        self._kind = OUTCOMES if scope.outcome_only else BYTES if small else SCORES

    @property
    def lanes(self) -> float:
        """In all cells. Some are piles that cannot be built, or talons outside the scope."""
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
        # Checkpoints of bytes, or of `general`, are of other types. Their stages are solved again.
        if carried is not None and carried.dtype != np.uint8:
            carried = None
        if carried is not None:
            self._widen()
        sizes = self.scope.talon.bit_count()
        layers = np.cumsum([0, *(comb(sizes, size) for size in range(sizes + 1))])
        ends, first = self.offsets[layers], int(np.searchsorted(layers, done))
        stages, scores = self._lay_out(), np.zeros(ends[-1], np.int16)
        cells = [len(stage.cells) for stage in stages]
        for size in range(sizes + 1):
            stage = stages[min(size, len(stages) - 1)]
            end = ends[min(size + LOW_CARDS, sizes) + 1]
            waiting = scores[ends[size + 1] : end]
            kept = [each.view(np.uint8).ravel() for each in (stage.cells, waiting)]
            if carried is not None and size < first:
                advance(sum(cells[size : size + 1]) / sum(cells))
                if size == first - 1:
                    kept[0][:], kept[1][:] = (
                        carried.read(0, len(kept[0])),
                        carried.read(len(kept[0])),
                    )
            elif size < len(stages):
                self._solve(stage, stages[size - 1], _scaled(advance, 1 / sum(cells)))
                self._copy(stage, self._talons[size], scores)
                if self._kind == BYTES and self._outgrow_bytes(scores[ends[size] : end]):
                    self._widen()
                    rest = _scaled(advance, sum(cells[size + 1 :]) / sum(cells))
                    yield from self.stages(layers[max(size, first)], None, rest)
                    return
            self._carried = [np.zeros(1, BYTES)] if self._kind == BYTES else kept
            if size >= first:
                yield self._as_stored(scores[ends[size] : ends[size + 1]])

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
        def work(layers: Masks, passes: int, fresh: bool) -> int:
            pick_ups = new_vectors(stage.starts.shape[1], self._kind)
            return settle(self._rules, stage, earlier, pick_ups, layers, passes, fresh)

        settle_in_threads(
            work,
            len(stage.talons),
            CELL_WORK * len(stage.cells),
            _scaled(advance, 1 / CELL_WORK),
        )

    def _copy(self, stage: Stage, talons: Masks, scores: Scores) -> None:
        rows = [extract(talon, self.scope.talon >> LOW_CARDS) for talon in talons.tolist()]
        starts, scratch = self._starts[rows], np.empty(LANES, np.int16)
        copy_scores(self._rules, stage, talons, starts, self._table_lanes, scores, scratch)

    def _solved_of(self, talons: Masks) -> Masks:
        """The first way is the empty talon's, which exchanges nothing."""
        return talons.compress(self._symmetry.ways[talons] == 0)

    def _as_stored(self, scores: Scores) -> NDArray[Any]:
        if not self.scope.outcome_only:
            return scores
        pack_outcomes(scores, packed := np.empty(len(scores) // PER_BYTE, np.uint8))
        return packed

    def _outgrow_bytes(self, scores: Scores) -> bool:
        """On its way to the end, too long a win comes within a trick of the longest that fits."""
        limit = WIN - 2 * (BYTE_WIN - 1) + self.scope.deck.size + 4
        return bool(((scores != 0) & (np.abs(scores) < limit)).any())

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
        """Where the table's layers start: a row for each talon here, a column for each low one."""
        return self.starts().reshape(-1, 1 << (self.scope.talon & LOW).bit_count())

    @cached_property
    def _table_lanes(self) -> Masks:
        """What `copy_scores` needs."""
        lanes = np.flatnonzero((_PILE == 0) & (_TALON & ~(self.scope.talon & LOW) == 0)).tolist()
        rows = zip(lanes, _TALON[lanes].tolist(), _HAND[lanes].tolist(), strict=True)
        return np.array(
            [
                (
                    lane,
                    extract(talon, self.scope.talon),
                    extract(hand, LOW ^ talon),
                    LOW + 1 >> talon.bit_count(),
                )
                for lane, talon, hand in rows
            ]
        )

    @cached_property
    def _rules(self) -> Rules:
        deck = self.scope.deck
        allowed = np.maximum(allowed_on_piles(deck, range(LOW_CARDS)), 0)[_PILE]
        allowed &= _HAND | _TALON & (self.scope.talon & LOW) | ~LOW
        playable = allowed >> np.arange(deck.size)[:, None] & 1 > 0
        rounds = np.array([*_rounds(playable[:LOW_CARDS])])
        has_won = _HAND | _TALON | (0 if deck.normal_play else _PILE) == 0
        has_lost = (_OPPONENT | _TALON == 0) & deck.normal_play
        masks = [np.zeros(LANES), _mask(_PILE > 0), _mask(has_won), np.where(has_lost, LOSS, WIN)]
        layers = np.zeros(1 << deck.size - LOW_CARDS, np.int64)
        for talons in self._talons:
            images = self._symmetry.images[self._symmetry.ways[talons], talons]
            layers[talons] = np.searchsorted(self._solved_of(talons), images)
        return Rules(
            deck.cards >> LOW_CARDS,
            deck.normal_play,
            allowed_on_piles(deck, range(LOW_CARDS, deck.size)),
            self._vectors(np.array(masks)),
            self._vectors(_mask(playable[LOW_CARDS:])),
            rounds.any(axis=2) @ (1 << np.arange(LOW_CARDS)),
            self._vectors(_mask(rounds.reshape(-1, LANES))),
            self._symmetry,
            layers,
        )

    def _vectors(self, rows: NDArray[Any]) -> Vectors:
        vectors = new_vectors(len(rows), self._kind)
        for index, row in enumerate(rows):
            store(vectors, index, as_bytes(row) if self._kind == BYTES else row)
        return vectors


def _scaled(advance: Advance, by: float) -> Advance:
    return lambda amount: advance(by * amount)


def _mask(selected: Lanes) -> NDArray[Any]:
    return np.where(selected, WIN, -WIN)


def _rounds(playable: Lanes) -> Iterator[Lanes]:
    """By low card, the lanes in which to try it: each once the lane that it leads to is complete.

    A round goes from the highest card down, so one will do unless a lower can follow a higher.
    """
    untried = playable.copy()
    while untried.any():
        tried = np.zeros_like(untried)
        for card in reversed(range(LOW_CARDS)):
            waiting: NDArray[Any] = np.asarray(untried.any(axis=0))
            tried[card] = untried[card] & ~on_pile(swapped(waiting), card)
            untried[card] &= ~tried[card]
        yield tried
