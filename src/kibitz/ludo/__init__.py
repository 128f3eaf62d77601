"""Ludo: three rule sets, exact risks, advice with winning chances, and small games solved.

>>> from kibitz import ludo
>>> position = ludo.Position("3 17 -1 -1 / 0 30 57 -1")
>>> len(position.moves(0, (3, 4)))
4
"""

from kibitz.ludo.game import Ludo
from kibitz.ludo.notation import Move, Step
from kibitz.ludo.outlook import chances
from kibitz.ludo.position import Position
from kibitz.ludo.rules import Rules
from kibitz.ludo.state import Setup, State, View

__all__ = ["Ludo", "Move", "Position", "Rules", "Setup", "State", "Step", "View", "chances"]
