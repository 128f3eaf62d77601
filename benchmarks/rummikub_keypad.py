"""How often tiles tapped one after another are split into the wrong melds with no question asked.

    python benchmarks/rummikub_keypad.py

A table is silently wrong if a person who answers every question truly ends with other melds than
they tapped. The tables are random ones of eight melds, and those that bots leave after a game.
"""

from collections import Counter
from functools import cache
from itertools import accumulate

from kibitz import Match, Rng
from kibitz.core.stats import proportion
from kibitz.rummikub import Rules, Rummikub
from kibitz.rummikub.rules.melds import make_meld, shapes
from kibitz.rummikub.rules.rows import row_of
from kibitz.rummikub.rules.splitting import split

SEED = 26_000  # used for no tuning
MELDS = 8
RUN_LENGTHS = (3, 3, 3, 4, 4, 5, 6, 7)


@cache
def shaped(run, length):
    return [f for f in shapes(False) if len(f) == length and make_meld(f).is_run == run]


def random_table(rng):
    """Half are runs and half groups, and about one tile in twenty is a joker while they last."""
    left, table = Counter(Rules().tiles), []
    while len(table) < MELDS:
        run = rng.below(2) == 0
        length = rng.choice(RUN_LENGTHS if run else (3, 3, 4))
        faces = rng.choice(shaped(run, length))
        meld = make_meld(faces, [face for face in faces if rng.below(20) == 0])
        if Counter(meld.tiles) <= left:
            left -= Counter(meld.tiles)
            table.append(meld)
    return table


def played_table(rng):
    game = Rummikub("standard,players=4")
    match = Match(game, rng.below(2**31))
    match.finish([game.bot("random")] * game.players)
    return rng.shuffled(match.state.table)


def upwards(meld, rng):
    return meld.tiles if meld.is_run else rng.shuffled(meld.tiles)


def either_way(meld, rng):
    return upwards(meld, rng)[:: rng.choice([1, -1])]


def any_order(meld, rng):
    return rng.shuffled(meld.tiles)


def true_answer(doubts, ends):
    """To the first question."""
    answers = doubts[0].answers if doubts else ()
    return next((each for each in answers if each.cuts <= ends and not each.joins & ends), None)


def enter(rows):
    """Whether the first split is right, whether the last is, and how many questions it took."""
    tapped, meant = row_of(tile for row in rows for tile in row), tuple(map(row_of, rows))
    ends = set(accumulate(map(len, rows)))
    cuts, joins, asked = set(), set(), 0
    first = result = split(tapped, False)
    while true := true_answer(result.doubts, ends):
        cuts, joins, asked = cuts | true.cuts, joins | true.joins, asked + 1
        result = split(tapped, False, cuts, joins)
    return first.rows == meant, result.rows == meant, asked


def splitting(quick=False):
    yield "Tables", "Runs tapped", "Number", "Wrong at first", "Silently wrong", "Questions"
    for name, make, number in ("Random", random_table, 3000), ("Played", played_table, 300):
        tables = [make(Rng(SEED + seed)) for seed in range(10 if quick else number)]
        for manner in upwards, either_way, any_order:
            rng = Rng(SEED)
            entered = [enter([manner(meld, rng) for meld in table]) for table in tables]
            first, last, asked = (
                sum(column) / len(tables) for column in zip(*entered, strict=True)
            )
            _, low, high = proportion(round((1 - last) * len(tables)), len(tables))
            silent = f"{1 - last:.2%} ({low:.2%} to {high:.2%})"
            how = manner.__name__.replace("_", " ")
            yield name, how, f"{len(tables):,}", f"{1 - first:.1%}", silent, f"{asked:.1f}"


if __name__ == "__main__":
    for line in splitting():
        print(*line, sep=" | ")
