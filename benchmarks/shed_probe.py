"""How long a probe of a stored Shed table takes, from a process that has only just opened it."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time

import psutil

from kibitz import shed
from kibitz.core.runtime.machine import size_text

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


def probes(quick):
    cards = 10 if quick else 16
    with tempfile.TemporaryDirectory() as home:
        os.environ["KIBITZ_HOME"] = home
        build = sys.executable, "-m", "kibitz", "shed", "tables", "build", str(cards)
        subprocess.run(build, check=True, capture_output=True)
        table = shed.solve(cards)
        before, rng = psutil.Process().memory_info().rss, random.Random(0)
        yield "Positions", "Median", "9 in 10", "99 in 100", "Memory added"
        for name, draw in ("Uniformly drawn", uniform), ("From random play", played):
            times = []
            for position in [draw(table.deck, rng) for _ in range(PROBES)]:
                began = time.perf_counter()
                table.probe(position)
                times.append(1000 * (time.perf_counter() - began))
            cuts = statistics.quantiles(times, n=100)
            cells = (f"{cuts[percent - 1]:.2f} ms" for percent in (50, 90, 99))
            yield name, *cells, size_text(max(0, psutil.Process().memory_info().rss - before))
