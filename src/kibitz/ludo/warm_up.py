"""A little of the work that players ask for, likeliest first, to compile its kernels."""

from kibitz.core.match import Match
from kibitz.ludo.explain.advice import advise
from kibitz.ludo.game import Ludo
from kibitz.ludo.rules.position import Position


def warm_up() -> None:
    advise(Position("5 20 -1 -1 / 3 -1 -1 -1", "madn"), roll=3)
    game = Ludo("madn,figures_each=2", players=2)
    Match(game).finish([game.bot("best")] * 2)  # which also judges the other's play
