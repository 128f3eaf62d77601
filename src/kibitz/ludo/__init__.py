"""Ludo: three rule sets, exact risks, advice with winning chances, and small games solved.

>>> from kibitz import ludo
>>> position = ludo.Position("3 17 -1 -1 / 0 30 57 -1")
>>> len(position.moves(0, (3, 4)))
4
"""

from typing import TYPE_CHECKING

from kibitz.core.lazy import lazy_names

if TYPE_CHECKING:
    from kibitz.ludo.exact.risk import Risks, Threat, risk, risks
    from kibitz.ludo.exact.solver import cost, solve
    from kibitz.ludo.exact.table import Table
    from kibitz.ludo.explain.advice import Advice, advise
    from kibitz.ludo.explain.evaluator import chances
    from kibitz.ludo.explain.review import Review
    from kibitz.ludo.game import Ludo
    from kibitz.ludo.learned.training import train
    from kibitz.ludo.research.simulation import Simulation, simulate
    from kibitz.ludo.rules.notation import Move, Step
    from kibitz.ludo.rules.position import Position
    from kibitz.ludo.rules.presets import Rules
    from kibitz.ludo.rules.state import Setup, State, View

__all__ = [
    "Advice",
    "Ludo",
    "Move",
    "Position",
    "Review",
    "Risks",
    "Rules",
    "Setup",
    "Simulation",
    "State",
    "Step",
    "Table",
    "Threat",
    "View",
    "advise",
    "chances",
    "cost",
    "risk",
    "risks",
    "simulate",
    "solve",
    "train",
]

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "exact.risk": "Risks Threat risk risks",
            "exact.solver": "cost solve",
            "exact.table": "Table",
            "explain.advice": "Advice advise",
            "explain.evaluator": "chances",
            "explain.review": "Review",
            "game": "Ludo",
            "learned.training": "train",
            "research.simulation": "Simulation simulate",
            "rules.notation": "Move Step",
            "rules.position": "Position",
            "rules.presets": "Rules",
            "rules.state": "Setup State View",
        },
    )
