"""The one list of games. The arena, the environments, the command line and the app read it."""

from contextlib import AbstractContextManager
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

from kibitz.core.errors import KibitzError, pick
from kibitz.core.game import AnyGame

if TYPE_CHECKING:  # `kibitz --help` reads the list, and must not wait for pydantic
    from kibitz.core.match import AnyMatch
    from kibitz.core.record import Record

# By name, so that using one game does not import the other two.
GAMES = {"shed": "Shed", "rummikub": "Rummikub", "ludo": "Ludo"}


def game_type(name: str) -> type[AnyGame]:
    """The class of the game with this name."""
    name = pick("game", name, GAMES)
    found: type[AnyGame] = getattr(import_module(f"kibitz.{name}"), GAMES[name])
    return found


def adapters(package: str) -> list[str]:
    """The games that have a module in a package such as `kibitz.web`."""
    return [name for name in GAMES if find_spec(f"{package}.{name}")]


def adapter(package: str, name: str, where: str) -> ModuleType:
    """A game's module in such a package. A game without one is refused."""
    name = pick("game", name, GAMES)
    if not find_spec(f"{package}.{name}"):
        raise KibitzError(f"{GAMES[name]} is not available {where}")
    return import_module(f"{package}.{name}")


def compiling_ahead(*names: str) -> AbstractContextManager[None]:
    """A block during which these games' kernels are compiled in the background."""
    from kibitz.core.runtime import ahead

    return ahead.compiling_ahead(*(f"kibitz.{name}" for name in names))


def load_game(name: str, rules: str | None = None, players: int | None = None) -> AnyGame:
    """A game under a preset's rules, with overrides after commas. For Shed, `rules` is the deck.

    >>> load_game("rummikub", "standard,jokers=4", players=3).players
    3
    """
    return game_type(name)(rules, players)


def replay(record: "Record") -> "AnyMatch":
    """Play a saved game again, checking every move."""
    from kibitz.core.match import Match

    return Match.replay(load_game(record.game, record.rules, len(record.players)), record)
