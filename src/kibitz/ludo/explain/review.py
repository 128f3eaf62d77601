"""Luck told from skill: a game's result, split between the dice and the moves.

A player's **equity** is their expected score: their winning chance, unless figures or places are
scored. Each roll changes it twice:

luck      from before the roll to after it, if it is played as well as it can be
mistake   from there to after the move that was made

So the start, the luck, a player's own mistakes and those of the others add up to the result.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import fsum

from typing_extensions import TypedDict

from kibitz.core.native.jit import small_work
from kibitz.core.runtime import progress
from kibitz.ludo.explain.evaluator import Evaluator
from kibitz.ludo.explain.units import sides
from kibitz.ludo.rules.notation import Move
from kibitz.ludo.rules.state import View

Equities = tuple[float, ...]  # by player

COSTLIEST, WEIGHTIEST = 5, 3
NOTICEABLE = 0.0005  # a smaller loss would be listed as 0.0 points


class ReviewedRollJson(TypedDict):
    number: int
    player: int
    roll: list[int]
    move: str
    best: str
    choices: int
    luck: float
    loss: float
    after_roll: list[float]
    after_move: list[float]


class AccountJson(TypedDict):
    players: list[int]
    start: float
    luck: float
    mistakes: float
    gifts: float
    result: float
    choices: int
    costliest: list[int]
    weightiest: list[int]


class ReviewJson(TypedDict):
    scoring: str
    exact: bool
    finished: bool
    start: list[float]
    accounts: list[AccountJson]
    sides: list[AccountJson]
    costliest: list[int]
    moves: list[ReviewedRollJson]


@dataclass(frozen=True)
class ReviewedRoll:
    """One roll and its move."""

    number: int  # from 1
    player: int
    move: Move
    best: Move
    choices: int
    before: Equities
    after_roll: Equities
    after_move: Equities

    @property
    def luck(self) -> float:
        return self.after_roll[self.player] - self.before[self.player]

    @property
    def loss(self) -> float:
        return self.after_roll[self.player] - self.after_move[self.player]

    def to_json(self) -> ReviewedRollJson:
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
    """One player's game, or one team's: result = start + luck - mistakes + gifts."""

    start: float
    luck: float  # of everyone's dice
    mistakes: float
    gifts: float  # what the others' mistakes did for this player
    result: float  # the score; in an unfinished game, the equity
    choices: int  # rolls with more than one move
    players: tuple[int, ...]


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
    start: Equities
    moves: tuple[ReviewedRoll, ...]
    winning_together: tuple[tuple[int, ...], ...]  # the teams, or each player alone

    @property
    def accounts(self) -> tuple[Account, ...]:
        """Each player's result, split into luck and mistakes."""
        return tuple(self._account((player,)) for player in range(len(self.start)))

    @property
    def sides(self) -> tuple[Account, ...]:
        """Each team's account, where a partner's mistakes are its own. Else `accounts`."""
        return tuple(map(self._account, self.winning_together))

    def costliest(self, player: int | None = None, count: int = COSTLIEST) -> list[ReviewedRoll]:
        """The worst mistakes, of one player or of all."""
        faults = [v for v in self.moves if v.loss >= NOTICEABLE and player in (None, v.player)]
        return sorted(faults, key=lambda roll: -roll.loss)[:count]

    def weightiest(self, player: int | None = None) -> list[ReviewedRoll]:
        """The rolls, anyone's, that did most for or against a player, or else their thrower."""

        def swing(roll: ReviewedRoll) -> float:
            return roll.luck if player is None else roll.after_roll[player] - roll.before[player]

        return sorted(self.moves, key=lambda roll: -abs(swing(roll)))[:WEIGHTIEST]

    def to_json(self) -> ReviewJson:
        """The accounts, and everyone's equity after every roll and move."""
        return {
            "scoring": self.scoring,
            "exact": self.exact,
            "finished": self.finished,
            "start": list(self.start),
            "accounts": list(map(self._account_json, self.accounts)),
            "sides": list(map(self._account_json, self.sides)),
            "costliest": [roll.number for roll in self.costliest()],
            "moves": [roll.to_json() for roll in self.moves],
        }

    def _account_json(self, account: Account) -> AccountJson:
        faults = [roll for player in account.players for roll in self.costliest(player)]
        faults.sort(key=lambda roll: -roll.loss)
        return {
            "players": list(account.players),
            "start": account.start,
            "luck": account.luck,
            "mistakes": account.mistakes,
            "gifts": account.gifts,
            "result": account.result,
            "choices": account.choices,
            "costliest": [roll.number for roll in faults[:COSTLIEST]],
            "weightiest": [roll.number for roll in self.weightiest(account.players[0])],
        }

    def _account(self, players: tuple[int, ...]) -> Account:
        player = players[0]  # partners have one equity
        own = [roll for roll in self.moves if roll.player in players]
        others = [roll for roll in self.moves if roll.player not in players]
        return Account(
            start=self.start[player],
            luck=fsum(v.after_roll[player] - v.before[player] for v in self.moves),
            mistakes=fsum(roll.loss for roll in own),
            gifts=fsum(v.after_move[player] - v.after_roll[player] for v in others),
            result=(self.moves[-1].after_move if self.moves else self.start)[player],
            choices=sum(roll.choices > 1 for roll in own),
            players=players,
        )


def review(states: Sequence[View], moves: Sequence[Move]) -> Review:
    """Judge a game; `states` has the first state and the one after each move."""
    evaluator, rolls = Evaluator(rules := states[0].rules), []
    with progress.task("Reviewing", len(moves)) as advance, small_work(0.05 * len(moves)):
        start = before = evaluator.position(states[0]).scores
        for number, (state, move) in enumerate(zip(states, moves, strict=False), 1):
            options, mover = evaluator.moves(replace(state, roll=move.roll)), state.roller
            played = next(o for o in options if o.after.position == states[number].position)
            best, after_roll = options[0].move, options[0].evaluation.scores
            after = played.evaluation.scores
            if after[mover] == after_roll[mover]:
                best, after_roll = move, after  # as good as any, so no gift to anyone either
            turn = number, mover, move, best, len(options)
            rolls.append(ReviewedRoll(*turn, before, after_roll, after))
            before = after
            advance(1)
    exact, finished = evaluator.source == "table", states[-1].mover is None
    return Review(rules.scoring, exact, finished, start, tuple(rolls), tuple(sides(rules)))
