from dataclasses import replace

import pytest

from kibitz import KibitzError, Match, Rng
from kibitz.shed import Deck, Shed, State, advise, solve
from kibitz.shed.advice import is_quick_to_solve
from kibitz.shed.setups import wander


def points(game, bot, rival, seeds):
    """The bot's points from each opening, played from both sides."""
    total = 0
    for seed in seeds:
        for seat in 0, 1:
            bots = [game.bot(bot), game.bot(rival)][:: -1 if seat else 1]
            total += (Match(game, seed, setup=game.arena_setup(seed)).finish(bots)[seat] + 1) / 2
    return total / (2 * len(seeds))


@pytest.mark.parametrize("spec", ["7", "3-3+trump1/relaxed"])
def test_best_keeps_the_result_and_wins_as_fast_as_can_be(spec):
    game, table, rng = Shed(spec), solve(spec), Rng(1)
    for _ in range(60):
        position = wander(game.deck.start(), rng.below(12), rng)
        value = dict(table.moves(position))[game.bot("best").choose(State.first(position), rng)]
        assert value.result == table.probe(position).result
        assert value.result != "win" or value == table.probe(position)


def test_traps_catch_more_than_the_longest_defence():
    table, rng, errors = solve("8"), Rng(2), {"best": 0, "best:traps=no": 0}
    game = Shed("8")
    for _ in range(150):
        state = State.first(wander(game.deck.start(), rng.below(10), rng))
        if table.probe(state.position).result == "loss":
            for bot in errors:
                after = state.play(game.bot(bot).choose(state, rng))
                if not after.is_over:
                    values = dict(table.moves(after.position))
                    replies = [game.bot("easy").choose(after, rng) for _ in range(8)]
                    errors[bot] += sum(values[reply].result != "win" for reply in replies)
    assert errors["best"] > 1.2 * errors["best:traps=no"]


def test_a_lost_game_is_saved_by_repetition():
    game = Shed("5")
    state = game.start(setup="hand 1 2 | opponent 3 4 5")
    for move in state.position.moves():
        repeated = state.position.play(move)
        looping = replace(state, earlier=(repeated, state.position, repeated))
        assert game.bot("best").choose(looping, Rng(0)) == move


@pytest.mark.parametrize(
    ("better", "worse"), [("easy", "random"), ("medium", "easy"), ("hard", "medium")]
)
def test_the_levels_are_in_order(better, worse):
    assert points(Shed("8"), better, worse, range(12)) > 0.6


@pytest.mark.parametrize("deck", ["tarot", "52"])
def test_a_search_beats_random_play_in_a_large_deck(deck):
    assert points(Shed(deck), "hard", "random", [1]) == 1


def test_the_method_depends_on_the_position_alone():
    def deal(size):
        return Deck.parse(size).position(range(1, size + 1, 2), range(2, size + 1, 2))

    assert is_quick_to_solve(Deck.parse(15).start())
    assert not is_quick_to_solve(Deck.parse(17).start())
    assert is_quick_to_solve(deal(17))
    assert not is_quick_to_solve(deal(52))


def test_estimates_cover_every_move_and_say_what_they_are():
    position = Deck.parse("tarot").start().after("a5 t20")
    advice = advise(position, effort=1)
    assert sorted(move for move, _ in advice.moves) == sorted(position.moves())
    assert all("estimate" in str(value) for _, value in advice.moves)
    assert advice == advise(position, effort=1)


@pytest.mark.parametrize("spec", ["best:effort=0", "easy:noise=nan", "hard:nodes=-1"])
def test_options_are_checked(spec):
    with pytest.raises(KibitzError, match="must be from"):
        Shed().bot(spec)
