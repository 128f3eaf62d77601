import json
from dataclasses import replace

import pytest

from kibitz.core.chance import Rng
from kibitz.core.errors import IllegalMoveError, KibitzError
from kibitz.core.match import Match
from kibitz.rummikub import DRAW, JOKER, Move, Position, Rummikub, Turn, solve, why_illegal
from kibitz.rummikub.explain.advice import Opponent, advise
from tests.rummikub.samples import any_position

POSITION = Position("r2 j k5 k9 b13 o1", "r3-5")
LARGE = Position("r2 r6 k1 k4 k7 k10 k13 b2 b5 b8 b11 o3 o6 o9 o12 r10 r13 r13", "r3-5")


def kinds(advice):
    return [kind for move in advice.moves for kind in move.kinds]


def test_by_default_each_move_is_known_to_three_points_and_the_best_is_first():
    advice = advise(POSITION, [9, 12], against="greedy")
    chances = [move.chance for move in advice.moves]
    assert chances == sorted(chances, reverse=True)
    assert max(move.standard_error for move in advice.moves) <= 0.03
    assert {"draw", "fewest", "most", "keep_jokers"} <= set(kinds(advice))
    assert len({move.solution.rack for move in advice.moves}) == len(advice.moves)
    most = next(move for move in advice.moves if "most" in move.kinds)
    assert most.solution.rack == solve(POSITION).rack
    assert advice.moves[0].title == "Draw"
    assert not most.tied
    assert "gives up the joker" in most.reason.lower()
    assert "greedy" in advice.summary
    assert advice.pool == 106 - 9 - 21
    json.dumps(advice.to_json(), allow_nan=False)


def test_a_seed_fixes_the_answer():
    first, again, other = (
        advise(POSITION, [9], against="greedy", effort=1, seed=s) for s in (1, 1, 2)
    )
    assert first == again != other


def test_chances_depend_on_the_opponents():
    def chance(others, against):
        return advise(POSITION, others, against=against, effort=2, steps=False).moves[0].chance

    assert chance([9], "casual") > chance([9], "expert") + 0.15
    assert chance([9], "greedy") > chance([1, 1, 1], "greedy") + 0.15
    # One who has opened holds only tiles that do not fit.
    unopened = [Opponent(4, opened=False)] * 3
    assert chance([Opponent(4)] * 3, "greedy") > chance(unopened, "greedy") + 0.05


def test_going_out_comes_first_whatever_the_aim():
    for aim in ("win", "score"):
        first = advise(Position("r6 r7", "r3-5"), [9], aim=aim, effort=1).moves[0]
        assert (first.title, first.chance, first.standard_error) == ("Go out", 1, 0)
        assert first.score > 9


def test_for_the_score_it_unloads_when_an_opponent_is_about_to_go_out():
    position = Position("k11-13 b11-13 o11-13 r1 k5 b8", "r3-9, kbo2, kbo7, kbor10")
    advice = advise(position, [1, 1, 1], against="greedy", aim="score", effort=2)
    scores = [move.score for move in advice.moves]
    assert scores == sorted(scores, reverse=True)
    assert advice.moves[0].solution.tiles >= 9


def test_hold_bars_a_draw_by_choice():
    barred = advise(LARGE, [9], effort=1)
    assert "draw" not in kinds(barred)
    assert "fewer than 18" in barred.notes[0]
    assert advise(LARGE, [9], hold=19, effort=1).moves[0].title == "Draw"
    asked = advise(LARGE, [9], hold=0, against="greedy", effort=1, proposed=[DRAW])
    assert "draw" in kinds(asked)
    assert asked.moves[0].solution.tiles > 0
    stuck = advise(Position("k1 b9", "r3-5"), [9], hold=0, effort=1)
    assert kinds(stuck) == ["draw"]
    assert stuck.moves[0].reason.startswith("Nothing can be played")


def test_hold_never_bars_a_pass():
    advice = advise(Position("r2 k1", "r3-5"), [101], passes=1, hold=0, effort=1)
    assert (advice.moves[0].title, advice.moves[0].chance) == ("Pass", 1)


def test_a_proposed_move_is_rated_as_it_was_made():
    move = Turn.begin(POSITION).put("j", 0).pass_()
    (own,) = [m for m in advise(POSITION, effort=1, proposed=[move]).moves if m.proposed]
    assert own.move == move
    assert own.solution.played == (JOKER,)
    with pytest.raises(IllegalMoveError, match="the rack has not changed"):
        advise(POSITION, proposed=[Move(POSITION.table)])


def test_the_reason_counts_the_tiles_that_let_the_rack_go_out():
    position = Position("k7 k8 r6", "r3-5")  # two each of k6, k9 and the joker
    draw = next(move for move in advise(position, effort=1).moves if move.title == "Draw")
    assert "6 of the 100 unseen tiles would let you go out" in draw.reason


def test_moves_that_cannot_be_told_apart_are_named():
    advice = advise(Position("r2 r6 k9 b1 o13", "r3-5"), [9], effort=1)
    assert not advice.moves[0].tied
    assert advice.moves[1].tied
    assert "cannot be told apart" in advice.summary


@pytest.mark.parametrize("seed", range(24))
def test_under_any_rules_every_move_is_legal_and_its_steps_make_it(seed):
    position = any_position(seed, rack=8)
    advice = advise(
        position, [3, 5], against=Rng(seed).choice(["casual", "greedy", "expert"]), effort=1
    )
    assert len({move.solution.rack for move in advice.moves}) == len(advice.moves)
    for move in advice.moves:
        assert 0 <= move.chance <= 1
        if not move.solution.draws:
            assert why_illegal(position, move.solution.table) is None
            turn = Turn.begin(position)
            for step in move.solution.steps:
                turn = turn.apply(*step.operations)
            assert turn.rack == move.solution.rack
    for rule in ("locked_jokers", "take_back", "one_new_meld"):
        assert getattr(position.rules, rule) == any(rule in note for note in advice.notes)


def test_with_nothing_hidden_it_does_not_let_the_opponent_out():
    game = Rummikub()
    match = Match(game, 2)
    while match.state.pool:
        match.play(match.ask(game.bot("hoarder")))
    view = game.view(match.state, match.mover)
    advice = advise(view, against="expert", effort=1)
    most = next(move for move in advice.moves if "most" in move.kinds)
    assert most.chance == 0
    assert "in every playout" in most.reason
    after = game.play(match.state, advice.moves[0].move)
    assert solve(Position(view.position.unseen_tiles(), after.table), least_change=False).rack


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"others": [60, 60]}, "only 97 are not on your rack"),
        ({"others": [0]}, "an opponent's tiles must be from 1"),
        ({"others": []}, "number of opponents must be from 1"),
        ({"others": [9] * 4}, "5 players need 3 copies"),
        ({"passes": 1}, "nobody passes while the pool"),
        ({"others": [97], "passes": 2}, "passes must be from 0 to 1"),
        ({"against": "expret"}, "did you mean 'expert'"),
        ({"aim": "fun"}, "unknown aim 'fun'"),
        ({"effort": 0}, "effort must be from 1 to 10"),
        ({"hold": -1}, "hold must be from 0"),
        ({"seed": -1}, "the seed must be from 0"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(KibitzError, match=message):
        advise(POSITION, **options)


def test_an_estimate_is_never_written_as_certain():
    out = advise(Position("r6", "r3-5"), [9], effort=1).moves[0]
    assert "wins 100%," in str(out)
    assert "wins >99% ± 1," in str(replace(out, standard_error=0.004))
    assert "wins <1% ± 3," in str(replace(out, chance=0.0, standard_error=0.03))
