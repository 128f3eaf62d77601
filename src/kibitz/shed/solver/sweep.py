"""The solver for one suit: which layers to solve when, and where their slices wait.

Talons are counted through with the highest card as the lowest bit. Its slices are the largest,
and so they wait least; all that wait at once are about a third more than the first layer's.
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import cached_property, partial
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.bits import members
from kibitz.core.machine import cores, in_threads
from kibitz.core.parts import Part
from kibitz.core.progress import Advance
from kibitz.shed.solver.cells import PLACE, Cells, new_cells, store
from kibitz.shed.solver.outcomes import pack_outcomes
from kibitz.shed.solver.passes import PAGE_BITS, Layer, clear, copy_scores, improve, leave_slices
from kibitz.shed.solver.plan import PER_BYTE, Masks, Scope, Solver, subsets
from kibitz.shed.solver.vectors import HAND, LANES, LOW_CARDS, OPPONENT, PILE, TALON
from kibitz.shed.value import WIN

LOW = (1 << LOW_CARDS) - 1
CELLS_PER_CALL = 2e6  # keeps a kernel's call short enough for Ctrl-C
CELLS_PER_STAGE = 1e8
LOOK_AHEAD = 32  # layers that may start before an earlier one, for each thread


class Sweep(Solver):
    """A layer is known here by its number in the order of solving."""

    name = "sweep"

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self._cards = scope.deck.size - LOW_CARDS
        self._talon = scope.talon & ~LOW
        self._stopping = threading.Event()

    def estimate(self) -> tuple[float, float]:
        talon, cards = self._talon.bit_count(), self._cards
        cell = LANES // 4 if self.scope.outcome_only else LANES * 2
        per_cell = 2e-8 if self.scope.outcome_only else 2.5e-7
        seconds = per_cell * 3.0**cards * ((4 / 3) ** talon + 4)  # endgames need the most passes
        share = sum((2 / 3) ** (cards + LOW_CARDS - 1 - card) / 3 for card in members(self._talon))
        return seconds, cell * (1.5 * share * 3.0**cards + 6 * 2.0**cards)

    def order(self) -> Masks:
        return (self._talons[:, None] | subsets(self.scope.talon & LOW)).ravel()

    def stages(self, done: int, carried: Part | None, advance: Advance) -> Iterator[NDArray[Any]]:
        work = 3.0 ** (self._cards - np.bitwise_count(self._talons))
        stage = (np.cumsum(work) - work) // CELLS_PER_STAGE
        bounds = [*np.unique(stage, return_index=True)[1].tolist(), len(work)]
        self._shares = work / work.sum()
        self._slices = _Slices(self._most_pages(), self.scope.outcome_only)
        if carried:
            self._restore(bounds[done], carried)
        advance(self._shares[: bounds[done]].sum())
        with ThreadPoolExecutor(cores()) as pool:
            try:
                for start, stop in pairwise(bounds[done:]):
                    yield self._stage(pool, start, stop, advance)
            finally:
                self._stopping.set()

    def carry(self) -> Iterator[NDArray[Any]]:
        for _, pages in sorted(self._slices.waiting.items()):
            yield from (self._slices.paged[batch] for batch in _batches(pages))

    def _restore(self, done: int, carried: Part) -> None:
        sizes = {key: size for n in range(done) for key, size in self._outputs(n).items()}
        paged, at = self._slices.paged, 0
        for key in sorted(key for key in sizes if key[0] >= done):
            self._slices.promised += sizes[key]
            for batch in _batches(self._slices.add(key, sizes[key])):
                end = at + len(batch) * paged.shape[1]
                paged[batch], at = carried.read(at, end).reshape(len(batch), -1), end

    def _stage(
        self, pool: ThreadPoolExecutor, start: int, stop: int, advance: Advance
    ) -> NDArray[Any]:
        """Solve a run of layers, each as soon as its slices and a thread are ready."""
        offsets = self.offsets[:: 1 << (self.scope.talon & LOW).bit_count()][start : stop + 1]
        offsets = (offsets - offsets[0]) // (PER_BYTE if self.scope.outcome_only else 1)
        scores = np.zeros(offsets[-1], np.uint8 if self.scope.outcome_only else np.int16)
        slices, threads, admitted = self._slices, cores(), start
        queued: dict[int, dict[tuple[int, int], int]] = {}
        running: dict[Future[None], int] = {}
        blockers: dict[int, set[int]] = {}  # for each layer not finished, the ones it waits for
        while admitted < stop or blockers:
            # Room is promised in order, so that an early layer never starves for a later one.
            while admitted < stop and len(blockers) < LOOK_AHEAD * threads:
                if not slices.promise(sum((outputs := self._outputs(admitted)).values())):
                    break
                sources = {admitted ^ 1 << bit for bit in members(admitted)}
                queued[admitted], blockers[admitted] = outputs, sources & blockers.keys()
                admitted += 1
            for number in [n for n in queued if not blockers[n]][: threads + 1 - len(running)]:
                own = scores[offsets[number - start] : offsets[number - start + 1]]
                job = partial(self._solve, number, self._pages(number, queued.pop(number)), own)
                running[pool.submit(copy_context().run, job, advance)] = number
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                future.result()
                del blockers[number := running.pop(future)]
                for waiting in blockers.values():
                    waiting.discard(number)
                for card in members(int(self._talons[number])):
                    slices.release((number, card))
        return scores

    def _outputs(self, number: int) -> dict[tuple[int, int], int]:
        """The slices that a layer leaves, by the layer and card that they are for: their pages."""
        talon, outputs = int(self._talons[number]), {}
        free = self._cards - talon.bit_count()
        for bit, card in enumerate(self._from_the_top):
            if not talon >> card & 1:
                above = (self.scope.deck.cards & ~talon) >> card + 1
                cells = 3 ** (free - 1 - above.bit_count()) << above.bit_count()
                outputs[number | 1 << bit, card] = _pages_for(cells)
        return outputs

    def _most_pages(self) -> int:
        """The most pages in use at once when layers are solved one by one, and a tenth more."""
        numbers = np.arange(len(self._talons))
        made, used = np.zeros_like(numbers), np.zeros_like(numbers)
        free = self.scope.deck.cards & ~LOW & ~self._talons
        for bit, card in enumerate(self._from_the_top):
            source = numbers[numbers >> bit & 1 == 0]
            below = np.bitwise_count(free[source] & (1 << card) - 1).astype(np.int64)
            pages = _pages_for(3**below << np.bitwise_count(free[source] >> card + 1))
            made[source] += pages
            used[source | 1 << bit] += pages
        return int(1.1 * (np.cumsum(made - used) + used).max())

    def _pages(self, number: int, outputs: dict[tuple[int, int], int]) -> dict[int, Masks]:
        """The pages of each slice that a layer reads or writes, by card."""
        waiting = self._slices.waiting
        pages = {card: waiting[number, card] for card in members(int(self._talons[number]))}
        return pages | {key[1]: self._slices.add(key, size) for key, size in outputs.items()}

    def _solve(
        self, number: int, pages: dict[int, Masks], table: NDArray[Any], advance: Advance
    ) -> None:
        layer = self._layer(int(self._talons[number]), pages)
        hands = 1 << layer.free
        clear(layer)
        passes, left = 0, float(self._shares[number])
        while self._run(improve, layer, max(1, hands // 2)):
            if (passes := passes + 1) > 10:  # a long layer: how long is unknown, but it moves
                advance(left / 20)
                left -= left / 20
        if len(pages) > len(layer.free_above):
            self._run(leave_slices, layer, hands)
        outcome_only = self.scope.outcome_only
        scores = np.zeros(len(table) * PER_BYTE, np.int16) if outcome_only else table
        copy_scores(layer, self._lanes[layer.free], scores)
        if outcome_only:
            pack_outcomes(scores, table)
        advance(left)

    def _run(self, kernel: Callable[..., Any], layer: Layer, hands: int) -> bool:
        """A kernel over some hands. Threads may share a pass: a stale score only delays it."""
        step = max(1, int(CELLS_PER_CALL / 1.5**layer.free))

        def call(start: int) -> Any:
            if self._stopping.is_set():
                raise CancelledError
            line = new_cells(layer.free + 3, self.scope.outcome_only)
            return kernel(layer, line, start, min(start + step, hands))

        alone = layer.is_endgame and hands > step  # every other layer waits for this one
        return sum(map(bool, (in_threads if alone else map)(call, range(0, hands, step)))) > 0

    def _layer(self, talon: int, pages: dict[int, Masks]) -> Layer:
        first = dict(zip(pages, accumulate(map(len, pages.values()), initial=0), strict=False))
        free_above, talon_pages, free_pages = [], [], list[int]()
        for card in reversed(range(LOW_CARDS, self.scope.deck.size)):
            if talon >> card & 1:
                free_above.append(len(free_pages))
                talon_pages.append(first[card])
            else:
                free_pages.append(first.get(card, -1))
        hands = 1 << len(free_pages)
        cells = new_cells(4 * hands, self.scope.outcome_only)
        return Layer(
            free=len(free_pages),
            is_endgame=not talon,
            scores=cells[:hands],
            searched=cells[hands : 2 * hands],
            pick_ups=cells[2 * hands :],
            marks=self._marks,
            slices=self._slices.cells,
            pages=np.concatenate([np.empty(0, np.int64), *pages.values()]),
            free_above=np.array(free_above, np.int64),
            talon_pages=np.array(talon_pages, np.int64),
            free_pages=np.array(free_pages, np.int64),
            ternary=self._ternary,
        )

    @cached_property
    def _from_the_top(self) -> list[int]:
        return sorted(members(self._talon), reverse=True)

    @cached_property
    def _talons(self) -> Masks:
        return subsets(self._talon, from_the_top=True)

    @cached_property
    def _ternary(self) -> Masks:
        numbers = np.zeros(1, np.int64)
        for digit in range(self._cards if self._talon else 0):
            numbers = np.concatenate([numbers, numbers + 3**digit])
        return numbers

    @cached_property
    def _marks(self) -> Cells:
        marked = [
            *np.isin(PLACE, (HAND, TALON)),
            (PLACE == PILE).any(0),
            (PLACE == OPPONENT).all(0),
        ]
        # Lanes outside the scope start as wins, which no search spends time on.
        outside = _cards_in(TALON) & ~self.scope.talon > 0
        rows = [*np.where(marked, WIN, -WIN), np.where(outside, WIN, 0)]
        marks = new_cells(len(rows), self.scope.outcome_only)
        for index, row in enumerate(rows):
            store(marks, index, row)
        return marks

    @cached_property
    def _lanes(self) -> list[Masks]:
        """For each count of free cards, what `copy_scores` needs."""
        hand, pile, talon = map(_cards_in, (HAND, PILE, TALON))
        by_talon = [
            sorted(np.flatnonzero((talon == low) & (pile == 0)), key=hand.__getitem__)
            for low in subsets(self.scope.talon & LOW)
        ]

        def rows(free: int) -> Iterator[tuple[int, int, int]]:
            start = 0
            for lanes in by_talon:
                yield from ((lane, start + i, len(lanes)) for i, lane in enumerate(lanes))
                start += max(len(lanes) << free, PER_BYTE)

        return [np.array([*rows(free)], np.int64) for free in range(self._cards + 1)]


class _Slices:
    """One block of memory, lent out in pages: fresh memory would cost as much as the solve."""

    def __init__(self, pages: int, outcome_only: bool) -> None:
        self.cells = new_cells(pages << PAGE_BITS, outcome_only)
        self.paged = self.cells.reshape(pages, self.cells.shape[1] << PAGE_BITS)
        self.waiting: dict[tuple[int, int], Masks] = {}
        self.promised = 0
        self._pages = np.arange(pages)  # a stack: those from `_lent` on are free
        self._lent = 0

    def promise(self, pages: int) -> bool:
        fits = self.promised + pages <= len(self._pages)
        self.promised += pages * fits
        return fits

    def add(self, key: tuple[int, int], pages: int) -> Masks:
        self.waiting[key] = self._pages[self._lent : self._lent + pages].copy()
        self._lent += pages
        return self.waiting[key]

    def release(self, key: tuple[int, int]) -> None:
        pages = self.waiting.pop(key)
        self._pages[self._lent - len(pages) : self._lent] = pages
        self._lent -= len(pages)
        self.promised -= len(pages)


def _cards_in(place: int) -> Masks:
    """For each lane, the low cards that are in one place."""
    return 2 ** np.arange(LOW_CARDS) @ (place == PLACE)


def _pages_for(cells: Any) -> Any:
    return -(-cells >> PAGE_BITS)


def _batches(pages: Masks) -> Iterator[Masks]:
    return (pages[start : start + 1024] for start in range(0, len(pages), 1024))
