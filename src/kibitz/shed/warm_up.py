"""A little of the work that players ask for, likeliest first, to compile its kernels."""

from kibitz.shed.exact import store
from kibitz.shed.exact.costs import solver_for
from kibitz.shed.exact.solver import Scope
from kibitz.shed.learned.search import best_move
from kibitz.shed.rules.position import Deck


def warm_up() -> None:
    _solve(Deck.parse(7))
    best_move(Deck.parse(7).start(), nodes=10)
    _solve(Deck.parse("4-3"))


def _solve(deck: Deck) -> None:
    """Even if its table is stored or remembered."""
    store.in_memory(solver_for(Scope(deck, deck.cards, outcome_only=False)))
