"""Tables played against themselves and against the bots."""

import pytest

from kibitz import ludo
from kibitz.core.chance import derive
from kibitz.core.match import Match
from kibitz.ludo import Ludo


def test_simulation_bears_the_table_out(short_boards):
    table = ludo.solve("english,figures_each=2,three_sixes")
    found = ludo.simulate(table, games=20_000, against="simple,random", seed=1)
    assert found.first_player.low < found.promised < found.first_player.high
    for matchup in found.duels:
        assert matchup.wins.value == pytest.approx(0.5 - matchup.loss.value, abs=0.012)
    assert found.duels[-1].loss.low > 0.03


def test_simulated_games_are_those_of_a_match(short_boards):
    table, games = ludo.solve("madn,figures_each=2"), 10
    game = Ludo(table.rules)
    for matchup in ludo.simulate(table, games, list(game.bots), seed=5).duels:
        accounts = []
        for number in range(games):
            match, seat = Match(game, derive(5, number)), number % 2
            match.finish([game.bot(matchup.bot) if each == seat else table for each in range(2)])
            accounts.append(match.review().accounts[seat])
        assert matchup.wins.value == sum(account.result for account in accounts) / games
        assert matchup.loss.value == pytest.approx(sum(each.mistakes for each in accounts) / games)
