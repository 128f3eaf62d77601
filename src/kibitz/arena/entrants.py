"""Whatever may sit at the table: a built-in bot, an object, a user's file or module, an engine.

Only the arena and the environments read these specs, so neither the app nor a saved game can
cause anything to be run.
"""

from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256

from kibitz.arena.engine import PREFIX, Engine
from kibitz.arena.process import LONGEST_REASON, BotFailedError, BotProcess, describe
from kibitz.arena.python_bot import SPEC, PythonBot
from kibitz.core.errors import KibitzError, quote
from kibitz.core.game import AnyBot, AnyGame
from kibitz.core.match import AnyMatch
from kibitz.core.options import split_spec

LONGEST_MOVE_TIME = 86_400


@dataclass(frozen=True)
class Entrant:
    name: str
    bot: AnyBot
    built_in: bool = False  # its faults are ours, and must not pass as forfeits
    weights: str = ""  # the hash of a built-in bot's trained weights, if it has any

    @classmethod
    def read(cls, game: AnyGame, bot: str | AnyBot, move_time: float) -> "Entrant":
        if not isinstance(bot, str):
            if not hasattr(bot, "choose"):
                hint = "; make a bot of it with kibitz.envs.policy_bot" if callable(bot) else ""
                raise KibitzError(f"{quote(bot)} has no method choose(view, rng){hint}")
            return cls(type(bot).__name__, bot)
        spec = bot.strip()
        if spec.lower().startswith(PREFIX):
            return cls(spec, Engine(spec[len(PREFIX) :], game, move_time))
        if split_spec(spec)[0].lower() not in game.bots:
            if spec.endswith(".py"):
                raise KibitzError(f"name the bot's class after its file, as in {spec}:MyBot")
            if parts := SPEC.fullmatch(spec):
                return cls(spec, PythonBot(parts, move_time))
        weights = game.weights_of(ours := game.bot(spec))
        digest = sha256(weights).hexdigest()[:16] if weights else ""
        return cls(spec, ours, built_in=True, weights=digest)

    @property
    def version(self) -> int:
        """A built-in bot's class raises its `version` whenever its moves change."""
        return getattr(self.bot, "version", 1) if self.built_in else 1

    def new_game(self) -> None:
        if isinstance(self.bot, BotProcess):
            self.bot.new_game()

    def stop(self) -> None:
        if isinstance(self.bot, BotProcess):
            self.bot.stop()

    def play_turn(self, match: AnyMatch) -> None:
        """Make the bot's move. If a user's bot fails, the match stays as it was."""
        try:
            match.play(match.ask(self.bot) if self.built_in else self._checked_move(match))
        except BotFailedError:
            if isinstance(self.bot, BotProcess):
                self.bot.forfeited()
            raise

    def _checked_move(self, match: AnyMatch) -> object:
        """The answer goes through its notation, so no odd object of the bot's enters the game."""
        game, state = match.game, match.state
        try:
            answer = match.ask(self.bot)
        except (Exception, SystemExit) as error:
            raise BotFailedError(describe(error)) from error
        try:
            move = game.read_move(state, answer) if isinstance(answer, str) else answer
            game.play(state, move)
            return game.read_move(state, game.write_move(state, move))
        except KibitzError as error:
            raise BotFailedError(f"illegal move: {str(error)[:LONGEST_REASON]}") from None
        except Exception:
            shown = f"this {type(answer).__name__}"
            with suppress(Exception):  # its own repr may raise
                shown = quote(answer)
            raise BotFailedError(f"illegal move: {shown} is not a move") from None
