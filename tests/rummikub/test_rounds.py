import json

import pytest

from kibitz import KibitzError
from kibitz.rummikub import Rummikub
from kibitz.rummikub.rounds import Rounds
from kibitz.rummikub.rules.scorepad import ScorePad

PLAY = "play", "rummikub"


def load(path):
    return Rounds.from_json(json.loads(path.read_text()))


def test_a_match_rotates_the_start_and_adds_up_the_scores(kibitz, tmp_path):
    path = tmp_path / "match.json"
    seats = "--players", "greedy,random,greedy"
    out = kibitz(*PLAY, *seats, "--rounds", 3, "--seed", 1, "--save", path).out
    rounds = load(path)
    assert [played.players.index("random") for played in rounds.games] == [1, 0, 2]
    scores = [rounds.game.scores(played.state) for played in rounds.games]
    assert rounds.pad.totals[1] == scores[0][1] + scores[1][0] + scores[2][2]
    assert len({played.states[0].pool for played in rounds.games}) == 3
    assert f"The match goes to {rounds.pad.players[rounds.pad.leaders[0]]}." in out


def test_a_match_resumes_within_a_round_and_between_two(kibitz, tmp_path):
    path = tmp_path / "match.json"
    new = "--players", "you,greedy", "--rounds", 2, "--seed", 1, "--save", path
    assert "play rummikub --resume" in kibitz(*PLAY, *new, stdin="draw\npad").out
    assert len(load(path).games[0].moves) == 2
    rounds = load(path)
    rounds.games[0].finish([rounds.game.bot("greedy")] * 2)
    path.write_text(json.dumps(rounds.to_json()))
    out = kibitz(*PLAY, "--resume", path, stdin="quit").out
    assert len(load(path).games) == 1
    assert "Total" in out
    assert "Round 2 of 2" in kibitz(*PLAY, "--resume", path, stdin="\n").out
    assert load(path).games[1].players == ("greedy", "you")
    assert kibitz(*PLAY, "--resume", path, "--rounds", 3).status == 2


def test_bots_of_one_level_keep_their_names_as_the_seats_move_round():
    rounds, names = Rounds(Rummikub(players=3), ("you", "club", "club"), 3), []
    for seed in range(3):
        rounds = rounds.deal(seed)
        rounds.games[-1].ended = True
        names.append(rounds.names)
    assert rounds.pad.players == ("you", "club 2", "club 3")
    assert names[1:] == [["club 2", "club 3", "you"], ["club 3", "you", "club 2"]]
    assert Rounds.from_json(rounds.to_json()).pad == rounds.pad


@pytest.mark.parametrize(
    ("winner", "scores", "leaders"),
    [
        ("total", [(2, -1, -1), (2, -1, -1), (-20, 30, -10)], [1]),
        ("rounds", [(2, -1, -1), (2, -1, -1), (-20, 30, -10)], [0]),
        ("rounds", [(2, -1, -1), (-9, 10, -1), (-1, -20, 21)], [2]),
        ("rounds", [(2, -1, -1), (-1, 2, -1)], [0, 1]),
    ],
)
def test_a_match_goes_to_the_total_or_to_the_rounds_won(winner, scores, leaders):
    assert ScorePad(tuple("ABC"), tuple(scores), winner).leaders == leaders


@pytest.mark.parametrize(("winner", "bot"), [("total", "club:aim=score"), ("rounds", "club")])
def test_bots_play_for_what_wins_the_match(kibitz, tmp_path, winner, bot):
    new = "--players", "you,you,club", "--rounds", 2, "--winner", winner, "--save", tmp_path / "m"
    assert "Rounds won" in kibitz(*PLAY, *new, stdin="draw\npad").out
    assert load(tmp_path / "m").games[0].players[2] == bot


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rounds": 0}, "rounds must be from 1 to 100"),
        ({"moves": [["draw"], []]}, "round 1 is not over yet"),
        ({"moves": [["r1 r2 r4"]]}, "in round 1, move 1"),
    ],
)
def test_a_damaged_match_is_refused(change, message):
    stored = {"format": "kibitz-rummikub-match", "version": 1, "rules": "", "seed": 1, "rounds": 2}
    with pytest.raises(KibitzError, match=message):
        Rounds.from_json(stored | {"players": ["you", "greedy"], "moves": []} | change)
