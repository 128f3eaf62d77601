"""The keys that a release's user docs have shown stay in the answers."""

import shlex
import shutil
from pathlib import Path

import pytest

from kibitz.rummikub.vision.synthetic.scenes import draw_plainly
from tests.web.contract import checked_client

SAMPLES = Path(__file__).with_name("samples")
TILES = "--rack 'r3 k7 b9 j' --table 'r4 r5 r6, k8 k9 k10, o1 j o3'"
FIGURES = "--rules madn,players=2 --figures '5 20 y y / 3 y y y'"
SOLUTION = "tiles points kept rack table steps"

# For a command, the keys under each path: `moves.steps` is any step of any move.
PROMISED = {
    "arena shed --rules 3 --bots random,best --games 4 --workers 1": {
        "": "games",
        "bots": "bot wins rate low high",
    },
    "shed solve 5 --line": {
        "": "result distance unique position line cycle_start",
        "moves": "move result distance",
        "line": "move unique forced",
    },
    "shed prove --top 5": {
        "": "top patterns leader second from_cards weakest",
        "mixed": "leader second own_low_cards other_low_cards",
    },
    "shed advise 52 --effort 1": {"": "exact", "moves": "move estimate"},
    "shed census 10 --cycles": {
        "": "deals win draw loss close longest mean_distance distances hardest drawn groups",
        "cycles": "line size reached_by closed",
        "top_cards": "enough exceptions",
    },
    "shed survey 3..4 --workers 1": {
        "decks": "result distance winning drawing picked_up beaten threshold draw_share "
        "unique_share reached_distance reached_close"
    },
    "shed query 5 --empty-pile --unique": {
        "positions": "hand opponent talon result distance best unique"
    },
    f"rummikub solve {TILES}": {
        "": f"{SOLUTION} proven gave_up position",
        "steps": "text operations rack table",
    },
    f"rummikub advise {TILES} --others 9,12 --effort 1 --propose r3": {
        "": "me against aim hold max_steps effort others pool opponents weakest strongest hints "
        "summary notes",
        "moves": f"{SOLUTION} chance standard_error playouts score title played reason kinds "
        "proposed tied odds score_error loss",
    },
    "rummikub scan table.jpg": {
        "": "rows width height not_melds missing warnings",
        "tiles": "tile confidence alternatives doubtful row corners",
    },
    f"ludo advise {FIGURES} --roll 6": {
        "": "source exact",
        "moves": "move steps figures captures chance standard_error expected_figures "
        "expected_score risks reason",
    },
    f"ludo risk {FIGURES} --mover 1 --target 0,0": {"": "risk exact rolls later"},
    f"ludo risk {FIGURES}": {"risks.threats": "risk exact rolls later"},
    "ludo solve --rules madn,players=2,figures_each=1 --figures '20 / 3' --roll 3": {
        "": "positions tolerance first_player chance",
        "moves": "move figures chance",
    },
    "review ludo-game-v1.json": {
        "": "exact finished scoring start costliest",
        "moves": "number player roll move best choices after_roll after_move luck loss",
        "accounts": "start luck mistakes gifts result choices costliest weightiest",
    },
}


def keys_under(value, path):
    if isinstance(value, list):
        return {key for item in value for key in keys_under(item, path)}
    return keys_under(value[path[0]], path[1:]) if path else set(value)


@pytest.mark.parametrize("command", PROMISED)
def test_no_key_of_a_command_has_gone(kibitz, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLES / "ludo-game-v1.json", tmp_path)
    draw_plainly([["r6", "r7", "r8"]]).save("table.jpg")
    answer = kibitz(*shlex.split(command), "--json").json
    for path, keys in PROMISED[command].items():
        assert set(keys.split()) - keys_under(answer, path.split(".") if path else []) == set()


def test_a_program_plays_a_match_as_the_api_was_first_documented():
    with checked_client() as client:
        match = client.post("/matches", json={"game": "shed", "players": ["you", "random"]}).json()
        here = f"/matches/{match['id']}"
        move = {"move": "1", "revision": match["revision"]}
        moved = client.post(f"{here}/moves", json=move).json()
        assert client.post(f"{here}/moves", json=move).status_code == 409
        assert client.post(f"{here}/advance", json={"revision": moved["revision"]}).is_success
        assert len(client.get(f"{here}/record").json()["moves"]) == 2
        assert client.get("/matches?limit=30").json()["total"] == 1
        assert "error" in client.get("/matches/000000000000").json()
