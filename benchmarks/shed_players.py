"""Shed's bots and puzzles, as Markdown tables.

python benchmarks/shed_players.py            both parts
python benchmarks/shed_players.py traps      what setting traps wins back from lost positions
python benchmarks/shed_players.py puzzles    how often players find the move, by difficulty
"""

import statistics
import sys
import time

from kibitz import Match, Rng, shed
from kibitz.core.stats import proportion
from kibitz.shed.explain.puzzles import HARDEST
from kibitz.shed.rules.setups import random_walk

SEED = 2024  # not used in tuning


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def head(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def rate(points: float, trials: int) -> str:
    value, low, high = proportion(points, trials)
    return f"{value:.0%} ({low:.0%}–{high:.0%})"


def speed(quick):
    """How long `best` takes over a move in a large deck: a table of `python -m benchmarks`."""
    positions = 1 if quick else 10
    yield "Deck", "Median", f"Slowest of {positions}"
    for deck in "24", "32", "52", "13-13-13-13", "tarot":
        game, rng, seconds = shed.Shed(deck), Rng(SEED), []
        game.bot("hard").choose(game.start(), rng)  # loads the compiled code
        while len(seconds) < positions:
            position = random_walk(game.deck.start(), 10 * len(seconds) + rng.below(4), rng)
            if len(position.moves()) > 1:
                began = time.perf_counter()
                game.bot("best").choose(shed.State.first(position), rng)
                seconds.append(time.perf_counter() - began)
        yield f"`{deck}`", f"{statistics.median(seconds):.2f} s", f"{max(seconds):.2f} s"


def traps(games: int = 600) -> None:
    game, table, rng, lost = shed.Shed("8"), shed.solve("8"), Rng(SEED), []
    while len(lost) < games:
        position = random_walk(game.deck.start(), 1 + rng.below(20), rng)
        if (value := table.probe(position)).result == "loss" and value.distance >= 10:
            lost.append(str(position))

    def won_back(*bots: str) -> str:
        matches = (Match(game, SEED + n, setup=setup) for n, setup in enumerate(lost))
        scores = [match.finish([game.bot(bot) for bot in bots])[0] for match in matches]
        return rate((sum(scores) + games) / 2, games)

    head(f"points from {games} lost games against", "with traps", "with the longest defence")
    for rival in "easy", "medium":
        row(f"`{rival}`", won_back("best", rival), won_back("best:traps=no", rival))


def puzzles(each: int = 100) -> None:
    game, bots = shed.Shed("9"), ("random", "easy", "medium", "hard")
    head("difficulty", "median distance", *(f"`{bot}`" for bot in bots))
    for difficulty in range(1, HARDEST + 1):
        found = [shed.puzzle(game.deck, difficulty, SEED + n) for n in range(each)]
        distances = [puzzle.analysis.value.distance for puzzle in found]
        solved = (
            sum(
                game.bot(bot).choose(shed.State.first(puzzle.position), Rng(n)) == puzzle.solution
                for n, puzzle in enumerate(found)
            )
            for bot in bots
        )
        median = statistics.median(filter(None, distances))
        row(difficulty, f"{median:.0f}", *(rate(count, each) for count in solved))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (traps, puzzles)}
    for name in sys.argv[1:] or parts:
        parts[name]()
