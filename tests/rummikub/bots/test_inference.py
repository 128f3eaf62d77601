"""Telling the kinds apart, in games that the network was not fitted to."""

from dataclasses import replace

import pytest

from kibitz.core.chance import Rng
from kibitz.core.match import Match
from kibitz.rummikub import Position, Rummikub
from kibitz.rummikub.bots.inference import Beliefs
from kibitz.rummikub.bots.kinds import KINDS
from kibitz.rummikub.explain.opponents import view_of
from kibitz.rummikub.rules.history import Deed

GAME = Rummikub()
SHARES = {name: kind.share for name, kind in KINDS.items()}


def late_view(kind, seed):
    match, bots = Match(GAME, seed), [GAME.bot("casual"), GAME.bot(kind)]
    while match.mover is not None and len(match.moves) < 50:
        match.play(match.ask(bots[match.mover]))
    return GAME.view(match.states[(len(match.moves) - 1) & ~1], 0)


@pytest.mark.parametrize("kind", KINDS)
def test_what_a_seat_laid_and_left_points_to_its_kind(kind):
    chances = [Beliefs(late_view(kind, seed)).chances[0][kind] for seed in range(6)]
    assert sum(chances) / len(chances) > max(0.3, 1.8 * SHARES[kind])


def test_without_a_history_the_rack_against_the_turns_played_tells_a_hoarder():
    view = replace(late_view("hoarder", 1), history=())
    assert Beliefs(view).chances[0]["hoarder"] > 0.8


def test_nothing_is_concluded_before_a_turn_or_from_a_position_that_cannot_arise():
    for view in GAME.view(GAME.start(1), 0), view_of(Position("r2 k5", "r3-5"), [9], 0):
        assert Beliefs(view).chances == [pytest.approx(SHARES)]


def test_a_kind_that_is_told_is_certain_and_makes_it_likelier_in_the_other_seats():
    beliefs = Beliefs(view_of(Position("r2 k5"), [14, 14], 0), ["club", "unknown"])
    told, other = beliefs.chances
    assert told["club"] == pytest.approx(1)
    assert 0.5 < other["club"] < 0.7
    draws = [beliefs.draw(Rng(seed))[0] for seed in range(500)]
    assert {first for first, _ in draws} == {"club"}
    assert sum(kind == "club" for _, kind in draws) == pytest.approx(500 * other["club"], abs=35)


def test_a_game_keeps_what_everyone_saw_of_each_turn():
    match = Match(GAME, setup="k4 b4 j r9 / k1 k2; table=r1-4")
    for text in "r1-3, kbr4 j", "draw":
        match.play(GAME.read_move(match.state, text))
    assert GAME.view(match.state, 1).history == ((Deed(3, 1, 1),), (Deed(0, 0, 1),))
