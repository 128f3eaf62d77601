import json

import numpy as np
import pytest

from kibitz import KibitzError, Rng, StorageError
from kibitz.core.bits import members
from kibitz.shed import PICK_UP, Deck, Network, grade, puzzle, solve, train
from kibitz.shed.alphabeta import DECIDED
from kibitz.shed.boards import board_of, order_of
from kibitz.shed.evaluation import UNIT, evaluate
from kibitz.shed.network import ODDS, SHIPPED
from kibitz.shed.search import best_move, score_moves
from kibitz.shed.setups import wander
from kibitz.shed.training import HASTE, Lessons, gradients, study
from kibitz.shed.tricks import WON, best_moves, rank_worths


def positions(spec, count, plies=30):
    deck, rng = Deck.parse(spec), Rng(5)
    return [wander(deck.start(), rng.below(plies), rng) for _ in range(count)]


def weights(network):
    return {name: getattr(network, name).copy() for name in ("cards", "head", "output")}


def plain_description(position):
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


@pytest.mark.parametrize("spec", ["9", "4-3+trump2", "tarot", "120"])
def test_the_compiled_evaluation_is_the_network_that_was_trained(spec):
    network, deck, sample = Network.shipped(), Deck.parse(spec), positions(spec, 15, 80)
    described = np.array([plain_description(position) for position in sample], np.uint8)
    lessons = Lessons(deck, described, np.zeros(15), np.zeros(15))
    expected, _ = gradients(weights(network), lessons, np.arange(15))
    tables = network.tables(deck.size)
    scores = [evaluate(order_of(deck), board_of(position), tables) / UNIT for position in sample]
    assert scores == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize("name", ["cards", "head", "output"])
def test_gradients_match_the_slope_of_the_loss(name):
    lessons, batch = study(solve("6"), 200, Rng(1)), np.arange(200)
    start = weights(Network.shipped())
    slope = gradients(start, lessons, batch)[1][name]
    length = np.linalg.norm(slope)

    def loss(step):
        moved = start | {name: start[name] + step * slope / length}
        outputs = gradients(moved, lessons, batch)[0].astype(float)
        entropy = np.logaddexp(0, ODDS * outputs) - lessons.points * ODDS * outputs
        return np.mean(entropy + HASTE / 2 * (outputs - lessons.scores) ** 2)

    assert (loss(0.001) - loss(-0.001)) / 0.002 == pytest.approx(length, rel=0.03)


@pytest.mark.parametrize("spec", ["6", "3-2+trump1/relaxed"])
def test_what_the_search_takes_as_decided_is_so(spec):
    table, decided = solve(spec), 0
    for position in positions(spec, 30):
        values = dict(table.moves(position))
        for move, score in score_moves(position, 5000).items():
            if abs(score) > DECIDED:
                decided += 1
                assert values[move].result == ("win" if score > 0 else "loss")
    assert decided > 20


def test_the_search_moves_cards_of_both_words():
    deck = Deck.parse("100")
    position = deck.position([70, 100], [n for n in range(1, 100) if n not in (70, 80)], [80])
    scores = score_moves(position, 2000)
    assert list(scores) == [99, PICK_UP]
    assert score_moves(position.after("100 X"), 2000)[69] < DECIDED
    assert score_moves(deck.position([100], range(1, 100)), 100)[99] > DECIDED


def test_a_return_to_an_earlier_position_scores_as_a_draw():
    position = Deck.parse(9).position([1, 8, 9], [2, 3, 4, 5], [6, 7])
    assert score_moves(position, 100, [position.play(PICK_UP)])[PICK_UP] == 0
    assert score_moves(position, 100)[PICK_UP] != 0


def test_the_shipped_network_keeps_the_result_in_a_deck_that_it_never_saw():
    table = solve("10")
    won = [p for p in positions("10", 200) if table.probe(p).result == "win"]
    kept = [dict(table.moves(p))[best_move(p, 3000)].result == "win" for p in won]
    assert np.mean(kept) > 0.93


def test_training_learns_and_its_file_reads_back(tmp_path):
    train(["7", "4-3"], positions=1500, steps=300).save(tmp_path / "net.json")
    grades = grade(["6"], 12, network=Network.load(tmp_path / "net.json")).kept
    assert grades["network, no search"]["6"] > grades["a random move"]["6"] + 3


@pytest.mark.parametrize(
    "damage", [{"version": 2}, {"head": [1.0]}, {"output": [1e30] * 32}, {"linear": [None] * 5}]
)
def test_a_damaged_network_is_refused(tmp_path, damage):
    (tmp_path / "net.json").write_text(json.dumps(json.loads(SHIPPED.read_text()) | damage))
    with pytest.raises(StorageError):
        Network.load(tmp_path / "net.json")


def plain_score(position, tricks, worths):
    if position.is_over:
        return WON + tricks
    if not tricks:
        hands = position.hand, position.opponent
        mine, theirs = (sum(worths[card] for card in members(hand)) for hand in hands)
        return mine - theirs
    return max(plain_scores(position, tricks, worths).values())


def plain_scores(position, tricks, worths):
    return {
        move: -plain_score(position.play(move), tricks - (move == PICK_UP), worths)
        for move in position.moves()
    }


def plain_best(position, tricks):
    scores = plain_scores(position, tricks, rank_worths(position.deck))
    return [move for move, score in scores.items() if score == max(scores.values())]


@pytest.mark.parametrize(("spec", "tricks"), [("8", 1), ("6", 3), ("2-2+trump1/relaxed", 2)])
def test_the_trick_search_is_minimax(spec, tricks):
    for position in positions(spec, 25):
        worths = rank_worths(position.deck)
        assert best_moves(position, tricks, worths) == plain_best(position, tricks)


@pytest.mark.parametrize("difficulty", [1, 2, 3, 4, 5])
def test_a_puzzle_has_one_good_move_that_takes_so_many_tricks_to_find(difficulty):
    found = puzzle("7", difficulty, seed=3)
    (best, value), *others = solve("7").moves(found.position)
    assert best == found.solution
    assert len(others) >= 2
    assert all(other.result != value.result for _, other in others)
    worths = rank_worths(found.position.deck)
    seen = [best_moves(found.position, tricks, worths) == [best] for tricks in range(1, 5)]
    assert [*seen, True].index(True) + 1 == difficulty


def test_a_deck_without_such_puzzles_says_so():
    with pytest.raises(KibitzError, match="no puzzle"):
        puzzle("2")
