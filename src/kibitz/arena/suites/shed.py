"""Shed's suite. One deck serves for both parts, since a policy knows only one size of deck."""

from collections.abc import Iterator

from kibitz.arena.suites import Case, Solved, Suite
from kibitz.core.chance import Rng
from kibitz.core.match import Match
from kibitz.shed.exact.solving import table_for
from kibitz.shed.game import Shed

DECK = "10"  # the smallest with drawn deals
PLIES = 30
SLIPS = 0.15  # the share of moves that are made at random, or the games would be much alike


def _play(game: Shed, seed: int) -> Iterator[Case]:
    """Each position starts a match of its own, so that no repetition can change its values."""
    position, rng = game.start(seed, game.arena_setup(seed)).position, Rng(seed)
    table = table_for(game.deck.start())
    for _ in range(PLIES):
        if not (values := dict(table.moves(position))):
            return
        chances = {move: (1 + value.sign) / 2 for move, value in values.items()}
        yield Case(Match(game, rng.bits(), setup=str(position)), chances)
        best = [move for move in position.moves() if values[move] == max(values.values())]
        position = position.play(rng.choice(position.moves() if rng.random() < SLIPS else best))


SUITE = Suite(
    version=1,
    rules=DECK,
    opponents={"random": 0, "easy": 560, "medium": 830, "hard": 1270},
    games=100,
    solved=Solved(DECK, _play, games=200),
)
