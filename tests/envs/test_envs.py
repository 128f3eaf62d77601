import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from kibitz import IllegalMoveError, replay
from kibitz.core.chance import derive
from kibitz.envs import gymnasium_env, pettingzoo_env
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
    ("ludo", "madn,figures_each=1,teams"),
    ("ludo", "madn,figures_each=1,scoring=places"),
    ("rummikub", "standard,joker_opening=false,last_round=true"),
]


@pytest.mark.parametrize(("game", "rules"), RULES)
def test_pettingzoos_own_tests(game, rules):
    api_test(pettingzoo_env(game, rules), num_cycles=30)
    seed_test(lambda: pettingzoo_env(game, rules), num_cycles=10)


@pytest.mark.parametrize(("game", "rules"), [RULES[0], RULES[4], RULES[6], RULES[8], RULES[9]])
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


def test_a_rummikub_observation_ends_with_what_each_opponent_lately_did():
    env = started("rummikub", "standard,players=3", 1, "k1 / r10 r11 r12 b1 / o5")
    for action in TAKE, PLAY, TAKE, TAKE, TAKE:
        env.step(action)
    first, second = observation(env, 2)[-32:].reshape(2, 8, 2).tolist()
    assert first == [[1, 0], [1, 0], *[[0, 0]] * 6]
    assert second == [[1, 0], [0, pytest.approx(3 / 14)], *[[0, 0]] * 6]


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


@pytest.mark.parametrize(("game", "rules"), [RULES[0], RULES[4], RULES[6]])
def test_gymnasium_makes_each_game_by_its_id(game, rules):
    name = {"shed": "Shed-v0", "ludo": "Ludo-v0", "rummikub": "Rummikub-v1"}[game]
    env = gymnasium.make(f"kibitz.envs:kibitz/{name}", rules=rules, render_mode="ansi")
    plain = gymnasium_env(game, rules)
    assert np.array_equal(env.reset(seed=3)[0], plain.reset(seed=3)[0])
    assert np.array_equal(env.get_wrapper_attr("action_masks")(), plain.action_masks())
    assert env.render() == plain.render()


def test_np_random_decides_the_games():
    env = gymnasium_env("ludo", "madn")

    def next_game():
        seat = env.reset()[1]["seat"]
        return env.match.seed, seat

    env.np_random = np.random.default_rng(5)
    first, state, second = next_game(), env.np_random.bit_generator.state, next_game()
    env.np_random.bit_generator.state = state
    assert first != second == next_game()
    env.np_random = np.random.default_rng(5)
    assert next_game() == first


@pytest.mark.parametrize("make", [gymnasium_env, pettingzoo_env])
def test_any_seed_of_gymnasiums_gives_its_own_game(make):
    def game(seed):
        env.reset(seed=seed)
        return env.match.seed

    env, seeds = make("shed", "5"), [0, 2**63, 2**64, 10**30]
    assert len({*map(game, seeds), *map(game, seeds)}) == len(seeds)
    assert game(1) == derive(1, 0)  # as released
