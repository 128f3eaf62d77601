import os

import pytest
from scipy.stats import chisquare

from kibitz import Match
from kibitz.coach.journal import Entry
from kibitz.coach.progress import progress_in
from tests.coach.games import ludo_game, rummikub_game, saved, shed_game


@pytest.fixture
def folder(tmp_path):
    saved(shed_game(), tmp_path / "shed.json")
    saved(rummikub_game(), tmp_path / "older" / "rummikub.json")
    saved(ludo_game(), tmp_path / "ludo.json")
    return tmp_path


def summary(*games):
    usual = {"game": "ludo", "player": "Ada", "against": "simple", "won": 1, "fair": 0.5}
    usual |= {"losses": (), "mistakes": ()}
    entries = [Entry(**usual | game, time=time) for time, game in enumerate(games)]
    return progress_in(entries).to_json()["by_game"][0]


def test_a_folder_is_summed_up_and_its_other_files_are_named(kibitz, folder):
    (folder / "cut.json").write_text((folder / "ludo.json").read_text()[:200])
    (folder / "notes.txt").write_bytes(b"\xff\x00 milk")
    os.mkfifo(folder / "pipe")
    ran = kibitz("review", folder, "--json")
    found = ran.json
    assert (found["games"], found["player"]) == (3, "Ada")
    assert len(found["skipped"]) == 3
    assert all(name in ran.err for name in ("cut.json", "notes.txt", "pipe"))
    shed, rummikub, ludo = found["by_game"]
    assert (shed["mistakes"][0]["loss"], shed["results"][0]["wins"]) == (1, 0)
    assert rummikub["mistakes"][0]["kind"] == "missed going out"
    match = ludo_game()
    account = match.review().accounts[0]
    assert ludo["overall"]["loss"] == pytest.approx(account.mistakes / account.choices, abs=1e-4)
    rolls = [
        move.roll[0] for s, move in zip(match.states, match.moves, strict=False) if not s.mover
    ]
    assert ludo["dice"]["counts"] == [rolls.count(face) for face in range(1, 7)]
    assert ludo["dice"]["p"] == pytest.approx(chisquare(ludo["dice"]["counts"]).pvalue)
    assert "Ludo: Ada, 1 game" in kibitz("review", folder).out
    assert "did you mean 'Ada'" in kibitz("review", folder, "--player", "Adda").err


def test_a_review_is_worked_out_once_and_again_only_if_damaged(kibitz, folder, home, monkeypatch):
    first, reviewed, review = kibitz("review", folder, "--json").json, [], Match.review
    monkeypatch.setattr(Match, "review", lambda match: reviewed.append(match) or review(match))
    assert kibitz("review", folder, "--json").json == first
    assert kibitz("review", folder / "ludo.json", "--json").json["moves"]
    assert not reviewed
    for path in home.glob("games/coach/reviews/*"):
        path.write_text(path.read_text().replace("0", "1"))
    assert kibitz("review", folder, "--json").json == first
    assert len(reviewed) == 2  # of Rummikub, only one seat is reviewed


def test_a_bot_in_two_seats_has_played_one_game(kibitz, tmp_path):
    saved(shed_game(players=("best", "best")), tmp_path / "game.json")
    assert kibitz("review", tmp_path, "--json").json["by_game"][0]["games"] == 1


def test_an_empty_folder(kibitz, tmp_path):
    assert kibitz("review", tmp_path, "--json").json["games"] == 0


@pytest.mark.parametrize(
    ("wins", "level"),
    [("1", "simple"), ("101", "heuristic"), ("100", "simple"), ("10000", "random")],
)
def test_the_level_to_try_next(wins, level):
    assert summary(*({"won": int(won)} for won in wins))["next"]["level"] == level


def test_a_change_is_called_one_only_beyond_the_noise():
    careless, alike, careful = ({"losses": [0, loss] * 30} for loss in (0.1, 0.09, 0.02))
    assert "fallen" in summary(careless, careful)["trend"]
    assert "within the noise" in summary(careless, alike)["trend"]
    assert "too few" in summary(careless)["trend"]


def test_loaded_dice_are_noticed():
    assert "less than 1%" in summary({"dice": [10, 10, 10, 10, 10, 40]})["dice"]["text"]
