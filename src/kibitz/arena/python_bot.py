"""A user's own bot, run in a process of its own so that a crash or a hang costs only one game.

This guards against accidents, not attacks: the bot runs with the user's rights. The arena and
the process exchange pickles over its standard input and output.
"""

import hashlib
import os
import pickle
import queue
import re
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import IO, Any

from kibitz.core.chance import Rng
from kibitz.core.errors import KibitzError, quote, unknown
from kibitz.core.files.storage import from_home
from kibitz.core.game import make_bot

LOAD_TIME = 120.0  # seconds to import a bot's module, which may bring in a large framework
_SPEC = re.compile(r"(?P<source>.+\.py|[\w.]+):(?P<name>[^\W\d]\w*)(?P<settings>(:[^:]+)*)")


class BotFailedError(Exception):
    """A bot raised, died or ran out of time. The message says which."""


@dataclass(frozen=True)
class PythonSpec:
    source: str  # a file's absolute path, or a module
    name: str
    settings: tuple[str, ...]

    @classmethod
    def parse(cls, spec: str) -> "PythonSpec | None":
        """What `file.py:Class` or `module:Class` names; None for anything else."""
        if spec.endswith(".py"):
            raise KibitzError(f"name the bot's class after its file, as in {spec}:MyBot")
        if not (parts := _SPEC.fullmatch(spec)):
            return None
        source = parts["source"]
        if source.endswith(".py"):
            source = str(from_home(source).absolute())
        return cls(source, parts["name"], tuple(parts["settings"].split(":")[1:]))

    @property
    def is_file(self) -> bool:
        return self.source.endswith(".py")

    def load(self) -> tuple[Any, str]:
        """The bot's class, and a digest that tells one version of its file from another."""
        sys.path.insert(0, str(Path(self.source).parent if self.is_file else Path.cwd()))
        names = vars(_import_file(self.source) if self.is_file else import_module(self.source))
        if self.name not in names:
            raise unknown("class", self.name, [n for n in names if hasattr(names[n], "choose")])
        if not hasattr(names[self.name], "choose"):
            raise KibitzError(f"{self.name} has no method choose(view, rng)")
        file = names.get("__file__")
        return names[self.name], hashlib.sha256(
            Path(file).read_bytes() if file else b""
        ).hexdigest()


class BotProcess:
    """The arena's side: a bot whose `choose` asks the other process."""

    def __init__(self, spec: PythonSpec, move_time: float) -> None:
        self.spec = spec
        self.move_time = move_time
        self.digest = ""
        self._process: subprocess.Popen[bytes] | None = None
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._in_game = False

    def start(self) -> None:
        """Load the bot, unless it is running. One that cannot be loaded is bad input."""
        self._in_game = False
        if self._process:
            return
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the arena, which then stops its processes
        )
        self._replies = _listen(self._process.stdout, lambda: None)
        try:
            self.digest = self._ask(self.spec, LOAD_TIME)
        except BotFailedError as error:
            self.stop()
            where = f"{quote(self.spec.name)} from {self.spec.source}"
            raise KibitzError(f"cannot load the bot {where}: {error}") from None

    def choose(self, view: Any, rng: Rng) -> Any:
        new_game, self._in_game = not self._in_game, True
        return self._ask((new_game, view, rng), self.move_time)

    def stop(self) -> None:
        process, self._process = self._process, None
        if process and process.stdin:
            process.kill()
            process.wait()
            with suppress(OSError):
                process.stdin.close()

    def _ask(self, request: object, seconds: float) -> Any:
        process = self._process
        assert process
        with suppress(OSError):  # if it has died, the reply says so
            _send(process.stdin, request)
        try:
            reply = self._replies.get(timeout=seconds)
        except queue.Empty:
            self.stop()
            raise BotFailedError(f"it gave no answer within {seconds:g} s") from None
        if reply is None:
            self.stop()
            raise BotFailedError(f"its process ended with status {process.returncode}")
        fault, answer = reply
        if fault:
            raise BotFailedError(fault)
        return answer


def serve() -> None:
    """The process's side. Each game gets a new instance, so no game depends on an earlier one."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows it shares the arena's Ctrl-C
    questions, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what the bot prints goes to standard error
    sys.stdout = sys.stderr
    requests = _listen(questions, lambda: os._exit(0))  # the arena has gone: even a hung bot ends
    spec: PythonSpec = requests.get()
    kind: Any = None
    bot: Any = None

    def load() -> str:
        nonlocal kind
        kind, digest = spec.load()
        make_bot(kind, list(spec.settings), spec.name)
        return digest

    def choose(new_game: bool, view: Any, rng: Rng) -> Any:
        nonlocal bot
        if new_game:
            bot = make_bot(kind, list(spec.settings), spec.name)
        return bot.choose(view, rng)

    _reply(replies, load)
    while True:
        _reply(replies, choose, *requests.get())


def describe(error: BaseException) -> str:
    """An exception from a bot's code as one line, with the place that raised it."""
    if isinstance(error, BotFailedError | KibitzError):
        return str(error)
    ours = str(Path(__file__).parent), "<frozen"
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(ours)]
    where = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
    return f"{type(error).__name__}: {str(error)[:300]}{where}"


def _import_file(path: str) -> Any:
    spec = spec_from_file_location("kibitz_guest", path)
    assert spec
    assert spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _reply(stream: IO[bytes], work: Callable[..., Any], *arguments: Any) -> None:
    try:
        _send(stream, (None, work(*arguments)))
    except (Exception, SystemExit) as error:
        _send(stream, (describe(error), None))


def _send(stream: IO[bytes] | None, message: object) -> None:
    assert stream
    stream.write(pickle.dumps(pickle.dumps(message)))  # framed, so one bad message spoils no other
    stream.flush()


def _listen(stream: IO[bytes] | None, at_end: Callable[[], object]) -> queue.SimpleQueue[Any]:
    """A stream's messages, and then None. A thread reads them, so that waiting can time out."""
    assert stream
    messages: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def read() -> None:
        with stream, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                message = pickle.load(stream)
                try:
                    messages.put(pickle.loads(message))
                except Exception:
                    messages.put(("it answered with an object that is not a move", None))
        at_end()
        messages.put(None)

    threading.Thread(target=read, daemon=True).start()
    return messages
