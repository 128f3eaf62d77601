"""The value function: its arithmetic, its search and its learning, each against a plain one."""

import random
from itertools import combinations

import numpy as np
import pytest

from kibitz import Match
from kibitz.core.native.jit import kernel
from kibitz.ludo import Ludo, Position, Rules, View, chances
from kibitz.ludo.learned import network as net
from kibitz.ludo.learned.evaluation import choose_move, evaluate_each_move, evaluate_view, roll_out
from kibitz.ludo.learned.expectimax import CLOSE_CALL, GLANCE_WEIGHT, WORTH_A_GLANCE
from kibitz.ludo.learned.gradients import FIGURES_WEIGHT, WIN_WEIGHT, add_gradients
from kibitz.ludo.learned.layers import (
    UNITS,
    dot,
    load,
    plus,
    squareplus,
    squareplus_backward,
    store,
)
from kibitz.ludo.learned.values import SCORE, new_values
from kibitz.ludo.learned.weights import load_weights
from kibitz.ludo.rules.position import array_of
from kibitz.ludo.rules.presets import PRESETS
from tests.ludo import plain_rules as plain
from tests.ludo.learned.plain_features import of_figures, of_player
from tests.ludo.samples import any_position, any_rules

MOVER = 1


def any_network(rng, rules):
    network = net.new_network(load_weights(rules))
    network.epsilons[: rules.players] = [rng.choice([0, 1, 0.3]) for _ in range(rules.players)]
    return network


def plain_features(position, epsilons):
    """For each who still plays: their own features, and those of each of their figures."""
    return [
        (
            of_player(position, player, MOVER, epsilons),
            [*of_figures(position, player, MOVER, epsilons)],
        )
        for player in range(position.rules.players)
        if player not in position.finished
    ]


def plain_outputs(weights, players):
    """Each player's two outputs, before the exponential and the logistic, from the features."""

    def added(rows, features):
        indices, amounts = zip(*features, strict=True)
        return np.float64(amounts) @ weights[rows:][[*indices]]

    def own_layer(features, figures):
        shared = added(net.PLAYER_TO_FIGURE, features)
        layers = [squareplus(shared + added(net.FEATURES_TO_FIGURE, each)) for each in figures]
        from_figures = sum(layers, np.zeros(UNITS)) @ weights[net.FIGURES_TO_OWN :][:UNITS]
        return squareplus(added(net.PLAYER_TO_OWN, features) + from_figures)

    own = np.array([own_layer(*player) for player in players])
    shared = weights[net.HEAD_BIAS] + own.mean(axis=0) @ weights[net.MEAN_TO_HEAD :][:UNITS]
    head = squareplus(shared + own @ weights[net.OWN_TO_HEAD :][:UNITS])
    return weights[net.OUTPUTS :] @ (own + head).T


def plain_chances(strengths, rules):
    """By player who still plays: the chance to win if nobody has, and how many they beat."""
    beats = {p: sum(s / (s + t) for t in strengths.values()) - 0.5 for p, s in strengths.items()}
    if rules.teams:
        teams = [1 / sum(1 / s for p, s in strengths.items() if p % 2 == side) for side in (0, 1)]
        return {p: teams[p % 2] / sum(teams) for p in strengths}, beats
    return {p: s / sum(strengths.values()) for p, s in strengths.items()}, beats


@pytest.mark.parametrize("preset", PRESETS)
def test_the_network_is_the_plain_arithmetic(preset):
    rng = random.Random(preset)
    for _ in range(40):
        position = any_position(rng, rules := any_rules(rng, preset))
        found = evaluate_view(View(position, 1, None), network := any_network(rng, rules), 0)
        playing = [player for player in range(rules.players) if player not in position.finished]
        logits, shares = plain_outputs(network.weights, plain_features(position, network.epsilons))
        wins, beats = plain_chances(dict(zip(playing, np.exp(logits), strict=True)), rules)
        for player, share in zip(playing, shares, strict=True):
            arrived = position.in_goal(player)
            figures = arrived + (rules.figures_each - arrived) / (1 + np.exp(-share))
            chance = wins[player] * (position.winner is None)
            scores = {
                "win": chance,
                "figures": figures,
                "places": beats[player] / (rules.players - 1),
            }
            said = found.chances[player], found.figures[player], found.scores[player]
            assert np.allclose(said, (chance, figures, scores[rules.scoring]), atol=1e-4)


@pytest.mark.parametrize("spec", ["two-dice", "madn,teams", "english,scoring=places"])
def test_the_gradients_are_those_of_the_loss(spec):
    rng = random.Random(spec)
    position = any_position(rng, rules := Rules.read(spec))
    while len(position.finished) != rules.teams:
        position = any_position(rng, rules)
    playing = [player for player in range(4) if player not in position.finished]
    network, gradients = any_network(rng, rules), np.zeros((net.ROWS, UNITS), np.float32)
    won, scores = [0, 1, 0, rules.teams], [0, 1, 2 / 3, 1 / 3]  # the second wins, and all arrive
    targets = np.pad(np.float32([[won, [4] * 4, scores]]), ((0, 0), (0, 0), (0, 2)))
    sample = array_of(position)[None], np.array([[1, 0]]), targets
    room = network, new_values(), gradients
    add_gradients(rules.variant, network.epsilons[None].copy(), *sample, *room)
    features = plain_features(position, network.epsilons)

    def loss(weights):
        logits, shares = plain_outputs(weights, features)
        wins, _ = plain_chances(dict(zip(playing, np.exp(logits), strict=True)), rules)
        total = -np.log(wins[1])
        if rules.scoring == "places":
            pairs = combinations((1, 2, 3, 0), 2)
            total = WIN_WEIGHT * total + sum(
                np.logaddexp(0, logits[b] - logits[a]) for a, b in pairs
            )
        return total + FIGURES_WEIGHT * np.log1p(np.exp(-shares)).sum()

    for row in range(net.ROWS):
        nudge = np.zeros(gradients.shape)
        nudge[row] = [1e-6 * rng.gauss(0, 1) for _ in range(UNITS)]
        change = (loss(network.weights + nudge) - loss(network.weights - nudge)) / 2
        assert (gradients * nudge).sum() == pytest.approx(change, rel=0.01, abs=1e-10), row


@kernel
def mix(layers):
    one, other = load(layers, 0), squareplus(load(layers, 1))
    store(layers, 2, squareplus_backward(plus(one - other, other * 3.0 + one, 0.5), other))
    return dot(one, other)


def test_layers_in_numpy_mean_what_the_vector_code_does():
    layers = np.random.default_rng(0).normal(size=(3, UNITS)).astype(np.float32)
    plain = layers.copy()
    assert mix(layers) == pytest.approx(mix.function(plain), abs=1e-4)
    assert np.allclose(layers, plain, atol=1e-5)


def plain_values(view, depth, network):
    """A roll is answered by the move that looks best, or at random."""
    if depth == 0 or view.mover is None:
        found = evaluate_view(view, network, 0)
        return np.array([found.chances, found.figures, found.scores])
    total = 0
    for roll in (rolls := plain.all_rolls(view.rules)):
        rolled = View(view.position, view.mover, tuple(sorted(roll)), view.streak)
        options = {
            then: plain_values(then, 0, network) for then in map(rolled.after, rolled.moves())
        }
        best = max(options, key=lambda then: options[then][SCORE, view.mover])
        at_random = np.mean([*options.values()], axis=0) - options[best]
        total += plain_values(best, depth - 1, network) + network.epsilons[view.mover] * at_random
    return total / len(rolls)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_search_is_the_plain_recursion(preset):
    rng = random.Random(preset)
    for depth in (1, 1, 1, 1, 2) if preset == "two-dice" else (1, 1, 2, 2, 2, 3):
        rules = any_rules(rng, preset)
        for position in any_position(rng, rules), Position.start(rules):
            network, streak = any_network(rng, rules), rng.randrange(3)
            found = evaluate_view(View(position, 1, None, streak), network, depth)
            expected = plain_values(View(position, 1, None, streak), depth, network)
            assert np.allclose([found.chances, found.figures, found.scores], expected, atol=1e-4)
            assert sum(found.chances) == pytest.approx(1 + rules.teams, abs=1e-4)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_memo_changes_no_value(preset):
    rng = random.Random(preset)
    rules = any_rules(rng, preset)
    plain_one, remembering = (net.new_network(load_weights(rules)) for _ in range(2))
    remembering.memo.is_on = True
    for position in [any_position(rng, rules) for _ in range(8)]:
        for mover, streak, epsilon in (0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 0.5), (1, 1, 0):
            view = View(position, mover, None, streak)
            plain_one.epsilons[0] = remembering.epsilons[0] = epsilon
            assert evaluate_view(view, remembering) == evaluate_view(view, plain_one)
    assert remembering.memo.turns.any()


def test_a_close_call_is_settled_a_roll_deeper():
    rng, rules, overturned = random.Random(0), Rules.read("english,players=2,figures_each=2"), 0
    network = net.new_network(load_weights(rules))
    for _ in range(600):
        view = View(any_position(rng, rules), 0, (rng.randint(1, 5),))
        found, best = evaluate_each_move(view, network, 1)
        assert best == choose_move(view, network, 1)
        assert found[best].scores[0] == max(each.scores[0] for each in found)
        shallow, deep = (
            [evaluate_view(view.after(move), network, depth).scores[0] for move in view.moves()]
            for depth in (1, 2)
        )
        if np.ptp(shallow) < CLOSE_CALL / 2 * max(shallow) * (1 - max(shallow)):
            assert deep[best] == pytest.approx(max(deep), abs=1e-6)
            overturned += shallow[best] < max(shallow)
    assert overturned


def test_among_four_a_close_call_gets_a_glance_at_the_later_opponents():
    rng, rules, overturned = random.Random(0), Rules.read("madn"), 0
    network = net.new_network(load_weights(rules))

    def glance(view):
        later = (View(view.position, (view.mover + turns) % 4, None) for turns in (1, 2))
        both = [
            [evaluate_view(each, network, depth).scores[0] for depth in (0, 1)] for each in later
        ]
        return GLANCE_WEIGHT * np.diff(both).sum()

    for _ in range(500):
        view = View(any_position(rng, rules), 0, (rng.randint(1, 6),))
        afters = [view.after(move) for move in view.moves()]
        shallow = np.array([evaluate_view(after, network).scores[0] for after in afters])
        if 0 < np.ptp(shallow) < WORTH_A_GLANCE / 4 * shallow.max() * (1 - shallow.max()):
            found, best = evaluate_each_move(view, network, 1)
            glances = np.array([glance(after) for after in afters])
            expected = shallow + glances - glances[shallow.argmax()]
            assert [each.scores[0] for each in found] == pytest.approx(expected, abs=1e-6)
            overturned += best != shallow.argmax()
    assert overturned


@pytest.mark.parametrize("preset", ["madn", "english"])
def test_passing_over_plainly_worse_moves_gives_little_away(preset):
    game, given = Ludo(preset), []
    (match := Match(game, 1)).finish([game.bot("simple")] * 4)
    network = net.new_network(load_weights(game.rules))
    for view in (state for state in match.states if len(state.moves()) > 1):
        found, best = evaluate_each_move(view, network, 1)
        chosen = choose_move(view, network, 1)
        given.append(found[best].scores[view.mover] - found[chosen].scores[view.mover])
    assert np.mean(given) < 2e-4


def test_rollouts_find_a_race_that_can_be_worked_out():
    """Each needs a 1, and the mover tries first."""
    race = Position("55 / 55", "english,figures_each=1")
    found = roll_out(View(race, 0, None), net.new_network(load_weights(race.rules)), 400, 1)
    exact = 1 / (1 + 4 / 5)  # a six rolls again, so a turn ends in a win one time in five
    assert 0 < found.errors[0] < 0.01
    assert abs(found.chances[0] - exact) < 4 * found.errors[0]


def test_the_chances_of_a_finished_game_are_exact():
    assert chances(Position("5 / 43 / 7", "madn,figures_each=1"), None) == (0, 1, 0)


def test_a_result_that_is_all_but_certain_does_not_overflow():
    position = any_position(random.Random(0), rules := Rules.read("madn,players=6"))
    network = net.new_network(load_weights(rules))
    network.weights[net.OUTPUTS] = 100
    assert sum(evaluate_view(View(position, 1, None), network, 0).chances) == pytest.approx(1)
