"""The command tree, and how every command ends."""

import codecs
import gc
import io
import os
import sys
from copy import copy
from functools import partial
from pathlib import Path
from typing import Annotated, cast

import typer
from typer.models import CommandInfo

from kibitz import __version__
from kibitz.catalog import GAMES, adapter, adapters
from kibitz.cli import arena, coach, games, review, serve
from kibitz.cli.options import examples, group
from kibitz.cli.output import complain, in_ascii
from kibitz.cli.progress import Terminal
from kibitz.core.errors import KibitzError, quote
from kibitz.core.runtime import progress

BAD_INPUT, INTERRUPTED = 2, 130
PIPE_CLOSED = 1  # as typer has it, when the pipe closes in the middle of a command

app = group(
    "Solve, explain and play Shed, Rummikub and Ludo.",
    examples(
        "serve",
        'rummikub advise --rack "r2 j k5 k9 b13 o1" --table r3-5 --others 9,12',
        'ludo advise --figures "3 17 -1 -1 / 0 30 57 -1" --roll 3,4',
        "shed solve 13",
        "play ludo",
    ),
    completion=True,
)
app.add_typer(serve.app)
app.add_typer(games.app)
app.add_typer(review.app)
app.add_typer(coach.app)
app.add_typer(arena.app)
play = group(
    "Play in the terminal, against bots or people.",
    examples("play shed 7", "play rummikub", "play ludo --rules madn"),
)


def _add_game(name: str) -> None:
    """A game brings its own commands. One that has none is refused under its name."""
    commands = partial(adapter, "kibitz.cli", name, "in the terminal")
    if name in adapters("kibitz.cli"):
        app.add_typer(commands().app, name=name)
        play.add_typer(commands().play_app)
        return
    anything = {"allow_extra_args": True, "ignore_unknown_options": True}
    for parent in app, play:
        parent.command(name, hidden=True, context_settings=anything)(lambda: commands())


for game in GAMES:
    _add_game(game)
app.add_typer(play, name="play")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"kibitz {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    pass


def run(arguments: list[str]) -> int:
    """Run a command, and return its exit status."""
    try:
        _refuse_repeats(arguments)
        with progress.listening(Terminal()):
            tree = _branch(app, arguments) or app
            status = tree(arguments, prog_name="kibitz", standalone_mode=False)
        sys.stdout.flush()
    except KibitzError as error:
        complain(str(error))
        return BAD_INPUT
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except typer.TyperException as error:
        message = error.format_message()
        if message.startswith("Usage:"):  # a group without a command: its help is the answer
            print(message, file=sys.stderr)
        elif problems := getattr(error.__cause__, "errors", None):  # typer omits the value
            complain(f"{message}: {quote(problems()[0]['input'])}")
        else:
            complain(message)
        return BAD_INPUT
    except MemoryError:
        complain("this machine ran out of memory")
        return BAD_INPUT
    except OSError as error:
        _drop_unwritten_output()
        if isinstance(error, BrokenPipeError):
            return PIPE_CLOSED
        complain(f"{error.filename or 'input or output failed'}: {error.strerror or error}")
        return BAD_INPUT
    return status if isinstance(status, int) else 0


def main() -> None:
    codecs.register_error("kibitz", in_ascii)
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if (stream := getattr(sys, name)) is None:  # closed by whoever started us
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace" if mode == "r" else "kibitz")
    # A fifth of a short command's time went on NumPy's idle threads, which spin, and on looking for
    # garbage among what had just been imported, and again on the way out.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # or it searches every installed package
    gc.set_threshold(100_000)
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def _branch(tree: typer.Typer, words: list[str]) -> typer.Typer | None:
    """The part of the tree that the first words name, if any: typer reads all that it is given."""
    part = copy(tree)
    part.registered_groups = []
    part.registered_commands = [
        command for command in tree.registered_commands if [_name_of(command)] == words[:1]
    ]
    for child in map(copy, tree.registered_groups):
        inner = cast(typer.Typer, child.typer_instance)
        if not isinstance(child.name, str):  # its commands count as the tree's own
            child.typer_instance = _branch(inner, words)
        elif [child.name] == words[:1]:
            child.typer_instance = _branch(inner, words[1:]) or inner
        else:
            continue
        if child.typer_instance:
            part.registered_groups.append(child)
    return part if part.registered_commands or part.registered_groups else None


def _name_of(command: CommandInfo) -> str:
    return command.name or getattr(command.callback, "__name__", "").replace("_", "-")


def _refuse_repeats(arguments: list[str]) -> None:
    """Typer would keep the last of `--table A --table B`, and silently drop the first."""
    given: dict[str, str] = {}
    for word, following in zip(arguments, [*arguments[1:], ""], strict=False):
        flag, equals, value = word.partition("=")
        value = value if equals or following.startswith("--") else following
        if flag.startswith("--") and given.setdefault(flag, value) != value:
            raise KibitzError(
                f"{flag} is given twice, as {quote(given[flag])} and {quote(value)}; "
                "give it once, with everything in one pair of quotes"
            )


def _drop_unwritten_output() -> None:
    """Or Python would try to flush it again on the way out, and print a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
