"""`madn,start_out=false` beside OpenSpiel's `maedn`, move for move."""

import dataclasses
import random

import pytest

from kibitz.ludo import Ludo
from kibitz.ludo.rules.geometry import geometry

pyspiel = pytest.importorskip("pyspiel")


def figures_of(theirs, rules):
    """Read off the board that OpenSpiel prints, on which player 0's figures are 1s."""
    lines = str(theirs).splitlines()
    rows = []
    for player, seat in enumerate(rules.seats):
        path = enumerate(geometry(rules).paths[seat])
        out = [
            place
            for place, (row, column) in path
            if lines[int(row)][2 * int(column)] == str(player + 1)
        ]
        rows.append((-1,) * (4 - len(out)) + tuple(out))
    return tuple(rows)


def action_of(move):
    """OpenSpiel's 0 passes, 1 enters, and 2 upwards move the figure on 0 upwards."""
    return move.steps[0].origin + 2 if move.steps else 0


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_same_moves_positions_turns_and_winner(players):
    rng, game = random.Random(players), Ludo("madn,start_out=false", players)
    for _ in range(8):
        ours = game.start(setup="real_dice")
        theirs = pyspiel.load_game("maedn", {"players": players}).new_initial_state()
        while not theirs.is_terminal():
            die = rng.randint(1, 6)
            theirs.apply_action(die - 1)
            moves = dataclasses.replace(ours, roll=(die,)).moves()
            assert ours.mover == theirs.current_player()
            assert sorted(map(action_of, moves)) == sorted(theirs.legal_actions())
            ours = game.play(ours, move := rng.choice(moves))
            theirs.apply_action(action_of(move))
            assert ours.position.figures == figures_of(theirs, game.rules)
        assert ours.mover is None
        assert [score > 0 for score in game.scores(ours)] == [x > 0 for x in theirs.returns()]
