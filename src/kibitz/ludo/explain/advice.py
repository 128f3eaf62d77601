"""The moves of a roll, best first, each with its winning chance and its reason."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kibitz.core.chance import Rng, check_seed
from kibitz.ludo.bots.players import Best, Rater
from kibitz.ludo.explain.reasons import exposure, reason
from kibitz.ludo.game import Ludo
from kibitz.ludo.learned.evaluation import Outlook
from kibitz.ludo.rules.notation import Move, Roll, read_roll
from kibitz.ludo.rules.position import Position
from kibitz.ludo.rules.state import View


@dataclass(frozen=True)
class Choice:
    """One move, and what the mover can expect of it."""

    move: Move
    position: Position  # after it
    chance: float  # of winning
    expected_figures: float  # in the goal when the game ends
    standard_error: float | None  # after rollouts, of whichever of the two is scored
    reason: str
    captures: tuple[tuple[int, int], ...]  # each victim's player and place
    risks: tuple[float, ...]  # to each of the mover's figures afterwards, from all opponents

    def to_json(self) -> dict[str, Any]:
        return {
            "move": self.move.action,
            "figures": self.position.to_json()["figures"],
            "steps": [list(step) for step in self.move.steps],
            "chance": self.chance,
            "expected_figures": self.expected_figures,
            "standard_error": self.standard_error,
            "reason": self.reason,
            "captures": [list(victim) for victim in self.captures],
            "risks": list(self.risks),
        }


@dataclass(frozen=True)
class Advice:
    """A roll's moves in a bot's order of preference; none if the roll cannot be played."""

    position: Position
    mover: int
    roll: Roll
    moves: tuple[Choice, ...]

    def __str__(self) -> str:
        lines = (f"{each.move.action}: {each.chance:.1%}, {each.reason}" for each in self.moves)
        return "\n".join(lines) or "no move"

    def to_json(self) -> dict[str, Any]:
        """What `kibitz ludo advise --json` prints."""
        moves = [choice.to_json() for choice in self.moves]
        asked = {**self.position.to_json(), "mover": self.mover, "roll": list(self.roll)}
        return {**asked, "moves": moves}


def advise(
    position: Position,
    roll: str | int | Sequence[int],
    mover: int = 0,
    bot: str = "best",
    streak: int = 0,
    seed: int = 0,
) -> Advice:
    """Rank a roll's moves as `bot` would. The chances are `best`'s, whichever bot ranks.

    >>> advice = advise(Position("5 20 -1 -1 / 3 -1 -1 -1", "madn"), roll=3)
    >>> advice.moves[0].reason
    "captures yellow's 3 and escapes a risk of 17% on 20"
    """
    roll, ranker = read_roll(roll, position.rules), Ludo(position.rules).bot(bot)
    assert isinstance(ranker, Rater)
    check_seed(seed)
    if not (moves := position.moves(mover, roll, streak)):
        return Advice(position, mover, roll, ())
    view = View(position, mover, roll, streak)
    outlooks = (ranker if isinstance(ranker, Best) else Best()).outlooks(view, Rng(seed))
    if isinstance(ranker, Best):
        ratings = [each.expected(position.rules.scoring)[mover] for each in outlooks]
    else:
        ratings = ranker.ratings(view, Rng(seed))
    was = exposure(position, mover)
    order = sorted(range(len(moves)), key=lambda index: -ratings[index])
    choices = (_choice(position, mover, moves[index], outlooks[index], was) for index in order)
    return Advice(position, mover, roll, tuple(choices))


def _choice(
    before: Position, mover: int, move: Move, outlook: Outlook, was: dict[int, float]
) -> Choice:
    after = before.after(mover, move)
    now = exposure(after, mover)
    return Choice(
        move=move,
        position=after,
        chance=outlook.chances[mover],
        expected_figures=outlook.figures[mover],
        standard_error=outlook.errors[mover] if outlook.errors else None,
        reason=reason(before, mover, move, was, now),
        captures=tuple(before.captures(mover, move)),
        risks=tuple(now[place] for place in after.figures[mover]),
    )
