"""The endgame search against plain minimax over every move."""

from collections import Counter
from functools import cache
from itertools import combinations

from kibitz.core.chance import Rng
from kibitz.core.match import Match
from kibitz.rummikub import JOKER, Position, Rules, Rummikub, View
from kibitz.rummikub.bots.endgame import LOSS, WIN, Endgame
from kibitz.rummikub.exact.layout import count_array, lay_all
from kibitz.rummikub.rules.tiles import rank, tiles_of, without

RULES = Rules(jokers=0)
EVERYTHING = tiles_of(RULES.supply)


@cache
def table_without(held):
    return lay_all(count_array(without(EVERYTHING, held)))


@cache
def minimax(mine, theirs, passes):
    """The mover's share of the win. All the other tiles are on the table."""
    if not theirs:
        return 0
    if passes == 2:
        lead = RULES.points(theirs) - RULES.points(mine)
        return (lead > 0) + (lead == 0) / 2
    racks = {rack for size in range(len(mine) + 1) for rack in combinations(mine, size)}
    return max(
        1 - minimax(theirs, rack, passes + 1 if rack == mine else 0)
        for rack in racks
        if table_without(tuple(sorted(rack + theirs))) is not None
    )


def endgames(count):
    """Racks from the lowest ranks, where a few tiles are enough to block."""
    low = [tile for tile in EVERYTHING if tile != JOKER and rank(tile) <= 3]
    for seed in range(10**6):
        tiles = Rng(seed).shuffled(low)
        mine, theirs = tuple(sorted(tiles[:5])), tuple(sorted(tiles[5:10]))
        if table_without(mine) is None and table_without(theirs) is None:
            table = table_without(tuple(sorted(mine + theirs)))
            if table is not None:
                position = Position(mine, tuple(table), RULES)
                yield View(0, position, (5, 5), (True, True), 0, 100, seed % 2), theirs
                if not (count := count - 1):
                    return


def test_with_small_racks_the_search_is_exact():
    values = Counter()
    for view, theirs in endgames(30):
        mine = view.position.rack
        value, rack = Endgame(view, 1, Rng(0)).best()
        assert value == minimax(mine, theirs, view.passes)
        if value != LOSS:
            assert value == 1 - minimax(theirs, rack, view.passes + 1 if rack == mine else 0)
        values[value] += 1
    assert min(values[WIN], values[LOSS]) >= 5


def test_best_beats_the_hoarder_once_the_pool_is_empty():
    game, wins = Rummikub(), 0
    for seed in range(3):
        match = Match(game, seed)
        wins += match.finish([game.bot("best"), game.bot("hoarder")])[0] > 0
        assert not match.state.pool
    assert wins >= 2
