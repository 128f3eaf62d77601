import json

import pytest

from kibitz import KibitzError, Rng
from kibitz.rummikub import Position, write_tiles
from kibitz.rummikub.following import turns
from kibitz.rummikub.following.game import FollowedGame


def talk(kibitz, path, *lines, resume=False, options=()):
    arguments = ("--resume" if resume else "--save", path, *options)
    ran = kibitz("rummikub", "assist", *arguments, stdin="\n".join(lines))
    assert ran.status == 0, ran.err
    return ran.out, FollowedGame.load(path).now


def test_only_changes_are_typed_and_all_is_saved(kibitz, tmp_path):
    path = tmp_path / "game.json"
    lines = "rack k10-12 r5 b1", "new r1-3, kob9", "solve", "play", "add r4 to 1", "draw o2"
    out, saved = talk(kibitz, path, *lines, "change 2: kbor9", "me add r5 to 1")
    assert "Lay k10 k11 k12" in out
    assert str(saved.position) == "Rack:  b1 o2\nTable: r1 r2 r3 r4 r5, k9 b9 o9 r9, k10 k11 k12"
    _, saved = talk(kibitz, path, "undo", "undo", resume=True)
    assert str(saved.position) == "Rack:  b1 o2 r5\nTable: r1 r2 r3 r4, k9 b9 o9, k10 k11 k12"


def test_the_score_pad_runs_across_rounds(kibitz, tmp_path):
    lines = "rack k5", "score east j r2", "score North 3, East 4", "rack k1", "score", "undo"
    out, saved = talk(
        kibitz, tmp_path / "game.json", *lines, options=["--players", "Me,North,East"]
    )
    assert list(saved.pad.scores) == [(-5, 37, -32), (7, -3, -4)]
    assert saved.pad.totals == [2, 34, -36]
    assert "only one player can go out" in out


THREE = ["--players", "Me,North,East"]


@pytest.mark.parametrize(
    ("reply", "scores"),
    [
        ("yes", [(54, -20, -34)]),
        ("no", [(-16, 30, -14)]),
        ("pad", []),
        ("score me 0, north 1, east 2", [(3, -1, -2)]),
    ],
)
def test_a_score_that_may_mean_two_things_is_asked_about(kibitz, tmp_path, reply, scores):
    lines = "rack r11-13", "opened", "score North 20, East 34", reply
    out, saved = talk(kibitz, tmp_path / "game.json", *lines, options=THREE)
    assert "Did you go out?" in out
    assert list(saved.pad.scores) == scores


@pytest.mark.parametrize(
    ("lines", "news", "sizes", "mover"),
    [
        (["draw b9", "draw b8"], "North drew.\nEast drew.\nYou drew b8.", (7, 15, 15), 1),
        (["draw b9", "drew", "new k9-12"], "East laid k9 k10 k11 k12.", (6, 15, 10), 0),
        (["east new k9-12", "add k13 to 1"], "East also laid k13.", (5, 14, 9), 0),
        (["east new k9-12", "draw b9", "add k8 to 1"], "North drew.\nEast laid k8.", (6, 15, 9), 0),
        (["draw b9", "new k9-12", "add k8 to 1"], "North also laid k8.", (6, 9, 14), 2),
        (["draw b9", "new k1-4", "new b7-9"], "North also laid b7 b8 b9.", (6, 7, 14), 2),
        (["draw b9", "table k9-12"], "North laid k9 k10 k11 k12.", (6, 10, 14), 2),
        (
            ["play", "undo", "me new r10-12", "also add r13 to 1"],
            "You also laid r13.",
            (1, 14, 14),
            1,
        ),
        (["east drew", "north drew"], "you move before North does again", (5, 14, 15), 0),
        (
            ["table k1-3", "north has 3", "turn north", "add k4 to 1"],
            "North laid k4.",
            (5, 2, 14),
            2,
        ),
        (["draw b9", "North drew 3"], "North drew 3.\nNorth: 17", (6, 17, 14), 2),
        (["I drew b9", "North laid k9-12"], "North laid k9 k10 k11 k12.", (6, 10, 14), 2),
        (["draw b9", "drew 2"], "or 3 as a penalty, but not 2", (6, 16, 14), 2),
        (["draw b9", "drew 3 tiles"], "North drew 3.", (6, 17, 14), 2),
        (["draw b9 b8 b7"], "You drew b7 b8 b9.", (8, 14, 14), 1),
        (["me table r10-13"], "You laid r10 r11 r12 r13.", (1, 14, 14), 1),
        (["draw b9", "new k1-3"], "must be worth 30, not 6", (6, 11, 14), 2),
        (["north has 3", "north new k9-12"], "laid 4 tiles from a rack of 3", (5, 1, 14), 2),
        (["draw b9", "forgot b2"], "b2 was added", (7, 14, 14), 1),
        (["draw b9", "fix b9 to b8"], "b9 is now b8", (6, 14, 14), 1),
        (["draw b9", "new kbo12", "fix o12 to r12"], "o12 is now r12", (6, 11, 14), 2),
        (["draw b9", "new k9-12", "fix add k8 to 1"], "k8 was added", (6, 10, 14), 2),
        (["east new k9-12", "players Me, Bo, North, East"], "Me, Bo, North", (5, 14, 14, 10), 0),
        (["draw b9", "undo"], "Took back: You drew b9.", (5, 14, 14), None),
        (["north has 4", "new k9-12"], "North is out", (5, 0, 14), 2),
    ],
)
def test_turns_are_inferred(kibitz, tmp_path, lines, news, sizes, mover):
    out, saved = talk(kibitz, tmp_path / "game.json", "rack r10-13 o1", *lines, options=THREE)
    assert news in out
    assert (saved.view.rack_sizes, saved.mover) == (sizes, mover)


def test_the_advice_is_for_one_who_asks_every_turn_and_heeds_what_was_laid(
    kibitz, tmp_path, monkeypatch
):
    asked = []

    def advise(view, **settings):
        asked.append((view, settings))
        raise KibitzError("enough")

    monkeypatch.setattr("kibitz.cli.rummikub.helping.advise", advise)
    lines = "rack k10-12 o1", "East new r9-12", "draw b2", "advise"
    out, _ = talk(kibitz, tmp_path / "game.json", *lines, options=[*THREE, "--max-steps", 3])
    ((view, settings),) = asked
    assert "assumes that you will ask for it every turn" in out
    assert settings == {"me": "aided", "max_steps": 3}
    assert [[deed.laid for deed in other.history] for other in view.others] == [[0], [4, 0]]


def test_advice_is_still_given_when_the_counts_have_drifted(kibitz, tmp_path):
    lines = "rack k10-12 o1", "North has 0", "hint", "North has 90", "East has 90", "hint"
    out, saved = talk(kibitz, tmp_path / "game.json", *lines, options=[*THREE, "--effort", 1])
    assert out.count("You can open.") == 2
    assert (turns.own_view(saved).rack_sizes, saved.pool_size) == ((4, 51, 51), 0)


def test_any_order_of_commands_leaves_a_file_that_opens(kibitz, tmp_path):
    commands = [
        *("rack k9-13 r1-3", "rack none", "draw b5", "draw j", "pass", "play", "undo", "undo"),
        *("me new k10-12", "me add k13 to 1", "also add k9 to 1", "also new r1-3", "opened"),
        *("new o9-12", "add o8 to 1", "East new kbr7", "North add o13 to 2", "change 1: o8-10"),
        *("drew", "East drew", "turn me", "turn East", "East has 1", "North has 80", "yes"),
        *("table b1-3 o1-3", "table none", "score North 3, East 4", "score North 1", "no"),
        *("fix k9 to k8", "forgot j", "fix new b7-9", "drew 3", "clear", "me table k11-13"),
        *("rules cards", "rules standard", "rules jokers=0", "players Me,East", "players I,Bo"),
        *("players Me,North,East,A,B", "players Me,North,East"),
    ]
    for seed in range(6):
        rng = Rng(seed)
        lines = ["rack k9-13 r1-3", *(rng.choice(commands) for _ in range(40))]
        _, saved = talk(kibitz, tmp_path / f"{seed}.json", *lines, options=THREE)
        view = turns.own_view(saved)
        assert all(view.rack_sizes[1:])
        if view.position.rack:
            assert view.pool_size + sum(view.rack_sizes[1:]) == sum(view.position.unseen())


def test_two_terminals_on_one_file_lose_nothing(kibitz, tmp_path, monkeypatch):
    path = tmp_path / "game.json"
    talk(kibitz, path, "rack k1")

    def lines():
        other = FollowedGame.load(path).after(turns.draw, Position("b2").rack)
        path.write_text(json.dumps(other.to_json()))
        yield from ("draw o3", None)

    typed = lines()
    monkeypatch.setattr("kibitz.cli.rummikub.dialogue.ask", lambda prompt: next(typed))
    assert "game-1.json" in kibitz("rummikub", "assist", "--resume", path).out
    racks = [FollowedGame.load(file).now.position.rack for file in (path, tmp_path / "game-1.json")]
    assert list(map(write_tiles, racks)) == ["k1 b2", "k1 o3"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("change 1: r2-4", "r1 would have left the table"),
        ("add r9 to 1", "not a meld"),
        ("add r4 to 7", "no meld 7"),
        ("new j j j", "too many jokers"),
        ("me new k1-3", "one more k1"),
        ("play", "nothing to play"),
        ("hint", "your rack is empty"),
        ("rules wrap=maybe", "true or false"),
        ("solve points", "`solve` takes nothing after it"),
        ("score p2 5, p2 7", "scored twice"),
        ("me r10-12", "after `me` comes"),
        ("rack k1 (not opened)", "say apart whether you have opened"),
        ("rack", "say which tiles"),
        ("sovle", "did you mean 'solve'"),
        ("pass", "the pool still holds"),
        ("drew b9", "your own is `draw b9`"),
        ("P2 has 200", "the tiles of P2 must be from 0"),
        ("P2 sings", "after a name comes"),
        ("turn P3", "unknown player"),
        ("also add r4 to 1", "nothing to add to"),
        ("score Nobody 3", "a score is a player"),
    ],
)
def test_a_mistake_changes_nothing(kibitz, tmp_path, line, message):
    out, saved = talk(kibitz, tmp_path / "game.json", "table r1-3", line)
    assert message in out
    assert str(saved.position) == "Rack:  empty (not opened)\nTable: r1 r2 r3"


@pytest.mark.parametrize("name", ["Drew", "Pad", "Table", "Mary Ann"])
def test_a_player_may_be_called_like_a_command(kibitz, tmp_path, name):
    lines = "rack k1", f"{name} drew 3", "draw k2", "drew", f"{name} new r10-12", f"{name} has 9"
    _, saved = talk(kibitz, tmp_path / "game.json", *lines, options=["--players", f"Me,B,{name}"])
    assert (saved.view.rack_sizes, saved.turns) == ((2, 15, 9), 4)
