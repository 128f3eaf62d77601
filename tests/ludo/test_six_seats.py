"""The back of the board. The property tests of the engine, risks and network draw it too."""

import math
from itertools import pairwise

import pytest

from kibitz import Match, envs
from kibitz.ludo import Ludo, Rules
from kibitz.ludo.rules.geometry import geometry


@pytest.mark.parametrize("spec", ["madn", "english", "two-dice", "madn,players=6"])
def test_a_board_is_drawn_as_it_is_walked(spec):
    rules = Rules.read(spec)
    board, apart = geometry(rules), rules.track // rules.course.seats
    assert len(set(board.ring)) == rules.track
    for seat, path in enumerate(board.paths):
        assert path[: rules.walk] == (board.ring * 2)[seat * apart :][: rules.walk]
        assert all(0.99 < math.dist(*step) < 1.5 for step in pairwise(path))
    points = {point for row in board.paths + board.yards for point in row}
    assert all(math.dist(a, b) > 0.85 for a in points for b in points if a != b)


@pytest.mark.parametrize("players", [5, 6])
def test_every_place_is_played_for_alike_in_python_and_compiled(players):
    game = Ludo("madn,scoring=places,figures_each=2", players)
    bots = [game.bot(name) for name in ("best", "simple", "heuristic") * 2][:players]
    scores = Match(game, seed=1).finish(bots)
    assert sorted(scores) == [place / (players - 1) for place in range(players)]
    assert game.playouts(bots, [1]) == [list(scores)]


def test_the_terminal_draws_six_seats(kibitz):
    figures = "5 / 1 / 48 / 47 / y / 2"
    rules = "madn,figures_each=1,scoring=places"
    shown = kibitz("ludo", "advise", "--rules", rules, "--figures", figures, "--roll", 3).out
    assert all(name in shown for name in ("R5", "B1", "Y48", "G47", " P ", "S2", "silver"))


def test_a_batch_seats_six():
    games = envs.LudoBatch("madn,players=6,figures_each=1", size=8)
    step, won = games.reset(), 0
    for _ in range(400):
        step = games.step(step.masks.argmax(axis=1))
        won += step.rewards.sum(axis=0)
    assert (won > 0).tolist() == [True] * 6
