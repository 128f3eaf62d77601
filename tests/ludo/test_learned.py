"""The value function: its arithmetic, its search and its learning, each against a plain one."""

import random

import numpy as np
import pytest

from kibitz import StorageError
from kibitz.core.native.jit import kernel
from kibitz.ludo import Position, Rules, View, chances, train
from kibitz.ludo.learned import network as net
from kibitz.ludo.learned.evaluation import outlook, rolled_out
from kibitz.ludo.learned.features import PLAYER
from kibitz.ludo.learned.gradients import FIGURES_MATTER, add_slopes
from kibitz.ludo.learned.layers import (
    UNITS,
    before_rectifying,
    dot,
    load,
    plus,
    rectified,
    scaled,
    store,
)
from kibitz.ludo.learned.weights import load_weights
from kibitz.ludo.rules.position import array_of
from kibitz.ludo.rules.presets import PRESETS
from tests.ludo import plain_rules as plain
from tests.ludo.samples import any_position, any_rules, win_rate


def any_network(rng, rules):
    network = net.new_network(load_weights(rules))
    network.whims[: rules.players] = [rng.choice([0, 1, 0.3]) for _ in range(rules.players)]
    return network


def plain_outputs(weights, facts, players):
    """Each player's strength and share, before softmax and the logistic, from the noted facts."""

    def from_facts(rows, subject):
        count = facts.counts[subject]
        return facts.amounts[subject, :count] @ weights[rows + facts.numbers[subject, :count]]

    def own_layer(player):
        shared = from_facts(net.PLAYER_TO_FIGURE, PLAYER + player)
        slots = [slot for slot in range(4 * player, 4 * player + 4) if facts.counts[slot]]
        figures = [rectified(shared + from_facts(net.FACTS_TO_FIGURE, slot)) for slot in slots]
        from_figures = sum(figures, np.zeros(UNITS)) @ weights[net.FIGURES_TO_OWN :][:UNITS]
        return rectified(from_facts(net.PLAYER_TO_OWN, PLAYER + player) + from_figures)

    own = np.array([own_layer(player) for player in range(players)])
    shared = weights[net.RANK_BIAS] + own.mean(axis=0) @ weights[net.MEAN_TO_RANK :][:UNITS]
    rank = rectified(shared + own @ weights[net.OWN_TO_RANK :][:UNITS])
    return weights[net.OUTPUTS :] @ (own + rank).T


@pytest.mark.parametrize("preset", PRESETS)
def test_the_network_is_the_plain_arithmetic(preset):
    rng = random.Random(preset)
    for _ in range(20):
        position = any_position(rng, rules := any_rules(rng, preset))
        found = outlook(position, 1, 0, 0, network := any_network(rng, rules))
        strength, share = plain_outputs(network.weights, network.facts, rules.players)
        arrived = np.array([position.in_goal(player) for player in range(rules.players)])
        figures = arrived + (rules.figures_each - arrived) / (1 + np.exp(-share))
        assert np.allclose(found.chances, np.exp(strength) / np.exp(strength).sum(), atol=1e-4)
        assert np.allclose(found.figures, figures, atol=1e-4)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_slopes_are_those_of_the_loss(preset):
    rng = random.Random(preset)
    position = any_position(rng, rules := PRESETS[preset])
    network, slopes = any_network(rng, rules), np.zeros((net.ROWS, UNITS), np.float32)
    targets = np.array([[[0, 1, 0, 0], [4] * 4]], np.float32)  # the second wins, and all arrive
    lesson = array_of(position)[None], np.array([[2, 0]]), targets
    add_slopes(rules.law, network.whims.copy(), *lesson, (0, 1), network, net.new_outlook(), slopes)

    def loss(weights):
        strength, share = plain_outputs(weights, network.facts, 4)
        surprise = np.log(np.exp(strength).sum()) - strength[1]
        return surprise + FIGURES_MATTER * np.log1p(np.exp(-share)).sum()

    for row in range(net.ROWS):
        nudge = np.zeros(slopes.shape)
        nudge[row] = [1e-6 * rng.gauss(0, 1) for _ in range(UNITS)]
        change = (loss(network.weights + nudge) - loss(network.weights - nudge)) / 2
        assert (slopes * nudge).sum() == pytest.approx(change, rel=0.01, abs=1e-10), row


@kernel
def mix(layers):
    one, other = load(layers, 0), rectified(load(layers, 1))
    store(layers, 2, before_rectifying(plus(one, scaled(other, 3.0), 0.5), other))
    return dot(one, other)


def test_layers_in_numpy_mean_what_the_vector_code_does():
    layers = np.random.default_rng(0).normal(size=(3, UNITS)).astype(np.float32)
    plain = layers.copy()
    assert mix(layers) == pytest.approx(mix.function(plain), abs=1e-4)
    assert np.allclose(layers, plain, atol=1e-5)


def plain_outlook(view, depth, network):
    """Expected chances and figures. A roll is answered by the move that looks best, or a whim."""
    if depth == 0 or view.mover is None:
        found = outlook(view.position, view.mover, view.streak, 0, network)
        return np.array([found.chances, found.figures])
    total, scored = 0, int(view.rules.scoring == "figures")
    for roll in (rolls := plain.all_rolls(view.rules)):
        rolled = View(view.position, view.mover, tuple(sorted(roll)), view.streak)
        options = {
            then: plain_outlook(then, 0, network) for then in map(rolled.after, rolled.moves())
        }
        best = max(options, key=lambda then: options[then][scored, view.mover])
        by_whim = np.mean([*options.values()], axis=0) - options[best]
        total += plain_outlook(best, depth - 1, network) + network.whims[view.mover] * by_whim
    return total / len(rolls)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_search_is_the_plain_recursion(preset):
    rng = random.Random(preset)
    for depth in (1, 1, 1, 1, 2) if preset == "two-dice" else (1, 1, 2, 2, 2, 3):
        rules = any_rules(rng, preset)
        for position in any_position(rng, rules), Position.start(rules):
            network, streak = any_network(rng, rules), rng.randrange(3)
            found = outlook(position, 1, streak, depth, network)
            expected = plain_outlook(View(position, 1, None, streak), depth, network)
            assert np.allclose([found.chances, found.figures], expected, atol=1e-4)
            assert sum(found.chances) == pytest.approx(1, abs=1e-4)


def test_rollouts_find_a_race_that_can_be_worked_out():
    """Each needs a 1, and the mover tries first."""
    race = Position("55 / 55", "english,figures_each=1")
    found = rolled_out(race, 0, 0, 400, 1, net.new_network(load_weights(race.rules)))
    exact = 1 / (1 + 4 / 5)  # a six rolls again, so a turn ends in a win one time in five
    assert 0 < found.errors[0] < 0.01
    assert abs(found.chances[0] - exact) < 4 * found.errors[0]


def test_the_chances_of_a_finished_game_are_exact():
    assert chances(Position("5 / 43 / 7", "madn,figures_each=1"), None) == (0, 1, 0)


def test_training_is_seeded_and_learns(home):
    rules = Rules.read("madn,players=2")
    first, again, other = (train(rules, 40, seed).path.read_bytes() for seed in (1, 1, 2))
    assert first == again != other
    train(rules, 500)
    assert win_rate(rules, "best:effort=0:weights=trained", "random", 600) > 0.7


def test_weights_are_plain_arrays_and_damage_is_reported():
    rules = Rules.read("english,players=2")
    path = train(rules, 1).path
    assert (np.load(path, allow_pickle=False) == load_weights(rules, "trained")).all()
    whole = path.read_bytes()
    for content in b"", whole[:-1], whole + b"0", whole[:-4] + b"\xff" * 4:
        path.write_bytes(content)
        with pytest.raises(StorageError, match="damaged"):
            load_weights(rules, "trained")
