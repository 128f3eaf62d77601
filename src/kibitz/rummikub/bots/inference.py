"""Which kind of player sits in each seat, weighed by what everyone can see.

A small network turns a seat's rack, the state of the game and the seat's turns, if any were seen,
into a likelihood for each kind. `scripts/fit_rummikub_kinds.py` fits it to games among the bots.
"""

from bisect import bisect
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import Rng
from kibitz.rummikub.bots.kinds import KINDS
from kibitz.rummikub.rules.history import History, free_jokers
from kibitz.rummikub.rules.melds import SHORTEST, tiles_on
from kibitz.rummikub.rules.state import View

Floats = NDArray[np.float64]

UNKNOWN = "unknown"
NAMES = tuple(KINDS)
WEIGHTS = Path(__file__).with_name("inference.npz")
ALIKE = 0.5  # the share of tables at which everyone is of one kind
DOUBT = 0.01  # the share of each likelihood that is spread over all kinds, since none is exact
PLAUSIBLE = 0.05

_SHARES = np.array([kind.share for kind in KINDS.values()])
_HOLDS = 6, 11, 14, 18  # the sizes of rack at which some kind's habit changes
_PLAY_SIZES = (1, 1), (2, 2), (3, 3), (4, 5), (6, 999)  # in tiles


class Beliefs:
    """The chance of each kind for each opponent, in turn order. A kind that is told is certain."""

    def __init__(self, view: View, told: Sequence[str] = ()) -> None:
        likely = likelihoods(view)
        for row, kind in zip(likely, told, strict=False):
            if kind != UNKNOWN:
                row[:] = [name == kind for name in NAMES]
        # Either the table is all of one kind, or each seat is of its own.
        alike, apart = _SHARES * likely.prod(axis=0), _SHARES * likely
        odds = ALIKE * alike.sum(), (1 - ALIKE) * apart.sum(axis=1).prod()
        self._is_alike = float(odds[0] / sum(odds))
        alike, apart = alike / (alike.sum() or 1), apart / apart.sum(axis=1, keepdims=True)
        self._alike, self._apart = alike.tolist(), apart.tolist()
        self.chances: list[dict[str, float]] = [
            dict(zip(NAMES, row.tolist(), strict=True))
            for row in self._is_alike * alike + (1 - self._is_alike) * apart
        ]

    def draw(self, rng: Rng) -> tuple[list[str], str]:
        """A kind for each opponent at random, and one for a player who is as good as they are.

        At a mixed table that player's kind is drawn afresh, as for one more seat. A copy of another
        seat would never be the strongest alone, and so would get less than a fair share.
        """
        if len(self._apart) == 1 or rng.random() < self._is_alike:
            kind = _draw(self._alike, rng)
            return [kind] * len(self._apart), kind
        return [_draw(row, rng) for row in self._apart], _draw(rng.choice(self._apart), rng)

    def plausible(self) -> list[list[str]]:
        """For each opponent, the kinds that have not been ruled out, from the weakest up."""
        return [[kind for kind in NAMES if row[kind] >= PLAUSIBLE] for row in self.chances]


def _draw(chances: Sequence[float], rng: Rng) -> str:
    left = rng.random()
    for name, chance in zip(NAMES, chances, strict=True):
        if (left := left - chance) < 0:
            return name
    return NAMES[chances.index(max(chances))]  # the chances may add up to a little under 1


def likelihoods(view: View) -> Floats:
    """By opponent and kind. A seat that has not moved, or could not be as it is, tells nothing."""
    first, first_bias, second, second_bias = _weights()
    odds = np.exp(np.tanh(features(view) @ first + first_bias) @ second + second_bias)
    likely: Floats = (1 - DOUBT) * odds / odds.sum(axis=1, keepdims=True) + DOUBT / len(NAMES)
    deal, laid = view.rules.deal, len(tiles_on(view.position.table))
    is_possible = _draws(view) >= 0 and sum(max(deal - n, 0) for n in view.rack_sizes) <= laid
    for row, other in zip(likely, view.others, strict=True):
        if not (other.history or (is_possible and (other.opened or other.tiles != deal))):
            row[:] = 1 / len(NAMES)
    return likely


def features(view: View) -> Floats:
    """The network's inputs, by opponent. Each is scaled to lie between about -2 and 2."""
    position, players, deal = view.position, len(view.opened), view.rules.deal
    table, sizes = position.table, [other.tiles for other in view.others]
    melds = max(len(table), 1)
    game = [
        players - 3,
        _draws(view) / players / 10,  # it stands in for the turns played, which may not be known
        len(tiles_on(table)) / players / 10,
        not view.pool_size,
        view.rules.jokers / 4,
        (len(position.rack) - deal) / 8,
        position.opened,
        sum(view.opened) / players,
        (sum(sizes) / len(sizes) - deal) / 8,
        3 * sum(len(meld) == SHORTEST for meld in table) / melds,
        3 * sum(not meld.is_run for meld in table) / melds,
        sum(len(meld.jokers) for meld in table) / 2,
        free_jokers(table),
    ]
    rows = []
    for tiles, opened, history in view.others:
        seat = (tiles - deal) / 8, np.log(max(tiles, 1)) - 2, opened
        rows.append(
            [*game, *seat, *_habits(history), *_holding(tiles, history, view.pool_size > 0)]
        )
    return np.array(rows)


def _habits(history: History) -> list[float]:
    """What a seat's turns show, mostly as the logarithms of how often it did something."""
    plays = [deed for deed in history if deed.laid]
    since = history[history.index(plays[0]) + 1 :] if plays else ()  # the first may be its opening
    later = plays[1:]
    counts = [
        len(history),
        len(since),
        plays[0].laid if plays else 0,
        sum(deed.laid for deed in later),
        *(sum(low <= d.laid <= high for d in later) for low, high in _PLAY_SIZES),
        *(sum(min(deed.broken, 4) == broken for deed in plays) for broken in range(5)),
        sum(bool(one.laid and two.laid) for one, two in pairwise(history)),
        sum(deed.free_jokers > 0 for deed in since if not deed.laid),
        sum(deed.free_jokers > 0 for deed in later),
        next((ago for ago, deed in enumerate(reversed(since)) if deed.laid), len(since)),
    ]
    return [bool(history), *np.log1p(counts).tolist()]


def _holding(tiles: int, history: History, has_pool: bool) -> list[float]:
    """How often a seat laid tiles and how often it drew, by the size of its rack at the time.

    One who holds back never plays from a rack that is smaller than their hold, and then plays at
    once, so these counts tell the habits apart. Without a pool, the earlier sizes are not known.
    """
    counts = np.zeros((2, len(_HOLDS) + 1))
    opening = next((turn for turn, deed in enumerate(history) if deed.laid), len(history))
    for deed in reversed(history[opening + 1 :] if has_pool else ()):
        tiles += deed.laid or -1
        counts[int(deed.laid > 0), bisect(_HOLDS, tiles)] += 1
    return [*np.log1p(counts).ravel().tolist(), *(counts[1] > 0).tolist()]


def _draws(view: View) -> int:
    """The tiles drawn so far, by everyone."""
    return len(view.rules.tiles) - view.rules.deal * len(view.opened) - view.pool_size


@cache
def _weights() -> list[Floats]:
    with np.load(WEIGHTS) as stored:
        return [stored[name].astype(np.float64) for name in stored.files]
