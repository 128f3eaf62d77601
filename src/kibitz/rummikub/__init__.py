"""Rummikub under any house rules: the best move, the steps that make it, and whole games.

>>> from kibitz import rummikub
>>> position = rummikub.Position(rack="r6 k9 b9", table="r3-9")
>>> print(rummikub.solve(position))
Play 3 tiles, shedding 24 points, and go out.
1. Make k9 b9 r9, taking r9 from r3–r9
2. Split r3–r8 after r6
3. Add r6 to r7 r8
"""

from kibitz.rummikub.checking import TableCheck, check_table
from kibitz.rummikub.counting import count_melded_racks, count_opponent_racks
from kibitz.rummikub.game import Rummikub
from kibitz.rummikub.hidden import HiddenJokers, hidden_jokers
from kibitz.rummikub.hints import Hint, hint
from kibitz.rummikub.legality import why_illegal
from kibitz.rummikub.melds import Meld
from kibitz.rummikub.position import Position
from kibitz.rummikub.review import Review
from kibitz.rummikub.rules import Rules
from kibitz.rummikub.solving import Solution, solve
from kibitz.rummikub.state import DRAW, Move, State, View
from kibitz.rummikub.steps import Step
from kibitz.rummikub.tiles import JOKER, write_tiles
from kibitz.rummikub.turn import Operation, Turn
from kibitz.rummikub.wanted import Wanted, wanted_tiles

__all__ = [
    "DRAW",
    "JOKER",
    "HiddenJokers",
    "Hint",
    "Meld",
    "Move",
    "Operation",
    "Position",
    "Review",
    "Rules",
    "Rummikub",
    "Solution",
    "State",
    "Step",
    "TableCheck",
    "Turn",
    "View",
    "Wanted",
    "check_table",
    "count_melded_racks",
    "count_opponent_racks",
    "hidden_jokers",
    "hint",
    "solve",
    "wanted_tiles",
    "why_illegal",
    "write_tiles",
]
