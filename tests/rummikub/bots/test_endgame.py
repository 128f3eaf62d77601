"""The endgame search against plain minimax over every move."""

from collections import Counter
from functools import cache
from itertools import combinations

from kibitz.core.chance import Rng
from kibitz.core.match import Match
from kibitz.rummikub import Rules, Rummikub, View
from kibitz.rummikub.bots.endgame import LOSS, WIN, Endgame
from kibitz.rummikub.exact.layout import lay_all
from kibitz.rummikub.rules.bags import bag_of
from kibitz.rummikub.rules.melds import make_meld, shapes, tiles_on
from kibitz.rummikub.rules.position import unchecked
from kibitz.rummikub.rules.tiles import rank, without

SHAPES = [faces for faces in shapes(False) if len(faces) == 3 and max(map(rank, faces)) <= 5]


def small_endgame(seed):
    """A set of just six melds, three of which are shared out between the racks."""
    rng, rules = Rng(seed), Rules(jokers=0, copies=3)
    melds = [make_meld(faces) for faces in rng.shuffled(SHAPES)[:6]]
    vars(rules)["tiles"] = tuple(sorted(tiles_on(melds)))
    held = rng.shuffled(tiles_on(melds[:3]))
    position = unchecked(tuple(sorted(held[:5])), tuple(melds[3:]), rules)
    return View(0, position, (5, 4), (True, True), 0, 100, seed % 2)


@cache
def minimax(rules, tiles, mine, theirs, passes):
    """The mover's share of the win. The rest of the tiles are on the table."""
    if not theirs:
        return 0
    if passes == 2:
        lead = rules.points(theirs) - rules.points(mine)
        return (lead > 0) + (lead == 0) / 2
    racks = {rack for size in range(len(mine) + 1) for rack in combinations(mine, size)}
    return max(
        1 - minimax(rules, tiles, theirs, rack, passes + 1 if rack == mine else 0)
        for rack in racks
        if lay_all(bag_of(without(tiles, rack + theirs))) is not None
    )


def test_with_small_racks_the_search_is_exact():
    values = Counter()
    for view in map(small_endgame, range(150)):
        if max(Counter(view.rules.tiles).values()) > view.rules.copies:
            continue
        game = view.rules, view.rules.tiles
        mine, theirs = view.position.rack, view.position.unseen_tiles()
        value, rack = Endgame(view, 1, Rng(0)).best()
        assert value == minimax(*game, mine, theirs, view.passes)
        if value != LOSS:
            assert value == 1 - minimax(*game, theirs, rack, view.passes + 1 if rack == mine else 0)
        values[value, rack == mine] += 1
    assert min(values[WIN, True], values[WIN, False], values[LOSS, True]) >= 5


def test_best_beats_the_hoarder_once_the_pool_is_empty():
    game, wins = Rummikub(), 0
    for seed in range(3):
        match = Match(game, seed)
        wins += match.finish([game.bot("best"), game.bot("hoarder")])[0] > 0
        assert not match.state.pool
    assert wins >= 2
