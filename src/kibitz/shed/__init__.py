"""Shed, Johan Wästlund's card game without chance or hidden cards.

>>> from kibitz import shed
>>> table = shed.solve("7")
>>> table.probe(table.deck.start().after("3 - X"))
Value(result='win', distance=19)
"""

from typing import TYPE_CHECKING

from kibitz.core.lazy import lazy_names

if TYPE_CHECKING:
    from kibitz.shed.exact.analysis import Analysis, analyse
    from kibitz.shed.exact.solver import Cost
    from kibitz.shed.exact.solving import cost, solve, table_for
    from kibitz.shed.exact.table import Table
    from kibitz.shed.exact.value import Value
    from kibitz.shed.explain.advice import Advice, Estimate, advise
    from kibitz.shed.explain.puzzles import Puzzle, puzzle
    from kibitz.shed.explain.review import Review
    from kibitz.shed.game import Shed
    from kibitz.shed.research.censuses import Census, census
    from kibitz.shed.research.graphs import Graph, graph
    from kibitz.shed.research.queries import Selection, query
    from kibitz.shed.research.surveys import Survey, survey
    from kibitz.shed.rules.notation import PICK_UP
    from kibitz.shed.rules.position import Deck, Position
    from kibitz.shed.rules.state import State

__all__ = [
    "PICK_UP",
    "Advice",
    "Analysis",
    "Census",
    "Cost",
    "Deck",
    "Estimate",
    "Graph",
    "Position",
    "Puzzle",
    "Review",
    "Selection",
    "Shed",
    "State",
    "Survey",
    "Table",
    "Value",
    "advise",
    "analyse",
    "census",
    "cost",
    "graph",
    "puzzle",
    "query",
    "solve",
    "survey",
    "table_for",
]

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "exact.analysis": "Analysis analyse",
            "exact.solver": "Cost",
            "exact.solving": "cost solve table_for",
            "exact.table": "Table",
            "exact.value": "Value",
            "explain.advice": "Advice Estimate advise",
            "explain.puzzles": "Puzzle puzzle",
            "explain.review": "Review",
            "game": "Shed",
            "research.censuses": "Census census",
            "research.graphs": "Graph graph",
            "research.queries": "Selection query",
            "research.surveys": "Survey survey",
            "rules.notation": "PICK_UP",
            "rules.position": "Deck Position",
            "rules.state": "State",
        },
    )
