"""What a search may spend, and what it reports."""

import time
from dataclasses import dataclass
from math import inf

from kibitz.core.errors import check_range
from kibitz.rummikub.rules.melds import Table

MOST_NODES = 50_000_000


@dataclass(frozen=True)
class SearchResult:
    """The best turn that a search found, and the work it took."""

    table: Table | None  # None is to draw
    nodes: int  # situations looked at
    forks: int  # those that were not dead ends
    branches: int  # ways to go on from them, in all
    gave_up: bool  # it reached its limit, so it might have found better


class OutOfBudgetError(Exception):
    """Unwinds a search that has reached its limit."""


class Budget:
    def __init__(self, limit: int, time_limit: float | None) -> None:
        check_range("limit", limit, 1, MOST_NODES)
        self.limit = limit
        self.deadline = inf if time_limit is None else time.monotonic() + time_limit
        self.nodes = self.forks = self.branches = 0

    def spend(self, nodes: int = 1) -> None:
        """Count nodes, or stop the search if there are none left to spend."""
        self.nodes += nodes
        if self.nodes > self.limit or time.monotonic() > self.deadline:
            self.nodes = min(self.nodes, self.limit)
            raise OutOfBudgetError

    def fork(self, branches: int) -> None:
        self.forks += branches > 0
        self.branches += branches

    def report(self, table: Table | None, gave_up: bool) -> SearchResult:
        return SearchResult(table, self.nodes, self.forks, self.branches, gave_up)
