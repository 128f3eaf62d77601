"""Shed as a `Game`."""

from collections.abc import Sequence
from dataclasses import astuple

from kibitz.core.chance import Rng
from kibitz.core.errors import KibitzError
from kibitz.core.game import Bot, Facts, Game
from kibitz.shed.bots.players import BOTS, Best, NoisySearch
from kibitz.shed.exact.analysis import is_quick_to_solve
from kibitz.shed.exact.solving import table_for
from kibitz.shed.explain.review import Review, review
from kibitz.shed.learned.network import network_from
from kibitz.shed.learned.search import score_moves
from kibitz.shed.rules.position import Deck, DeckLike, Position
from kibitz.shed.rules.setups import first_state, random_walk
from kibitz.shed.rules.state import State, read_move, write_move

OPENINGS_TRIED = 6


class Shed(Game[State, int, State]):
    """Shed with one deck. A move is a card's number in the deck, or `PICK_UP`.

    A setup is `deal`, for a random deal, a position such as `hand 1 4 | opponent 2 | pile 3`, or
    `split`, for split and choose. The first two moves are then hands, as masks.

    >>> game = Shed("5")
    >>> state = game.start(setup="hand 1 3 4 | opponent 2 5")
    >>> print(game.play(state, game.read_move(state, "3")))
    hand 2 5 | opponent 1 4 | pile 3
    """

    name = "shed"
    facts = Facts(
        title="Shed",
        summary="Johan Wästlund's open card game: make your opponent pick up every card.",
        information="perfect",
        chance=None,
        zero_sum=True,
        players=range(2, 3),
        presets={
            "7": "one suit of 7 cards; any number will do",
            "10": "one suit of 10, the smallest with drawn deals",
            "4-3-2": "three suits; cards of different suits do not compare",
            "4-3+trump2/relaxed": "two suits and trumps; any card not lower than one in the pile",
            "7/normal": "normal play: shedding your last card wins; /normal suits any deck",
            "tarot": "78 cards; too large to solve, so bots and hints estimate",
        },
    )
    bots = BOTS

    def __init__(self, rules: "DeckLike | None" = None, players: int | None = None) -> None:
        if players not in (None, 2):
            raise KibitzError(f"Shed is for 2 players, not {players}")
        self.deck = Deck.parse(next(iter(self.facts.presets)) if rules in (None, "") else rules)
        self.spec = self.deck.spec
        self.players = 2

    def start(self, seed: int = 0, setup: str = "") -> State:
        return first_state(self.deck, setup, seed)

    def mover(self, state: State) -> int | None:
        return None if state.is_over else state.seat

    def play(self, state: State, move: int) -> State:
        return state.play(move)

    def view(self, state: State, player: int) -> State:
        return state

    def scores(self, state: State) -> tuple[float, ...]:
        if (winner := state.winner) is None:
            return 0.0, 0.0
        return (-1.0, 1.0) if winner else (1.0, -1.0)

    def write_move(self, state: State, move: int) -> str:
        return write_move(self.deck, state.phase, move)

    def read_move(self, state: State, text: str) -> int:
        return read_move(state, text)

    def review(self, states: Sequence[State], moves: Sequence[int]) -> Review:
        return review(states, moves)

    def weights_of(self, bot: Bot[State, int]) -> bytes:
        if not isinstance(bot, NoisySearch | Best):
            return b""
        return b"".join(array.tobytes() for array in astuple(network_from(bot.weights)))

    def arena_setup(self, seed: int) -> str:
        """The best balanced of a few random openings."""
        rng, start = Rng(seed), self.deck.start()
        lengths = [2 + rng.below(min(self.deck.size, 12)) for _ in range(OPENINGS_TRIED)]
        return str(max((random_walk(start, plies, rng) for plies in lengths), key=_balance))


def _balance(position: Position) -> float:
    """Highest for a draw, then for the win that is furthest off."""
    if not is_quick_to_solve(start := position.deck.start()):
        return -abs(max(score_moves(position, nodes=0).values()))
    distance = table_for(start).probe(position).distance
    return float("inf") if distance is None else distance
