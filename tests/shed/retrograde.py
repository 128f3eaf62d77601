"""The textbook solver: every position, backwards from the end, by the rules of `Position`."""

from collections import defaultdict, deque
from functools import cache
from itertools import product

from kibitz.core.native.bits import members
from kibitz.shed.exact.value import Value
from kibitz.shed.rules.position import Position


def every_position(deck):
    for places in product(range(4), repeat=deck.size):
        masks = [sum(1 << card for card, at in enumerate(places) if at == p) for p in range(4)]
        pile = masks[2]
        if all(deck.allowed(pile & (1 << card) - 1) >> card & 1 for card in members(pile)):
            yield Position(deck, *masks)


@cache
def values(deck):
    """The value of every position of a deck."""
    parents, unrefuted = defaultdict(list), {}
    for position in every_position(deck):
        unrefuted[position] = len(position.moves())
        for move in position.moves():
            parents[position.play(move)].append(position)
    plies = {position: int(position.is_lost) for position in unrefuted if position.is_over}
    queue = deque(sorted(plies, key=plies.get))
    while queue:
        position = queue.popleft()
        for parent in parents[position]:
            unrefuted[parent] -= 1
            if parent not in plies and (plies[position] % 2 or not unrefuted[parent]):
                plies[parent] = plies[position] + 1
                queue.append(parent)
    decided = {at: Value("loss" if n % 2 else "win", n // 2) for at, n in plies.items()}
    return dict.fromkeys(unrefuted, Value("draw")) | decided
