"""One game in progress, with its history: what the terminal, the app and the arena all play."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Generic, Self

from kibitz.core.chance import Rng, bot_seed, check_seed
from kibitz.core.errors import IllegalMoveError, KibitzError, quote
from kibitz.core.game import Bot, Game, Move, Result, State, View
from kibitz.core.record import Record


class Match(Generic[State, Move, View]):
    """A game being played.

    >>> from kibitz import load_game
    >>> game = load_game("ludo", players=2)
    >>> match = Match(game, seed=1)
    >>> scores = match.finish([game.bot("random"), game.bot("random")])
    >>> Match.replay(game, match.record()).state == match.state
    True
    """

    def __init__(
        self,
        game: Game[State, Move, View],
        seed: int = 0,
        players: Sequence[str] | None = None,
        setup: str = "",
    ) -> None:
        check_seed(seed)
        self.game = game
        self.seed = seed
        self.setup = setup
        self.players = tuple(players or (f"Player {seat + 1}" for seat in range(game.players)))
        if len(self.players) != game.players:
            raise KibitzError(f"{game.players} play this game, not {len(self.players)}")
        self.states = [game.start(seed, setup)]
        self.moves: list[Move] = []
        self.ended = False  # given up before its end, and not to be played on
        self._written: list[str] = []  # as many of the moves as have been asked for

    @classmethod
    def replay(cls, game: Game[State, Move, View], record: Record) -> Self:
        """The match that a record holds, with every move checked."""
        match = cls(game, record.seed, record.players, record.setup)
        for number, text in enumerate(record.moves, 1):
            try:
                match.play(game.read_saved_move(match.state, text))
            except KibitzError as error:
                raise IllegalMoveError(f"move {number}, {quote(text)}: {error}") from None
        match.ended = record.ended and match.mover is not None
        return match

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def mover(self) -> int | None:
        """The seat to move, or None if the game is over."""
        return self.game.mover(self.state)

    @property
    def over(self) -> bool:
        """Whether the game is finished, or was given up."""
        return self.ended or self.mover is None

    @property
    def written(self) -> tuple[str, ...]:
        """The moves in the game's notation."""
        known = self._written
        new = map(self.game.write_move, self.states[len(known) :], self.moves[len(known) :])
        self._written = [*known, *new]
        return tuple(self._written)

    def play(self, move: Move) -> None:
        self.states.append(self.game.play(self.state, move))
        self.moves.append(move)

    def undo(self) -> None:
        """Take back the last move. The same chance will follow the same play."""
        if not self.moves:
            raise KibitzError("there is no move to take back")
        self.states.pop()
        self.moves.pop()
        del self._written[len(self.moves) :]

    def until(self, ply: int) -> Self:
        """A copy of the match as it stood after so many moves."""
        match = copy(self)
        match.states, match.moves = self.states[: ply + 1], self.moves[:ply]
        match._written = self._written[:ply]
        match.ended = self.ended and ply >= len(self.moves)
        return match

    def with_players(self, players: Sequence[str]) -> Self:
        """A copy of the match in which others, or the same under other names, have the seats."""
        match = self.until(len(self.moves))
        match.players = tuple(players)
        return match

    def ask(self, bot: Bot[View, Move]) -> Move:
        """The move that a bot would make now."""
        if (mover := self.mover) is None:
            raise IllegalMoveError("the game is over")
        rng = Rng(bot_seed(self.seed, len(self.moves)))
        return bot.choose(self.game.view(self.state, mover), rng)

    def finish(self, bots: Sequence[Bot[View, Move]]) -> tuple[float, ...]:
        """Let bots, one a seat, play to the end. Returns the scores."""
        while (mover := self.mover) is not None:
            self.play(self.ask(bots[mover]))
        return self.game.scores(self.state)

    def review(self) -> Result:
        """The game's own judgement of the moves so far."""
        return self.game.review(self.states, self.moves)

    def record(self) -> Record:
        return Record(
            game=self.game.name,
            rules=self.game.spec,
            players=self.players,
            seed=self.seed,
            setup=self.setup,
            moves=self.written,
            ended=self.ended,
        )


AnyMatch = Match[Any, Any, Any]
