"""Ludo's suite. `best` is no opponent, so that training it anew does not change the scale."""

from collections.abc import Iterator

from kibitz.arena.suites import EQUAL, Case, Solved, Suite
from kibitz.core.match import Match
from kibitz.ludo.exact.solver import solve
from kibitz.ludo.game import Ludo


def _play(game: Ludo, seed: int) -> Iterator[Case]:
    """Both play perfectly, so a bot that watches its opponent has no reason to do otherwise."""
    table, match = solve(game.rules), Match(game, seed)
    while (state := match.state).roll:
        if len(moves := state.moves()) > 1:
            chances = dict(table.moves(state.position, state.roller, state.roll, state.streak))
            yield Case(match.until(len(match.moves)), chances)
            moves = [move for move in moves if chances[move] > max(chances.values()) - EQUAL]
        match.play(moves[0])


SUITE = Suite(
    version=1,
    rules="madn,players=2",
    opponents={"random": 0, "simple": 250, "heuristic": 300},
    games=400,
    solved=Solved("madn,players=2,figures_each=2", _play, games=200),
)
