"""Luck told from skill: a game's result, split between the dice and the moves.

A player's **prospect** is their winning chance, or under `scoring=figures` the figures that they
can expect in the goal. Each roll changes it twice:

luck      from before the roll to after it, if it is played as well as it can be
mistake   from there to after the move that was made

So the start, the luck, a player's own mistakes and those of the others add up to the result.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import fsum
from typing import Any

from kibitz.core.runtime import progress
from kibitz.ludo.exact.table import open_table
from kibitz.ludo.learned.evaluation import outlook
from kibitz.ludo.rules.notation import Move
from kibitz.ludo.rules.presets import Rules
from kibitz.ludo.rules.state import View

Prospects = tuple[float, ...]  # by player

COSTLIEST = 5
NOTICEABLE = 0.0005  # a smaller loss would be listed as 0.0 points


class Judge:
    """Everyone's prospects: by the solved table if one is stored, else by the value function."""

    def __init__(self, rules: Rules) -> None:
        self.table = open_table(rules)

    def prospects(self, view: View) -> Prospects:
        """Before the mover's dice fall."""
        if self.table is None:
            return outlook(view.position, view.mover, view.streak).expected(view.rules.scoring)
        mover = view.mover or 0
        chance = self.table.probe(view.position, mover, view.streak)
        return (chance, 1 - chance) if mover == 0 else (1 - chance, chance)

    def options(self, view: View) -> list[tuple[Move, Prospects]]:
        """Each move of the roll with what it leaves, the mover's best first."""
        options = [(move, self.prospects(view.after(move))) for move in view.moves()]
        return sorted(options, key=lambda option: -option[1][view.roller])


@dataclass(frozen=True)
class Verdict:
    """One roll and its move."""

    number: int  # from 1
    player: int
    move: Move
    best: Move
    choices: int
    before: Prospects
    after_roll: Prospects
    after_move: Prospects

    @property
    def luck(self) -> float:
        return self.after_roll[self.player] - self.before[self.player]

    @property
    def loss(self) -> float:
        return self.after_roll[self.player] - self.after_move[self.player]

    def to_json(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "player": self.player,
            "roll": list(self.move.roll),
            "move": self.move.action,
            "best": self.best.action,
            "choices": self.choices,
            "luck": self.luck,
            "loss": self.loss,
            "after_roll": list(self.after_roll),
            "after_move": list(self.after_move),
        }


@dataclass(frozen=True)
class Account:
    """One player's game: result = start + luck - mistakes + gifts."""

    start: float
    luck: float  # of everyone's dice
    mistakes: float
    gifts: float  # what the others' mistakes did for this player
    result: float  # the score; in an unfinished game, the prospect
    choices: int  # rolls with more than one move


@dataclass(frozen=True)
class Review:
    """A game, roll by roll. `Match.review` makes one.

    >>> from kibitz.core.match import Match
    >>> from kibitz.ludo import Ludo
    >>> match = Match(game := Ludo("madn", players=2), seed=1)
    >>> scores = match.finish([game.bot("best"), game.bot("random")])
    >>> best, random = match.review().accounts
    >>> best.mistakes < random.mistakes
    True
    """

    scoring: str
    exact: bool  # judged by a solved table
    finished: bool
    start: Prospects
    moves: tuple[Verdict, ...]

    @property
    def accounts(self) -> tuple[Account, ...]:
        """Each player's result, split into luck and mistakes."""
        return tuple(map(self._account, range(len(self.start))))

    def costliest(self, player: int | None = None, count: int = COSTLIEST) -> list[Verdict]:
        """The worst mistakes, of one player or of all."""
        faults = [v for v in self.moves if v.loss >= NOTICEABLE and player in (None, v.player)]
        return sorted(faults, key=lambda verdict: -verdict.loss)[:count]

    def to_json(self) -> dict[str, Any]:
        """The accounts, and everyone's prospects after every roll and move."""
        return {
            "scoring": self.scoring,
            "exact": self.exact,
            "finished": self.finished,
            "start": list(self.start),
            "accounts": [
                {**vars(account), "costliest": [v.number for v in self.costliest(player)]}
                for player, account in enumerate(self.accounts)
            ],
            "costliest": [verdict.number for verdict in self.costliest()],
            "moves": [verdict.to_json() for verdict in self.moves],
        }

    def _account(self, player: int) -> Account:
        own = [verdict for verdict in self.moves if verdict.player == player]
        others = [verdict for verdict in self.moves if verdict.player != player]
        return Account(
            start=self.start[player],
            luck=fsum(v.after_roll[player] - v.before[player] for v in self.moves),
            mistakes=fsum(verdict.loss for verdict in own),
            gifts=fsum(v.after_move[player] - v.after_roll[player] for v in others),
            result=(self.moves[-1].after_move if self.moves else self.start)[player],
            choices=sum(verdict.choices > 1 for verdict in own),
        )


def review(states: Sequence[View], moves: Sequence[Move]) -> Review:
    """Judge a game; `states` has the first state and the one after each move."""
    rules = states[0].rules
    judge, verdicts = Judge(rules), []
    start = before = judge.prospects(states[0])
    with progress.task("Reviewing", len(moves)) as advance:
        for number, (state, move) in enumerate(zip(states, moves, strict=False), 1):
            options = judge.options(replace(state, roll=move.roll))
            (best, after_roll), after = options[0], judge.prospects(states[number])
            if after[state.roller] == after_roll[state.roller]:
                best, after_roll = move, after  # as good as any, so no gift to anyone either
            turn = number, state.roller, move, best, len(options)
            verdicts.append(Verdict(*turn, before, after_roll, after))
            before = after
            advance(1)
    finished = states[-1].mover is None
    return Review(rules.scoring, judge.table is not None, finished, start, tuple(verdicts))
