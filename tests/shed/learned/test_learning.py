import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from kibitz import KibitzError, Rng
from kibitz.core.native.bits import members
from kibitz.shed import PICK_UP, Deck, Position, State, solve
from kibitz.shed.learned.alphabeta import DECIDED, WIN, key_of, search, visit
from kibitz.shed.learned.evaluation import ODDS, UNIT, board_of, evaluate, order_of
from kibitz.shed.learned.gradients import DISTANCE_WEIGHT
from kibitz.shed.learned.network import FILE, STORE, Network, network_from, network_share
from kibitz.shed.learned.search import best_move, new_tree, score_moves
from kibitz.shed.learned.training import batch_gradients, collect_samples, train
from kibitz.shed.research.grading import grade
from kibitz.shed.rules.setups import random_walk

WEIGHTS = [getattr(network_from(), name) for name in ("cards", "head", "output")]


def positions(spec, count, plies=30):
    deck, rng = Deck.parse(spec), Rng(5)
    return [random_walk(deck.start(), rng.below(plies), rng) for _ in range(count)]


def plain_features(position):
    deck, rows = position.deck, []
    places = position.hand, position.opponent, position.talon, position.pile
    for card in range(deck.size):
        allowed = deck.allowed(position.pile) >> card & 1
        follow = deck.allowed(position.pile * allowed | 1 << card)
        sets = [place & side[card] for place in places for side in (deck.below, deck.above)]
        sets += [place & follow for place in places[:3]]
        place = next(index for index, cards in enumerate(places) if cards >> card & 1)
        rows.append([*(cards.bit_count() for cards in sets), 2 * place + allowed])
    return rows


def plain_output(weights, features):
    cards, head, output = (array.astype(float) for array in weights)
    size, kinds = len(features), [row[-1] for row in features]

    def inputs(counts):
        return np.array([*(n / size for n in counts), *(1 / (1 + n) for n in counts), 1])

    units = np.maximum([inputs(row[:-1]) @ cards[row[-1]] for row in features], 0)
    pooled = [*units.mean(0), *units.max(0), *inputs([kinds.count(kind) for kind in range(7)])]
    return np.maximum(pooled @ head, 0) @ output


def plain_material(position, card_values):
    hand, opponent, pile = (
        sum(card_values[card] for card in members(cards))
        for cards in (position.hand, position.opponent, position.pile)
    )
    return hand - opponent + (max(pile, 0) if position.playable else pile)


@pytest.mark.parametrize("spec", ["9", "4-3+trump2", "24", "tarot", "120"])
def test_the_compiled_evaluation_is_the_plain_one(spec):
    network, deck = network_from(), Deck.parse(spec)
    evaluator, share = network.evaluator(deck), network_share(deck.size)
    for position in positions(spec, 10, 80):
        output = plain_output(WEIGHTS, plain_features(position))
        expected = share * output + (1 - share) * plain_material(
            position, network.card_values(deck)
        )
        score = evaluate(order_of(deck), board_of(position), evaluator)
        assert score / UNIT == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize("layer", range(3))
def test_gradients_match_the_slope_of_the_loss(layer):
    samples = collect_samples(solve("6"), 40, Rng(1))
    gradient = batch_gradients(WEIGHTS, samples, np.arange(40))[layer]
    direction = np.sign(gradient) * np.random.default_rng(1).random(gradient.shape)

    def loss(step):
        moved = [
            array + step * direction if n == layer else array for n, array in enumerate(WEIGHTS)
        ]
        outputs = np.array([plain_output(moved, rows) for rows in samples.features.tolist()])
        entropy = np.logaddexp(0, ODDS * outputs) - samples.points * ODDS * outputs
        return np.sum(entropy + DISTANCE_WEIGHT / 2 * (outputs - samples.scores) ** 2)

    assert (loss(1e-7) - loss(0)) / 1e-7 == pytest.approx((gradient * direction).sum(), rel=0.01)


@pytest.mark.parametrize(
    "spec", ["7", "3-2+trump1/relaxed", "7/normal", "3-2+trump1/relaxed/normal"]
)
def test_what_the_search_takes_as_decided_is_so(spec):
    table, decided = solve(spec), 0
    for position in positions(spec, 15, 10):
        values = dict(table.moves(position))
        for move, score in score_moves(position, 40_000).items():
            if abs(score) > DECIDED:
                decided += 1
                assert values[move].result == ("win" if score > 0 else "loss")
    assert decided > 10


@pytest.mark.parametrize("spec", ["tarot", "120"])
def test_the_search_plays_by_the_rules_past_the_first_word_of_cards(spec):
    for position in positions(spec, 10, 80):
        tree = new_tree(position.deck, 2**21, network_from(), plies_left=100)
        tree.boards[0] = board_of(position)
        search(tree, 0, 1, -WIN, WIN)
        moves = [(entry & 255) - 1 for entry in tree.moves[0, : len(position.moves())].tolist()]
        assert sorted(moves) == sorted(position.moves())
        for move in moves:
            key = key_of(board_of(position.play(move)))
            assert tree.transpositions[key % len(tree.transpositions), 0] == key


def test_no_two_positions_share_a_key():
    deck = Deck.parse("2-2-1/relaxed")
    keys = set()
    for places in product(range(4), repeat=5):
        masks = (sum((at == place) << card for card, at in enumerate(places)) for place in range(4))
        board = board_of(Position(deck, *masks))
        keys |= {visit(key_of(board), ply) for ply in range(4)}
    assert len(keys) == 2 * 4**5


def test_a_hand_that_nothing_can_follow_is_seen_to_win():
    deck = Deck.parse(100)
    position = deck.position(range(41, 101), range(1, 41))
    assert max(score_moves(position, 15_000).values()) > DECIDED


def test_a_return_to_an_earlier_position_scores_as_a_draw():
    position = Deck.parse(9).position([1, 8, 9], [2, 3, 4, 5], [6, 7])
    state, picked_up, beaten = State.first(position), position.play(PICK_UP), position.play(7)
    assert score_moves(replace(state, earlier=(picked_up,)), 100)[PICK_UP] == 0
    assert score_moves(replace(state, earlier=(beaten, picked_up, beaten)), 100)[7] == 0
    assert 0 not in score_moves(position, 100).values()


@pytest.mark.parametrize(("spec", "plies"), [("30", 4), ("30/normal", 3)])
def test_the_search_sees_no_win_past_the_move_limit(spec, plies):
    state = State.first(Deck.parse(spec).position("29, 30", "rest"))
    assert max(score_moves(replace(state, ply=2000 - plies), 100).values()) > DECIDED
    assert max(score_moves(replace(state, ply=2001 - plies), 100).values()) == 0


def test_the_shipped_network_keeps_the_result_in_a_deck_that_it_never_saw():
    table = solve("10")
    won = [p for p in positions("10", 200) if table.probe(p).result == "win"]
    kept = [dict(table.moves(p))[best_move(p, 3000)].result == "win" for p in won]
    assert np.mean(kept) > 0.93


def test_training_learns_and_its_file_reads_back(tmp_path):
    train(["7", "4-3"], positions=1500, steps=100).save(tmp_path / "net.json")
    grades = grade(["6"], 12, network=Network.load(tmp_path / "net.json"), effort=1).kept
    assert grades["network, no search"]["6"] > grades["a random move"]["6"] + 3


@pytest.mark.parametrize(
    "damage",
    [
        {"version": 2},
        {"hash": "0" * 16},
        {"head": [1.0]},
        {"output": [1e30] * 64},
        {"linear": [None] * 5},
    ],
)
def test_a_damaged_network_is_refused(tmp_path, damage):
    (tmp_path / "net.json").write_text(
        json.dumps(json.loads((STORE.shipped / FILE).read_text()) | damage)
    )
    with pytest.raises(KibitzError):
        Network.load(tmp_path / "net.json")


@pytest.mark.parametrize("deck", ["7", "4-3+trump2/relaxed", "32", "tarot"])
def test_a_small_search_scores_the_same_interpreted(both_ways, deck):
    for seed in range(3):
        position = random_walk(Deck.parse(deck).start(), 6 + 9 * seed, Rng(seed))
        compiled, interpreted = both_ways(score_moves, position, 20)
        assert [*compiled.items()] == [*interpreted.items()]
