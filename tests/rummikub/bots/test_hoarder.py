"""The yardstick plays as `best` did when it was first released."""

from collections import Counter
from itertools import chain

import pytest

from kibitz.core.chance import Rng
from kibitz.core.match import Match
from kibitz.rummikub import Rummikub
from kibitz.rummikub.bots.hoarder import Deal
from kibitz.rummikub.rules.melds import tiles_on
from kibitz.rummikub.rules.tiles import without
from tests import cases


@pytest.mark.parametrize("recorded", cases.load("rummikub-hoarder"), ids=lambda game: game["rules"])
def test_it_makes_the_released_moves(recorded):
    bots = recorded["bots"]
    match = Match(game := Rummikub(recorded["rules"], len(bots)), recorded["seed"])
    for text in recorded["moves"]:
        if (bot := bots[match.mover]).startswith("hoarder"):
            assert game.write_move(match.state, match.ask(game.bot(bot))) == text
        match.play(game.read_move(match.state, text))
    assert match.mover is None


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
