from dataclasses import replace

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from kibitz import IllegalMoveError, KibitzError, Match, load_game, replay
from kibitz.core.chance import derive
from kibitz.envs import LudoBatch, ShedBatch, gymnasium_env, pettingzoo_env
from kibitz.envs.ludo import LudoEpisode
from kibitz.envs.rummikub import PLAY, TAKE, RummikubEpisode
from kibitz.envs.shed import ShedEpisode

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
    solo = gymnasium_env("shed", "5", seat=0)
    solo.reset()
    assert solo.step(5)[1:3] == (-1.0, True)
    with pytest.raises(IllegalMoveError, match="reset the environment"):
        solo.step(0)


def test_following_the_exact_values_beats_the_best_bot_from_a_won_start():
    env = gymnasium_env("shed", "4", opponent="best", seat=0)
    env.reset(seed=1)
    np.testing.assert_array_equal(env.action_values(), [-1, 1, -1, -1, np.nan])
    over = False
    while not over:
        assert np.nanmax(env.action_values()) == 1
        _, reward, over, _, _ = env.step(np.nanargmax(env.action_values()))
    assert reward == 1


def test_a_rummikub_observation_hides_the_pool_and_other_racks():
    episode = RummikubEpisode(load_game("rummikub"), seed=1)
    before = [episode.observe(seat) for seat in (0, 1)]
    state = episode.match.state
    swapped = state.racks[0], tuple(sorted(state.pool[:14]))
    episode.match.states[-1] = replace(state, racks=swapped, pool=state.pool[14:] + state.racks[1])
    assert np.array_equal(episode.observe(0), before[0])
    assert not np.array_equal(episode.observe(1), before[1])


def test_a_held_tile_stays_on_the_rack_and_is_nobody_elses_business():
    episode = RummikubEpisode(load_game("rummikub"), seed=1)
    while PLAY not in episode.legal():
        episode.act(TAKE)
    seat, tile = episode.match.mover, episode.legal()[0]
    others = episode.observe(1 - seat)
    episode.act(tile)
    assert np.array_equal(episode.observe(1 - seat), others)
    episode.act(PLAY if PLAY in episode.legal() else TAKE)
    assert tile in episode.match.state.racks[seat]


def agree(batch, new_episode, steps):
    """Play random actions in a batch and in plain episodes. Returns the finished games' scores."""
    rng, step, finished = np.random.default_rng(1), batch.reset(), []
    started = [0] * batch.size
    episodes = [new_episode(row, 0) for row in range(batch.size)]
    for _ in range(steps):
        for row, episode in enumerate(episodes):
            assert step.movers[row] == episode.match.mover
            assert np.array_equal(step.masks[row], episode.mask(step.movers[row]))
            assert np.allclose(step.observations[row], episode.observe(step.movers[row]))
        actions = (rng.random(step.masks.shape) * step.masks).argmax(axis=1)
        step = batch.step(actions)
        for row, episode in enumerate(episodes):
            episode.act(actions[row])
            assert tuple(step.rewards[row]) == episode.scores()
            assert step.done[row] == (episode.match.mover is None)
            if step.done[row]:
                finished.append(episode.scores())
                started[row] += 1
                episodes[row] = new_episode(row, started[row])
    return finished


@pytest.mark.parametrize("deck", ["4", "2-2+trump1", "2-2+lowjoker/relaxed"])
def test_a_shed_batch_plays_the_same_games_as_python(deck):
    game = load_game("shed", deck)
    finished = agree(ShedBatch(deck, 3), lambda row, number: ShedEpisode(game, 0), 400)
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
    game = load_game("ludo", rules)
    episode = lambda row, number: LudoEpisode(game, derive(derive(7, row), number))  # noqa: E731
    assert agree(LudoBatch(rules, 2, seed=7), episode, 250)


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
