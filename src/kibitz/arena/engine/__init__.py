"""`exec:COMMAND`: a program in any language, spoken to in JSON Lines. docs/arena.md has the keys.

Each game's module here has `describe(view)`, which gives the `seat`, the `view` and the `moves`.
"""

import json
import os
import shlex
import shutil
from pathlib import Path
from typing import Any

from kibitz.arena.process import BotFailedError, BotProcess, digest_of
from kibitz.catalog import adapter
from kibitz.core.chance import Rng
from kibitz.core.errors import KibitzError, quote
from kibitz.core.files.strict_json import parse_object
from kibitz.core.game import AnyGame

PREFIX = "exec:"
PROTOCOL = 1
LOAD_TIME = 10.0  # seconds, or the time for a move if that is longer


class Engine(BotProcess):
    def __init__(self, command: str, game: AnyGame, move_time: float) -> None:
        super().__init__(quote(PREFIX + command), move_time)
        self._describe = adapter(__name__, game.name, "to engines").describe
        self._greeting = {
            "protocol": PROTOCOL,
            "game": game.name,
            "rules": game.spec,
            "players": game.players,
        }
        try:
            self._words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
        except ValueError as error:
            raise KibitzError(f"cannot read the command {quote(command)}: {error}") from None
        if not self._words:
            raise KibitzError("name a command after exec:, as in exec:./my_engine")

    def forfeited(self) -> None:
        self.stop()  # a stray line would put every later answer out of step

    def _load(self) -> str:
        program, *arguments = map(os.path.expanduser, self._words)
        if not (path := shutil.which(program)):
            hint = (
                f"; for a file here, write ./{program}" if shutil.which(program, path=".") else ""
            )
            raise BotFailedError(f"{quote(program)} is not a program that can be run{hint}")
        self._start([path, *arguments])
        try:
            ready = self._call(self._greeting, max(LOAD_TIME, self.move_time))
        except BotFailedError as error:
            advice = "an engine answers each line with one JSON object, and flushes it"
            raise BotFailedError(f"{error}; {advice}") from None
        if version := str(ready.get("version", "")):
            return version
        # Without its word for it, only its files can show a change. `python -m engine` names none.
        files = [Path(word) for word in arguments if os.path.isfile(word)]  # noqa: PTH113
        is_own_program = not arguments or not shutil.which(Path(program).name)
        return digest_of([Path(path), *files] if files or is_own_program else [])

    def _choose(self, view: Any, rng: Rng, new_game: bool) -> str:
        turn = {"new_game": new_game, "seed": rng.below(2**31), **self._describe(view)}
        answer = self._call(turn, self.move_time)
        if type(move := answer.get("move")) not in (str, int):  # a card's name may be a number
            raise BotFailedError(f'its answer has no "move" as text: {quote(answer)}')
        return str(move)

    def _call(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        reply = self._ask(json.dumps(request).encode(), seconds)
        try:
            return parse_object(reply.decode("utf-8-sig", "replace").strip(), "its answer")
        except KibitzError as error:
            raise BotFailedError(str(error)) from None
