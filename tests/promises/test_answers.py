"""The keys of every route's and every `--json` answer stay. `answers.txt` lists them.

They are read from real answers to the questions below. After adding a key on purpose, run
`python -m tests.promises.test_answers` to append the new lines. Never remove one.
"""

import io
import json
import os
import shlex
import shutil
import tempfile
import threading
from contextlib import chdir, redirect_stdout
from functools import cache
from pathlib import Path
from unittest import mock

from kibitz.cli.main import run
from kibitz.rummikub.vision.synthetic.scenes import draw_plainly
from kibitz.shed.questions import AdviseQuestion
from kibitz.web.access import Access, AccessToken
from kibitz.web.app import create_app
from tests.promises.test_surface import command_surface
from tests.web.contract import checked_client

PINNED = Path(__file__).with_name("answers.txt")
SAMPLES = Path(__file__).with_name("samples")
GAMES = "shed", "rummikub", "ludo"
FORFEITER = "class Bot:\n    def choose(self, view, rng):\n        raise ValueError\n"
ESTIMATED = {  # a deck too large to solve, and some poor moves
    "format": "kibitz-game",
    "version": 1,
    "game": "shed",
    "rules": "30",
    "seed": 0,
    "players": ["you", "you"],
    "moves": ["29", "30", "X", "1", "29", "X", "2", "X"],
}

TILES = {"rack": "r3 k7 b9 j", "table": "r4 r5 r6, k8 k9 k10, o1 j o3"}
HEAP = "r1 r2 r3 k9 o9 r9"  # a table with no melds marked
FOLLOWED = {
    "players": ["Me", "Bo"],
    "log": [
        {"kind": kind, "rack": rack, "table": [["r1", "r2", "r3"]], "opened": True}
        for kind, rack in [("advice", ["r4"]), ("turn", ["r4", "k9"])]  # it could have gone out
    ],
}
FIGURES = {"rules": "madn,players=2", "figures": "5 20 y y / 3 y y y"}
TINY_LUDO = "--rules madn,players=2,figures_each=1"


def flags(fields):
    return shlex.join(word for key, value in fields.items() for word in (f"--{key}", value))


# Each command's arguments, enough of them to bring out the keys that come and go.
# They run in this order, in one home.
COMMANDS = {
    "games": [""],
    "arena": [
        "shed --rules 3 --bots random,best --games 4 --workers 1 --sprt 0,10",
        "shed --rules 3 --bots random,best,medium --games 6 --workers 1 --round-robin",
        "shed --rules 3 --bots random,forfeiter.py:Bot --games 2 --workers 1",
    ],
    "review (shed)": ["shed-game-v1.json", "estimated.json"],
    "review (rummikub)": ["rummikub-game-v1.json", "assist-v2.json"],
    "review (ludo)": ["ludo-game-v1.json"],
    "shed solve": ["5 --line", "5 --hand 2,5 --opponent 1,4 --pile 3", "6 --outcome-only"],
    "shed advise": ["5", "52 --effort 1"],
    "shed query": ["5 --result win", "5 --empty-pile --unique"],
    "shed census": ["10 --cycles", "4-3", "6 --outcome-only"],
    "shed survey": ["3..4 2-2 --workers 1", "5 --hand 1,N --opponent rest --workers 1"],
    "shed puzzle": ["7 --seed 1"],
    "shed grade": ["5 --positions 2 --effort 1"],
    "shed train": ["5 --positions 50 --steps 2 --out network.json"],
    "shed tables build": ["6", "6 --outcome-only", "2-2", "12 --cost"],
    "shed tables": [""],
    "shed tables list": [""],
    "shed tables verify": ["6 --samples 5", "6 --all-entries"],
    "rummikub solve": [
        flags(TILES),
        f"{flags(TILES)} --method exhaustive",
        f"--rack r4 --table '{HEAP}'",
        "--rack r7 --table 'r4 r5 r6 r7 r8 r9 r10'",
        "--rack 'k4 b4' --table 'r4 r5 r6 r7'",
        "--rack 'r5 k1 k2' --table 'r4 j r6' --no-least-change",
        "--rack r3 --table 'r4 r5 r6, k1 k2 k3' --method human",
    ],
    "rummikub scan": ["table.jpg"],
    "rummikub advise": [f"{flags(TILES)} --others 9,12 --effort 1 --propose r3"],
    "rummikub hint": [f"{flags(TILES)} --grade 3", f"--rack r4 --table '{HEAP}'"],
    "rummikub wanted": ["--rack 'r1 r2 k9' --table 'b4 b5 b6'", f"--rack b1 --table '{HEAP}'"],
    "rummikub check": [
        "--table 'r1 r2 r4, k1 k2 k3'",
        "--table 'j r1 r2 r3, k1 k2 k3'",
        f"--table '{HEAP}'",
    ],
    "rummikub count": ["3", "4 --holds 3", "--rack 'r1 r2' --table 'b4 b5 b6'"],
    "rummikub study": [
        "--positions 96 --games 2 --deals 2 --exhaustive-limit 100 --human-limit 100 --workers 1"
    ],
    "ludo advise": [f"{flags(FIGURES)} --roll 6", f"{flags(FIGURES)} --roll 6 --bot heuristic"],
    "ludo risk": [flags(FIGURES), f"{flags(FIGURES)} --mover 1 --target 0,0"],
    "ludo solve": [
        f"{TINY_LUDO} --cost",
        f"{TINY_LUDO} --figures '20 / 3' --roll 3",
        f"{TINY_LUDO} --simulate 10 --against random",
    ],
    "ludo train": ["--rules madn,players=2 --games 100 --out weights.npy"],
    "ludo tables": [""],
    "ludo tables list": [""],
    "ludo tables verify": ["--samples 5"],
}

# The bodies to send to each route that needs no match. None asks with GET.
QUESTIONS = {
    "/games": [None],
    "/links": [None],
    "/shed/line": [{"deck": "5", "moves": "1 2"}],
    "/shed/solve": [{"deck": "5", "line": True}],
    "/shed/advise": [{"deck": "5"}, {"deck": "52", "effort": 1}],
    "/shed/puzzle": [{"deck": "7", "seed": 1}],
    "/rummikub/presets": [None],
    "/rummikub/solve": [TILES, TILES | {"method": "exhaustive"}],
    "/rummikub/hint": [TILES | {"grade": 3}],
    "/rummikub/wanted": [{"rack": "r1 r2 k9", "table": "b4 b5 b6"}],
    "/rummikub/check": [{"table": "r1 r2 r4, k1 k2 k3"}, {"table": "j r1 r2 r3, k1 k2 k3"}],
    "/rummikub/read": [{"rack": "r1 r1 r1", "table": "r4 r5 k9"}],
    "/rummikub/turn": [{"rack": "r3 k1", "table": "r4 r5 r6", "rows": "r3 r4 r5 r6"}],
    "/rummikub/ladder": [None],
    "/rummikub/advise": [TILES | {"effort": 1, "propose": "r3"}],
    "/rummikub/arrange": [{"table": "r1-4, k4, b4"}],
    "/rummikub/follow": [FOLLOWED, FOLLOWED | {"rounds": [[0, 12]]}],
    "/rummikub/follow/review": [FOLLOWED],
    "/ludo/presets": [None],
    "/ludo/position": [FIGURES],
    "/ludo/chances": [FIGURES],
    "/ludo/advise": [FIGURES | {"roll": 6}],
    "/ludo/risk": [FIGURES, FIGURES | {"mover": 1, "target": [0, 0]}],
}


def photo():
    draw_plainly([["r6", "r7", "r8"]]).save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def keys(value, path=""):
    """Each key with those above it, such as `.moves[].chance`."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from keys(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from keys(inner, f"{path}[]")


def command_keys():
    """Run in an empty folder."""
    Path("forfeiter.py").write_text(FORFEITER)
    Path("estimated.json").write_text(json.dumps(ESTIMATED))
    Path("table.jpg").write_bytes(photo())
    for sample in SAMPLES.glob("*.json"):
        shutil.copy(sample, sample.name)
    for command, samples in COMMANDS.items():
        for arguments in samples:
            with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as output:
                run([*command.partition(" (")[0].split(), *shlex.split(arguments), "--json"])
            output.seek(0)
            printed = output.read()
            assert printed, f"{command} {arguments} printed nothing"
            yield from (f"kibitz {command} {key}" for key in keys(json.loads(printed)))


class Recorder:
    """Asks the API, and notes the keys of each answer under its route."""

    def __init__(self, client):
        self.client, self.lines = client, set()

    def ask(self, method, route, body=None, *, status=200, note="", headers=None, **parameters):
        sent = {"content" if isinstance(body, bytes) else "json": body, "headers": headers}
        reply = self.client.request(method, route.format(**parameters), **sent)
        assert reply.status_code == status, (route, body, reply.text)
        name = " ".join(filter(None, [method, route, note]))
        self.lines |= {f"{name} {key}" for key in ["", *keys(reply.json())]}
        return reply.json()


def ask_about_a_match(api, game):
    def ask(method, route, body=None):
        return api.ask(method, route, body, note=f"({game})", match=match["id"])

    def change(action, **body):
        return ask("POST", f"/matches/{{match}}/{action}", {"revision": match["revision"], **body})

    saved = json.loads((SAMPLES / f"{game}-game-v1.json").read_text())
    match = api.ask("POST", "/matches/load", saved, note=f"({game})")
    for route in "", "/revision", "/record", "/review":
        ask("GET", f"/matches/{{match}}{route}")
    if game == "shed":
        match = ask("POST", "/matches/load", ESTIMATED)
        ask("GET", "/matches/{match}/review")
        ask("GET", "/shed/matches/{match}/advice")

    new = {key: saved[key] for key in ("game", "rules", "seed", "setup")}
    match = ask("POST", "/matches", new | {"players": ["you", "random"]})
    ask("GET", "/matches/{match}")
    match = change("moves", move=saved["moves"][0])
    match = change("advance")
    if game == "shed":
        ask("GET", "/shed/matches/{match}/advice")
        match = change("undo")
    change("end")
    return match


def ask_about_rounds(api):
    match = api.ask("POST", "/rummikub/rounds", {"players": ["you", "you"], "rounds": 2})["id"]
    api.client.post(f"/matches/{match}/end")
    api.ask("GET", "/rummikub/rounds/{match}", match=match)
    api.ask("POST", "/rummikub/rounds/{match}/next", match=match)


def ask_about_a_job(api):
    release = threading.Event()
    with mock.patch.object(AdviseQuestion, "answer", side_effect=lambda: release.wait(60)):
        hurry = {"status": 202, "note": "(202)", "headers": {"Prefer": "respond-async"}}
        job = api.ask("POST", "/shed/advise", {"deck": "5"}, **hurry)["job"]
        api.ask("GET", "/jobs/{job}", job=job, **hurry)
        api.ask("DELETE", "/jobs/{job}", job=job)
        release.set()
    api.ask("GET", "/jobs/{job}", job=job, status=404, note="(404)")


@cache
def route_keys():
    with checked_client(Access(token=AccessToken(), sites=["http://mypc.local"])) as client:
        client.headers["Authorization"] = f"Bearer {AccessToken().read()}"
        ask_every_route(api := Recorder(client))
    return {line.strip() for line in api.lines}


def ask_every_route(api):
    for route, bodies in QUESTIONS.items():
        for body in bodies:
            api.ask("GET" if body is None else "POST", route, body)
    for game in GAMES:
        match = ask_about_a_match(api, game)
    ask_about_rounds(api)
    ask_about_a_job(api)
    api.ask("POST", "/rummikub/scan", photo())
    Path(os.environ["KIBITZ_HOME"], "games", "app", f"{'0' * 12}.json").write_text("{")
    api.ask("GET", "/matches")
    api.ask("DELETE", "/matches/{match}", match=match["id"])
    api.ask("DELETE", "/links")


def pinned():
    return set(PINNED.read_text().splitlines())


def test_no_key_of_a_command_has_gone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    promised = {line for line in pinned() if line.startswith("kibitz ")}
    assert sorted(promised - set(command_keys())) == []


def test_no_key_of_a_route_has_gone():
    promised = {line for line in pinned() if not line.startswith("kibitz ")}
    assert sorted(promised - route_keys()) == []


def test_every_route_and_every_command_with_json_is_asked_here():
    paths = create_app().openapi()["paths"]
    routes = {f"{m.upper()} {path.removeprefix('/api/v1')}" for path in paths for m in paths[path]}
    assert routes == {" ".join(line.split()[:2]) for line in route_keys()}
    commands = {line[: -len(" --json")] for line in command_surface() if line.endswith(" --json")}
    assert commands == {f"kibitz {command.partition(' (')[0]}" for command in COMMANDS}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["KIBITZ_HOME"] = folder
        lines = pinned() | set(command_keys()) | route_keys()
    PINNED.write_text("".join(f"{line}\n" for line in sorted(lines)))
