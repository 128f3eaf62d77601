import shutil
from dataclasses import replace

import pytest

from kibitz import KibitzError, Match, Rng
from kibitz.shed import Deck, Shed, State, advise, solve
from kibitz.shed.bots.traps import _expected_error
from kibitz.shed.exact.analysis import is_quick_to_solve
from kibitz.shed.exact.cells import Cells
from kibitz.shed.exact.general import General
from kibitz.shed.exact.sweep.solver import Sweep
from kibitz.shed.learned.network import FILE, STORE
from kibitz.shed.rules.setups import random_walk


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
        position = random_walk(game.deck.start(), rng.below(12), rng)
        value = dict(table.moves(position))[game.bot("best").choose(State.first(position), rng)]
        assert value.result == table.probe(position).result
        assert value.result != "win" or value == table.probe(position)


def test_the_trap_setter_foresees_where_a_fallible_player_throws_away_a_win():
    game, table, rng = Shed("7"), solve("7"), Rng(2)
    starts = {random_walk(game.deck.start(), rng.below(30), rng): 0 for _ in range(300)}
    won = sorted(
        (p for p in starts if table.probe(p).result == "win"), key=lambda p: _expected_error(p, 4)
    )
    bots = [game.bot("medium"), game.bot("best:traps=no")]
    lost = [Match(game, n, setup=str(p)).finish(bots)[0] < 0 for n, p in enumerate(won)]
    assert sum(lost[-40:]) > 2 * sum(lost[:40]) + 3


def test_the_trap_chosen_is_not_always_the_longest_defence():
    game, rng = Shed("7"), Rng(2)
    states = [State.first(random_walk(game.deck.start(), rng.below(12), rng)) for _ in range(40)]
    bots = game.bot("best"), game.bot("best:traps=no")
    assert any(bots[0].choose(state, rng) != bots[1].choose(state, rng) for state in states)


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
    assert points(Shed("10"), better, worse, range(10)) > 0.55


@pytest.mark.parametrize("deck", ["tarot", "52"])
def test_a_search_beats_random_play_in_a_large_deck(deck):
    assert points(Shed(deck), "hard:nodes=500", "random", [1]) == 1


@pytest.mark.parametrize(
    ("spec", "setup", "quick"),
    [
        *[("16", "", True), ("17", "", False), ("18", "deal", True), ("19", "deal", False)],
        *[("7-7/relaxed", "", True), ("8-7/relaxed", "", False)],
        *[("8-7/relaxed", "deal", True), ("8-8/relaxed", "deal", False)],
    ],
)
def test_bots_solve_by_a_count_and_never_by_a_forecast(monkeypatch, spec, setup, quick):
    for solver in Sweep, General, Cells:
        monkeypatch.delattr(solver, "estimate")
    assert is_quick_to_solve(Shed(spec).start(1, setup).position) == quick


@pytest.mark.parametrize("bot", ["easy:", "hard:", "best:effort=1:"])
def test_bots_can_play_by_the_weights_last_trained(kibitz, bot):
    game = Shed("20")
    states = [State.first(random_walk(game.deck.start(), n, Rng(n))) for n in range(8)]

    def choices(weights):
        return [game.bot(f"{bot}weights={weights}").choose(state, Rng(1)) for state in states]

    path = kibitz("shed", "train", 5, "--positions", 50, "--steps", 1, "--json").json["path"]
    assert choices("trained") != choices("shipped")
    shutil.copy((STORE.shipped / FILE), path)
    assert choices("trained") == choices("shipped")


def test_estimates_cover_every_move_and_say_what_they_are():
    position = Deck.parse("tarot").start().after("a5 t20")
    advice = advise(position, effort=1)
    assert sorted(move for move, _ in advice.moves) == sorted(position.moves())
    assert all("estimate" in str(value) for _, value in advice.moves)
    assert advice == advise(position, effort=1)


@pytest.mark.parametrize("spec", ["best:effort=0", "easy:noise=-1", "hard:nodes=-1"])
def test_options_are_checked(spec):
    with pytest.raises(KibitzError, match="must be from"):
        Shed().bot(spec)
