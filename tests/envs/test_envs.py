import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from kibitz import IllegalMoveError, KibitzError, Match, load_game, replay
from kibitz.core.chance import derive
from kibitz.envs import LudoBatch, ShedBatch, gymnasium_env, pettingzoo_env
from kibitz.envs.rummikub import PLAY, TAKE

# PettingZoo's test frowns at any observation with a mask, unless it knows the game by name.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

RULES = [
    ("shed", "7"),
    ("shed", "3-2+trump2/relaxed"),
    ("shed", "tarot"),
    ("ludo", "two-dice,players=2"),
    ("ludo", "madn,players=3,figures_each=1,scoring=figures"),
    ("ludo", "english,figures_each=2,safe_squares,three_sixes"),
    ("rummikub", "standard,jokers=0"),
    ("rummikub", "cards,players=3"),
]


@pytest.mark.parametrize(("game", "rules"), RULES)
def test_pettingzoos_own_tests(game, rules):
    api_test(pettingzoo_env(game, rules), num_cycles=30)
    seed_test(lambda: pettingzoo_env(game, rules), num_cycles=10)


@pytest.mark.parametrize(("game", "rules"), [RULES[0], RULES[4], RULES[6]])
def test_rewards_are_the_scores_of_a_game_that_replays(game, rules):
    env = pettingzoo_env(game, rules, render_mode="ansi")
    env.reset(seed=5)
    earned = dict.fromkeys(env.agents, 0.0)
    for agent in env.agent_iter():
        observation, reward, over, _, _ = env.last()
        assert env.observation_space(agent).contains(observation)
        assert env.render()
        earned[agent] += reward
        env.action_space(agent).seed(len(env.match.moves))
        env.step(None if over else env.action_space(agent).sample(observation["action_mask"]))
    again = replay(env.match.record())
    assert tuple(earned.values()) == again.game.scores(again.state)


@pytest.mark.parametrize(("game", "rules"), [RULES[0], RULES[3], RULES[6]])
def test_gymnasiums_own_test(game, rules):
    check_env(gymnasium_env(game, rules), skip_render_check=True)


def test_an_illegal_action_raises_in_pettingzoo_and_loses_in_gymnasium():
    env = pettingzoo_env("shed", "5")
    env.reset()
    with pytest.raises(IllegalMoveError, match=r"action 5 is illegal; legal are \[0, 1, 2, 3, 4\]"):
        env.step(5)
    single = gymnasium_env("shed", "5", seat=0)
    single.reset()
    assert single.step(5)[1:3] == (-1.0, True)
    with pytest.raises(IllegalMoveError, match="reset the environment"):
        single.step(0)


def test_following_the_exact_values_beats_the_best_bot_from_a_won_start():
    env = gymnasium_env("shed", "4", opponent="best", seat=0)
    env.reset(seed=1)
    np.testing.assert_array_equal(env.action_values(), [-1, 1, -1, -1, np.nan])
    over = False
    while not over:
        assert np.nanmax(env.action_values()) == 1
        _, reward, over, _, _ = env.step(np.nanargmax(env.action_values()))
    assert reward == 1


def started(game, rules, seed, setup=""):
    """An environment whose match has this very seed."""
    env = pettingzoo_env(game, rules)
    env._start(seed, {"setup": setup})
    env._seat_agents()
    return env


def observation(env, seat):
    return env.observe(f"player_{seat}")["observation"]


def legal(env):
    return np.flatnonzero(env.last()[0]["action_mask"]).tolist()


def test_a_rummikub_observation_hides_the_pool_and_other_racks():
    racks = "r1 r2 r3 k9 k10 k11 k12 / "
    one, two = (started("rummikub", None, seed, racks) for seed in (1, 2))
    assert np.array_equal(observation(one, 0), observation(two, 0))
    assert not np.array_equal(observation(one, 1), observation(two, 1))


def test_a_held_tile_stays_on_the_rack_and_is_nobody_elses_business():
    env = started("rummikub", None, 1)
    while PLAY not in legal(env):
        env.step(TAKE)
    seat, tile = env.match.mover, legal(env)[0]
    others = observation(env, 1 - seat)
    env.step(tile)
    assert np.array_equal(observation(env, 1 - seat), others)
    env.step(PLAY if PLAY in legal(env) else TAKE)
    assert tile in env.match.state.racks[seat]


def agree(batch, step, new_env, steps):
    """Play random actions in a batch and in plain environments. Returns the games' scores."""
    rng, finished, played = np.random.default_rng(1), [], [0] * batch.size
    envs = [new_env(row, 0) for row in range(batch.size)]
    for _ in range(steps):
        for row, env in enumerate(envs):
            assert step.movers[row] == env.match.mover
            assert np.flatnonzero(step.masks[row]).tolist() == legal(env)
            assert np.allclose(step.observations[row], observation(env, env.match.mover))
        actions = (rng.random(step.masks.shape) * step.masks).argmax(axis=1)
        step = batch.step(actions)
        for row, env in enumerate(envs):
            env.step(actions[row])
            assert step.rewards[row].tolist() == pytest.approx(list(env.rewards.values()))
            assert step.done[row] == (env.match.mover is None)
            if step.done[row]:
                finished.append(tuple(env.rewards.values()))
                played[row] += 1
                envs[row] = new_env(row, played[row])
    return finished


@pytest.mark.parametrize("deck", ["4", "2-2+trump1", "2-2+lowjoker/relaxed"])
def test_a_shed_batch_plays_the_same_games_as_python(deck):
    batch = ShedBatch(deck, 3)
    finished = agree(batch, batch.reset(), lambda row, number: started("shed", deck, 0), 400)
    assert {(1, -1), (-1, 1), (0, 0)} == set(finished)


@pytest.mark.parametrize(
    "rules",
    [
        "two-dice,players=2,figures_each=2",
        "madn,players=3,figures_each=2,three_tries,scoring=figures",
        "english,players=2,figures_each=3,three_sixes,bonus_rolls",
    ],
)
def test_a_ludo_batch_plays_the_same_games_as_python(rules):
    batch = LudoBatch(rules, 2, seed=7)
    env = lambda row, number: started("ludo", rules, derive(derive(7, row), number))  # noqa: E731
    assert agree(batch, batch.reset(), env, 250)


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
    ("name", "parameters"),
    [
        ("kibitz_shed", {"cards": 5}),
        ("kibitz_shed", {"deck": "3-2+trump1/relaxed"}),
        ("kibitz_ludo", {"preset": "madn", "players": 2, "start_out": False}),
        ("kibitz_ludo", {"players": 3, "figures_each": 2, "scoring": "figures"}),
    ],
)
def test_openspiels_own_test(name, parameters):
    import pyspiel

    import kibitz.envs.openspiel  # noqa: F401

    game = pyspiel.load_game(name, parameters)
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


@pytest.mark.parametrize(("name", "rules"), [("shed", "5"), ("ludo", "madn,figures_each=2")])
def test_openspiels_mcts_plays_whole_games(name, rules):
    from kibitz.envs.openspiel import MCTS

    game = load_game(name, rules, 2)
    match = Match(game, seed=1)
    match.finish([MCTS(simulations=2), game.bot("random")])
    assert replay(match.record()).mover is None
