"""Positions with one good move, at a chosen difficulty.

A puzzle's **difficulty** is how many tricks ahead a plain search on rank sums (see `baseline`) must
look before it prefers the good move to every other. At the top difficulty, it still has not.
"""

from dataclasses import dataclass

from kibitz.core.chance import Rng, check_seed
from kibitz.core.errors import KibitzError, TooLargeError, check_range, quote
from kibitz.core.runtime import progress
from kibitz.shed.bots.baseline import best_moves, rank_values
from kibitz.shed.exact.analysis import Analysis, AnalysisJson, analyse, is_unique
from kibitz.shed.exact.solving import solve
from kibitz.shed.rules.position import Deck, DeckLike, Position
from kibitz.shed.rules.setups import random_walk

USUAL_DECK, USUAL_DIFFICULTY = "9", 2
HARDEST = 5
LARGEST_DECK = 13
FEWEST_MOVES = 3
LARGEST_TALON = 3  # with more, neither a person nor the plain search can see far
POSITIONS_TRIED = 40_000  # the top difficulty is rare in small decks


class PuzzleJson(AnalysisJson):
    deck: str
    difficulty: int
    seed: int
    solution: str
    refutations: dict[str, str]


@dataclass(frozen=True)
class Puzzle:
    """A position in which one move wins or, if none does, one holds the draw."""

    analysis: Analysis
    difficulty: int
    seed: int

    @property
    def position(self) -> Position:
        """What is to be solved."""
        return self.analysis.position

    @property
    def solution(self) -> int:
        """The one good move."""
        return self.analysis.moves[0][0]

    @property
    def refutations(self) -> dict[int, int]:
        """For each other move, the opponent's best reply; none if the move ends the game."""
        table = solve(self.position.deck)
        replies = {
            move: table.moves(self.position.play(move)) for move, _ in self.analysis.moves[1:]
        }
        return {move: ranked[0][0] for move, ranked in replies.items() if ranked}

    def to_json(self) -> PuzzleJson:
        """The puzzle and its solution, with the keys of an `Analysis`."""
        deck = self.position.deck
        return {
            "deck": deck.spec,
            "difficulty": self.difficulty,
            "seed": self.seed,
            "solution": deck.name(self.solution),
            "refutations": {
                deck.name(move): deck.name(reply) for move, reply in self.refutations.items()
            },
            **self.analysis.to_json(),
        }


def puzzle(
    deck: DeckLike = USUAL_DECK, difficulty: int = USUAL_DIFFICULTY, seed: int = 0
) -> Puzzle:
    """A puzzle of a difficulty from 1 to 5, with at least three moves to choose from.

    >>> found = puzzle(7, difficulty=3, seed=1)
    >>> found.analysis.unique
    True
    """
    deck = Deck.parse(deck)
    check_range("the difficulty", difficulty, 1, HARDEST)
    check_seed(seed)
    if deck.size > LARGEST_DECK:
        raise TooLargeError(
            f"puzzles need a deck of up to {LARGEST_DECK} cards, not {quote(str(deck))}"
        )
    table, rng = solve(deck), Rng(seed)
    with progress.task("Looking for a puzzle", POSITIONS_TRIED) as advance:
        for _ in range(POSITIONS_TRIED):
            position = _random_position(deck, rng)
            if (
                len(position.moves()) >= FEWEST_MOVES
                and is_unique(moves := table.moves(position))
                and tricks_to_find(position, moves[0][0], difficulty) == difficulty
            ):
                return Puzzle(analyse(position), difficulty, seed)
            advance(1)
    raise KibitzError(
        f"found no puzzle of difficulty {difficulty} in the deck {quote(str(deck))}; "
        "try a larger deck, longer suits or another difficulty"
    )


def _random_position(deck: Deck, rng: Rng) -> Position:
    """Even hands and a small talon, then a move or two."""
    cards = [1 << card for card in rng.shuffled(range(deck.size))]
    talon, held = sum(cards[: (left := rng.below(LARGEST_TALON + 1))]), cards[left:]
    dealt = Position(deck, sum(held[::2]), sum(held[1::2]), 0, talon)
    return dealt if dealt.is_over else random_walk(dealt, rng.below(4), rng)


def tricks_to_find(position: Position, move: int, limit: int = HARDEST) -> int:
    """A move's difficulty, or `HARDEST` if it is over `limit`."""
    card_values = rank_values(position.deck)
    depths = range(1, min(limit + 1, HARDEST))
    return next((n for n in depths if best_moves(position, n, card_values) == [move]), HARDEST)
