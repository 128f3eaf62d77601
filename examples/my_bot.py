"""kibitz arena ludo --rules madn --bots examples/my_bot.py:Hunter,random"""


class Hunter:
    """Captures if it can, and otherwise moves at random."""

    def choose(self, view, rng):
        moves = view.moves()
        captures = [move for move in moves if view.position.captures(view.mover, move)]
        return rng.choice(captures or moves)
