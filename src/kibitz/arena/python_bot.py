"""`file.py:Name` and `module:Name`: a user's Python bot. Its lines are pickles, in Base64."""

import os
import pickle
import re
import sys
from base64 import b64decode, b64encode
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from kibitz.arena.process import BotFailedError, BotProcess, describe, digest_of
from kibitz.core.chance import Rng
from kibitz.core.errors import KibitzError, quote, unknown
from kibitz.core.files.storage import from_home
from kibitz.core.game import AnyBot, make_bot

LOAD_TIME = 120.0  # seconds to import a bot's module, which may bring in a large framework
SPEC = re.compile(r"(?P<source>.+\.py|[\w.]+):(?P<name>[^\W\d]\w*)(?P<settings>(:[^:]+)*)")


class PythonBot(BotProcess):
    def __init__(self, spec: re.Match[str], move_time: float) -> None:
        source = spec["source"]
        if source.endswith(".py"):
            source = str(from_home(source).absolute())
        super().__init__(f"{quote(spec['name'])} from {source}", move_time)
        self._spec = source, spec["name"], spec["settings"].split(":")[1:]

    def _load(self) -> str:
        self._start([sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"])
        return str(self._call(self._spec, LOAD_TIME))

    def _choose(self, view: Any, rng: Rng, new_game: bool) -> Any:
        return self._call((view, rng, new_game), self.move_time)

    def _call(self, arguments: tuple[Any, ...], seconds: float) -> Any:
        reply = self._ask(b64encode(pickle.dumps(arguments)), seconds)
        try:
            fault, answer = pickle.loads(b64decode(reply))
        except Exception:
            raise BotFailedError("it answered with an object that is not a move") from None
        if fault is not None:
            raise BotFailedError(fault)
        return answer


class _Host:
    """The bot's side. Each game gets a new instance, so no game depends on an earlier one."""

    def load(self, source: str, name: str, settings: list[str]) -> str:
        is_file = source.endswith(".py")
        sys.path.insert(0, str(Path(source).parent if is_file else Path.cwd()))
        names = vars(_import_file(source) if is_file else import_module(source))
        if name not in names:
            raise unknown("bot", name, [n for n in names if hasattr(names[n], "choose")])
        if not hasattr(found := names[name], "choose"):
            raise KibitzError(f"{name} has no method choose(view, rng)")
        kind = found if isinstance(found, type) else lambda: found
        self._new_bot: Callable[[], AnyBot] = partial(make_bot, kind, settings, name)
        self._bot = self._new_bot()
        return digest_of(_own_files(names.get("__file__"), Path(sys.path[0])))

    def choose(self, view: Any, rng: Rng, new_game: bool) -> Any:
        if new_game:
            self._bot = self._new_bot()
        return self._bot.choose(view, rng)


def _own_files(main: str | None, folder: Path) -> list[Path]:
    """The bot's file, and the modules that it has imported from its folder."""
    files = {
        Path(file)
        for name, module in list(sys.modules.items())
        if (file := getattr(module, "__file__", None))
        and Path(file).is_relative_to(folder)
        # What is installed below the folder, as in a venv, has its top name further down.
        and Path(file).relative_to(folder).parts[0].removesuffix(".py") == name.partition(".")[0]
    }
    return [Path(main), *sorted(files - {Path(main)})] if main else []


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what the bot prints goes to standard error
    sys.stdout = sys.stderr
    host = _Host()
    for number, line in enumerate(requests):
        work: Callable[..., Any] = host.choose if number else host.load
        try:
            reply = pickle.dumps((None, work(*pickle.loads(b64decode(line)))))
        except (Exception, SystemExit) as error:
            reply = pickle.dumps((describe(error), None))
        replies.write(b64encode(reply) + b"\n")
        replies.flush()


def _import_file(path: str) -> Any:
    spec = spec_from_file_location("kibitz_bot", path)
    assert spec
    assert spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
