from collections import Counter
from itertools import chain

import pytest

from kibitz.core.chance import Rng
from kibitz.core.errors import KibitzError
from kibitz.core.match import Match
from kibitz.rummikub import DRAW, Position, Rummikub, View, write_tiles
from kibitz.rummikub.bots.hoarder import Deal
from kibitz.rummikub.rules.melds import tiles_on
from kibitz.rummikub.rules.tiles import without

GAME = Rummikub()
EVERY_OPTION = "cards,single_meld_opening,play_after_opening,one_new_meld,locked_jokers"


def played(bot, rack, table="", opened=True, rules="standard", other=14, pool=40, seed=0):
    """The tiles that a bot plays against one opponent, who holds `other`."""
    position = Position(rack, table, rules, opened=opened)
    view = View(0, position, (len(position.rack), other), (opened, True), pool, 10, 0)
    move = GAME.bot(bot).choose(view, Rng(seed))
    left = position.rack if move == DRAW else position.rack_after(move.table)
    return write_tiles(without(position.rack, left))


def test_random_makes_each_simple_play_and_no_other():
    plays = {played("random", "k1-3 r7 b9 o5", "r4-6, kbo9, o2-8", seed=seed) for seed in range(20)}
    assert plays == {"k1 k2 k3", "r7"}
    assert played("random", "k1-3 r7", "r4-6", opened=False) == ""
    assert played("random", "k4-6 r4-6 b1", opened=False) == "k4 k5 k6 r4 r5 r6"


def test_greedy_plays_the_most_tiles_and_the_heuristic_the_most_points():
    rack = "k1 k2 k4 b13 o13 j"
    assert played("greedy", rack) == "k1 k2 k4 j"
    assert played("heuristic:hold_meld=false:keep_pairs=false", rack) == "b13 o13 j"
    assert played("heuristic:fewest_points=false", rack, other=1) == "k1 k2 k4 j"


def test_the_heuristic_holds_a_meld_back_until_an_opponent_is_close():
    position = "k1-3 r7 b11", "r4-6"
    assert played("heuristic", *position) == "r7"
    assert played("heuristic", *position, other=2) == "k1 k2 k3 r7"
    assert played("heuristic:hold_meld=false", *position) == "k1 k2 k3 r7"
    assert played("heuristic", "k1-3 b11", "r4-6") == "k1 k2 k3"
    assert played("heuristic", "k1-3 r7", "r4-6") == "k1 k2 k3 r7"


def test_the_heuristic_keeps_tiles_that_are_close_to_a_meld():
    position = "b4 b5 r10", "r7-9, kor4"
    assert played("heuristic", *position) == "r10"
    assert played("heuristic:keep_pairs=false", *position) == "b4 r10"


def test_human_misses_a_hidden_joker_unless_it_looks():
    position = "k9 o9", "b1-4, j b5 b6 b7"
    assert played("human", *position) == ""
    assert played("human:hidden_jokers", *position) == "k9 o9"


def test_hoarder_opens_cheaply_hoards_and_goes_out():
    assert played("hoarder", "k10-13 r1-3 b5 j", opened=False) == "k10 k11 k12"
    assert played("hoarder", "k10-13 r1-3 b5", "o1-3") == ""
    assert played("hoarder", "k10-13 o4", "o1-3") == "k10 k11 k12 k13 o4"
    assert played("hoarder", "k10-13 b5", "o1-3", rules="standard,one_new_meld") == "k10 k11 k12"


@pytest.mark.parametrize("rules", ["standard", "standard,jokers=0", "standard,one_new_meld"])
def test_best_beats_greedy(rules):
    game = Rummikub(rules)
    bots = [game.bot("best"), game.bot("greedy")]
    assert sum(Match(game, seed).finish(bots)[0] > 0 for seed in range(10)) >= 8


@pytest.mark.parametrize("rules", ["standard,locked_jokers", "mini-rummy", EVERY_OPTION])
def test_every_bot_plays_legally_under_house_rules(rules):
    game = Rummikub(f"{rules},copies=3", players=5)
    bots = [
        game.bot(name)
        for name in ("random", "greedy", "heuristic", "human:nodes=100", "best:effort=2")
    ]
    assert sum(Match(game, 1).finish(bots)) == pytest.approx(0)


def test_a_guessed_deal_holds_every_tile_once():
    game = Rummikub(players=3)
    match, bot = Match(game, 2), game.bot("greedy")
    for _ in range(15):
        match.play(match.ask(bot))
    view = game.view(match.state, 1)
    deal = Deal(view, Rng(1))
    assert (len(deal.pool), *map(len, deal.racks)) == (view.pool_size, *view.rack_sizes)
    tiles = Counter([*deal.pool, *tiles_on(match.state.table), *chain(*deal.racks)])
    assert [tiles[tile] for tile in range(53)] == list(game.rules.supply)


def test_compiled_playouts_end_as_the_real_games_do():
    game, results = Rummikub("standard,jokers=0", players=4), []
    bots = [game.bot("hoarder"), *[game.bot("greedy")] * 3]
    for seed in range(20):
        match = Match(game, seed)
        while match.mover is not None and (match.mover or not match.state.opened[0]):
            match.play(match.ask(bots[match.mover]))
        if match.mover is None:
            continue
        start = match.state
        deal = Deal(game.view(start, 0), Rng(0))
        deal.pool, deal.racks = start.pool, start.racks
        first = match.ask(bots[0])
        left = game.play(start, first).racks[0]
        won = match.finish(bots)[0] > 0
        if match.state.pool:  # without one, it looks ahead and its playouts do not
            results.append((won, deal.wins([without(start.racks[0], left)])[0] > 0))
    assert all(real == compiled for real, compiled in results)
    assert 0 < sum(real for real, _ in results) < len(results)


@pytest.mark.parametrize("spec", ["best:effort=0", "best:effort=11", "human:nodes=0"])
def test_options_out_of_range_are_refused(spec):
    with pytest.raises(KibitzError, match="must be from"):
        GAME.bot(spec)
