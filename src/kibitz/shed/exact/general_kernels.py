"""The kernels for any deck: passes over a layer, a pile at a time.

Cards outside the talon are **free**. The positions with one pile are a **run**: an array indexed
by a hand, packed over the free cards not in that pile. A run is stored as the player who moved
last sees it: the index is that player's hand, and the entry is the score of their move. That is the
form in which earlier positions look it up.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.bits import count, deposit, extract, lowest
from kibitz.core.native.jit import kernel
from kibitz.shed.exact.value import LOSS, WIN, of_move

Numbers = NDArray[np.int64]
Scores = NDArray[np.int16]

LONG_ROW = 16  # scores; shorter rows are not worth a vector loop


class Stage(NamedTuple):
    """The layers with talons of one size."""

    talons: Numbers  # in increasing order
    starts: Numbers  # by layer and packed pile, where its run starts; -1 if it cannot be built
    runs: Scores
    normal_play: bool


@kernel
def lay_out(talons: Numbers, cards: int, allowed: Numbers, starts: Numbers) -> int:
    """Fill in a stage's `starts`, and return how long its runs are together."""
    length = 0
    for layer in range(len(talons)):
        free = cards & ~talons[layer]
        for packed in range(starts.shape[1]):
            pile = deposit(packed, free)
            starts[layer, packed] = length if allowed[pile] >= 0 else -1
            if allowed[pile] >= 0:
                length += 1 << count(free ^ pile)
    return length


@kernel
def settle(
    stage: Stage, earlier: Stage, cards: int, allowed: Numbers, layers: Numbers, passes: int
) -> int:
    """Make passes over some layers. Those still changing move to the front; returns how many."""
    unsettled = 0
    for layer in layers:
        for _ in range(passes):
            if not _improve(stage, earlier, cards, allowed, layer):
                break
        else:
            layers[unsettled] = layer
            unsettled += 1
    return unsettled


@kernel(inline=True)
def _improve(stage: Stage, earlier: Stage, cards: int, allowed: Numbers, layer: int) -> bool:
    """One pass, from the largest piles down. The empty pile's run is the score of picking up."""
    talon, starts, runs = stage.talons[layer], stage.starts[layer], stage.runs
    free, everything = cards & ~talon, len(starts) - 1
    pick_ups = runs[starts[0] : starts[0] + len(starts)]
    before = _total(pick_ups)
    for packed in range(everything, -1, -1):
        if starts[packed] < 0:
            continue
        pile, held = deposit(packed, free), everything ^ packed
        run = runs[starts[packed] : starts[packed] + (1 << count(held))]
        hand = 0
        for index in range(len(run)):
            run[index] = pick_ups[np.uint64(hand | packed)] if pile else -WIN
            hand = hand - held & held
        playable = allowed[pile]
        while playable:
            card = 1 << lowest(playable)
            playable ^= card
            if card & talon:
                source = _find(earlier.talons, talon ^ card)
                start = earlier.starts[source, extract(pile | card, free | card)]
                _take_best(run, earlier.runs[start:])
            else:
                start = starts[extract(pile | card, free)]
                _take_best_if_held(run, runs[start:], extract(card, free ^ pile))
        if not talon and stage.normal_play:
            run[0], run[len(run) - 1] = WIN, LOSS
        elif not talon and not pile:
            run[0] = WIN
        _flip(run)
    return _total(pick_ups) != before


@kernel(inline=True)
def _total(scores: Scores) -> int:
    """Scores only ever move away from 0, so this grows whenever one changes."""
    total = 0
    for score in scores:
        total += abs(score)
    return total


@kernel(inline=True)
def _find(talons: Numbers, talon: int) -> int:
    start, length = 0, len(talons)
    while length > 1:
        half = length >> 1
        start += half * (talons[start + half] <= talon)
        length -= half
    return start


@kernel(inline=True)
def _take_best(run: Scores, moves: Scores) -> None:
    for index in range(len(run)):
        run[index] = max(run[index], moves[index])


@kernel(inline=True)
def _take_best_if_held(run: Scores, moves: Scores, card: int) -> None:
    """Like `_take_best` for the hands with one bit set; `moves` is indexed without that bit."""
    if card >= LONG_ROW:
        for start in range(0, len(run) // 2, card):
            _take_best(run[2 * start + card : 2 * (start + card)], moves[start:])
        return
    for index in range(len(run) // 2):
        hand = np.uint64(index + (index & -card) + card)
        run[hand] = max(run[hand], moves[index])


@kernel(inline=True)
def _flip(run: Scores) -> None:
    """Turn the mover's scores into the last mover's. The other hand has the mirrored index."""
    for index in range((len(run) + 1) // 2):
        opposite = np.uint64(len(run) - 1 - index)
        run[index], run[opposite] = of_move(run[opposite]), of_move(run[index])
