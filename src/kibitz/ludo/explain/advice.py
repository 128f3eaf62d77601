"""The moves of a roll, best first, each with its winning chance and its reason."""

from collections.abc import Sequence
from dataclasses import dataclass

from typing_extensions import TypedDict

from kibitz.core.chance import Rng, check_seed
from kibitz.ludo.bots.players import Best, read_bot
from kibitz.ludo.explain.evaluator import EvaluatedMove, Evaluator, Source
from kibitz.ludo.explain.reasons import exposure, reason
from kibitz.ludo.rules.notation import Move, Roll, read_roll
from kibitz.ludo.rules.position import Position, PositionJson, why_stuck
from kibitz.ludo.rules.state import View


class ChoiceJson(TypedDict):
    move: str
    figures: list[list[int]]
    steps: list[list[int]]
    chance: float
    expected_figures: float
    expected_score: float
    standard_error: float | None
    reason: str
    captures: list[list[int]]
    risks: list[float]


class AdviceJson(PositionJson):
    mover: int
    roll: list[int]
    source: Source
    exact: bool
    moves: list[ChoiceJson]
    why_no_move: str | None


@dataclass(frozen=True)
class Choice:
    """One move, and what the mover can expect of it."""

    move: Move
    position: Position  # after it
    chance: float  # of winning
    expected_figures: float  # in the goal when the game ends
    standard_error: float | None  # after rollouts, of the expected score
    reason: str
    captures: tuple[tuple[int, int], ...]  # each victim's player and place
    risks: tuple[float, ...]  # to each of the mover's figures afterwards, from all opponents
    expected_score: float  # one of the first two, except under `scoring=places`

    def to_json(self) -> ChoiceJson:
        return {
            "move": self.move.action,
            "figures": self.position.to_json()["figures"],
            "steps": [list(step) for step in self.move.steps],
            "chance": self.chance,
            "expected_figures": self.expected_figures,
            "expected_score": self.expected_score,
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
    source: Source = "search"  # of the chances
    why_no_move: str | None = None

    def __str__(self) -> str:
        team = " for the team" if self.position.rules.teams else ""
        lines = [f"{one.move.action}: {one.chance:.1%}{team}, {one.reason}" for one in self.moves]
        return "\n".join(lines) or ": ".join(filter(None, ["no move", self.why_no_move]))

    def to_json(self) -> AdviceJson:
        """What `kibitz ludo advise --json` prints."""
        return {
            **self.position.to_json(),
            "mover": self.mover,
            "roll": list(self.roll),
            "source": self.source,
            "exact": self.source == "table",
            "moves": [choice.to_json() for choice in self.moves],
            "why_no_move": self.why_no_move,
        }


def advise(
    position: Position,
    roll: str | int | Sequence[int],
    mover: int = 0,
    bot: str = "best",
    streak: int = 0,
    seed: int = 0,
) -> Advice:
    """Rank a roll's moves as `bot` would.

    The chances are exact if the game's table is stored, and `best` then ranks by them. Otherwise
    they are `best`'s estimates, whichever bot ranks.

    >>> advice = advise(Position("5 20 -1 -1 / 3 -1 -1 -1", "madn"), roll=3)
    >>> advice.moves[0].reason
    "captures yellow's 3 and escapes a risk of 17% on 20"
    """
    roll, ranker = read_roll(roll, position.rules), read_bot(bot, position.rules)
    check_seed(seed)
    evaluator = Evaluator(position.rules, ranker if isinstance(ranker, Best) else None, seed)
    if not (moves := position.moves(mover, roll, streak)):
        why = why_stuck(position, mover, roll, streak)
        return Advice(position, mover, roll, (), evaluator.source, why)
    view = View(position, mover, roll, streak)
    found = evaluator.moves(view)
    if not isinstance(ranker, Best):
        ratings = dict(zip(moves, ranker.ratings(view, Rng(seed)), strict=True))
        found.sort(key=lambda each: (-ratings[each.move], moves.index(each.move)))
    was = exposure(position, mover)
    choices = (_choice(position, mover, each, was) for each in found)
    return Advice(position, mover, roll, tuple(choices), evaluator.source)


def _choice(before: Position, mover: int, found: EvaluatedMove, was: dict[int, float]) -> Choice:
    move, after, evaluation = found.move, found.after.position, found.evaluation
    now = exposure(after, mover)
    return Choice(
        move=move,
        position=after,
        chance=evaluation.chances[mover],
        expected_figures=evaluation.figures[mover],
        standard_error=evaluation.errors[mover] if evaluation.errors else None,
        reason=reason(before, mover, move, was, now),
        captures=tuple(before.captures(mover, move)),
        risks=tuple(now[place] for place in after.figures[mover]),
        expected_score=evaluation.scores[mover],
    )
