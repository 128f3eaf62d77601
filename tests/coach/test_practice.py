import json
import time

import pytest

from kibitz import Match, coach, load_game
from kibitz.core.coaching import Played
from kibitz.rummikub.following.game import FollowedGame
from tests.coach.games import ludo_game, rummikub_game, saved, shed_game


@pytest.mark.parametrize("game", [shed_game, ludo_game, rummikub_game])
def test_each_mistake_is_a_puzzle_that_its_own_move_fails(game):
    journal = coach.Journal()
    puzzles = journal.take_in(played := Played.of(game()), [0])
    assert puzzles
    for puzzle in puzzles:
        assert coach.attempt(puzzle, puzzle.best).is_good
        assert coach.attempt(puzzle, puzzle.played).is_mistake
        assert len(puzzle.hints) > 1
    stored = journal.export()
    journal.take_in(played, [0])
    assert journal.export() == stored
    assert {each.id for each in journal.due()} == {each.id for each in puzzles}


def test_any_move_that_is_as_good_is_accepted():
    (puzzle,) = coach.Journal().take_in(Played.of(rummikub_game()), [0])
    position = puzzle.position | {"table": ["r3 r4 r5"], "rack": "r6 r7 r8"}
    longer = puzzle.model_copy(update={"position": position, "best": "r3-8"})
    assert coach.attempt(longer, "r3-5, r6-8").is_good
    assert not coach.attempt(longer, "r3-7").is_good


def test_a_play_that_is_overlooked_twice_running_is_queued_once():
    game, journal = load_game("rummikub", players=2), coach.Journal()
    match = Match(game, 1, ["you", "casual"], "r6-9 / k1 k5 k9; table=r3-5")
    for move in "r3-6", "draw", "r3-7":
        match.play(match.game.read_move(match.state, move))
    assert len(journal.take_in(Played.of(match), [0])) == 2
    assert len(journal.cards()) == 1


def test_a_puzzle_comes_back_at_growing_intervals_and_soon_after_a_miss():
    journal = coach.Journal()
    (puzzle,) = journal.take_in(Played.of(shed_game()), [0])
    now, waits = time.time(), []
    for outcome in "failed", "solved", "solved", "solved", "solved", "failed":
        assert journal.due(now=now) == [puzzle]
        due = journal.record(puzzle, outcome, now)
        assert journal.due(now=now) == []
        waits.append(round(due - now))
        now = due
    assert waits[:5] == sorted(set(waits[:5]))
    assert waits[0] == waits[5] == 600


@pytest.mark.parametrize(("outcome", "minutes"), [("solved", 2880), ("hinted", 15), ("failed", 10)])
def test_the_first_intervals_are_as_documented(outcome, minutes):
    (puzzle,) = (journal := coach.Journal()).take_in(Played.of(shed_game()), [0])
    assert journal.record(puzzle, outcome, now=1e9) == 1e9 + 60 * minutes


def test_a_set_puzzle_is_queued_only_if_it_is_failed():
    journal, puzzle = coach.Journal(), coach.puzzle("shed", 1, rules="7")
    assert journal.record(puzzle, "hinted") is None
    assert journal.record(puzzle, "failed") == journal.cards()[0].due


def test_practice_in_the_terminal(kibitz, home):
    saved(shed_game(), home / "games" / "shed.json")
    out = kibitz("practice", stdin="hint\n9\n4\n2\n").out
    for told in "You played 4.", "unknown card '9'", "what you played", "Right.", "in 10 minutes":
        assert told in out
    assert "Nothing is due" in kibitz("practice").out


def test_a_rummikub_mistake_is_tried_again_with_the_usual_commands(kibitz, tmp_path):
    file = saved(rummikub_game(), tmp_path / "game.json")
    out = kibitz("practice", file, stdin="most\nput r6 on 1\npass\nput r7 on 1\npass\n").out
    for told in "would give it away", "That leaves r7", "Right.":
        assert told in out


def test_a_followed_game_counts(kibitz, home):
    game = FollowedGame.new(["Me", "Bo"])
    stored = game.to_json()
    stored["turns"] = [
        {"rules": "standard,players=2", "players": ["Me", "Bo"], "rack": "r6 r7", "table": ["r3-5"]}
        | {"opened": True, "round": 1, "seat": 0, "after": None}
    ]
    stored["history"][-1] |= {"logged": 1, "turns": 1}
    (home / "games").mkdir(exist_ok=True)
    (home / "games" / "assist.json").write_text(json.dumps(stored))
    (summary,) = kibitz("progress", "--json").json["by_game"]
    assert [each["kind"] for each in summary["mistakes"]] == ["missed going out"]
    assert coach.Journal().cards()[0].player == "you"


def test_progress_is_private_and_can_be_exported_and_deleted(kibitz, home, tmp_path):
    saved(shed_game(), home / "games" / "shed.json")
    assert kibitz("progress", "--json").json["player"] == "Ada"
    assert not coach.Journal().path.stat().st_mode & 0o077
    kibitz("progress", "--export", tmp_path / "copy.json", "--delete")
    assert kibitz("progress", "--json").json["games"] == 0
    assert not list(home.glob("games/coach/reviews/*"))
    (tmp_path / "copy.json").replace(coach.Journal().path)
    assert len(coach.Journal().due()) == 1


@pytest.mark.parametrize("content", ["{", '{"format": "kibitz-progress", "version": 2}'])
def test_progress_that_cannot_be_read_is_never_written_over(kibitz, home, content):
    saved(shed_game(), home / "games" / "shed.json")
    (path := coach.Journal().path).parent.mkdir()
    path.write_text(content)
    ran = kibitz("practice")
    assert (ran.status, "progress.json" in ran.err, path.read_text()) == (2, True, content)


def test_the_tutor_objects_once_and_only_when_asked(kibitz, tmp_path):
    def played(*options, stdin):
        (file := tmp_path / "game.json").unlink(missing_ok=True)
        out = kibitz("play", "shed", 4, "--save", file, *options, stdin=stdin).out
        return out.count("Tutor:"), json.loads(file.read_text())["moves"][0]

    assert played(stdin="4\n") == (0, "4")
    assert played("--tutor", stdin="4\n2\n") == (1, "2")
    assert played("--tutor", stdin="4\n4\n") == (1, "4")
    assert kibitz("play", "shed", 4, "--tutor", "--players", "you,you").status == 2
