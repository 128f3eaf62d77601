"""Kibitz solves, explains and plays Shed, Rummikub and Ludo.

Each game is a subpackage: `from kibitz import shed, rummikub, ludo`. The names here are what
the games share. They load on first use, so that `kibitz --help` does not wait for NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kibitz import ludo, rummikub, shed
    from kibitz.catalog import load_game, replay
    from kibitz.core.chance import Rng
    from kibitz.core.errors import IllegalMoveError, KibitzError, StorageError, TooLargeError
    from kibitz.core.game import Bot, Game
    from kibitz.core.match import Match
    from kibitz.core.record import Record

__version__ = "0.1.0"
__all__ = [
    "Bot",
    "Game",
    "IllegalMoveError",
    "KibitzError",
    "Match",
    "Record",
    "Rng",
    "StorageError",
    "TooLargeError",
    "load_game",
    "ludo",
    "replay",
    "rummikub",
    "shed",
]

_SUBPACKAGES = {"arena", "envs", "ludo", "rummikub", "shed"}
_MODULE_OF = {
    "Bot": "core.game",
    "Game": "core.game",
    "IllegalMoveError": "core.errors",
    "KibitzError": "core.errors",
    "Match": "core.match",
    "Record": "core.record",
    "Rng": "core.chance",
    "StorageError": "core.errors",
    "TooLargeError": "core.errors",
    "load_game": "catalog",
    "replay": "catalog",
}

if not TYPE_CHECKING:  # or type checkers would accept any name

    def __getattr__(name):
        if name in _SUBPACKAGES:
            return import_module(f"kibitz.{name}")
        if name in _MODULE_OF:
            return getattr(import_module(f"kibitz.{_MODULE_OF[name]}"), name)
        raise AttributeError(f"module 'kibitz' has no attribute {name!r}")
