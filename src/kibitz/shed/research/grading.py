"""How often players keep the result, by the exact tables of decks that they never saw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import fsum
from typing import Literal

from typing_extensions import TypedDict

from kibitz.core.chance import Rng, check_seed, derive
from kibitz.core.errors import KibitzError, TooLargeError, check_range, quote
from kibitz.core.runtime import progress
from kibitz.core.runtime.machine import in_threads
from kibitz.core.stats import proportion
from kibitz.shed.bots.baseline import best_moves, rank_values
from kibitz.shed.exact.solving import solve
from kibitz.shed.exact.table import Table
from kibitz.shed.learned.network import Network, network_from
from kibitz.shed.learned.search import MOST_EFFORT, USUAL_EFFORT, best_move, nodes_for
from kibitz.shed.learned.training import epsilon_greedy_game
from kibitz.shed.rules.position import PLACES, Deck, DeckLike, Position

# The shipped network was neither trained nor tuned on these.
DECKS = "13", "14", "5-3-2-2", "7-4+lowjoker", "4-3-2+trump3/relaxed", "5-5+highjoker/relaxed"
POSITIONS = 100
LARGEST_DECK = 16
SHARE_OF_A_GAME = 0.1  # small, so that the positions of a sample are nearly independent
PATIENCE = 2000  # tries in a row that may find no position

# played    from well-played games, where some move would lose the result
# uniform   each legal position as likely as any other, whether or not a move can go wrong
Sample = Literal["played", "uniform"]
Player = Callable[[Position], list[int]]  # the moves that it likes best, any of which it may play
Labelled = tuple[Position, set[int]]  # with the moves that keep the result


class GradeJson(TypedDict):
    player: str
    positions: int
    rate: float
    low: float
    high: float
    decks: dict[str, float]


class GradesJson(TypedDict):
    sample: Sample
    seed: int
    players: list[GradeJson]


@dataclass(frozen=True)
class Grades:
    """For each player and deck, in how many of `positions` the player kept the result."""

    sample: Sample
    positions: int
    seed: int
    kept: dict[str, dict[str, float]]  # a choice among equals counts by its share of good moves

    def to_json(self) -> GradesJson:
        """Each player's rate, with its 95% interval, and by deck."""
        players: list[GradeJson] = []
        for player, by_deck in self.kept.items():
            total = self.positions * len(by_deck)
            rate, low, high = proportion(fsum(by_deck.values()), total)
            decks = {deck: kept / self.positions for deck, kept in by_deck.items()}
            players.append(
                {
                    "player": player,
                    "positions": total,
                    "rate": rate,
                    "low": low,
                    "high": high,
                    "decks": decks,
                }
            )
        return {"sample": self.sample, "seed": self.seed, "players": players}


def grade(
    decks: Sequence[DeckLike] = DECKS,
    positions: int = POSITIONS,
    sample: Sample = "played",
    seed: int = 0,
    network: Network | None = None,
    effort: int = USUAL_EFFORT,
) -> Grades:
    """Test a network, with and without search, beside simpler players. None may see a table."""
    check_range("positions", positions, 1, 100_000)
    check_range("effort", effort, 1, MOST_EFFORT)
    check_seed(seed)
    if not (parsed := list(dict.fromkeys(map(Deck.parse, decks)))):
        raise KibitzError("name at least one deck to grade on")
    if (largest := max(parsed, key=lambda deck: deck.size)).size > LARGEST_DECK:
        raise TooLargeError(
            f"grading needs decks of up to {LARGEST_DECK} cards, not {quote(str(largest))}"
        )
    players = players_for(network or network_from(), effort)
    kept = {name: dict.fromkeys((deck.spec for deck in parsed), 0.0) for name in players}
    with progress.task("Grading", len(parsed) * positions) as advance:
        for index, deck in enumerate(parsed):
            tests = sample_positions(solve(deck), sample, positions, Rng(derive(seed, index)))
            for scores in in_threads(partial(_accuracy, players), tests):
                for name, score in scores.items():
                    kept[name][deck.spec] += score
                advance(1)
    return Grades(sample, positions, seed, kept)


def _accuracy(players: dict[str, Player], test: Labelled) -> dict[str, float]:
    position, good = test
    liked = {name: player(position) for name, player in players.items()}
    return {name: len(good.intersection(moves)) / len(moves) for name, moves in liked.items()}


def players_for(network: Network, effort: int) -> dict[str, Player]:
    def searching(nodes: Callable[[Deck], int]) -> Player:
        return lambda p: [best_move(p, nodes(p.deck), network=network)]

    def learned_values(deck: Deck) -> list[float]:
        # Whole numbers, so that equal hands add up equal.
        return [round(1e4 * float(worth)) for worth in network.card_values(deck)]

    return {
        "a random move": Position.moves,
        "rank sums, one trick": lambda p: best_moves(p, 1, rank_values(p.deck)),
        "learned card values, one trick": lambda p: best_moves(p, 1, learned_values(p.deck)),
        "network, no search": searching(lambda deck: 0),
        "network, 3,000 nodes": searching(lambda deck: 3000),
        f"network, effort {effort}": searching(lambda deck: nodes_for(deck, effort)),
    }


def sample_positions(table: Table, sample: Sample, count: int, rng: Rng) -> list[Labelled]:
    """Different positions of a deck."""
    tests: dict[Position, set[int]] = {}
    fruitless = 0
    while len(tests) < count:
        before = len(tests)
        tests |= _played(table, rng) if sample == "played" else _uniform(table, rng)
        fruitless = 0 if len(tests) > before else fruitless + 1
        if fruitless == PATIENCE:
            deck = quote(str(table.deck))
            raise KibitzError(f"found only {len(tests)} positions of the deck {deck}, not {count}")
    return list(tests.items())[:count]


def _played(table: Table, rng: Rng) -> list[Labelled]:
    """A fixed share of a game, so that a long game counts for more than a short one."""
    tests = []
    for position, moves in epsilon_greedy_game(table, rng):
        good = {move for move, value in moves if value.result == moves[0][1].result}
        if len(good) < len(moves) and rng.random() < SHARE_OF_A_GAME:
            tests.append((position, good))
    return tests


def _uniform(table: Table, rng: Rng) -> list[Labelled]:
    deck, masks = table.deck, [0] * len(PLACES)
    for card in range(deck.size):
        place = rng.below(len(PLACES))
        if PLACES[place] == "pile" and not deck.allowed(masks[place]) >> card & 1:
            return []
        masks[place] |= 1 << card
    moves = table.moves(position := Position(deck, *masks))
    good = {move for move, value in moves if value.result == moves[0][1].result}
    return [(position, good)] if moves else []
