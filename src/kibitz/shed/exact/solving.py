"""Exact values: getting a table for a deck or a position, and solving only when there is none."""

import threading
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from cachetools import FIFOCache, LRUCache, cached

from kibitz.core.errors import StorageError, TooLargeError
from kibitz.core.files.storage import reporting
from kibitz.core.files.tables import StoredTable
from kibitz.core.native.jit import small_work
from kibitz.core.runtime import progress
from kibitz.shed.exact import store
from kibitz.shed.exact.costs import approve, cost_of, require_room, solver_for
from kibitz.shed.exact.solver import Cost, Scope
from kibitz.shed.exact.table import Table, scope_of, without_distances
from kibitz.shed.rules.position import Deck, DeckLike, Position

WORTH_STORING = 10  # cards; a smaller deck is solved as quickly as it is read
QUICK = 0.3  # seconds; a whole deck this quick is solved in preference to a part
MOST_REMEMBERED, MOST_REMEMBERED_BYTES = 256, 2**30
MOST_OPENED = 8


def _room_for(table: Table) -> float:
    """A small table counts as a fixed share of the cache, and a huge one as all of it."""
    least = MOST_REMEMBERED_BYTES / MOST_REMEMBERED
    return min(max(least, scope_of(table).table_bytes), MOST_REMEMBERED_BYTES)


_lock = threading.Lock()
_remembered = FIFOCache[Scope, Table](MOST_REMEMBERED_BYTES, _room_for)  # solved, and not stored
_spent = Counter[Deck]()  # estimated milliseconds, on parts of each deck


def solve(deck: DeckLike, *, outcome_only: bool = False, keep: bool = True) -> Table:
    """The table of a whole deck: a stored one, or else a new one, which `keep` stores.

    With `outcome_only` there are no distances, and one suit can have two more cards.

    >>> table = solve(6)
    >>> print(table.probe(table.deck.start()))
    loss in 16
    """
    deck = Deck.parse(deck)
    scope = Scope(deck, deck.cards, outcome_only)
    return _known(scope) or _solved(scope, keep and deck.size >= WORTH_STORING)


def table_for(position: Position, *, outcome_only: bool = False) -> Table:
    """A table that covers a position, from solving no more than the position can reach.

    >>> endgame = Deck.parse(5).position(hand="1 3 4", opponent="2 5")
    >>> print(table_for(endgame).probe(endgame.after("3")))
    win in 11
    """
    scope = Scope(position.deck, position.talon, outcome_only)
    if table := _known(scope):
        return table
    # Many different parts of a deck, as in a batch, soon cost more than the whole of it.
    whole = replace(scope, talon=scope.deck.cards)
    seconds = cost_of(scope).seconds + _spent[scope.deck] / 1000
    if cost_of(whole).seconds <= max(QUICK, 2 * seconds):
        with suppress(TooLargeError):
            return solve(scope.deck, outcome_only=outcome_only)
    table = _solved(scope, keep=False)
    _spent[scope.deck] = round(1000 * seconds)
    return table


def known_table(position: Position, outcome_only: bool = False) -> Table | None:
    """A stored or recently solved table that covers a position, if there is one."""
    return _known(Scope(position.deck, position.talon, outcome_only))


def cost(subject: "Position | DeckLike", *, outcome_only: bool = False) -> Cost:
    """What solving a deck, or all that a position can reach, would take from nothing.

    It depends on neither this machine nor the tables stored on it.

    >>> cost(13).seconds < 1 < cost("tarot").seconds
    True
    """
    position = subject if isinstance(subject, Position) else Deck.parse(subject).start()
    return cost_of(Scope(position.deck, position.talon, outcome_only))


def build(deck: DeckLike, outcome_only: bool = False) -> Table:
    """Like `solve`, but the table is stored whatever its size, or else that is an error."""
    deck = Deck.parse(deck)
    scope = Scope(deck, deck.cards, outcome_only)
    if table := stored_table(scope):
        return table
    with reporting("write", store.TABLES.folder):
        approve(scope, store.TABLES.folder)
    with _sized(scope):
        return _reading(scope, store.build(solver_for(scope)))


def _sized(scope: Scope) -> small_work:
    seconds = 2e-6 if scope.deck.is_one_suit else 2e-5  # for a position, interpreted
    return small_work(seconds * cost_of(scope).positions)


def _solved(scope: Scope, keep: bool) -> Table:
    if keep:
        require_room(scope, in_memory=False)
        try:
            return build(scope.deck, scope.outcome_only)
        except (StorageError, TooLargeError) as error:
            progress.note(f"The table will not be kept: {error}")
    approve(scope, None)
    solver = solver_for(scope)
    with _sized(scope):
        table = Table(scope, solver.starts(), store.in_memory(solver), scope.outcome_only)
    with _lock:
        _remembered[scope] = table
    return table


def _known(scope: Scope) -> Table | None:
    with _lock:
        table = next((table for known, table in _remembered.items() if known.covers(scope)), None)
    whole = replace(scope, talon=scope.deck.cards)
    if table is None and scope.outcome_only:
        table = stored_table(whole)
    table = table or stored_table(replace(whole, outcome_only=False))
    if table is None or table.outcome_only == scope.outcome_only:
        return table
    return without_distances(table)


def stored_table(scope: Scope) -> Table | None:
    stored = store.TABLES.open(store.key_of(scope))
    return _reading(scope, stored) if stored else None


# A stored table is kept for the blocks that it has read. Its files get new names at each build.
@cached(
    LRUCache(MOST_OPENED), key=lambda _, at: tuple(p.path for p in at.parts.values()), lock=_lock
)
def _reading(scope: Scope, stored: StoredTable) -> Table:
    scores = store.ChunkedArray(store.score_parts(stored))
    return Table(scope, stored.parts["starts"], scores, scope.outcome_only)
