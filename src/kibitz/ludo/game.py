"""Ludo as a `Game`. Each roll is one move, so a roll that cannot be played is a pass."""

from collections.abc import Sequence

from kibitz.core.errors import IllegalMoveError, KibitzError, quote
from kibitz.core.game import Facts, Game, Result
from kibitz.ludo import engine
from kibitz.ludo.bots import BOTS
from kibitz.ludo.notation import Move, both_dice, read_move, write_roll
from kibitz.ludo.position import Position
from kibitz.ludo.rules import PRESETS, Rules
from kibitz.ludo.state import Setup, State, View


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
        players=range(2, 5),
        presets={name: rules.blurb for name, rules in PRESETS.items()},
    )
    bots = BOTS

    def __init__(self, rules: str | Rules | None = None, players: int | None = None) -> None:
        self.rules = Rules.read(rules, players)
        self.spec = str(self.rules)
        self.players = self.rules.players

    def start(self, seed: int = 0, setup: str = "") -> State:
        begin = Setup.read(setup, self.rules)
        if begin.position.rules != self.rules:
            raise KibitzError(f"{self.players} play this game, unlike the setup {quote(setup)}")
        mover = begin.mover if begin.position.winner is None else engine.OVER
        return self._rolled(begin.position, mover, 0, seed, 0, begin.real_dice)

    def mover(self, state: State) -> int | None:
        return state.mover

    def play(self, state: State, move: Move) -> State:
        if (mover := state.mover) is None:
            raise IllegalMoveError("the game is over")
        if not isinstance(move, Move):
            raise IllegalMoveError(f"{quote(move)} is not a Ludo move")
        if state.roll is not None and sorted(move.roll) != sorted(state.roll):
            raise IllegalMoveError(
                f"the roll is {write_roll(state.roll)}, not {write_roll(move.roll)}"
            )
        law, board = self.rules.law, state.position.board()
        packed = state.position.packed(mover, move, state.streak)
        captured = engine.make_move(law, board, mover, packed)
        mover, streak = engine.next_roller(
            law, board[mover], mover, state.streak, *both_dice(move.roll), packed, captured
        )
        position = state.position.with_board(board)
        return self._rolled(position, mover, streak, state.seed, state.ply + 1, state.real_dice)

    def view(self, state: State, player: int) -> View:
        return View(state.position, state.mover, state.roll, state.streak)

    def scores(self, state: State) -> tuple[float, ...]:
        """1 for the winner and 0 for the rest; under `scoring=figures`, the figures in the goal."""
        return self._scores([state.position.in_goal(player) for player in range(self.players)])

    def write_move(self, state: State, move: Move) -> str:
        return str(move)

    def read_move(self, state: State, text: str) -> Move:
        return read_move(text, self.rules, state.roll)

    def review(self, states: Sequence[State], moves: Sequence[Move]) -> Result:
        from kibitz.ludo.review import review

        return review(states, moves)

    def _scores(self, in_goal: Sequence[int]) -> tuple[float, ...]:
        if self.rules.scoring == "figures":
            return tuple(map(float, in_goal))
        return tuple(float(count == self.rules.figures_each) for count in in_goal)

    def _rolled(
        self,
        position: Position,
        mover: int,
        streak: int,
        seed: int,
        ply: int,
        real_dice: tuple[int, ...],
    ) -> State:
        """The state in which the mover's dice have fallen, unless they are real."""
        over = mover == engine.OVER
        roll = engine.roll_at(self.rules.law, seed, ply)[: self.rules.dice]
        shown = None if over or mover in real_dice else roll
        return State(position, None if over else mover, shown, streak, seed, ply, real_dice)
