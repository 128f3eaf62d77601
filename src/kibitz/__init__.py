"""Kibitz solves, explains and plays Shed, Rummikub and Ludo.

Each game is a subpackage: `from kibitz import shed, rummikub, ludo`. The names here are what
the games share. They load on first use, so that `kibitz --help` does not wait for NumPy.
"""

from typing import TYPE_CHECKING

from kibitz.core.lazy import lazy_names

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

if not TYPE_CHECKING:  # or type checkers would accept any name
    __getattr__, __dir__ = lazy_names(
        __name__,
        dict.fromkeys(("arena", "envs", "ludo", "rummikub", "shed"), "")
        | {
            "catalog": "load_game replay",
            "core.chance": "Rng",
            "core.errors": "IllegalMoveError KibitzError StorageError TooLargeError",
            "core.game": "Bot Game",
            "core.match": "Match",
            "core.record": "Record",
        },
    )
