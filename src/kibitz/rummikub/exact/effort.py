"""Former names, until the bots import `budget`."""

from kibitz.rummikub.exact.budget import MOST_NODES
from kibitz.rummikub.exact.budget import Budget as Effort
from kibitz.rummikub.exact.budget import OutOfBudgetError as OutOfEffortError
from kibitz.rummikub.exact.budget import SearchResult as Search

__all__ = ["MOST_NODES", "Effort", "OutOfEffortError", "Search"]
