"""Each kernel against ordinary matches, and those against the bots' own games."""

import numpy as np
import pytest

from kibitz import IllegalMoveError, KibitzError, Match, load_game, ludo
from kibitz.core.chance import derive
from kibitz.envs import LudoBatch, RummikubBatch, ShedBatch, policy_bot
from kibitz.envs.rummikub import PLAY, TAKE
from kibitz.rummikub.exact.layout import lay_all
from kibitz.rummikub.rules.bags import load, plus
from kibitz.rummikub.rules.melds import tiles_on


def any_action(step, rng):
    """In Rummikub it plays the offer half of the time, or few games would be won."""
    keys = rng.random(step.masks.shape)
    if keys.shape[1] > PLAY:
        keys[:, PLAY] += rng.random(len(keys)) < 0.5
    return (keys * step.masks).argmax(axis=1)


def agree(kind, rules, steps, setups="", **options):
    """Play the same actions in the kernel and in Python. Returns the scores of the games."""

    class InPython(kind):
        def _seat_in_kernel(self, opponent):
            return False

    batches = kind(rules, 3, seed=7, **options), InPython(rules, 3, seed=7, **options)
    assert [batch.compiled for batch in batches] == [True, False]
    rng, finished = np.random.default_rng(1), set()
    fast, slow = (batch.reset(setups) for batch in batches)
    for _ in range(steps):
        for ours, theirs in zip(fast, slow, strict=True):
            assert np.allclose(ours, theirs)
        assert fast.masks.sum(axis=1).min() > options.get("skip_forced", 0)
        finished |= set(map(tuple, fast.rewards[fast.done].tolist()))
        actions = any_action(fast, rng)
        fast, slow = (batch.step(actions) for batch in batches)
    return finished


@pytest.mark.parametrize("deck", ["4", "2-2+trump1", "2-2+lowjoker/relaxed"])
def test_a_shed_batch_plays_the_same_games_as_python(deck):
    assert agree(ShedBatch, deck, 400) == {(1, -1), (-1, 1), (0, 0)}


@pytest.mark.parametrize("deck", ["4", "4/normal"])
def test_a_shed_batch_deals_and_answers_as_python_does(deck):
    start = load_game("shed", deck).deck.position(hand="2 3", opponent="1 4")
    setups = ["hand 1 4 | opponent 2 | pile 3", start, "deal"]
    assert len(agree(ShedBatch, deck, 150, setups, opponent="random", skip_forced=True)) > 1


@pytest.mark.parametrize(
    ("deck", "opponent"),
    [
        ("4", "easy"),
        ("6/normal", "medium"),
        ("2-2+lowjoker/relaxed", "hard:nodes=200"),
        ("62", "hard:nodes=100"),
    ],
)
def test_a_shed_batch_searches_as_the_bots_do(deck, opponent):
    assert agree(ShedBatch, deck, 200, ["", "deal", "deal"], opponent=opponent)


@pytest.mark.parametrize(
    ("rules", "options"),
    [
        ("two-dice,players=2,figures_each=2", {}),
        ("madn,players=3,figures_each=2,three_tries,scoring=figures", {}),
        ("english,players=2,figures_each=3,three_sixes,bonus_rolls", {}),
        ("madn,figures_each=1,teams", {}),
        ("madn,players=3,figures_each=1,scoring=places", {"opponent": "random"}),
        ("two-dice,players=2,figures_each=2", {"opponent": "simple", "skip_forced": True}),
        ("madn,figures_each=2,teams", {"opponent": "heuristic", "seat": 1}),
        ("madn,players=3,figures_each=2", {"opponent": "best", "skip_forced": True}),
    ],
)
def test_a_ludo_batch_plays_the_same_games_as_python(rules, options):
    assert agree(LudoBatch, rules, 60 if options else 200, **options)


def test_a_ludo_batch_starts_each_game_from_its_own_position():
    rules = "madn,players=2,figures_each=2"
    setups = ["figures=38 43 / 2 41; mover=1", "", ludo.Position("3 9 / 0 41", rules)]
    assert agree(LudoBatch, rules, 60, setups)


@pytest.mark.parametrize(
    ("rules", "options"),
    [
        ("standard", {}),
        ("standard", {"opponent": "greedy", "skip_forced": True}),
        ("mini-rummy", {"opponent": "greedy"}),
        ("six-player,players=6,last_round,joker_opening=false,opening=50", {"opponent": "greedy"}),
        ("standard,single_meld_opening", {"opponent": "greedy"}),
        ("standard,play_after_opening,joker_opening=false", {"opponent": "greedy"}),
        ("mini-rummy,single_meld_opening,play_after_opening", {"opponent": "heuristic"}),
        ("standard,players=3", {"opponent": "heuristic"}),
        ("standard", {"opponent": "heuristic:fewest_points=false:hold_meld=false"}),
        ("standard", {"opponent": "hoarder"}),
        ("standard", {"opponent": "best"}),
    ],
)
def test_a_rummikub_batch_plays_the_same_games_as_python(rules, options):
    assert agree(RummikubBatch, rules, 150, **options)


def test_a_rummikub_batch_asks_the_bot_where_the_sweep_gives_up(monkeypatch):
    monkeypatch.setattr("kibitz.rummikub.exact.layout.MOST_NODES", 60)
    assert agree(RummikubBatch, "standard", 80, opponent="heuristic")


def test_a_rummikub_batch_asks_best_once_the_pool_is_empty(monkeypatch):
    asked, settle = [], RummikubBatch._settle

    def spy(batch, row):
        asked.append(batch._games[row].known.pool_size)
        settle(batch, row)

    monkeypatch.setattr(RummikubBatch, "_settle", spy)
    assert agree(RummikubBatch, "standard,opening=1000", 45, opponent="best")
    assert set(asked) == {0}


def test_a_rummikub_batch_offers_the_best_play_where_a_joker_finds_no_room():
    setups = ["kbor10 j k1", "j k1; table=kbor3, kbor3", "j j j k1"]
    batch = RummikubBatch("standard,jokers=3", 3)
    assert batch.reset(setups).masks[:, 52].all()
    assert agree(RummikubBatch, "standard,jokers=3", 60, setups)


@pytest.mark.parametrize("opponent", ["greedy", "club"])
def test_a_rummikub_batch_plays_the_same_games_on_any_number_of_threads(opponent, monkeypatch):
    def last_step(threads):
        monkeypatch.setattr("kibitz.envs.batches.rummikub.cores", lambda: threads)
        batch, rng = RummikubBatch("standard", 400, opponent=opponent), np.random.default_rng(1)
        step = batch.reset()
        for _ in range(40):
            step = batch.step(any_action(step, rng))
        return step.observations

    assert np.array_equal(last_step(1), last_step(3))


@pytest.mark.parametrize("opponent", ["random", "beginner", "expert"])
def test_opponents_who_see_the_melds_leave_a_legal_table(opponent):
    batch, rng = RummikubBatch("standard", 4, opponent=opponent), np.random.default_rng(1)
    step, laid = batch.reset(), 0
    for _ in range(100):
        step = batch.step(any_action(step, rng))
        laid += (step.observations[:, -15] > 0).sum()
        for game in batch._games:
            table, (one, other) = load(game.table), map(load, game.known.racks[:2])
            held = sum(map(int.bit_count, map(int, plus(plus(one, other), table)[:3])))
            assert held + one[3] + other[3] + table[3] + game.known.pool_size == 106
            assert len(tiles_on(lay_all(tuple(map(int, table))))) >= 3 * (table[0] > 0)
    assert batch.compiled
    assert laid > 20


@pytest.mark.parametrize(
    ("kind", "game", "rules", "opponent"),
    [
        (ShedBatch, "shed", "5", "medium"),
        (LudoBatch, "ludo", "madn,players=2,figures_each=2", "simple"),
        (RummikubBatch, "rummikub", "standard", "heuristic"),
    ],
)
def test_a_batch_plays_the_games_of_the_bots_themselves(kind, game, rules, opponent):
    def policy(observation, mask):
        return PLAY if len(mask) > PLAY and mask[PLAY] else mask.argmax()

    game, batch = load_game(game, rules), kind(rules, 1, seed=3, opponent=opponent)
    step = batch.reset()
    for number in range(2):
        assert step.movers.tolist() == [number]
        while not (step := batch.step([policy(None, step.masks[0])])).done[0]:
            pass
        bots = [game.bot(opponent)] * 2
        bots[number] = policy_bot(policy)
        assert tuple(step.rewards[0]) == Match(game, derive(derive(3, 0), number)).finish(bots)


def test_a_batch_takes_a_bot_of_ones_own_and_any_house_rule():
    draws = policy_bot(lambda observation, mask: TAKE)
    step = RummikubBatch("cards", 2, opponent=draws, seat=1).reset()
    assert (step.movers.tolist(), step.observations[:, -16].tolist()) == ([1, 1], [1, 1])
    exact = ShedBatch("4", 1, opponent="best", seat=0)
    exact.reset()
    np.testing.assert_array_equal(exact.action_values(), [[-1, 1, -1, -1, np.nan]])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponent": "simpel"}, "simple"),
        ({"seat": 1}, "name an opponent"),
        ({"opponent": "random", "seat": 2}, "seat"),
        ({"skip_forced": True}, "1,000 games in a row gave the agent no choice"),
    ],
)
def test_a_batch_refuses_options_that_it_cannot_play(options, message):
    with pytest.raises(KibitzError, match=message):
        LudoBatch("madn,players=2,figures_each=1", 2, **options).reset()


def test_a_batch_refuses_illegal_actions_and_plays_none():
    batch = ShedBatch("3", 2)
    with pytest.raises(IllegalMoveError, match="call reset first"):
        batch.step([0, 0])
    batch.reset()
    for bad in 3, 4, -1:
        with pytest.raises(IllegalMoveError, match=f"action {bad} is illegal in game 1"):
            batch.step([0, bad])
    with pytest.raises(KibitzError, match="2 whole numbers"):
        batch.step([0.0, 1.0])
    assert batch.step([0, 0]).movers.tolist() == [1, 1]


@pytest.mark.parametrize(
    ("batch", "setups", "message"),
    [
        (lambda: ShedBatch("3", 2), ["", "", ""], "give one setup, or 2, not 3"),
        (lambda: ShedBatch("3", 2), "opponent 1 2 3", "not an unfinished position"),
        (lambda: ShedBatch("3", 2), load_game("shed", "4").deck.start(), "with this deck"),
        (lambda: LudoBatch("madn,players=2,figures_each=1", 2), "figures=40 / 3", "unfinished"),
    ],
)
def test_a_batch_refuses_a_start_that_it_cannot_play(batch, setups, message):
    with pytest.raises(KibitzError, match=message):
        batch().reset(setups)
