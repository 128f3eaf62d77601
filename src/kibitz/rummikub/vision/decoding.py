"""What the rules say of tiles that the eye leaves in doubt.

Each rule multiplies a name's odds by a bounded factor, so none can outweigh a plain sight.
Arrays have a row for each tile seen, and a column for each tile that it might be.
"""

import math
from collections.abc import Sequence
from functools import cache
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from kibitz.rummikub.rules.melds import shapes
from kibitz.rummikub.rules.presets import Rules
from kibitz.rummikub.rules.tiles import JOKER, KINDS, Tile, colour

Chances = NDArray[np.float64]

MAKES_A_MELD = 100
# Even a plain sight is so often wrong. Where most rows are melds, that is enough to cast doubt on
# the one tile that keeps a row from being a meld.
SLIP = 0.002
JUMBLED = 9  # the odds against each further tile of a row that is like no meld
WAS_THERE = 8  # a tile of last turn's table that nothing else accounts for
ONE_TOO_MANY = 0.1
JOKER_FITS = 0.3  # a joker fits anywhere, but is rare


def decode(
    seen: Chances, melds: Sequence[Sequence[int]], rules: Rules, previous: Sequence[Tile]
) -> Chances:
    """The chances of each name, given that the rows of `melds` are probably melds."""
    odds = seen.copy()
    rows = [list(row) for row in melds if len(row) > 2]
    in_play = 2 * sum(is_meld(seen[row], rules.wrap) for row in rows) > len(rows)
    slips = SLIP * in_play * (np.arange(KINDS) != JOKER)
    for row in rows:
        odds[row] += (seen[row] + slips) * MAKES_A_MELD * _fits(seen[row], rules.wrap)
    chances = normalised(odds)
    supply, before = (np.bincount(tiles, minlength=KINDS) for tiles in (rules.tiles, previous))
    for index in np.argsort(-chances.max(axis=1)):  # the surest claim their tiles first
        others = chances.sum(axis=0) - chances[index]
        used_up = np.clip(others + 1 - supply, 0, 1)
        missing = np.clip(before - others, 0, 1)
        factors = (1 + (ONE_TOO_MANY - 1) * used_up) * (1 + WAS_THERE * missing)
        chances[index] = normalised(odds[index] * factors)
    return chances


def is_meld(row: Chances, wrap: bool) -> bool:
    """Whether a row is a meld, or is as its tiles may well be."""
    return no_meld_cost(row, wrap) < 2


def no_meld_cost(row: Chances, wrap: bool) -> float:
    """The log-odds against a row on a table: 0 for a plain meld, and more for each plain mistake.

    A row that is like no meld costs so much for each tile that cutting it up gains nothing, unless
    melds come of that.
    """
    fits = np.maximum(_likelihoods(row, wrap), 1 / MAKES_A_MELD).prod(axis=1)
    jumble = 1 / MAKES_A_MELD / JUMBLED ** (len(row) - 1)
    return -math.log(fits.max(initial=jumble))


def normalised(odds: Chances) -> Chances:
    chances: Chances = odds / odds.sum(axis=-1, keepdims=True)
    return chances


def _fits(row: Chances, wrap: bool) -> Chances:
    """For each tile and name, how well the rest of the row makes a meld with it, from 0 to 1."""
    likelihoods, fits = _likelihoods(row, wrap), np.zeros_like(row)
    for place, faces in enumerate(_laid_melds(len(row), wrap).T):
        np.maximum.at(fits[place], faces, np.delete(likelihoods, place, axis=1).prod(axis=1))
    fits[:, JOKER] = JOKER_FITS * fits.max(axis=1)
    return fits


def _likelihoods(row: Chances, wrap: bool) -> Chances:
    """For each meld and each place in it, how that tile's looks compare with its likeliest name."""
    looks = np.maximum(row, row[:, JOKER:]) / row.max(axis=1, keepdims=True)
    likelihoods: Chances = looks[np.arange(len(row)), _laid_melds(len(row), wrap)]
    return likelihoods


@cache
def _laid_melds(length: int, wrap: bool) -> NDArray[np.intp]:
    """Every meld of a length, as people lay them: runs either way, and groups in any order."""
    laid: list[tuple[Tile, ...]] = []
    for faces in shapes(wrap):
        if len(faces) == length:
            is_run = colour(faces[0]) == colour(faces[1])
            laid += (faces, faces[::-1]) if is_run else permutations(faces)
    return np.array(laid, np.intp).reshape(-1, length)
