"""From a bot's view to an agent's numbers and back, just as the environments go."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from kibitz.catalog import GAMES
from kibitz.core.chance import Rng
from kibitz.core.errors import IllegalMoveError, KibitzError, quote
from kibitz.core.game import AnyBot
from kibitz.envs.encoder import AnyEncoder, Features, Mask, encoder_type

Policy = Callable[[Features, Mask], Any]


def observe(view: Any, earlier: Sequence[int] = ()) -> tuple[Features, Mask]:
    """The observation and the action mask of the player to move, from that player's view.

    A Rummikub turn may take several actions; `earlier` are those that it has had.

    >>> from kibitz import load_game
    >>> observation, mask = observe(load_game("shed", "3").start())
    >>> mask.tolist()
    [1, 1, 1, 0]
    """
    encoder = _encoder(view, earlier)
    return encoder.observation(), encoder.mask()


def move_of(view: Any, action: int | None, earlier: Sequence[int] = ()) -> Any:
    """The move that an action completes, or None if the turn takes another, as Rummikub's may.

    Where the mask is empty, as for a Ludo roll that cannot be played, any action gives the pass.
    """
    encoder = _encoder(view, earlier)
    return encoder.act(action) if (move := encoder.forced()) is None else move


def policy_bot(policy: Policy) -> AnyBot:
    """A bot for any game that plays `policy(observation, action_mask)`, an action's number.

    >>> from kibitz import Match, load_game
    >>> lowest = policy_bot(lambda observation, mask: mask.argmax())
    >>> Match(load_game("shed", "3")).ask(lowest)
    0
    """
    if not callable(policy):
        raise KibitzError(
            f"a policy is a function of an observation and a mask, not {quote(policy)}"
        )
    return PolicyBot(policy)


@dataclass(frozen=True)
class PolicyBot:
    policy: Policy

    def choose(self, view: Any, rng: Rng) -> Any:
        encoder = _encoder(view)
        move = encoder.forced()
        while move is None:
            move = encoder.act(self.policy(encoder.observation(), encoder.mask()))
        return move


def _encoder(view: Any, earlier: Sequence[int] = ()) -> AnyEncoder:
    module = f"{type(view).__module__}."
    game = next((name for name in GAMES if module.startswith(f"kibitz.{name}.")), None)
    if not game or not (kind := encoder_type(game)).takes(view):
        raise KibitzError(f"give a player's view, from game.view, not a {type(view).__name__}")
    mover = kind.mover_of(view)
    encoder = kind(view, mover or 0, mover)
    for action in earlier:
        if encoder.act(action) is not None:
            raise IllegalMoveError(f"the earlier action {quote(action)} has ended the turn")
    return encoder
