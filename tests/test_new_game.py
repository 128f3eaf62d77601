"""A fourth game, named in the catalog alone, works wherever it can and is refused elsewhere."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import kibitz

TRIAL = """
import contextlib, io, json
from fastapi.testclient import TestClient
from kibitz import KibitzError, Match, envs, load_game
from kibitz.cli.main import run
from kibitz.web.app import create_app

def command(line):
    with contextlib.redirect_stdout(said := io.StringIO()), contextlib.redirect_stderr(said):
        return run(line.split()), said.getvalue()

def refusal(make):
    try:
        make("nim")
    except KibitzError as error:
        return str(error)

match = Match(game := load_game("nim"), seed=1)
match.finish([game.bot("best"), game.bot("random")])
match.record().save("game.json")
found = {line: command(line) for line in LINES}
found["envs"] = [refusal(envs.pettingzoo_env), refusal(envs.gymnasium_env)]
with TestClient(create_app(), base_url="http://127.0.0.1") as app:
    requests = {
        "games": app.get("/api/v1/games"),
        "start": app.post("/api/v1/matches", json={"game": "nim", "players": ["you", "best"]}),
        "load": app.post("/api/v1/matches/load", json=match.record().to_json()),
        "shed": app.post("/api/v1/matches", json={"game": "shed", "players": ["you", "you"]}),
    }
found |= {f"app {name}": (each.status_code, each.text) for name, each in requests.items()}
print(json.dumps(found))
"""
WORKING = {
    "games": "Take the last stone",
    "arena nim --bots best,random --games 20 --workers 1": "best",
    "review game.json --json": '"mistakes": [',
}
REFUSED = ["play nim --seed 1", "nim solve", "review game.json"]


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """The recipe of docs/architecture.md, followed in a copy of the package."""
    folder = tmp_path_factory.mktemp("fourth")
    package = shutil.copytree(Path(kibitz.__file__).parent, folder / "kibitz")
    shutil.copy(Path(__file__).with_name("nim.py"), package)
    catalog = package / "catalog.py"
    catalog.write_text(catalog.read_text().replace('"Ludo"}', '"Ludo", "nim": "Nim"}'))
    program = f"LINES = {[*WORKING, *REFUSED]}\n{TRIAL}"
    settings = os.environ | {"KIBITZ_HOME": str(folder / "home")}
    output = subprocess.check_output([sys.executable, "-c", program], cwd=folder, env=settings)
    return json.loads(output)


@pytest.mark.parametrize(("line", "shown"), WORKING.items())
def test_it_works_wherever_a_game_is_enough(found, line, shown):
    status, said = found[line]
    assert (status, shown in said) == (0, True), said


@pytest.mark.parametrize("line", REFUSED)
def test_the_terminal_refuses_what_needs_a_screen(found, line):
    status, said = found[line]
    assert (status, "Nim is not available in the terminal" in said) == (2, True), said


def test_the_environments_refuse_it(found):
    assert all(refusal.startswith("Nim is not available") for refusal in found["envs"])


def test_the_app_refuses_it_and_serves_the_rest(found):
    for status, answer in found["app start"], found["app load"]:
        assert (status // 100, "Nim is not available in the app" in answer) == (4, True), answer
    assert found["app games"][0] == found["app shed"][0] == 200
