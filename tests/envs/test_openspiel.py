import copy
import gc
import pickle
import subprocess
import sys
from unittest.mock import Mock

import pyspiel
import pytest
from open_spiel.python.algorithms import minimax

from kibitz import Match, load_game, ludo, replay
from kibitz.envs.openspiel import MCTS

DECK_FILE = '{"cards": ["ant", "bee", "cat"], "beats": [["bee", "ant"], ["cat", "ant"]]}'
GAMES = [
    ("kibitz_shed", {}),
    *(("kibitz_shed", {"deck": deck}) for deck in ("5", "2-2-1", "3-2+trump1/relaxed", DECK_FILE)),
    ("kibitz_ludo", {"preset": "madn", "players": 2, "start_out": False, "zero_sum": True}),
]


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("kibitz_shed", {"cards": 5}),
        ("kibitz_shed", {"deck": "3-2+trump1/relaxed"}),
        ("kibitz_ludo", {"preset": "madn", "players": 2, "start_out": False}),
        ("kibitz_ludo", {"players": 3, "figures_each": 2, "scoring": "figures"}),
        ("kibitz_ludo", {"preset": "madn", "players": 3, "figures_each": 1, "zero_sum": True}),
        ("kibitz_ludo", {"preset": "madn", "figures_each": 1, "teams": True, "zero_sum": True}),
        ("kibitz_ludo", {"preset": "madn", "players": 3, "figures_each": 1, "scoring": "places"}),
    ],
)
def test_openspiels_own_test(name, parameters):
    game = pyspiel.load_game(name, parameters)
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


@pytest.mark.parametrize(("name", "rules"), [("shed", "5"), ("ludo", "madn,figures_each=2")])
def test_openspiels_mcts_plays_whole_games(name, rules):
    game = load_game(name, rules, 2)
    match = Match(game, seed=1)
    match.finish([MCTS(simulations=2), game.bot("random")])
    assert replay(match.record()).mover is None


def play_on(state, moves):
    for _ in range(moves):
        if not state.is_terminal():
            state.apply_action(state.legal_actions()[-1])
    return str(state), state.history(), state.legal_actions(), state.observation_tensor(0)


@pytest.mark.parametrize(("name", "parameters"), GAMES)
def test_a_game_survives_its_own_string_a_pickle_and_a_copy(name, parameters):
    game = pyspiel.load_game(name, parameters)
    for again in (
        pyspiel.load_game(str(game)),
        pickle.loads(pickle.dumps(game)),
        copy.deepcopy(game),
    ):
        assert (str(again), again.game.spec) == (str(game), game.game.spec)
        assert play_on(again.new_initial_state(), 5) == play_on(game.new_initial_state(), 5)


@pytest.mark.parametrize(("name", "parameters"), GAMES)
def test_a_state_survives_a_pickle_and_a_copy_and_its_game(name, parameters):
    state = pyspiel.load_game(name, parameters).new_initial_state()
    play_on(state, 3)
    copies = [pickle.loads(pickle.dumps(state)), copy.deepcopy(state), copy.copy(state)]
    gc.collect()
    assert [play_on(each, 4) for each in copies] == [play_on(state, 4)] * 3


def test_a_new_process_can_unpickle_a_game():
    """As AlphaZero's actors must."""
    program = "import pickle, sys; print(pickle.load(sys.stdin.buffer).new_initial_state())"
    game = pickle.dumps(pyspiel.load_game("kibitz_shed", {"cards": 3}))
    assert b"talon 1 2 3" in subprocess.check_output([sys.executable, "-c", program], input=game)


def test_value_iteration_agrees_with_our_solver_of_ludo(monkeypatch):
    monkeypatch.setitem(sys.modules, "cvxpy", Mock())  # imported, but only for simultaneous moves
    from open_spiel.python.algorithms import value_iteration

    game = pyspiel.load_game("kibitz_ludo(preset=madn,players=2,figures_each=1,zero_sum=True)")
    game.start = game.game.start(setup="figures=31 / 33; real_dice")  # the whole game takes minutes
    start = game.new_initial_state()
    values = value_iteration.value_iteration(game, -1, 1e-7, cyclic_game=True)
    value = sum(chance * values[str(start.child(roll))] for roll, chance in start.chance_outcomes())
    exact = ludo.solve(game.game.rules).probe(game.start.position)
    assert (value + 1) / 2 == pytest.approx(exact, abs=1e-4)


def test_alpha_beta_finds_the_one_winning_move_of_shed():
    game = pyspiel.load_game("kibitz_shed", {"cards": 4})
    found = minimax.alpha_beta_search(game, value_function=lambda state: 0, maximum_depth=20)
    assert found == (1, 1)
