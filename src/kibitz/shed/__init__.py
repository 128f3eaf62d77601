"""Shed, Johan Wästlund's card game without chance or hidden cards.

>>> from kibitz import shed
>>> table = shed.solve("7")
>>> table.probe(table.deck.start().after("3 - X"))
Value(result='win', distance=19)
"""

from kibitz.shed.advice import Advice, Estimate, advise
from kibitz.shed.analysis import Analysis, analyse
from kibitz.shed.censuses import Census, census
from kibitz.shed.deck import Deck
from kibitz.shed.game import Shed
from kibitz.shed.notation import PICK_UP
from kibitz.shed.position import Position
from kibitz.shed.puzzles import Puzzle, puzzle
from kibitz.shed.review import Review
from kibitz.shed.solver.lookup import Table
from kibitz.shed.solver.plan import Cost
from kibitz.shed.state import State
from kibitz.shed.surveys import Survey, survey
from kibitz.shed.table import cost, solve, table_for
from kibitz.shed.value import Value

__all__ = [
    "PICK_UP",
    "Advice",
    "Analysis",
    "Census",
    "Cost",
    "Deck",
    "Estimate",
    "Position",
    "Puzzle",
    "Review",
    "Shed",
    "State",
    "Survey",
    "Table",
    "Value",
    "advise",
    "analyse",
    "census",
    "cost",
    "puzzle",
    "solve",
    "survey",
    "table_for",
]
