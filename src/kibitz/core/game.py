"""The two interfaces that everything else is written against.

state   all there is to know of a game at one moment; immutable
view    what one player may know of a state
move    one decision; chance that follows it comes from the seed, inside `play`
setup   how a game starts when not in the usual way, as text in the game's own words
"""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Generic, Literal, Protocol, TypeVar, cast

from typing_extensions import TypedDict

from kibitz.core.chance import Rng
from kibitz.core.errors import pick
from kibitz.core.options import read_options, split_spec

State = TypeVar("State")
Move = TypeVar("Move")
View = TypeVar("View")
Move_co = TypeVar("Move_co", covariant=True)
View_contra = TypeVar("View_contra", contravariant=True)


class Bot(Protocol[View_contra, Move_co]):
    """A player. It gets only a view, so it cannot peek, and takes all its chance from `rng`."""

    def choose(self, view: View_contra, rng: Rng) -> Move_co: ...


class Result(Protocol):
    """An answer that the command line and the web API can both serve."""

    def to_json(self) -> Mapping[str, Any]: ...


@dataclasses.dataclass(frozen=True)
class Facts:
    """What kind of game this is, as `kibitz games` tells it."""

    title: str
    summary: str
    information: Literal["perfect", "hidden"]
    chance: str | None
    zero_sum: bool
    players: range
    presets: Mapping[str, str]  # each with a line about it; the first is the default


class GameJson(TypedDict):
    game: str
    title: str
    summary: str
    information: Literal["perfect", "hidden"]
    chance: str | None
    zero_sum: bool
    players: list[int]
    presets: dict[str, str]
    bots: dict[str, str]


class Game(ABC, Generic[State, Move, View]):
    """A game under one set of rules. Listing moves is each game's own affair."""

    name: ClassVar[str]
    facts: ClassVar[Facts]
    # Frozen dataclasses: the fields are the options, and the docstring's first line is the blurb.
    bots: ClassVar[Mapping[str, Callable[..., Bot[Any, Any]]]]

    spec: str  # the rules as text, complete: it names no file
    players: int

    @abstractmethod
    def __init__(self, rules: str | None = None, players: int | None = None) -> None:
        """Rules given as text never cause a file to be read."""

    @abstractmethod
    def start(self, seed: int = 0, setup: str = "") -> State:
        """The first state. The seed decides all of the game's chance."""

    @abstractmethod
    def mover(self, state: State) -> int | None:
        """The seat that moves next, or None if the game is over."""

    @abstractmethod
    def play(self, state: State, move: Move) -> State:
        """The state after a move. Raises `IllegalMoveError`, saying why, for anything else."""

    @abstractmethod
    def view(self, state: State, player: int) -> View:
        """What a player may know, the rules included."""

    @abstractmethod
    def scores(self, state: State) -> tuple[float, ...]:
        """Each seat's score in a finished game. The highest wins, and equals share the win."""

    @abstractmethod
    def write_move(self, state: State, move: Move) -> str:
        """A move from `state` as one line of text, as saved games hold it."""

    @abstractmethod
    def read_move(self, state: State, text: str) -> Move:
        """The inverse of `write_move`."""

    def read_saved_move(self, state: State, text: str) -> Move:
        """A saved game may also hold a move that nobody can choose, such as a penalty."""
        return self.read_move(state, text)

    @abstractmethod
    def review(self, states: Sequence[State], moves: Sequence[Move]) -> Result:
        """Judge a game's moves; `states` has the first state and the one after each move."""

    @property
    def teams(self) -> tuple[tuple[int, ...], ...]:
        """The seats that win or lose together."""
        return tuple((seat,) for seat in range(self.players))

    @property
    def ranked(self) -> bool:
        """Whether the scores are a finishing order in which every place counts."""
        return False

    @classmethod
    def describe(cls) -> GameJson:
        """The game's facts and bots, as JSON."""
        bots = {name: (kind.__doc__ or "").partition("\n")[0] for name, kind in cls.bots.items()}
        facts = {**vars(cls.facts), "players": list(cls.facts.players)}
        facts |= {"presets": dict(cls.facts.presets), "bots": bots}
        return cast(GameJson, {"game": cls.name, **facts})

    def bot(self, spec: str) -> Bot[View, Move]:
        """A built-in bot by name, with options after colons: `best:effort=10`."""
        name, settings = split_spec(spec)
        name = pick(f"{self.facts.title} bot", name, self.bots)
        return make_bot(self.bots[name], settings, name)

    def arena_setup(self, seed: int) -> str:
        """The setup of an arena game. A game without chance varies its openings here."""
        return ""

    def playouts(
        self, bots: Sequence[Bot[View, Move]], seeds: Sequence[int]
    ) -> Sequence[Sequence[float]] | None:
        """The scores of one game a seed, if compiled code can play these bots; else None.

        They must be the very games that `Match.finish` plays.
        """
        return None

    def weights_of(self, bot: Bot[View, Move]) -> bytes:
        """The trained weights that a built-in bot plays by, if any. The arena records a hash."""
        return b""

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.spec!r})"


AnyGame = Game[Any, Any, Any]
AnyBot = Bot[Any, Any]


def make_bot(kind: Any, settings: list[str], name: str) -> AnyBot:
    """A bot of some class. If that is a dataclass, its fields are its options."""
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    bot: AnyBot = kind(**read_options(kind, settings, [f.name for f in fields if f.init], name))
    return bot


def winners(scores: Sequence[float]) -> list[int]:
    """The seats with the highest score."""
    best = max(scores)
    return [seat for seat, score in enumerate(scores) if score == best]
