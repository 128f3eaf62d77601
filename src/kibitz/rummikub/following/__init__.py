"""A game played with real tiles, followed from one seat, for `assist` and the Solver alike."""
