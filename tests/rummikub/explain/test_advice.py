import json
from dataclasses import replace

import pytest

from kibitz.core.chance import Rng
from kibitz.core.errors import IllegalMoveError, KibitzError
from kibitz.core.match import Match
from kibitz.core.runtime import progress
from kibitz.rummikub import DRAW, JOKER, Move, Position, Rummikub, Turn, solve, why_illegal
from kibitz.rummikub.bots import simulation
from kibitz.rummikub.explain.advice import advise
from tests.rummikub.samples import any_position

POSITION = Position("r2 j k5 k9 b13 o1", "r3-5")
LARGE = Position("r2 r6 k1 k4 k7 k10 k13 b2 b5 b8 b11 o3 o6 o9 o12 r10 r13 r13", "r3-5")
DEAR = Position(
    "k7 b11 o10 r8 r13 k13 b13 j o2 b4",
    "k3-6, b7-10, o11-13, kbr1, kor9, r4-7, bor12, k10 j k12",
)


def kinds(advice):
    return [kind for move in advice.moves for kind in move.kinds]


def test_by_default_each_move_is_known_to_three_points_and_the_best_is_first():
    advice = advise(POSITION, [9, 12], me="aided", against="greedy")
    chances = [move.chance for move in advice.moves]
    assert chances == sorted(chances, reverse=True)
    assert max(move.standard_error for move in advice.moves) <= 0.03
    assert {"draw", "fewest", "most", "keep_jokers"} <= set(kinds(advice))
    assert len({move.solution.rack for move in advice.moves}) == len(advice.moves)
    most = next(move for move in advice.moves if "most" in move.kinds)
    assert most.solution.rack == solve(POSITION).rack
    assert advice.moves[0].solution.tiles <= 1
    assert not most.tied
    assert "gives up the joker" in most.reason.lower()
    assert "Each opponent is greedy" in advice.summary
    assert "ask Kibitz every turn" in advice.summary
    assert advice.weakest is None
    assert advice.pool == 106 - 9 - 21
    json.dumps(advice.to_json(), allow_nan=False)


def test_a_seed_fixes_the_answer():
    first, again, other = (
        advise(POSITION, [9], against="greedy", effort=1, seed=s) for s in (1, 1, 2)
    )
    assert first == again != other


def test_chances_depend_on_the_opponents():
    def chance(others, against):
        return advise(POSITION, others, me="aided", against=against, effort=2).moves[0].chance

    assert chance([9], "casual") > chance([9], "hoarder") + 0.15
    assert chance([9], "greedy") > chance([1, 1, 1], "greedy") + 0.1


def test_going_out_comes_first_whatever_the_aim():
    for aim in ("win", "score"):
        first = advise(Position("r6 r7", "r3-5"), [9], aim=aim, effort=1).moves[0]
        assert (first.title, first.chance, first.standard_error) == ("Go out", 1, 0)
        assert first.score > 9


def test_for_the_score_it_unloads_when_an_opponent_is_about_to_go_out():
    advice = advise(DEAR, [1, 2, 5], aim="score", effort=3)
    scores = [move.score for move in advice.moves]
    assert scores == sorted(scores, reverse=True)
    assert advice.moves[0].solution.tiles >= 9


def test_hold_bars_a_draw_by_choice():
    barred = advise(LARGE, [9], effort=1)
    assert "draw" not in kinds(barred)
    assert "fewer than 18" in barred.notes[0]
    assert advise(LARGE, [9], me="aided", hold=19, effort=1).moves[0].title == "Draw"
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
    assert "k6, k9 or a joker would let you go out (6 of the 100 unseen tiles)" in draw.reason


def test_moves_that_cannot_be_told_apart_are_named():
    advice = advise(Position("r2 r6 k9 b1 o13", "r3-5"), [9], effort=1)
    assert not advice.moves[0].tied
    assert advice.moves[1].tied
    assert "cannot be told apart" in advice.summary


@pytest.mark.parametrize("seed", range(24))
def test_under_any_rules_every_move_is_legal_and_its_steps_make_it(seed):
    position = any_position(seed, rack=8)
    me, most = ["person", "aided"][seed % 2], Rng(seed).choice([None, 1, 2, 4])
    advice = advise(position, [3, 5], me=me, max_steps=most, effort=1)
    assert len({move.solution.rack for move in advice.moves}) == len(advice.moves)
    for move in advice.moves:
        assert 0 <= move.chance - move.standard_error <= move.chance + move.standard_error <= 1
        assert len(move.solution.steps) <= (most or 99)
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
    advice = advise(view, me="aided", against="hoarder", effort=1)
    most = next(move for move in advice.moves if "most" in move.kinds)
    assert most.chance < 0.1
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
        ({"against": ["casual", "club"]}, "names 2 kinds, 'casual, club', for 1 opponent"),
        ({"against": ""}, "unknown kind of opponent ''"),
        ({"me": "robot"}, "'robot'"),
        ({"max_steps": 0}, "max_steps must be from 1 to 100"),
        ({"others": [(9, True, [(-1, 0, 0)])]}, "history must be from 0"),
        ({"aim": "fun"}, "unknown aim 'fun'"),
        ({"effort": 0}, "effort must be from 1 to 10"),
        ({"hold": -1}, "hold must be from 0"),
        ({"seed": -1}, "the seed must be from 0"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(KibitzError, match=message):
        advise(POSITION, **options)


def test_an_estimate_is_never_written_as_certain_or_as_reaching_past_it():
    out = advise(Position("r6", "r3-5"), [9], effort=1).moves[0]
    assert out.odds == "100%"
    assert replace(out, chance=0.997, standard_error=0.002).odds == ">99%"
    for move in advise(POSITION, [14], me="aided", against="beginner", effort=1).moves:
        assert 0.8 < move.chance < move.chance + move.standard_error <= 1


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_fresh_deal_has_about_a_fair_share(players):
    game = Rummikub(players=players)
    views = (game.view(game.start(seed), 0) for seed in range(16))
    chances = [advise(view, effort=1, steps=False).moves[0].chance for view in views]
    assert sum(chances) / len(chances) == pytest.approx(1 / players, abs=0.08)


def test_unknown_opponents_come_with_a_range_and_may_be_named_seat_by_seat():
    advice = advise(POSITION, [9, 12], effort=2)
    assert (advice.me, advice.against) == ("person", "unknown")
    assert advice.weakest.chance > advice.moves[0].chance > advice.strongest.chance
    assert "too early to tell" in advice.summary
    named = advise(POSITION, [9, 12], against="Beginner, expert", effort=1)
    assert [verdict.kind for verdict in named.opponents] == ["beginner", "expert"]
    assert named.to_json()["against"] == ["beginner", "expert"]


def test_a_clock_lowers_the_chance_of_one_who_would_hoard():
    free, hurried = (
        advise(POSITION, [9], me="aided", against="greedy", max_steps=most, effort=2).moves[0]
        for most in (None, 3)
    )
    assert free.chance > hurried.chance + 0.2


@pytest.mark.parametrize("me", ["person", "aided"])
def test_the_move_for_the_score_never_scores_less_than_the_move_for_the_win(me):
    for seed in range(3):
        win, score = (
            advise(DEAR, [1, 2, 5], me=me, aim=aim, effort=1, seed=seed).moves[0]
            for aim in ("win", "score")
        )
        assert score.score >= win.score


def test_it_shows_what_is_at_stake_in_holding_a_dear_rack():
    moves = advise(DEAR, [1, 2, 5], effort=3).moves
    draw, most = (next(m for m in moves if kind in m.kinds) for kind in ("draw", "most"))
    assert draw.loss > 30 > 15 > most.loss
    assert 0 < most.score_error < draw.score_error < 10
    assert "with 111 points in hand" in draw.reason


@pytest.mark.parametrize(
    ("rack", "table", "waiting"),
    [
        ("k7 k8 b1 o12", "r3-5", "waiting for k6, k9 or a joker to lay k7 k8 (6 of the 99"),
        ("r11 r12 k2 b5", "", "r10, r13 or a joker would let you open (6 of the 102"),
        ("k1 k2 b5 o5", "", "nearest to a meld with b5 o5 and k1 k2"),
        ("k1 b9", "r3-5", "k1 b9 have no partners yet"),
    ],
)
def test_the_reason_for_drawing_says_what_the_rack_is_waiting_for(rack, table, waiting):
    assert waiting in advise(Position(rack, table), effort=1).moves[0].reason


def test_solve_keeps_to_max_steps_and_says_when_that_is_not_proven_the_most():
    position = Position("r6 k9 b9 o1-4", "r3-9")
    assert solve(position, max_steps=4).proven
    for most, tiles in (1, 4), (2, 6):
        solution = solve(position, max_steps=most)
        assert (len(solution.steps), solution.tiles, solution.proven) == (most, tiles, False)
        assert "not proven the most" in solution.to_json()["caveat"]


@pytest.mark.parametrize("seed", range(40))
def test_solve_within_steps_is_legal_under_any_rules(seed):
    position, most = any_position(seed, melds=6, rack=9), 1 + seed % 3
    free, solution = solve(position), solve(position, max_steps=most)
    assert len(solution.steps) <= most
    assert solution.draws or why_illegal(position, solution.table) is None
    assert solution.proven == ((solution.tiles, solution.points) == (free.tiles, free.points))


@pytest.mark.parametrize(
    ("rack", "me", "title"),
    [
        ("r6 k9 k2", "person", "Play r6"),
        ("r6 k9 k2", "aided", "Draw"),
        ("r6 r2", "aided", "Go out"),
    ],
)
def test_a_first_look_is_drafted_only_while_the_playouts_are_not_compiled(
    monkeypatch, rack, me, title
):
    class Drafts(progress.Listener):
        def draft(self, make):
            drafts.append(make())

    drafts = []
    for is_compiled in False, True:
        monkeypatch.setattr(simulation, "is_compiled", lambda _, answer=is_compiled: answer)
        with progress.listening(Drafts()):
            advise(Position(rack, "r3-5"), [9], me=me, effort=1)
    (draft,) = drafts
    assert (draft["title"], bool(draft["steps"])) == (title, title != "Draw")
    assert "first look" in draft["caveat"]
    assert "chance" not in draft
