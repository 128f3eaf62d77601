"""Split and choose: which split to offer, and which hand to take. A move is a hand, as a mask.

A chooser who sees everything takes the winning hand. So the best split is a drawn deal or, failing
that, one that takes longest to win.
"""

from collections.abc import Iterable

import numpy as np

from kibitz.core.chance import Rng
from kibitz.shed.exact.solving import table_for
from kibitz.shed.exact.value import Value, for_other_player
from kibitz.shed.learned.network import Network
from kibitz.shed.learned.search import Scores, score_moves
from kibitz.shed.rules.position import Deck, deal_of
from kibitz.shed.rules.state import State

BEST_SPLITS = 5
SPLITS_TRIED = 16  # where there is no table


def random_hand(state: State, rng: Rng) -> int:
    if state.phase == "choose":
        return rng.choice([state.position.hand, state.position.opponent])
    return _even_split(state.position.deck, rng)


def exact_hands(state: State, including: Iterable[int] = ()) -> list[tuple[int, Value]]:
    """Both hands to choose from, or the few best splits and those in `including`; best first."""
    position, deck = state.position, state.position.deck
    table = table_for(deal_of(deck, 0))
    if state.phase == "choose":
        value = table.probe(position)
        hands = {position.hand: value, position.opponent: for_other_player(value)}
    else:
        best = 1 + np.argsort(np.abs(table.layer()[1:-1]), kind="stable")[:BEST_SPLITS]
        values = {hand: table.probe(deal_of(deck, hand)) for hand in (*best.tolist(), *including)}
        hands = {hand: min(value, for_other_player(value)) for hand, value in values.items()}
    return sorted(hands.items(), key=lambda pair: pair[1], reverse=True)


def score_hands(
    state: State,
    nodes: int,
    rng: Rng,
    network: Network | None = None,
    including: Iterable[int] = (),
) -> Scores:
    """Like `exact_hands`, by estimate: a split is better the nearer it seems to even."""
    position, deck = state.position, state.position.deck

    def for_leader(hand: int, nodes: int) -> int:
        return max(score_moves(deal_of(deck, hand), nodes, network=network).values())

    if state.phase == "choose":
        score = for_leader(position.hand, nodes)
        scores = {position.hand: score, position.opponent: -score}
    else:
        splits = [*(_even_split(deck, rng) for _ in range(SPLITS_TRIED)), *including]
        scores = {hand: -abs(for_leader(hand, nodes // SPLITS_TRIED)) for hand in splits}
    return dict(sorted(scores.items(), key=lambda pair: -pair[1]))


def _even_split(deck: Deck, rng: Rng) -> int:
    size = (deck.size + rng.below(2)) // 2
    return sum(1 << card for card in rng.shuffled(range(deck.size))[:size])
