"""Ludo as a `Game`. Each roll is one move, so a roll that cannot be played is a pass."""

from collections.abc import Sequence

from kibitz.core.errors import KibitzError, quote
from kibitz.core.game import Bot, Facts, Game
from kibitz.ludo.bots.players import BOTS, Best, play_games, read_bot
from kibitz.ludo.explain.review import Review, review
from kibitz.ludo.learned.weights import load_weights
from kibitz.ludo.rules.board import SEATS, score
from kibitz.ludo.rules.notation import Move, read_move
from kibitz.ludo.rules.position import board_of, first_roller
from kibitz.ludo.rules.presets import PRESETS, Rules
from kibitz.ludo.rules.state import Setup, State, View
from kibitz.ludo.rules.variant import roll_at


class Ludo(Game[State, Move, View]):
    """Ludo under one set of rules.

    >>> game = Ludo("madn", players=2)
    >>> state = game.start(seed=3)
    >>> state = game.play(state, state.moves()[0])
    >>> state.ply
    1
    """

    name = "ludo"
    facts = Facts(
        title="Ludo",
        summary="Race four figures round the board, and send the others back to their yards.",
        information="perfect",
        chance="dice",
        zero_sum=True,
        players=range(2, SEATS + 1),
        presets={name: rules.blurb for name, rules in PRESETS.items()},
    )
    bots = BOTS

    def __init__(self, rules: str | Rules | None = None, players: int | None = None) -> None:
        self.rules = Rules.read(rules, players)
        self.spec = str(self.rules)
        self.players = self.rules.players

    @property
    def teams(self) -> tuple[tuple[int, ...], ...]:
        return ((0, 2), (1, 3)) if self.rules.teams else super().teams

    @property
    def ranked(self) -> bool:
        return self.rules.scoring == "places"

    def bot(self, spec: str) -> Bot[View, Move]:
        return read_bot(spec, self.rules)

    def start(self, seed: int = 0, setup: str = "") -> State:
        begin = Setup.read(setup, self.rules)
        if begin.position.rules != self.rules:
            raise KibitzError(f"{self.players} play this game, unlike the setup {quote(setup)}")
        mover = first_roller(begin.position, begin.mover)
        return self._rolled(View(begin.position, mover, None), seed, 0, begin.real_dice)

    def mover(self, state: State) -> int | None:
        return state.mover

    def play(self, state: State, move: Move) -> State:
        return self._rolled(state.after(move), state.seed, state.ply + 1, state.real_dice)

    def view(self, state: State, player: int) -> View:
        return View(state.position, state.mover, state.roll, state.streak, past=state.past)

    def scores(self, state: State) -> tuple[float, ...]:
        """1 for a winner and 0 for the rest, unless figures or places are scored."""
        variant, board = self.rules.variant, board_of(state.position)
        return tuple(score(variant, board, player) for player in range(self.players))

    def write_move(self, state: State, move: Move) -> str:
        return str(move)

    def read_move(self, state: State, text: str) -> Move:
        return read_move(text, self.rules, state.roll)

    def review(self, states: Sequence[State], moves: Sequence[Move]) -> Review:
        return review(states, moves)

    def playouts(
        self, bots: Sequence[Bot[View, Move]], seeds: Sequence[int]
    ) -> Sequence[Sequence[float]] | None:
        scores = play_games(self.rules, bots, seeds)
        return None if scores is None else scores.tolist()

    def weights_of(self, bot: Bot[View, Move]) -> bytes:
        if not isinstance(bot, Best):
            return b""
        return load_weights(self.rules, bot.weights, bot.aim == "first").tobytes()

    def _rolled(self, view: View, seed: int, ply: int, real_dice: tuple[int, ...]) -> State:
        """The state in which the mover's dice have fallen, unless they are real."""
        waits = view.mover is None or view.mover in real_dice
        roll = None if waits else roll_at(self.rules.variant, seed, ply)[: self.rules.dice]
        seen = view.position, view.mover, roll, view.streak
        return State(*seen, seed, ply, real_dice, past=view.past)
