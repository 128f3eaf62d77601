"""Whole games: their setups, dice, records, and the compiled playouts."""

import random
from collections import Counter

import pytest

from kibitz import IllegalMoveError, KibitzError, Match, replay
from kibitz.envs import LudoBatch
from kibitz.ludo import Ludo, Move, Position, Setup, Step, View
from kibitz.ludo.rules.presets import PRESETS
from kibitz.ludo.rules.variant import roll_at
from tests.ludo.samples import TEAMS, any_rules

BOTS = ["random", "simple", "heuristic", "best", "best:effort=0:aim=first"]


@pytest.mark.parametrize("preset", PRESETS)
def test_compiled_games_are_those_that_a_match_plays(preset):
    rng = random.Random(preset)
    for number in range(5):
        # Figures and places make the scores a finer fingerprint of the game.
        ending = [TEAMS, {"scoring": "places"}, *[{"scoring": "figures"}] * 3][number]
        game = Ludo(any_rules(rng, preset, **{"players": 4 - number % 3} | ending))
        bots = [game.bot(BOTS[(number + seat) % 5]) for seat in range(game.players)]
        seeds = [rng.getrandbits(63) for _ in range(2)]
        played = [list(Match(game, seed).finish(bots)) for seed in seeds]
        assert game.playouts(bots, seeds) == played, game


@pytest.mark.parametrize("preset", PRESETS)
def test_so_are_those_in_which_nobody_searches(preset):
    """These have code of their own, and each preset without house rules has too."""
    rng = random.Random(preset)
    plain = [f"{preset},scoring=figures", f"{preset},scoring=places,players=3"]
    for rules in *plain, any_rules(rng, preset, scoring="figures", teams=False):
        game, seeds = Ludo(rules), [rng.getrandbits(63) for _ in range(2)]
        bots = [game.bot(BOTS[seat % 3]) for seat in range(game.players)]
        played = [list(Match(game, seed).finish(bots)) for seed in seeds]
        assert game.playouts(bots, seeds) == played, game


@pytest.mark.parametrize("preset", PRESETS)
def test_every_game_ends_with_its_scores_shared_out(preset):
    rng = random.Random(preset)
    for _ in range(60):
        game = Ludo(any_rules(rng, preset, scoring=rng.choice(["win", "places"])))
        last = game.players - 1
        places = [rank / last for rank in range(game.players)]
        expected = [0, 0, 1, 1] if game.rules.teams else places if game.ranked else [0] * last + [1]
        bots = [
            game.bot(rng.choice(["random", "simple", "heuristic"])) for _ in range(game.players)
        ]
        assert all(sorted(scores) == expected for scores in game.playouts(bots, range(50)))


def test_a_bot_of_ones_own_or_with_rollouts_is_not_compiled():
    game = Ludo(players=2)

    class Mine(type(game.bot("simple"))):
        pass

    assert game.playouts([game.bot("best"), Mine()], [1]) is None
    assert game.playouts([game.bot("best"), game.bot("best:rollouts=2")], [1]) is None


def test_the_dice_are_fair_and_a_seed_never_changes_them():
    variant = PRESETS["two-dice"].variant
    counts = Counter(roll_at(variant, 1, ply) for ply in range(7200))
    assert len(counts) == 36
    assert sum((count - 200) ** 2 / 200 for count in counts.values()) < 67  # χ², at 1 in 1,000
    assert [roll_at(variant, 1, ply) for ply in range(3)] == [(6, 6), (2, 2), (4, 3)]


def test_a_view_holds_no_seed():
    game = Ludo()
    view = game.view(game.start(123456789), 0)
    assert type(view) is View
    assert "123456789" not in repr(vars(view))


def test_real_dice_are_kept_in_the_record():
    game = Ludo("madn,figures_each=2", 2)
    setup = str(Setup(Position("30 43 / y 5", game.rules), mover=1, real_dice=(1,)))
    assert setup == "figures=30 43 / -1 5; mover=1; real_dice=1"
    match = Match(game, 5, setup=setup)
    with pytest.raises(KibitzError, match="has not thrown"):
        match.ask(game.bot("best"))
    with pytest.raises(KibitzError, match="needs its roll"):
        game.read_move(match.state, "enter")
    for text in "6: enter", "2: 0>2":
        match.play(game.read_move(match.state, text))
    assert (match.mover, len(match.state.roll)) == (0, 1)
    assert match.record().moves == ("6: enter", "2: 0>2")
    assert replay(match.record()).state == match.state


def test_a_move_must_be_of_the_roll_that_fell():
    game = Ludo("madn")
    state = game.start(seed=1)
    other = state.roll[0] % 5 + 1
    with pytest.raises(IllegalMoveError, match=f"the roll is {state.roll[0]}, not {other}"):
        game.play(state, Move((other,), (Step(0, other),)))
    with pytest.raises(IllegalMoveError, match="not a Ludo move"):
        game.play(state, "pass")


def test_play_goes_on_for_places_and_a_setup_keeps_their_order():
    game = Ludo("madn,figures_each=1,scoring=places")
    match = Match(game, setup="figures=39 / 5 / 39 / 38; mover=2; real_dice")
    for text, mover in ("1: 39>40", 3), ("1: 38>39", 0), ("2: 39>41", 1), ("1: 5>6", 3):
        match.play(game.read_move(match.state, text))
        assert match.mover == mover
    position = match.state.position
    assert (position.finished, position.winner, position.over) == ((2, 0), 2, False)
    assert game.start(setup=str(Setup(position, 2))).position == position
    assert game.start(setup=str(Setup(position, 2))).mover == 3
    match.play(game.read_move(match.state, "1: 39>40"))
    assert game.scores(match.state) == (2 / 3, 0, 1, 1 / 3)


def test_partners_win_together_when_both_have_finished():
    game = Ludo("madn,figures_each=1,teams")
    match = Match(game, setup="figures=39 / 39 / 39 / 5; mover=1; real_dice")
    for text, mover in ("1: 39>40", 2), ("1: 39>40", 3), ("1: 5>6", 0), ("1: 39>40", None):
        match.play(game.read_move(match.state, text))
        assert match.mover == mover
    assert (game.teams, game.scores(match.state)) == (((0, 2), (1, 3)), (1, 0, 1, 0))


@pytest.mark.parametrize("rules", ["madn,teams", "english,scoring=places,bounce"])
def test_a_batch_rewards_what_the_game_scores(rules):
    batch, ended = LudoBatch(f"{rules},figures_each=1", 8), []
    step = batch.reset()
    while len(ended) < 8:
        step = batch.step(step.masks.argmax(axis=1))
        ended += step.rewards[step.done].tolist()
    expected = [0, 0, 1, 1] if "teams" in rules else [0, 1 / 3, 2 / 3, 1]
    assert all(sorted(rewards) == pytest.approx(expected) for rewards in ended)


def test_both_scorings():
    setup = "figures=40 41 42 43 / y 7 40 43"
    for scoring, scores in ("win", (1, 0)), ("figures", (4, 2)):
        game = Ludo(f"madn,scoring={scoring}", 2)
        state = game.start(setup=setup)
        assert game.scores(state) == scores
        with pytest.raises(IllegalMoveError, match="over"):
            game.play(state, Move((1,)))


@pytest.mark.parametrize(
    ("setup", "why"),
    [
        ("figurs=1", "did you mean 'figures'"),
        ("finished=1", "who have finished are"),
        ("mover=4", "mover must be from 0 to 3"),
        ("mover=1; mover=2", "twice"),
        ("real_dice=0 9", "real dice must be from 0 to 3"),
        ("figures=y y y y / y y y y", "4 play this game"),
    ],
)
def test_a_bad_setup_names_its_cause(setup, why):
    with pytest.raises(KibitzError, match=why):
        Ludo().start(setup=setup)
