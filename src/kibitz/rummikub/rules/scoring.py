"""The score of a round."""

from collections.abc import Sequence


def round_scores(points: Sequence[int]) -> tuple[float, ...]:
    """Each player's score, from the points left on each rack.

    Losers score minus their excess over the lowest rack, and those who hold it share the sum.

    >>> round_scores([0, 12, 30]), round_scores([5, 5, 8])
    ((42, -12, -30), (1.5, 1.5, -3))
    """
    lowest = min(points)
    pot, winners = sum(points) - lowest * len(points), points.count(lowest)
    share = pot / winners if pot % winners else pot // winners
    return tuple(share if left == lowest else lowest - left for left in points)
