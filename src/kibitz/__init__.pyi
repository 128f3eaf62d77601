from . import arena as arena
from . import coach as coach
from . import envs as envs
from . import ludo as ludo
from . import rummikub as rummikub
from . import shed as shed
from .catalog import load_game as load_game
from .catalog import replay as replay
from .core.chance import Rng as Rng
from .core.errors import IllegalMoveError as IllegalMoveError
from .core.errors import KibitzError as KibitzError
from .core.errors import StorageError as StorageError
from .core.errors import TooLargeError as TooLargeError
from .core.game import Bot as Bot
from .core.game import Game as Game
from .core.match import Match as Match
from .core.record import Record as Record

__version__: str
