"""From a policy to a bot, from a bot to an opponent, and from saved games to arrays."""

import zlib

import numpy as np
import psutil
import pytest

from kibitz import IllegalMoveError, KibitzError, Match, arena, load_game
from kibitz.envs import dataset, gymnasium_env, move_of, observe, pettingzoo_env, policy_bot

RULES = [
    ("shed", "6"),
    ("ludo", "two-dice,players=2,figures_each=2"),
    ("ludo", "english,players=3,figures_each=2"),
    ("rummikub", "standard"),
]


def arbitrary(observation, mask):
    """Any change to the observation is likely to change its action."""
    legal = np.flatnonzero(mask)
    return legal[zlib.crc32(observation.tobytes()) % len(legal)]


def self_play(game, rules):
    """An environment's finished match, and the observation, mask and action of each step."""
    env, steps = pettingzoo_env(game, rules), []
    env.reset(seed=1)
    while env.match.mover is not None:
        observation, mask = env.last()[0].values()
        steps.append((observation, mask, arbitrary(observation, mask)))
        env.step(steps[-1][2])
    return env.match, steps


class Longhand:
    def choose(self, view, rng):
        earlier = []
        while True:
            observation, mask = observe(view, earlier)
            action = arbitrary(observation, mask) if mask.any() else None
            if (move := move_of(view, action, earlier)) is not None:
                return move
            earlier.append(action)


@pytest.mark.parametrize(("game", "rules"), RULES)
def test_a_policy_plays_the_same_game_as_a_bot_and_as_an_agent(game, rules):
    played, _ = self_play(game, rules)
    for bot in policy_bot(arbitrary), Longhand():
        match = Match(played.game, played.seed)
        match.finish([bot] * played.game.players)
        assert match.moves == played.moves


def test_what_is_no_view_or_no_policy_is_refused():
    rummikub = load_game("rummikub")
    for view in None, rummikub.start(), load_game("shed").start().position:
        with pytest.raises(KibitzError, match="give a player's view"):
            observe(view)
    with pytest.raises(IllegalMoveError, match="has ended the turn"):
        observe(rummikub.view(rummikub.start(), 0), [54])
    with pytest.raises(KibitzError, match="a policy is a function"):
        policy_bot("model.zip")
    with pytest.raises(KibitzError, match="policy_bot"):
        gymnasium_env("shed", opponent=arbitrary)


def test_a_policy_enters_the_arena_and_forfeits_for_an_illegal_action():
    bots = [policy_bot(arbitrary), policy_bot(lambda observation, mask: 99)]
    report = arena.run(load_game("shed", "5"), bots, 4)
    assert [(bot.wins, bot.forfeits) for bot in report.bots] == [(4, 0), (0, 4)]
    assert "action 99 is illegal" in report.forfeits[0].reason


def test_any_bot_of_the_arena_is_an_opponent(tmp_path):
    def moves(opponent):
        with gymnasium_env("shed", "6", opponent=opponent, seat=1) as env:
            (observation, info), over = env.reset(seed=1), False
            while not over:
                observation, _, over, _, info = env.step(
                    arbitrary(observation, info["action_mask"])
                )
            return env.match.moves

    class InWords:
        def choose(self, view, rng):
            return view.position.deck.name(view.position.moves()[0])

    (file := tmp_path / "mine.py").write_text(
        "from kibitz.envs import policy_bot\nbot = policy_bot(lambda seen, mask: mask.argmax())"
    )
    before = set(psutil.Process().children())
    assert (
        moves(InWords()) == moves(policy_bot(lambda _, mask: mask.argmax())) == moves(f"{file}:bot")
    )
    assert set(psutil.Process().children()) <= before


def test_an_opponent_that_fails_raises_rather_than_rewards():
    env = gymnasium_env("shed", "6", opponent=policy_bot(lambda *_: 1 / 0), seat=0)
    env.reset()
    with pytest.raises(KibitzError, match="the opponent failed: ZeroDivisionError"):
        env.step(0)


@pytest.mark.parametrize(("game", "rules"), RULES[:3])
def test_a_saved_game_gives_back_the_steps_that_played_it(game, rules):
    match, steps = self_play(game, rules)
    data = dataset(match.record())
    for found, expected in zip(data, zip(*steps, strict=True), strict=False):
        assert np.array_equal(found, expected)
    assert np.array_equal(data.results, np.take(match.game.scores(match.state), data.movers))


def test_a_rummikub_turn_becomes_the_actions_that_lay_the_same_tiles():
    game = load_game("rummikub")
    match = Match(game, seed=2)
    match.finish([game.bot("random"), policy_bot(arbitrary)])
    data = dataset(match.record())
    turns = np.split(data.actions, np.flatnonzero(data.actions >= 53)[:-1] + 1)
    assert max(map(len, turns)) > 1
    for before, after, actions in zip(match.states[:-1], match.states[1:], turns, strict=True):
        move = move_of(game.view(before, game.mover(before)), actions[-1], actions[:-1])
        assert game.play(before, move).racks == after.racks


def test_real_dice_and_unfinished_games_are_learnt_from_too():
    match = Match(load_game("ludo", "madn,players=2"), setup="real_dice")
    match.play(match.game.read_move(match.state, "3: 0>3"))
    data = dataset([match.record()])
    assert (data.actions.tolist(), np.isnan(data.results).tolist()) == ([3], [True])


def test_the_arenas_folder_is_a_dataset(tmp_path):
    with pytest.raises(KibitzError, match="no saved game"):
        dataset(tmp_path)
    report = arena.run(load_game("shed", "6"), ["best", "random"], 6, save_games=tmp_path)
    data = dataset(tmp_path)
    results = [data.results[(data.games == n) & (data.players == "best")][0] for n in range(6)]
    assert np.mean(results) == pytest.approx(report.bots[0].score)
    Match(load_game("shed", "5")).record().save(tmp_path / "stray.json")
    with pytest.raises(KibitzError, match=r"stray\.json: its rules are shed 5"):
        dataset(tmp_path)
