"""The question of what should be played."""

import re
from collections.abc import Sequence

from kibitz.core.errors import KibitzError, check_range, quote
from kibitz.core.schema import Integer, Schema
from kibitz.core.text import tidy
from kibitz.rummikub.bots.inference import UNKNOWN
from kibitz.rummikub.bots.kinds import DEFAULT_HOLD
from kibitz.rummikub.explain.advice import MOST_PROPOSED, Advice, AdviceJson, advise
from kibitz.rummikub.explain.analysis import DEFAULT_EFFORT
from kibitz.rummikub.explain.proposals import read_proposal
from kibitz.rummikub.questions.tiles import Melds, PositionQuestion, Translated
from kibitz.rummikub.rules.history import Deed, Opponent
from kibitz.rummikub.rules.presets import PRESETS


class Other(Schema):
    tiles: Integer
    opened: bool = True
    history: tuple[tuple[Integer, Integer, Integer], ...] = ()  # each turn as a `Deed`

    def opponent(self) -> Opponent:
        return Opponent(self.tiles, self.opened, tuple(map(Deed._make, self.history)))


class AdviseQuestion(PositionQuestion):
    """A handful of moves, ranked by how their games end."""

    others: tuple[Integer | Other, ...] | str | None = None
    passes: Integer = 0
    me: str = "person"
    against: str | tuple[str, ...] = UNKNOWN
    aim: str = "win"
    hold: Integer = DEFAULT_HOLD
    max_steps: Integer | None = None
    effort: Integer = DEFAULT_EFFORT
    seed: Integer = 0
    propose: tuple[Melds, ...] | str = ()  # each `draw`, the tiles to lay, or the table afterwards
    steps: bool = True

    def answer(self) -> Translated[AdviceJson]:
        return self._translated(AdviseQuestion._advise)

    def _advise(self) -> Advice:
        position, others = self.position(), self._opponents()
        if others:
            PRESETS.parse(self.rules, len(others) + 1)  # refuses rules that say another number
        moves = [self.propose] if isinstance(self.propose, str) else self.propose
        check_range("the number of proposed moves", len(moves), 0, MOST_PROPOSED)
        return advise(
            position,
            others,
            passes=self.passes,
            me=self.me,
            against=self.against,
            aim=self.aim,
            hold=self.hold,
            max_steps=self.max_steps,
            effort=self.effort,
            seed=self.seed,
            proposed=[read_proposal(position, _as_text(move)) for move in moves],
            steps=self.steps,
        )

    def _opponents(self) -> list[Opponent | int] | None:
        if isinstance(self.others, str):
            parts = re.split(r"[,;]|(?<=[0-9])\s+(?=[0-9])", tidy(self.others).lower())
            others = [_read_opponent(part.strip()) for part in parts if part.strip()]
        elif self.others is None:
            return None
        else:
            others = [o if isinstance(o, int) else o.opponent() for o in self.others]
        if not others:
            raise KibitzError(f"others must name at least one opponent, not {quote(self.others)}")
        return others


def _read_opponent(text: str) -> Opponent | int:
    found = re.fullmatch(r"([0-9]{1,9})(?: tiles?)?[ :(]*(?:(not[ -]|un)?(opened)\)?)?", text)
    if not found:
        raise KibitzError(
            f"others are numbers of tiles, as in '9, 14 not opened', not {quote(text)}"
        )
    return Opponent(int(found[1]), not found[2]) if found[3] else int(found[1])


def _as_text(melds: Sequence[Sequence[str]]) -> str:
    if isinstance(melds, str):
        return melds
    return ", ".join(meld if isinstance(meld, str) else " ".join(meld) for meld in melds)
