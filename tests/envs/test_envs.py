import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from kibitz import IllegalMoveError, KibitzError, load_game, ludo, replay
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
        "madn,figures_each=1,teams",
        "madn,players=3,figures_each=1,scoring=places",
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


def test_a_shed_batch_starts_each_game_from_its_own_position():
    deck = load_game("shed", "4").deck
    setups = ["hand 1 4 | opponent 2 | pile 3", deck.position(hand="2 3", opponent="1 4"), ""]
    batch = ShedBatch(deck, 3)
    env = lambda row, number: started("shed", "4", 0, str(setups[row]))  # noqa: E731
    assert (0, 0) in agree(batch, batch.reset(setups), env, 300)


def test_a_ludo_batch_starts_each_game_from_its_own_position():
    rules, setups = "madn,players=2,figures_each=2", ["figures=38 43 / 2 41; mover=1", ""]
    batch = LudoBatch(rules, 2, seed=7)
    env = lambda row, n: started("ludo", rules, derive(derive(7, row), n), setups[row])  # noqa: E731
    assert len(agree(batch, batch.reset(setups), env, 60)) > 1
    position = ludo.Position("3 9 / 0 41", rules)
    one, text = (LudoBatch(rules, 2).reset(each) for each in (position, f"figures={position}"))
    assert np.array_equal(one.observations, text.observations)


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


@pytest.mark.parametrize(("game", "rules"), [RULES[0], RULES[4], RULES[6]])
def test_gymnasium_makes_each_game_by_its_id(game, rules):
    env = gymnasium.make(f"kibitz.envs:kibitz/{game.title()}-v0", rules=rules, render_mode="ansi")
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
