"""A former name, until the app imports `transfers`."""

from kibitz.rummikub.explain.transfers import find_transfers as cut

__all__ = ["cut"]
