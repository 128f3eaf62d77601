"""A little of the work that players ask for, likeliest first, to compile its kernels."""

from kibitz.rummikub.bots.simulation import Simulator, Strategy
from kibitz.rummikub.explain.advice import advise
from kibitz.rummikub.explain.solving import solve
from kibitz.rummikub.game import Rummikub
from kibitz.rummikub.rules.position import Position


def warm_up() -> None:
    # The playouts come first, since all the rest can be interpreted meanwhile.
    view = (game := Rummikub()).view(game.start(0), 0)
    Simulator(view, [Strategy("casual")] * game.players).play_out([view.position.rack], 0, range(1))
    position = Position("r4 b9 k2 k5 o12 j", "r1 r2 r3, k9 o9 r9, b4 b5 b6 b7")
    advise(position, effort=1)
    solve(position)
