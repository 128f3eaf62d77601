"""What users stored with a release opens in every later one. Never change a sample: add one."""

import runpy
import shutil
from pathlib import Path

import pytest

from kibitz import Record, arena, coach, load_game, ludo, replay, shed
from kibitz.core.files.formats import load_json
from kibitz.ludo.exact.table import open_table
from kibitz.ludo.learned.weights import trained_path
from kibitz.rummikub.following.game import FollowedGame
from kibitz.rummikub.following.logs import BrowserGame
from kibitz.rummikub.rounds import Rounds
from kibitz.shed.exact.solving import known_table
from kibitz.shed.learned.network import Network

SAMPLES = Path(__file__).with_name("samples")


@pytest.mark.parametrize(
    ("name", "moves", "scores"),
    [("shed", 48, (1, -1)), ("rummikub", 55, (25, -25)), ("ludo", 135, (1, 0))],
)
def test_a_saved_game(name, moves, scores):
    match = replay(Record.load(SAMPLES / f"{name}-game-v1.json"))
    assert (len(match.moves), match.mover, match.game.scores(match.state)) == (moves, None, scores)


def test_tables(home, kibitz):
    shutil.copytree(SAMPLES / "home", home, dirs_exist_ok=True)
    for game, count in ("shed", 2), ("ludo", 1):
        assert len(kibitz(game, "tables", "verify", "--json").json["tables"]) == count
    start = shed.Deck.parse("6").start()
    assert known_table(start).probe(start) == shed.Value("loss", 16)
    assert ludo.solve("madn,figures_each=1").first_player == pytest.approx(0.551657, abs=1e-6)


def test_a_ludo_table_in_squares(home):
    shutil.copytree(SAMPLES / "home-v2", home, dirs_exist_ok=True)
    table = open_table(ludo.Rules.read("madn,players=2,figures_each=1"))
    assert table.verify() <= 2 * table.tolerance <= 2e-6
    assert table.first_player == pytest.approx(0.551657, abs=1e-6)


@pytest.mark.parametrize(
    ("layout", "deck", "outcome_only"),
    [
        (1, "8", False),
        (1, "9", True),
        (1, "4-3", False),
        (2, "8", False),
        (2, "9", True),
        (2, "4-3", False),
        (2, "8/normal", False),  # from a cluster
    ],
)
def test_a_half_built_shed_table(home, kibitz, layout, deck, outcome_only):
    shutil.copytree(SAMPLES / f"checkpoints-v{layout}", home, dirs_exist_ok=True)
    options = ["--outcome-only"] * outcome_only
    assert "Going on from the last" in kibitz("shed", "tables", "build", deck, *options).err
    assert kibitz("shed", "tables", "verify", deck, "--all-entries", *options).status == 0


@pytest.mark.parametrize("layout", [1, 2])
def test_a_half_built_ludo_table(home, kibitz, layout):
    def solve():
        table = ludo.solve("madn,figures_each=1")
        assert table.verify() <= 2 * table.tolerance <= 2e-6
        assert table.first_player == pytest.approx(0.551657, abs=1e-6)
        assert kibitz("ludo", "tables", "remove", "--all").status == 0
        return table.stored.facts["sweeps"]

    from_nothing = solve()
    shutil.copytree(SAMPLES / f"checkpoints-v{layout}", home, dirs_exist_ok=True)
    assert solve() - 6 < from_nothing  # the checkpoint has six sweeps behind it


def test_arena_results(tmp_path):
    copy = Path(shutil.copy(SAMPLES / "arena-v1.jsonl", tmp_path))
    report = arena.run(load_game("shed", "5"), ["random", "random"], 6, seed=1, results=copy)
    assert [bot.wins for bot in report.bots] == [3, 3]
    assert copy.read_bytes() == (SAMPLES / "arena-v1.jsonl").read_bytes()


def test_a_gauntlets_results(tmp_path):
    copy = shutil.copy(SAMPLES / "gauntlet-v1.jsonl", tmp_path)
    report = arena.run(load_game("shed", "5"), ["random"] * 3, 8, 1, results=copy, gauntlet=True)
    assert [(bot.games, bot.wins) for bot in report.bots] == [(8, 4), (4, 2), (4, 2)]
    assert Path(copy).read_bytes() == (SAMPLES / "gauntlet-v1.jsonl").read_bytes()


def test_a_certificate():
    checker = runpy.run_path(SAMPLES.parents[2] / "certificates" / "check.py")
    assert "win" in checker["statement_proved_by"](SAMPLES / "certificate-v1.txt")


def test_an_assisted_game():
    now = FollowedGame.load(SAMPLES / "assist-v1.json").now
    assert str(now.position) == "Rack:  k2 r10 r11 r12 j (not opened)\nTable: k3 j=k4 k5"
    assert now.pad.totals == [-1, 1]


def test_an_assisted_game_with_opponents():
    game = FollowedGame.load(SAMPLES / "assist-v2.json")
    assert (game.now.pad.totals, game.now.view.rack_sizes, game.now.mover) == (
        [-14, 35, -21],
        (4, 14, 14),
        1,
    )
    assert game.followed_rounds == [1, 2]


def test_a_followed_game_whose_players_and_rules_changed():
    game = FollowedGame.load(SAMPLES / "assist-v3.json")
    now = game.now
    assert (now.pad.players, now.pad.totals) == (("Me", "East", "North"), [-2, 14, -12])
    assert (str(now.rules), now.sizes, now.mover) == ("mini-rummy,opening=40", (8,), 0)
    assert (len(now.entry.tapped), game.followed_rounds) == (2, [1, 2])


def test_the_game_that_the_solver_kept_in_the_browser():
    kept = load_json(SAMPLES / "solver-browser-v1.json")["kibitz.rummikub.solver"]
    game = BrowserGame.read(kept).game("standard,jokers=4")
    now = game.now
    assert (now.players, now.pad.totals) == (("Me", "Bo", "Cy"), [130, -90, -40])
    assert (now.view.rack_sizes, now.opened, now.mover) == ((16, 10, 15), (True, False), 1)
    assert now.entry.to_json(now.rules)["table"] == kept["table"]
    assert (now.rules.jokers, game.followed_rounds) == (4, [1, 2])


def test_a_match_of_rounds():
    match = Rounds.from_json(load_json(SAMPLES / "rummikub-match-v1.json"))
    assert match.pad.scores == ((6, -6), (4, -4))


def test_a_study_checkpoint(kibitz, tmp_path):
    copy = shutil.copy(SAMPLES / "study-v1.json", tmp_path)
    sizes = "--positions", 2, "--games", 0, "--deals", 0
    limits = "--exhaustive-limit", 100, "--human-limit", 100
    study = kibitz("rummikub", "study", *sizes, *limits, "--checkpoint", copy, "--json").json
    assert study["searches"]["by_method"]["exact"]["median_milliseconds"] == 0.1195  # as stored


def test_trained_weights():
    assert Network.load(SAMPLES / "shed-network-v1.json").linear.tolist() == [0, 1, 2, 0, 1]
    rules = ludo.Rules.read("madn,players=2,figures_each=1")
    trained_path(rules).parent.mkdir()
    shutil.copy(SAMPLES / "madn-2.v1.npy", trained_path(rules))
    advice = ludo.advise(ludo.Position("20 / 3", rules), roll=3, bot="best:weights=trained")
    assert advice.moves[0].chance == pytest.approx(0.9072, abs=1e-3)


def test_progress(kibitz):
    (journal := coach.Journal()).folder.mkdir()
    shutil.copy(SAMPLES / "progress-v1.json", journal.path)
    cards = journal.cards()
    assert {card.puzzle.game for card in cards} == {"shed", "rummikub", "ludo"}
    for card in cards:
        assert coach.attempt(card.puzzle, card.puzzle.best).is_good
        assert journal.record(card.puzzle, "solved", card.due) > card.due + 86_000
    summaries = kibitz("progress", "--json").json["by_game"]
    assert [each["results"][0]["against"] for each in summaries] == ["best", "casual", "simple"]
