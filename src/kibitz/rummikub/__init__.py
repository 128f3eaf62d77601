"""Rummikub under any house rules: what can be played, what should be, and whole games.

>>> from kibitz import rummikub
>>> position = rummikub.Position(rack="r6 k9 b9", table="r3-9")
>>> print(rummikub.solve(position))
Play 3 tiles, shedding 24 points, and go out.
1. Make k9 b9 r9, taking r9 from r3–r9
2. Split r3–r8 after r6
3. Add r6 to r7 r8
"""

from typing import TYPE_CHECKING

from kibitz.core.lazy import lazy_names

if TYPE_CHECKING:
    from kibitz.rummikub.explain.advice import Advice, Opponent, advise
    from kibitz.rummikub.explain.checking import (
        HiddenJokers,
        TableCheck,
        check_table,
        hidden_jokers,
    )
    from kibitz.rummikub.explain.hints import Hint, Wanted, hint, wanted_tiles
    from kibitz.rummikub.explain.review import Review
    from kibitz.rummikub.explain.solving import Solution, solve
    from kibitz.rummikub.explain.steps import Step
    from kibitz.rummikub.game import Rummikub
    from kibitz.rummikub.research.counting import count_melded_racks, count_opponent_racks
    from kibitz.rummikub.rules.legality import why_illegal
    from kibitz.rummikub.rules.melds import Meld
    from kibitz.rummikub.rules.position import Position
    from kibitz.rummikub.rules.presets import Rules
    from kibitz.rummikub.rules.state import DRAW, Move, State, View
    from kibitz.rummikub.rules.tiles import JOKER, write_tiles
    from kibitz.rummikub.rules.turn import Operation, Turn
    from kibitz.rummikub.vision.scanning import scan
    from kibitz.rummikub.vision.scans import Scan, ScannedTile

__all__ = [
    "DRAW",
    "JOKER",
    "Advice",
    "HiddenJokers",
    "Hint",
    "Meld",
    "Move",
    "Operation",
    "Opponent",
    "Position",
    "Review",
    "Rules",
    "Rummikub",
    "Scan",
    "ScannedTile",
    "Solution",
    "State",
    "Step",
    "TableCheck",
    "Turn",
    "View",
    "Wanted",
    "advise",
    "check_table",
    "count_melded_racks",
    "count_opponent_racks",
    "hidden_jokers",
    "hint",
    "scan",
    "solve",
    "wanted_tiles",
    "why_illegal",
    "write_tiles",
]

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "explain.advice": "Advice Opponent advise",
            "explain.checking": "HiddenJokers TableCheck check_table hidden_jokers",
            "explain.hints": "Hint Wanted hint wanted_tiles",
            "explain.review": "Review",
            "explain.solving": "Solution solve",
            "explain.steps": "Step",
            "game": "Rummikub",
            "research.counting": "count_melded_racks count_opponent_racks",
            "rules.legality": "why_illegal",
            "rules.melds": "Meld",
            "rules.position": "Position",
            "rules.presets": "Rules",
            "rules.state": "DRAW Move State View",
            "rules.tiles": "JOKER write_tiles",
            "rules.turn": "Operation Turn",
            "vision.scanning": "scan",
            "vision.scans": "Scan ScannedTile",
        },
    )
