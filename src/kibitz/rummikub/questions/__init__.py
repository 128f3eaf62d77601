"""What the command line, a batch and the web app ask about Rummikub."""

from typing import TYPE_CHECKING

from kibitz.core.lazy import lazy_names

if TYPE_CHECKING:
    from kibitz.rummikub.questions.advice import AdviseQuestion
    from kibitz.rummikub.questions.counting import CountQuestion, Counts
    from kibitz.rummikub.questions.solving import (
        CheckQuestion,
        HintQuestion,
        SolveQuestion,
        WantedQuestion,
    )
    from kibitz.rummikub.questions.tiles import Melds, Tiles

__all__ = [
    "AdviseQuestion",
    "CheckQuestion",
    "CountQuestion",
    "Counts",
    "HintQuestion",
    "Melds",
    "SolveQuestion",
    "Tiles",
    "WantedQuestion",
]

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "advice": "AdviseQuestion",
            "counting": "CountQuestion Counts",
            "solving": "CheckQuestion HintQuestion SolveQuestion WantedQuestion",
            "tiles": "Melds Tiles",
        },
    )
