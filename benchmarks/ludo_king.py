"""`best` against the strongest strategies of the package ludo-king-engine, on that engine.

    pip install ludo-king-engine==0.1.3
    python benchmarks/ludo_king.py [GAMES]

Its engine rolls, judges and moves. `best` is shown each position under our nearest rules, and
plays the first of its moves that the engine allows. docs/ludo-results.md lists the differences.
"""

import random
import sys

from ludo_engine import LudoGame, StrategyFactory
from ludo_engine.models import BoardConstants, PlayerColor

from kibitz import Rng
from kibitz.core.stats import proportion
from kibitz.ludo import Ludo, View
from kibitz.ludo.rules.board import YARD
from kibitz.ludo.rules.position import new_board, position_on

RULES = "english,three_sixes,safe_squares,bonus_rolls,passable_blocks"
STRATEGIES = "probabilistic_v2", "probabilistic_v3", "probabilistic"  # the top of its own league
CLOCKWISE = PlayerColor.RED, PlayerColor.GREEN, PlayerColor.YELLOW, PlayerColor.BLUE
SEED = 2026


def place_of(position, colour):
    if position >= BoardConstants.HOME_COLUMN_START:
        return 51 + position - BoardConstants.HOME_COLUMN_START
    return YARD if position < 0 else (position - BoardConstants.START_POSITIONS[colour]) % 52


def choose(ours, theirs, die, allowed):
    """The token that `best` moves. Their positions need not be legal ones of ours."""
    rows = [sorted(place_of(t.position, p.color) for t in p.tokens) for p in theirs.players]
    board = new_board(rows)
    sixes_before = theirs.consecutive_sixes - 1 if die == 6 else 0
    view = View(position_on(board, ours.rules), theirs.current_player_index, (die,), sixes_before)
    colour = theirs.get_current_player().color
    tokens = {place_of(move.current_position, colour): move.token_id for move in allowed}
    rated = zip(ours.bot("best").ratings(view, Rng(0)), view.moves(), strict=True)
    origins = (step.origin for _, move in sorted(rated, key=lambda r: -r[0]) for step in move.steps)
    return next((tokens[origin] for origin in origins if origin in tokens), allowed[0].token_id)


def wins(ours, strategy, seat, seed):
    """One game, by `play_turn`: their `play_game` lets a player who cannot move roll again."""
    random.seed(seed)
    theirs = LudoGame([CLOCKWISE[each] for each in ours.rules.seats])
    for player in theirs.players:
        player.set_strategy(StrategyFactory.create_strategy(strategy))
    while not theirs.game_over:
        player, die, token = theirs.get_current_player(), theirs.roll_dice(), None
        allowed = theirs.get_valid_moves(player, die) if theirs.consecutive_sixes < 3 else []
        if len(allowed) > 1 and theirs.current_player_index == seat:
            token = choose(ours, theirs, die, allowed)
        elif len(allowed) > 1:
            token = player.make_strategic_decision(theirs.get_ai_decision_context(die))
        turn = theirs.play_turn(token, die)
        assert not turn.error, turn.error
    return theirs.winner is theirs.players[seat]


def main(games=400):
    print(f"Share of {games:,} games that best won, seats rotating, with the 95% interval")
    for players, against in (2, "one"), (4, "three"):
        ours = Ludo(RULES, players)
        for strategy in STRATEGIES:
            won = sum(wins(ours, strategy, game % players, SEED + game) for game in range(games))
            rate, low, high = proportion(won, games)
            print(f"against {against:5} {strategy:17} {rate:.1%} ({low:.1%} to {high:.1%})")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
