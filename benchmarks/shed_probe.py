"""How long a probe of a stored Shed table takes, from a process that has only just opened it.

python benchmarks/shed_probe.py [DECK [outcome]]     16 if not given; solved first if not stored
"""

import random
import statistics
import sys
import time

import psutil

from kibitz import shed
from kibitz.core.runtime.machine import size_text
from kibitz.shed.exact.solving import build

PROBES = 2000


def uniform(deck: shed.Deck, rng: random.Random) -> shed.Position:
    """Each card in a random place, as far as the pile's rule allows."""
    places = [0, 0, 0, 0]
    for card in range(deck.size):
        may_be_piled = deck.allowed(places[2]) >> card & 1
        places[rng.choice([0, 1, 2, 3] if may_be_piled else [0, 1, 3])] |= 1 << card
    return shed.Position(deck, *places)


def played(deck: shed.Deck, rng: random.Random) -> shed.Position:
    """Up to 60 random moves into a game: smaller piles, and so longer tricks to search."""
    position = deck.start()
    for _ in range(rng.randrange(60)):
        if moves := position.moves():
            position = position.play(rng.choice(moves))
    return position


if __name__ == "__main__":
    table = build(sys.argv[1] if sys.argv[1:] else 16, outcome_only="outcome" in sys.argv[2:])
    before, rng = psutil.Process().memory_info().rss, random.Random(0)
    print("| positions | median | 9 in 10 | 99 in 100 | memory added |\n" + "|---" * 5 + "|")
    for draw in uniform, played:
        times = []
        for position in [draw(table.deck, rng) for _ in range(PROBES)]:
            began = time.perf_counter()
            table.probe(position)
            times.append(1000 * (time.perf_counter() - began))
        cuts = statistics.quantiles(times, n=100)
        cells = " | ".join(f"{cuts[percent - 1]:.2f} ms" for percent in (50, 90, 99))
        added = size_text(max(0, psutil.Process().memory_info().rss - before))
        print(f"| {draw.__name__} | {cells} | {added} |")
