"""How long an exact risk and a move of `best` take.

`python benchmarks/ludo_risk.py` prints the tables of risk by distance instead.
"""

import random
import time
from contextlib import suppress
from itertools import islice
from statistics import median

from kibitz import KibitzError, Match, Rng
from kibitz.ludo import Ludo, Position, advise, risk, risks

RULES = "two-dice", "madn", "english", "english,bonus_rolls=true"


def milliseconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return 1000 * (time.process_time() - start)


def from_games(game):
    """The states with a choice in some games between `simple` bots."""
    for seed in range(6):
        match = Match(game, seed)
        match.finish([game.bot("simple")] * game.players)
        yield from (state for state in match.states if len(state.moves()) > 1)


def crowded(game):
    """The hard case: four attackers with room to move, and every opposing figure ahead of them."""
    rng, rules = random.Random(0), game.rules
    while True:
        squares = rng.sample(range(16), 4), *(rng.sample(range(16, 40), 4) for _ in range(3))
        rows = [
            [(square - seat * rules.track // 4) % rules.track for square in row]
            for seat, row in enumerate(squares)
        ]
        with suppress(KibitzError):
            yield Position(rows, rules)


def timings(quick):
    yield "Rules", "A risk", "Its worst", "Worst if crowded", "A move of `best`", "Advice"
    count = 4 if quick else 200
    for rules in RULES:
        game = Ludo(rules)
        states, best = Rng(0).shuffled(from_games(game))[:count], game.bot("best")
        advise(states[0].position, states[0].roll, states[0].mover)  # compile, or load
        risks(next(crowded(game)))
        usual = [milliseconds(risks, state.position, state.mover) for state in states]
        hard = max(milliseconds(risks, each, 0) for each in islice(crowded(game), count // 4))
        moves = median(milliseconds(best.choose, state, Rng(0)) for state in states)
        advice = median(milliseconds(advise, s.position, s.roll, s.mover) for s in states)
        yield f"`{rules}`", *(f"{t:.2f}" for t in (median(usual), max(usual), hard, moves, advice))


def ahead(rules, attackers, distance, depth=4):
    """The risk to a figure so far ahead of the first attacker; the others are in the goal."""
    rules = Ludo(rules, 2).rules
    home = [rules.last - (0 if rules.stacking else index) for index in range(4)]
    place = (attackers[0] + distance - rules.track // 2) % rules.track
    position = Position([(attackers + home)[:4], [place, -1, -1, -1]], rules)
    return risk(position, 0, (1, place), depth).risk


def tables():
    print("\n| squares ahead | `two-dice`, one attacker | `two-dice`, with a second | one die |")
    print("|--:|--:|--:|--:|")
    for distance in [*range(1, 15), 18, 19, 24]:
        chances = (
            ahead("two-dice", [1], distance),
            ahead("two-dice", [1, 28], distance),
            ahead("madn", [1], distance),
        )
        print(f"| {distance} |", " | ".join(f"{chance:.2%}" for chance in chances), "|")
    print("\n| roll of the turn | the most it adds in `two-dice` | at distance |\n|--:|--:|--:|")
    for depth in range(1, 7):
        added, distance = max(
            (
                ahead("two-dice", [1], d, depth)
                - (depth > 1 and ahead("two-dice", [1], d, depth - 1)),
                d,
            )
            for d in range(1, 55)
        )
        print(f"| {depth} | {added:.4%} | {distance} |")


if __name__ == "__main__":
    tables()
