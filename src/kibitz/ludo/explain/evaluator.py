"""The one source of chances for advice, hints and reviews, so that they never disagree.

That is the game's solved table if one is stored, and otherwise `best`, among careful players.
"""

from dataclasses import replace
from typing import Literal, NamedTuple

from kibitz.core.chance import Rng
from kibitz.ludo.bots.players import Best
from kibitz.ludo.exact.table import open_table
from kibitz.ludo.learned.evaluation import Evaluation, evaluate_view
from kibitz.ludo.learned.network import new_network
from kibitz.ludo.learned.weights import load_weights
from kibitz.ludo.rules.notation import Move
from kibitz.ludo.rules.position import Position, first_roller
from kibitz.ludo.rules.presets import Rules, check_turn
from kibitz.ludo.rules.state import View

Source = Literal["table", "search", "rollouts"]

SOURCE_WORDS: dict[Source, str] = {
    "table": "exact, from the solved table",
    "search": "estimated",
    "rollouts": "estimated by rollouts",
}


class EvaluatedMove(NamedTuple):
    move: Move
    after: View
    evaluation: Evaluation


class Evaluator:
    """A `best` with options of its own is used even where there is a table: it was asked for."""

    def __init__(self, rules: Rules, bot: Best | None = None, seed: int = 0) -> None:
        self._bot, self._seed = bot or Best(), seed
        self._table = open_table(rules) if self._bot == Best() else None

    @property
    def source(self) -> Source:
        return "table" if self._table else "rollouts" if self._bot.rollouts else "search"

    def position(self, view: View, depth: int = 1) -> Evaluation:
        """Before the mover's dice fall."""
        network = new_network(load_weights(view.rules))
        return self._by_table(view, evaluate_view(view, network, depth))

    def moves(self, view: View) -> list[EvaluatedMove]:
        """Each move of the roll with what it leaves, the mover's best first."""
        view = replace(view, past=b"")
        estimates, best = self._bot.evaluations(view, Rng(self._seed))
        found = [
            EvaluatedMove(move, after := view.after(move), self._by_table(after, estimate))
            for move, estimate in zip(view.moves(), estimates, strict=True)
        ]
        if not self._table:
            found.insert(0, found.pop(best))  # it stays ahead of its equals
        return sorted(found, key=lambda each: -each.evaluation.scores[view.roller])

    def _by_table(self, view: View, estimate: Evaluation) -> Evaluation:
        """A table knows the chances, but not the figures that a loser can expect."""
        if self._table is None or view.mover is None:
            return estimate
        chance = self._table.probe(view.position, view.mover, view.streak)
        both = (1 - chance, chance) if view.mover else (chance, 1 - chance)
        return replace(estimate, chances=both, scores=both)


def chances(
    position: Position, mover: int | None = 0, streak: int = 0, depth: int = 1
) -> tuple[float, ...]:
    """Each player's chance of winning, just before `mover` rolls, if all play well.

    They are exact if the game's table is stored, and otherwise estimated, `depth` rolls ahead.

    >>> ahead, behind = chances(Position("30 41 42 43 / -1 -1 5 43", "madn"))
    >>> round(ahead, 2), round(behind, 2)
    (0.9, 0.1)
    """
    if not position.over:
        check_turn(position.rules, -1 if mover is None else mover, streak)
    view = View(position, first_roller(position, mover or 0), None, streak)
    return Evaluator(position.rules).position(view, depth).chances
