import json
from contextlib import suppress
from dataclasses import replace

import pytest

from kibitz import KibitzError, Match, Rng
from kibitz.rummikub import Position, Rummikub, write_tiles
from kibitz.rummikub.following import corrections, inference, turns
from kibitz.rummikub.following.entry import Entry
from kibitz.rummikub.following.game import FollowedGame
from kibitz.rummikub.rules.melds import write_table
from kibitz.rummikub.rules.tiles import without

REST = "k1 k3 k5 k7 b2 b4 b6 b8 o1 o3 o5"
DEAL = f"r10-12 {REST}"


def entered(game, rack=None, table=None):
    position = game.now.position
    rack = write_tiles(position.rack) if rack is None else rack
    table = write_table(position.table) if table is None else table
    return game.after(inference.enter, Entry.read(game.now.rules, rack, table))


def dealt(players=("Me", "Bo"), rules=""):
    return entered(FollowedGame.new(players, rules), DEAL)


def under_way(players=("Me", "Bo")):
    """Each has taken one turn: Me opened, Bo laid k9-12, and anybody else drew."""
    game = entered(dealt(players), REST, "r10-12").after(inference.end_turn)
    return entered(game, table="r10-12, k9-12").after(inference.catch_up)


def reloaded(game):
    return FollowedGame.from_json(json.loads(json.dumps(game.to_json())))


@pytest.mark.parametrize(
    "rules", ["standard", "mini-rummy,players=3", "standard,players=4,last_round"]
)
@pytest.mark.parametrize("by_photo", [False, True])
def test_a_followed_game_is_seen_as_its_player_saw_it(rules, by_photo):
    """Told, draws are left out, and with one opponent who laid. By photo, only tiles are shown."""
    played = Rummikub(rules)
    match = Match(played, seed=3)
    match.finish([played.bot("random")] * played.players)
    game = entered(FollowedGame.new(rules=rules), write_tiles(match.states[0].racks[0]))
    for state, move, after in zip(match.states, match.moves, match.states[1:], strict=False):
        if not (seat := played.mover(state)):
            assert turns.own_view(game.now) == played.view(state, 0)
        if by_photo:
            game = entered(game, write_tiles(after.racks[0]), write_table(after.table))
            assert not list(inference.disagreements(game.now))
            game = game.after(inference.end_turn)
        elif seat and move.table is not None:
            game = game.after(
                turns.opponent_played, move.table, seat if played.players > 2 else None
            )
        elif not seat and move.table is None:
            game = game.after(turns.draw, without(after.racks[0], state.racks[0]))
        elif not seat:
            game = game.after(turns.play, move.table)
        assert not game.now.remarks
    assert game.now.over or not by_photo


@pytest.mark.parametrize(
    ("dealt_as", "rack"), [(DEAL, REST), (DEAL, DEAL), (REST, REST), ("", REST)]
)
def test_ones_own_opening_on_the_first_turn(dealt_as, rack):
    """The tiles were moved, or only the table was photographed, or the rack only afterwards."""
    game = entered(entered(FollowedGame.new(), dealt_as), rack, "r10-12")
    assert inference.pending(game.now) == (0, "played")
    now = game.after(inference.end_turn).now
    assert (now.position, now.mover, now.sizes) == (Position(REST, "r10-12"), 1, (14,))
    assert not now.remarks


def test_a_photo_of_ones_own_play_shows_no_tile_too_many():
    game = entered(under_way(), f"{REST} r13", "r10-12, k9-12, kbr13").after(inference.correct)
    game = entered(game, table="r10-13, k9-12, kbr13")
    assert inference.problems(game.now) == []
    assert game.after(inference.end_turn).news == ("You laid r13.",)


@pytest.mark.parametrize(
    ("rack", "table", "news"),
    [
        (f"{REST} j", None, "Your rack was put right: j was added."),
        (None, "r10-12, k10-13", "The table was put right: k9 is now k13."),
        (REST.replace("k1", "b1"), None, "Your rack was put right: k1 is now b1."),
    ],
)
@pytest.mark.parametrize("change", [inference.correct, inference.catch_up])
def test_a_correction_is_no_move(rack, table, news, change):
    before = under_way()
    after = entered(before, rack, table).after(change)
    assert after.news == (news,)
    assert (after.now.sizes, after.now.mover, after.now.turns) == ((10,), 0, before.now.turns)


def test_a_tile_that_is_put_right_is_right_in_the_turns_since_it_was_drawn():
    game = under_way()
    for tile in "r1", "r2", "r3":
        game = game.after(turns.draw, Position(tile).rack)
    game = reloaded(entered(game, f"{REST} r1 j r3").after(inference.correct))
    racks = [turn.before.position.rack for turn in game.now.turns_taken() if not turn.seat]
    assert [write_tiles(rack[11:]) for rack in racks[1:]] == ["", "r1", "r1 j"]


def test_an_opening_before_ones_first_turn_is_counted():
    game = entered(dealt(), table="k9-12").after(inference.catch_up)
    assert (game.news, game.now.sizes) == (("Assumed: Bo laid k9 k10 k11 k12.",), (10,))
    joined = entered(dealt(), table="k2-4").after(inference.catch_up).now
    assert (joined.sizes, joined.opened, joined.turns) == ((14,), (True,), 0)


def test_tiles_that_may_be_ones_own_are_not_given_to_an_opponent_in_silence():
    now = entered(dealt(), table="r10-12").after(inference.catch_up).now
    assert (now.turns, "laid those tiles yourself" in now.remarks[0]) == (0, True)


def test_a_draw_waits_for_its_tile():
    game = reloaded(under_way().after(inference.draw))
    with pytest.raises(KibitzError, match="first enter the tile"):
        game.after(inference.catch_up)
    game = entered(game, f"j {REST}")
    assert (game.news, game.now.mover, game.now.drawing) == (("You drew j.",), 1, False)
    assert write_tiles(game.now.entry.rack) == f"j {REST}"


@pytest.mark.parametrize(
    ("table", "remark"),
    [
        ("r10-12, b1-3", "must be worth 30, not 6"),
        ("r9-12", "may not touch the table"),
        ("r10-12, o1-13, b10-13", "cannot have laid 17 tiles from a rack of 14"),
        ("r11-13, kbo12", "r10 is taken to have been entered wrongly"),
    ],
)
def test_the_impossible_gets_a_remark(table, remark):
    game = entered(dealt(), REST, "r10-12").after(inference.end_turn)
    for change in inference.end_turn, inference.catch_up:
        now = entered(game, table=table).after(change).now
        assert remark in " ".join(now.remarks)
        assert not now.over


@pytest.mark.parametrize(
    ("rack", "table", "remark"),
    [
        (None, "r10-12, k9-11", "no longer shows k12"),
        (REST.replace("k1", ""), None, "rack no longer shows k1"),
        (f"{REST} j j", None, "a draw is 1 tile"),
        (None, "r10-12, k9-12, r1-8, kbo13", "11 new tiles, but the others hold only 10"),
    ],
)
def test_a_photo_is_checked_against_the_game(rack, table, remark):
    (said,) = inference.disagreements(entered(under_way(), rack, table).now)
    assert remark in said


def test_the_round_is_over_when_a_rack_is_empty():
    game = under_way().after(turns.draw, Position("j").rack)
    game = entered(game, table="r10-12, k9-12, r1-7, kbo13").after(inference.catch_up)
    assert (game.now.over, game.now.out) == ("Bo is out.", 1)


def test_a_guess_at_who_laid_is_said_and_puts_nobody_out():
    game = under_way(["Me", "Bo", "Cy"]).after(turns.draw, Position("j").rack)
    assert entered(game, table="r10-12, k9-12, kbo13").after(inference.catch_up).now.sizes == (
        11,
        12,
    )
    game = game.after(corrections.set_opponent, 1, 1)
    now = entered(game, table="r10-13, k9-12").after(inference.catch_up).now
    assert (now.sizes, now.over, now.mover) == ((1, 16), None, 0)
    assert "is a guess" in now.remarks[0]


def test_players_come_and_go_and_keep_their_counts_and_scores():
    game = under_way(["Me", "Bo", "Cy"]).after(corrections.score, [0, 5, 7])
    game = entered(game, DEAL).after(corrections.set_opponent, 2, 9, True)
    now = game.after(corrections.set_players, ["Ann", "Cy"]).now
    assert (now.sizes, now.pad.players, now.pad.totals) == ((9,), ("Ann", "Cy", "Bo"), [12, -7, -5])
    now = corrections.set_players(corrections.score(now, [3, 0]), ["Ann", "Bo", "Cy", "Di", "Ed"])
    assert (now.pad.totals, now.rules.copies, now.log) == ([9, -5, -4, 0, 0], 3, game.now.log)


def test_house_rules_outlast_the_preset():
    before = under_way().after(corrections.set_rules, "locked_jokers,jokers=4")
    game = reloaded(before.after(corrections.set_rules, "mini-rummy"))
    assert str(game.now.rules) == "mini-rummy,locked_jokers=true"
    now = game.after(corrections.set_rules, "standard").now
    assert replace(now, news=()) == replace(before.now, news=())
    assert str(corrections.set_rules(now, "jokers=2").rules) == "standard,locked_jokers=true"


def test_rules_that_the_tiles_do_not_fit_are_refused():
    game = entered(FollowedGame.new(rules="cards"), "k1", "r12 r13 r1").after(inference.correct)
    with pytest.raises(KibitzError, match="do not fit those rules"):
        game.after(corrections.set_rules, "standard")


def test_cleared_turns_are_not_reviewed():
    game = under_way().after(corrections.clear)
    assert (game.followed_rounds, game.undone().followed_rounds) == ([], [1])


def test_any_changes_can_be_saved_and_undone_one_at_a_time():
    racks = [None, None, DEAL, REST, f"{REST} j", "r10 r10 r13", ""]
    tables = [None, "", "r10-12", "r10-13", "r10-12, k9-12", "r10-12, r10-12, k9 j k11", "r10 r11"]
    changes = [
        *[(inference.end_turn,), (inference.catch_up,), (inference.correct,)] * 3,
        *[(inference.end_turn, 0), (inference.end_turn, 1), (inference.draw,)],
        *[(corrections.set_rules, rules) for rules in ("cards", "standard", "jokers=0")],
        *[(corrections.set_players, list(names)) for names in ("AB", "ACB", "XCDEF")],
        *[(corrections.set_mover, 1), (corrections.score, [4, 0]), (corrections.clear, True)],
    ]
    for seed in range(25):
        rng, game = Rng(seed), dealt()
        for _ in range(25):
            with suppress(KibitzError):
                game = entered(game, rng.choice(racks), rng.choice(tables))
                inference.pending(game.now)
                before, game = game, game.after(*rng.choice(changes))
                assert game is before or (game.undone().now == before.now and game.last_change)
        assert reloaded(game) == game, seed


def test_a_damaged_file_is_refused():
    stored = under_way().to_json()
    with pytest.raises(KibitzError, match="version 4"):
        FollowedGame.from_json(stored | {"version": 4})
    for damage in {"players": ["Me"]}, {"logged": 9}, {"mover": 2}, {"rounds": [[1]]}:
        with pytest.raises(KibitzError):
            FollowedGame.from_json(stored | {"history": [stored["history"][-1] | damage]})
