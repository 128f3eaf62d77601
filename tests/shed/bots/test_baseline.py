import pytest

from kibitz import Rng
from kibitz.core.native.bits import members
from kibitz.shed import PICK_UP, Deck
from kibitz.shed.bots.baseline import WON, best_moves, rank_values
from kibitz.shed.rules.setups import random_walk


def plain_score(position, tricks, card_values):
    if position.is_over:
        return -WON - tricks if position.is_lost else WON + tricks
    if not tricks:
        hands = position.hand, position.opponent
        mine, theirs = (sum(card_values[card] for card in members(hand)) for hand in hands)
        return mine - theirs
    return max(plain_scores(position, tricks, card_values).values())


def plain_scores(position, tricks, card_values):
    return {
        move: -plain_score(position.play(move), tricks - (move == PICK_UP), card_values)
        for move in position.moves()
    }


def plain_best(position, tricks):
    scores = plain_scores(position, tricks, rank_values(position.deck))
    return [move for move, score in scores.items() if score == max(scores.values())]


@pytest.mark.parametrize(
    ("spec", "tricks"), [("8", 1), ("6", 3), ("5/normal", 2), ("2-2+trump1/relaxed", 2)]
)
def test_the_trick_search_is_minimax(spec, tricks):
    start, rng = Deck.parse(spec).start(), Rng(5)
    for _ in range(25):
        position = random_walk(start, rng.below(30), rng)
        card_values = rank_values(position.deck)
        assert best_moves(position, tricks, card_values) == plain_best(position, tricks)
