"""Normal play, outside the solvers: their tests run on both kinds of play."""

import numpy as np
import pytest

from kibitz import IllegalMoveError, KibitzError, Match, Rng, replay
from kibitz.envs import ShedBatch, pettingzoo_env
from kibitz.shed import PICK_UP, Deck, Shed, Value, analyse, census, puzzle, solve, survey
from kibitz.shed.exact.solving import build
from kibitz.shed.exact.verification import verify
from tests.shed.retrograde import values


@pytest.mark.parametrize(
    ("typed", "spec"),
    [
        ("7 / Normal", "7/normal"),
        ("3-2/normal/relaxed", "3-2/relaxed/normal"),
        ("3-2/strict/normal", "3-2/normal"),
        ("tarot/normal", "tarot/normal"),
        (
            {"cards": ["a"], "play": "normal"},
            '{"cards":["a"],"beats":[],"rule":"strict","play":"normal"}',
        ),
    ],
)
def test_any_deck_can_be_played_normally(typed, spec):
    deck = Deck.parse(typed)
    assert (deck.spec, deck.normal_play, Deck.parse(spec)) == (spec, True, deck)


@pytest.mark.parametrize(
    ("deck", "cause"),
    [
        ("7/norml", "did you mean 'normal'"),
        ("7/strict/relaxed", "one pile rule"),
        ({"cards": ["a"], "play": "usual"}, "unknown play 'usual'"),
    ],
)
def test_a_mistyped_rule(deck, cause):
    with pytest.raises(KibitzError, match=cause):
        Deck.parse(deck)


@pytest.mark.parametrize(
    ("setup", "move", "scores"),
    [
        ("hand 1 | opponent 2 3", "1", (1, -1)),  # though it could be beaten
        ("opponent 2 3", "1", (1, -1)),
        ("pile 1 2", "3", (1, -1)),  # both hands are empty
        ("hand 2 3", "1", (-1, 1)),
    ],
)
def test_the_game_ends_once_the_talon_and_a_hand_are_empty(setup, move, scores):
    match = Match(Shed("3/normal"), setup=setup)
    match.play(match.game.deck.move(move))
    position = match.state.position
    assert (match.mover, match.game.scores(match.state), position.moves()) == (None, scores, [])
    assert analyse(position).value == Value("loss" if scores[0] > 0 else "win", 0)
    assert replay(match.record()).state == match.state
    for illegal in PICK_UP, 1:
        with pytest.raises(IllegalMoveError, match="game is over"):
            position.play(illegal)


@pytest.mark.parametrize("outcome_only", [False, True])
@pytest.mark.parametrize(("cards", "counts"), [(1, (0, 0, 0)), (5, (21, 0, 9)), (8, (150, 0, 104))])
def test_a_census_leaves_out_the_one_sided_deals(cards, counts, outcome_only):
    found = census(f"{cards}/normal", outcome_only=outcome_only)
    assert ((found.win, found.draw, found.loss), found.deals) == (counts, 2**cards - 2)
    assert all(
        analyse(deal.position).value.distance == deal.value.distance for deal in found.hardest
    )


def test_a_random_deal_is_never_one_sided():
    assert {Shed("2/normal").start(seed, "deal").position.hand for seed in range(30)} == {1, 2}
    with pytest.raises(KibitzError, match="one card"):
        Shed("1/normal").start(0, "deal")


def test_a_survey():
    for row in survey("1..5/normal", workers=1).decks:
        deck = Deck.parse(row.deck)
        assert Value(row.result, row.distance) == values(deck)[deck.start()]


@pytest.mark.parametrize("outcome_only", [False, True])
@pytest.mark.parametrize("deck", ["7/normal", "3-2+trump1/relaxed/normal"])
def test_a_stored_table_is_verified_and_kept_apart(deck, outcome_only):
    build(deck.removesuffix("/normal"), outcome_only)
    assert build(deck, outcome_only).deck.normal_play
    checked = verify(deck, outcome_only, samples=None)
    assert checked.checked == checked.positions


@pytest.mark.parametrize("rival", ["random", "easy", "hard", "best"])
def test_best_wins_within_the_distance(rival):
    game, table = Shed("7/normal"), solve("7/normal")
    for seed in range(5):
        match = Match(game, seed, setup=game.arena_setup(seed))
        if (value := table.probe(match.state.position)).result != "draw":
            seat = int(value.result == "loss")
            assert match.finish([game.bot("best"), game.bot(rival)][:: 1 - 2 * seat])[seat] == 1
            assert sum(state.seat == seat for state in match.states[:-1]) <= value.distance


def test_a_puzzle():
    found = puzzle("8/normal", 2, seed=1)
    assert found.analysis.unique
    assert found.position.deck.normal_play


@pytest.mark.parametrize("deck", ["4/normal", "2-2+trump1/relaxed/normal"])
def test_the_environments_end_games_as_the_rules_do(deck):
    pytest.importorskip("pettingzoo")
    game, batch, env, rng = Shed(deck), ShedBatch(deck, 1), pettingzoo_env("shed", deck), Rng(1)
    batch.reset()
    last_movers_won = set()
    for _ in range(30):
        state = game.start()
        env.reset()
        while not state.is_over:
            state = state.play(move := rng.choice(state.position.moves()))
            step = batch.step(np.array([action := move % batch.actions]))
            env.step(action)
            assert step.done[0] == state.is_over == all(env.terminations.values())
        assert tuple(step.rewards[0]) == tuple(env.rewards.values()) == game.scores(state)
        last_movers_won.add(state.position.is_lost)
    assert last_movers_won == {True, False}


def test_openspiel():
    pyspiel = pytest.importorskip("pyspiel")
    pytest.importorskip("kibitz.envs.openspiel")
    state = pyspiel.load_game("kibitz_shed", {"deck": "2/normal"}).new_initial_state()
    for action in 0, 1:
        state.apply_action(action)
    assert (state.is_terminal(), state.returns()) == (True, [-1, 1])


def test_in_the_terminal(kibitz, tmp_path):
    seats = "--players", "person:Ada,person:Bo", "--save", tmp_path / "game.json"
    assert "Winner: Bo." in kibitz("play", "shed", "2/normal", *seats, stdin="1\n2\n").out
    assert "Winner: Bo." in kibitz("review", tmp_path / "game.json").out
    assert "has lost" in kibitz("shed", "solve", "2/normal", "--moves", "1 2").out
    assert "no deals" in kibitz("shed", "census", "1/normal").out
