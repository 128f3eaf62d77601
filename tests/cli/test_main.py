import os
import subprocess
import sys

import pytest
import typer

from kibitz.cli.main import app
from kibitz.core.native import jit


def commands(command=None, path=()):
    command = command or typer.main.get_command(app)
    yield path
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, (*path, name))


@pytest.mark.parametrize("path", list(commands()), ids=" ".join)
def test_every_help_page_is_whole_and_shows_examples(kibitz, path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    ran = kibitz(*path, "--help")
    assert ran.status == 0
    assert "...\n" not in ran.out.partition("Commands:")[2]
    assert "[[" not in ran.out
    assert f"kibitz {' '.join(path)}" in ran.out.partition("Examples:")[2]


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "pydantic", "rich"}),
        (["shed", "solve", "5", "--hand", "9"], {"llvmlite"}),
        (["rummikub", "solve", "--rack", "z9"], {"llvmlite"}),
        (["ludo", "risk", "--figures", "3 3 -1 -1 / 0 1 2 4"], {"llvmlite"}),
        (["arena", "ludo", "--bots", "best,nobody"], {"llvmlite"}),
        (["shed", "solve", "7"], {"loky"}),
        (["shed", "solve", "2-2"], {"loky"}),
        (["games"], {"llvmlite", "scipy", "matplotlib"}),
    ],
)
def test_help_errors_and_small_work_do_not_wait_for_heavy_imports(arguments, unwanted):
    code = f"import sys, kibitz.cli.main as m; m.run({arguments}); print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not unwanted & set(ran.stdout.splitlines()[-1].split())


@pytest.mark.parametrize(
    "arguments",
    [
        ["shed", "solve", "7"],
        ["ludo", "risk", "--figures", "3 17 y y / 0 30 57 y", "--depth", "2"],
        ["ludo", "advise", "--figures", "5 20 y y / 1 3 y y", "--roll", "3", "--rules", "madn"],
    ],
)
def test_a_small_question_is_answered_the_same_without_compiling(
    kibitz, arguments, tmp_path, monkeypatch
):
    code = "import sys, kibitz.cli.main as m; m.run(sys.argv[1:]); exit('llvmlite' in sys.modules)"
    command, fresh = [sys.executable, "-c", code, *arguments], {"KIBITZ_CACHE": str(tmp_path)}
    monkeypatch.setattr(jit, "ALWAYS_COMPILE", True)
    assert (
        subprocess.check_output(command, env=os.environ | fresh, text=True)
        == kibitz(*arguments).out
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sehd"], "Did you mean 'shed'"),
        (["games", "--jsno"], "--json"),
        (["arena", "lodo"], "unknown game 'lodo'; did you mean 'ludo'?"),
        (["arena", "ludo", "--games", "0"], "games must be from 1"),
        (["arena", "ludo", "--bots", "best:efort=2,random"], "did you mean 'effort'?"),
        (["arena", "ludo", "--plot", "a.doc"], "unknown plot format 'doc'"),
        (["arena", "ludo", "--plot", f"{__file__}/a.png"], "cannot write"),
        (["arena", "ludo", "--json", "--csv"], "not both"),
        (["arena", "shed", "--rules", "./no-deck"], "cannot read"),
        (["arena", "ludo", "--results", "."], "it is not a file"),
        (["arena", "ludo", "--bots", "~nobody-here/a.py:B,random"], "No such file"),
        (
            ["arena", "ludo", "--bots", "best,random,simple", "--round-robin", "--games", "5"],
            "needs 6 games",
        ),
        (
            ["shed", "solve", "5", "--hand", "1", "--hand=2"],
            "--hand is given twice, as '1' and '2'",
        ),
        (["arena", "shed", "--games", "1,000"], "'1,000'"),
        (["play", "shed", "4", "--save", __file__], "exists. Name another"),
        (["play", "shed", "--players", "human,best"], "a person's seat is `you`"),
        (["play", "rummikub", "--players", "Human,best"], "a person's seat is `you`"),
        (["review", "no-such-game.json"], "cannot read 'no-such-game.json'"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(kibitz, arguments, message):
    ran = kibitz(*arguments)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err


def test_games_tells_each_games_character(kibitz):
    games = kibitz("games", "--json").json["games"]
    assert [(game["game"], game["information"], bool(game["chance"])) for game in games] == [
        ("shed", "perfect", False),
        ("rummikub", "hidden", True),
        ("ludo", "perfect", True),
    ]
    assert all({"random", "best"} <= set(game["bots"]) for game in games)
    assert "mini-rummy" in kibitz("games").out
