"""A user's bot in a process of its own, so that a crash or a hang costs only one game.

This guards against accidents, not attacks: the bot runs with the user's rights. The arena writes
a line to the process, and reads a line back.
"""

import hashlib
import os
import subprocess
import sys
import traceback
from abc import ABC, abstractmethod
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from kibitz.arena import supervisor
from kibitz.core.chance import Rng
from kibitz.core.errors import KibitzError, quote
from kibitz.core.text import LONGEST_LINE

LONGEST_REASON = 300


class BotFailedError(Exception):
    """A bot raised, died, ran out of time or moved illegally. The message says which."""


def digest_of(files: Iterable[Path]) -> str:
    """Their hashes, in order. It is empty if there are none."""
    return " ".join(hashlib.sha256(file.read_bytes()).hexdigest() for file in files)


class BotProcess(ABC):
    def __init__(self, name: str, move_time: float) -> None:
        self.name, self.move_time = name, move_time
        self.digest: str | None = None  # tells one version of the bot from another, once loaded
        self._running: tuple[subprocess.Popen[bytes], ThreadPoolExecutor] | None = None
        self._in_game = False

    @abstractmethod
    def _load(self) -> str:
        """Start the process and wait until it is ready. Returns the digest, which may be empty."""

    @abstractmethod
    def _choose(self, view: Any, rng: Rng, new_game: bool) -> Any: ...

    def choose(self, view: Any, rng: Rng) -> Any:
        if not self._running:  # a copy of an environment starts its own
            self.new_game()
        new_game, self._in_game = not self._in_game, True
        return self._choose(view, rng, new_game)

    def new_game(self) -> None:
        """Load the bot, unless it is running. One that cannot be loaded is bad input."""
        self._in_game = False
        if self._running:
            return
        try:
            digest = self._load()
            if self.digest not in (None, digest):
                raise BotFailedError("it differs from the version that this run began with")
        except BotFailedError as error:
            self.stop()
            raise KibitzError(f"cannot load the bot {self.name}: {error}") from None
        self.digest = digest

    def forfeited(self) -> None:
        """Loading may be slow, so a bot that started no process of its own is left running."""
        if self._running and len(supervisor.descendants(self._running[0].pid)) > 1:
            self.stop()

    def stop(self) -> None:
        """End the bot's process, and every process that it started."""
        running, self._running = self._running, None
        if running:
            process, thread = running
            supervisor.kill_descendants(process.pid)
            supervisor.kill_group(process.pid)
            with suppress(OSError), process:  # closes its pipes, and waits
                process.kill()
                thread.shutdown()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_running": None}  # a worker starts its own

    def _start(self, command: list[str]) -> None:
        process = subprocess.Popen(
            [sys.executable, "-P", supervisor.__file__, str(os.getpid()), *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the arena, which then stops its bots
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._running = process, ThreadPoolExecutor(1)  # a thread, so that waiting can time out

    def _ask(self, line: bytes, seconds: float) -> bytes:
        assert self._running
        process, thread = self._running
        reply = b""
        try:
            reply = thread.submit(_exchange, process, line).result(seconds)
        except TimeoutError:
            raise BotFailedError(f"it gave no answer within {seconds:g} s") from None
        finally:
            if not reply.endswith(b"\n"):
                self.stop()
        if reply.endswith(b"\n"):
            return reply
        if len(reply) >= LONGEST_LINE:
            raise BotFailedError(f"its answer is over {LONGEST_LINE:,} bytes long")
        last_words = f" after writing {quote(reply.decode(errors='replace'))}" if reply else ""
        raise BotFailedError(f"its process ended with status {process.returncode}{last_words}")


def _exchange(process: "subprocess.Popen[bytes]", line: bytes) -> bytes:
    assert process.stdin
    assert process.stdout
    with suppress(OSError):  # if it has died, the reply says so
        process.stdin.write(line + b"\n")
        process.stdin.flush()
    return process.stdout.readline(LONGEST_LINE)


def describe(error: BaseException) -> str:
    """An exception from a bot's code as one line, with the place that raised it."""
    text = "its message cannot be printed"
    with suppress(Exception):
        text = str(error)[:LONGEST_REASON]
    if isinstance(error, BotFailedError | KibitzError):
        return text
    ours = str(Path(__file__).parent), "<frozen"
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(ours)]
    where = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
    return f"{type(error).__name__}: {text}{where}"
