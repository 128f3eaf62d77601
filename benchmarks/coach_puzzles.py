"""Who solves Rummikub's puzzles, and how long each game's puzzles take to set."""

import statistics
import time
from collections import Counter

from kibitz import Rng, coach, rummikub
from kibitz.core.native.jit import bulk_work
from kibitz.core.stats import proportion
from kibitz.rummikub.bots import LADDER
from kibitz.rummikub.coaching.puzzles import HARDEST
from kibitz.rummikub.explain.opponents import view_of

SEED = 5000  # not used in tuning


def solved(bot, puzzles):
    player, wins = rummikub.Rummikub().bot(bot), 0
    for puzzle in puzzles:
        table = player.choose(view_of(puzzle.position, None, 0), Rng(puzzle.seed)).table
        wins += table is not None and not puzzle.position.rack_after(table)
    rate = proportion(wins, len(puzzles))
    return f"{rate.value:.0%} ({100 * rate.low:.0f}–{100 * rate.high:.0f})"


def solvers(quick):
    count, ideas = 2 if quick else 80, Counter()
    yield "Difficulty", *(f"`{level.bot}`" for level in LADDER)
    with bulk_work():
        for difficulty in range(1, HARDEST + 1):
            found = [rummikub.puzzle(difficulty, SEED + number) for number in range(count)]
            ideas.update(puzzle.idea.name for puzzle in found)
            yield difficulty, *(solved(level.bot, found) for level in LADDER)
    yield f"Each row is {count} puzzles, with 95% intervals."
    yield f"Their ideas: {'; '.join(f'{name}, {n}' for name, n in ideas.most_common())}."


def timings(quick):
    count = 2 if quick else 30
    yield "Puzzle", "Median", "Slowest"
    asked = [("rummikub", 1), ("rummikub", 3), ("rummikub", 5), ("ludo", None), ("shed", 2)]
    with bulk_work():
        for game, difficulty in asked:
            coach.puzzle(game, difficulty, SEED - 1)  # loads the machine code
            seconds = []
            for number in range(count):
                began = time.process_time()
                coach.puzzle(game, difficulty, SEED + number)
                seconds.append(time.process_time() - began)
            name = game.title() + (f", difficulty {difficulty}" if difficulty else "")
            yield name, f"{statistics.median(seconds):.2f} s", f"{max(seconds):.2f} s"
    yield f"Processor time for each of {count} puzzles, in a running process such as the app's."
