"""Matches and tournaments between bots, with honest error bars.

deal     one seed: the same tiles, dice or opening
lineup   bots that play together; with more bots than seats, every choice of them is one.
         In a gauntlet it is the first bot, and one of the others in all the other seats.
seating  a lineup in one of its rotations. Every seating plays every deal.
share    a seat's part of the win: 1, 0, or split evenly in a draw

>>> from kibitz import arena, load_game
>>> report = arena.run(load_game("shed", "7"), ["best", "random"], games=20, seed=1)
>>> report.bots[0].rate > report.bots[1].rate
True
"""

from kibitz.arena.rating import Rating, rate
from kibitz.arena.report import Duel, Forfeit, Report, Standing
from kibitz.arena.sprt import Sprt
from kibitz.arena.tournament import run

__all__ = ["Duel", "Forfeit", "Rating", "Report", "Sprt", "Standing", "rate", "run"]
