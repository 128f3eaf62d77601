"""The built-in players."""

from dataclasses import dataclass

from kibitz.core.chance import Rng
from kibitz.ludo.notation import Move
from kibitz.ludo.state import View


@dataclass(frozen=True)
class Random:
    """Any legal move."""

    def choose(self, view: View, rng: Rng) -> Move:
        return rng.choice(view.moves())


BOTS = {"random": Random}
