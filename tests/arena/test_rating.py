import zlib
from itertools import islice

import numpy as np
import pytest

from kibitz import KibitzError, arena, load_game, shed
from kibitz.arena import rating
from kibitz.arena.entrants import Entrant
from kibitz.arena.rating import cases_of, performance, suite_of

# If one of these changes, ratings are no longer comparable: raise the suite's version, fit its
# opponents again and rate the bots again, with benchmarks/ratings.py.
PINNED = {"shed": (1, 2716680835), "rummikub": (1, 315758546), "ludo": (1, 2177338330)}


@pytest.mark.parametrize("name", ["shed", "rummikub", "ludo"])
def test_a_suite_changes_only_with_its_version(name):
    suite, positions = suite_of(name), ""
    entrants = [Entrant.read(load_game(name, suite.rules), bot, 1) for bot in suite.opponents]
    if solved := suite.solved:
        games = islice(cases_of(load_game(name, solved.rules), solved), 3)
        positions = [str(case.match.state.position) for cases in games for case in cases]
    facts = suite.rules, suite.opponents, [(e.version, e.weights) for e in entrants], positions
    assert (suite.version, zlib.crc32(repr(facts).encode())) == PINNED[name]


def test_a_ratings_interval_holds_the_true_one():
    rng, ratings = np.random.default_rng(1), np.array([0, 600, 900, 2000])
    for true in -100, 750, 1500:
        wins = rng.binomial(100, 1 / (1 + 10 ** ((ratings - true) / 400)), (300, 4)).sum(axis=1)
        found = [performance(each, 100, ratings) for each in wins]
        assert 0.92 < np.mean([each.low < true < each.high for each in found]) < 0.99
    sweep = performance(400, 100, ratings)
    assert 2000 < sweep.low < sweep.value < sweep.high < 5000


@pytest.fixture
def short_suites(monkeypatch):
    def shorter(game):
        suite = suite_of(game)
        return suite._replace(solved=suite.solved._replace(games=4))

    monkeypatch.setattr(rating, "suite_of", shorter)


@pytest.mark.usefixtures("short_suites")
def test_random_is_rated_0_and_gives_away_more_than_a_better_bot(kibitz):
    random, better = (kibitz("rate", "ludo", bot, "--json").json for bot in ("random", "simple"))
    assert random["low"] < 0 < random["high"] < better["low"]
    assert random["loss"]["value"] > better["loss"]["value"] > 0
    assert (random["suite"], random["games"]) == ("ludo-1", 1200)
    assert "where random is 0" in kibitz("rate", "ludo", "random", "--games", 2).out


@pytest.mark.usefixtures("short_suites")
def test_perfect_moves_lose_nothing_and_a_forfeit_loses_all():
    class Broken:
        def choose(self, view, rng):
            return "no move"

    class Exact:
        def choose(self, view, rng):
            return table.moves(view.position)[0][0]

    table = shed.solve("10")
    exact, broken = arena.rate("shed", Exact(), 2), arena.rate("shed", Broken(), 2)
    assert exact.loss.mean == (0, 0, 0)
    assert broken.loss.mean.value > 0.5
    assert len(broken.report.forfeits) == broken.report.games
    assert broken.elo.value < 0 < exact.elo.value


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("chess", "best"), "chess"), (("ludo", "bset"), "best"), (("ludo", "best", 0), "games")],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(KibitzError, match=message):
        arena.rate(*arguments)
