from collections import Counter
from dataclasses import replace

import pytest

from kibitz import IllegalMoveError, KibitzError, Match, Rng, replay
from kibitz.shed import Shed, solve
from kibitz.shed.rules.notation import notation_of
from kibitz.shed.rules.setups import random_walk

CYCLE = "1-3, 6-9, X-4, 6-X, 1-4, 7-X, 2-4, 8-X, 3-4, 9-10, X-5, X "
DRAWN_DEAL = "hand 1 2 6 7 8 | opponent 3 4 5 9 10"


def played(deck, moves, setup=""):
    match = Match(Shed(deck), setup=setup)
    for move in notation_of(match.game.deck.names).moves(moves):
        match.play(move)
    return match


def test_whoever_picks_up_the_last_cards_loses():
    first, second = played("1", "1 X"), played("2", "1 2 X")
    assert first.game.scores(first.state) == (1, -1)
    assert second.game.scores(second.state) == (-1, 1)
    assert first.mover is second.mover is None


def test_the_third_time_with_the_same_seat_to_move_is_a_draw():
    match = played("10", CYCLE * 4, DRAWN_DEAL)  # each cycle swaps the roles
    assert [match.game.mover(state) for state in match.states[-2:]] == [1, None]
    assert match.game.scores(match.state) == (0, 0)
    with pytest.raises(IllegalMoveError, match="third time"):
        match.play(0)


def test_a_thousand_moves_each_is_a_draw_unless_the_last_one_wins():
    going = replace(Shed("3").start(), ply=1998).play(0)
    assert not going.is_over
    assert "1,000 moves" in going.play(1).draw
    won = replace(Shed("1").start(), ply=1998).play(0).play(-1)
    assert Shed("1").scores(won) == (1, -1)


def test_deals_are_even_and_the_leader_always_has_a_card():
    hands = Counter(Shed("3").start(seed, "deal").position.hand for seed in range(1400))
    assert set(hands) == set(range(1, 8))
    assert all(150 < count < 250 for count in hands.values())


def test_a_saved_game_carries_its_own_deck_and_setup():
    deck = {"cards": ["hand", "old bee", "cat"], "beats": [["old bee", "hand"]], "rule": "relaxed"}
    match = played(deck, "old bee, cat, X", "hand old bee | pile hand")
    assert replay(match.record()).state == match.state


def test_arena_openings_vary_and_are_far_from_decided():
    game, table = Shed("7"), solve("7")
    starts = [game.start(0, game.arena_setup(seed)).position for seed in range(60)]
    unpicked = [random_walk(game.deck.start(), 2 + seed % 7, Rng(seed)) for seed in range(60)]

    def length(positions):
        return sum(table.probe(position).distance or 20 for position in positions)

    assert len(set(starts)) > 40
    assert length(starts) > 1.25 * length(unpicked)


@pytest.mark.parametrize("deck", ["1", "2", "tarot"])
def test_an_arena_opening_is_never_the_end(deck):
    game = Shed(deck)
    assert not any(game.start(0, game.arena_setup(seed)).is_over for seed in range(5))


def test_two_play():
    with pytest.raises(KibitzError, match="2 players, not 3"):
        Shed("7", 3)
