from collections import Counter

import numpy as np
import pytest

from kibitz import Match, Record, arena, load_game, replay
from kibitz.arena.schedule import Schedule
from kibitz.arena.statistics import Totals
from kibitz.arena.worker import Outcomes
from tests.arena.simulation import alone, report_of

SHED = ("shed", "6")


def test_every_bot_plays_every_deal_from_every_seat():
    schedule = Schedule(bots=4, teams=alone(3), seed=1)
    places = Counter((bot, seat) for row in schedule.seatings for seat, bot in enumerate(row))
    assert places == {(bot, seat): 3 for bot in range(4) for seat in range(3)}
    assert len({schedule.seed_of(game) for game in range(24)}) == 2


@pytest.mark.parametrize(("name", "rules"), [SHED, ("ludo", "madn,players=2,figures_each=2")])
def test_the_report_counts_the_games_that_the_schedule_names(name, rules):
    game, schedule = load_game(name, rules), Schedule(2, alone(2), seed=3)
    wins = [0, 0]
    for number in range(11):
        seed = schedule.seed_of(number)
        scores = Match(game, seed, setup=game.arena_setup(seed)).finish([game.bot("random")] * 2)
        if scores[0] != scores[1]:
            wins[schedule.seating_of(number)[scores.index(max(scores))]] += 1
    report = arena.run(game, ["random", "random"], games=11, seed=3)
    assert (report.games, [bot.wins for bot in report.bots]) == (11, wins)
    assert [bot.rate for bot in report.bots] == [
        (bot.wins + bot.draws / 2) / 11 for bot in report.bots
    ]


def test_workers_do_not_change_the_result():
    run = lambda workers: arena.run(load_game(*SHED), ["best", "random"], 61, 2, workers=workers)  # noqa: E731
    assert run(1) == run(2)


def test_the_command_prints_a_table_csv_and_a_plot(kibitz, tmp_path):
    command = "arena", "shed", "--rules", 6, "--bots", "best,random,random", "--round-robin"
    ran = kibitz(*command, "--games", 30, "--plot", tmp_path / "elo.svg")
    assert "30 games" in ran.out
    assert "\x1b" not in ran.out
    assert "Win rate" in (tmp_path / "elo.svg").read_text()
    rows = [line.split(",") for line in kibitz(*command, "--games", 30, "--csv").out.splitlines()]
    assert [row[:2] for row in rows] == [["bot", "games"], ["best", "20"], *[["random", "20"]] * 2]


@pytest.mark.parametrize("rules", ["madn,players=2", "madn,players=3", "madn,teams"])
def test_a_gauntlet_is_the_first_bots_match_with_each_of_the_others(rules):
    game, rivals = load_game("ludo", f"{rules},figures_each=2"), ["simple", "random", "heuristic"]
    report = arena.run(game, ["heuristic", *rivals], 180, seed=1, gauntlet=True)
    for duel, rival in zip(report.gauntlet, rivals, strict=True):
        lineup = ["heuristic", *[rival] * (len(game.teams) - 1)]
        alone = arena.run(game, lineup, 60, seed=1).bots[0]
        assert duel == arena.Duel(rival, 60, alone.rate, alone.low, alone.high)


def test_a_gauntlet_goes_on_from_its_own_results_alone(kibitz, tmp_path):
    command = "arena", "shed", "--rules", 4, "--bots", "easy,random,medium"
    results = "--results", tmp_path / "run.jsonl"
    assert "The first bot against" in kibitz(*command, "--gauntlet", "--games", 6, *results).out
    whole = *command, "--gauntlet", "--games", 12, "--json"
    assert kibitz(*whole, *results).json == kibitz(*whole).json
    assert "another tournament" in kibitz(*command, "--round-robin", *results).err
    assert "not both" in kibitz(*command, "--round-robin", "--gauntlet").err
    assert "needs 4 games" in kibitz(*command, "--gauntlet", "--games", 3).err


def test_the_sequential_test_stops_early(kibitz):
    report = kibitz("arena", "shed", "--rules", 6, "--sprt", "0,50", "--games", 9999, "--json").json
    assert report["sprt"]["result"] == "better"
    assert report["games"] < 200


@pytest.mark.parametrize("rules", [SHED, ("ludo", "madn,figures_each=1,players=2")])
def test_saved_games_are_the_games_that_were_counted(kibitz, tmp_path, rules):
    command = (
        "arena",
        rules[0],
        "--rules",
        rules[1],
        "--bots",
        "best,random",
        "--games",
        9,
        "--json",
    )
    plain = kibitz(*command).json
    assert kibitz(*command, "--save-games", tmp_path / "all").json == plain
    kibitz(*command, "--save-games", tmp_path / "lost", "--losses-of", "Random")

    def winners(folder):
        matches = [replay(Record.load(path)) for path in (tmp_path / folder).iterdir()]
        scores = [match.game.scores(match.state) for match in matches]
        decided = [(m, s) for m, s in zip(matches, scores, strict=True) if s[0] != s[1]]
        return len(matches), Counter(m.players[s.index(max(s))] for m, s in decided)

    wins = Counter({bot["bot"]: bot["wins"] for bot in plain["bots"]})
    assert winners("all") == (9, wins)
    assert winners("lost") == (wins["best"], {"best": wins["best"]})
    assert kibitz("review", next((tmp_path / "lost").iterdir())).status == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--losses-of", "best"], "name a folder"),
        (["--losses-of", "bset", "--save-games", "games"], "did you mean 'best'"),
        (["--save-games", "file"], "cannot write"),
    ],
)
def test_games_that_could_not_be_saved_are_not_played(
    kibitz, tmp_path, monkeypatch, options, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").write_text("mine")
    ran = kibitz("arena", "shed", *options)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


def test_a_deck_file_is_rules(kibitz, tmp_path):
    (deck := tmp_path / "deck.json").write_text(
        '{"cards": ["ant", "bee"], "beats": [["bee", "ant"]]}'
    )
    assert "bee" in kibitz("arena", "shed", "--rules", deck, "--games", 2, "--json").json["rules"]


OPPOSITE = (0, 2), (1, 3)


def test_a_bot_for_each_team_sits_in_both_its_seats_and_counts_each_game_once():
    schedule = Schedule(2, OPPOSITE, seed=0)
    assert schedule.seatings == [(0, 1, 0, 1), (1, 0, 1, 0)]
    first, second = report_of(schedule, np.array([[1.0, 0, 1, 0]] * 3 + [[0, 1, 0, 1]])).bots
    assert (first.games, first.wins, first.draws, first.rate, second.rate) == (4, 3, 0, 0.75, 0.25)
    single = report_of(Schedule(2, alone(2), seed=0), np.array([[1.0, 0]] * 3 + [[0, 1]]))
    assert (first, second) == single.bots


def test_partners_each_have_the_whole_win_and_their_teams_rating():
    schedule = Schedule(4, OPPOSITE, seed=0, whole_teams=False)
    first_team = schedule.seated(range(4000)) % 2 == 0
    wins = np.random.default_rng(1).random((4000, 1)) < 0.76
    report = report_of(schedule, (first_team == wins).astype(float))
    a, b, c, d = report.bots
    assert (a.wins, a.draws, a.rate, b.rate) == (wins.sum(), 0, wins.mean(), (~wins).mean())
    assert (a.elo, b.elo) == pytest.approx((c.elo, d.elo))
    assert a.elo - b.elo == pytest.approx(400 * np.log10(a.rate / b.rate), abs=1)


def test_a_forfeit_loses_for_the_partner_too():
    schedule = Schedule(4, OPPOSITE, seed=0, whole_teams=False)
    totals = Totals(schedule, ranked=False)
    totals.add(Outcomes(range(1), np.full((1, 4), np.nan), (arena.Forfeit(0, 2, "", "", None),)))
    assert (totals.wins.tolist(), totals.forfeits.tolist()) == ([0, 1, 0, 1], [0, 0, 1, 0])


def test_places_rank_the_bots_that_never_win():
    schedule = Schedule(3, alone(3), seed=0)
    scores = 1 - schedule.seated(range(30)) / 2
    first, second, third = report_of(schedule, scores, ranked=True).bots
    assert [(bot.wins, bot.score) for bot in (first, second, third)] == [(30, 1), (0, 0.5), (0, 0)]
    assert first.elo > second.elo + 100 > third.elo + 200
    _, second, third = report_of(schedule, scores).bots
    assert second.elo == pytest.approx(third.elo)


@pytest.mark.parametrize(
    ("rules", "options", "games", "wins", "note"),
    [
        ("teams", ["simple,random"], [24] * 2, 24, "Each bot plays for a whole team"),
        ("teams", ["simple,random,simple,random"], [24] * 4, 48, "simple and simple against"),
        ("teams", ["simple,random,simple,random", "--round-robin"], [12] * 4, 24, "a whole team"),
        ("scoring=places", ["simple,random,random"], [24] * 3, 24, "A win is a first place"),
    ],
)
def test_ludo_with_partners_or_places(kibitz, rules, options, games, wins, note):
    command = "arena", "ludo", "--rules", f"madn,{rules}", "--games", 24, "--bots", *options
    bots = kibitz(*command, "--json").json["bots"]
    assert [bot["games"] for bot in bots] == games
    assert (sum(bot["wins"] for bot in bots), sum(bot["draws"] for bot in bots)) == (wins, 0)
    assert np.mean([bot["score"] for bot in bots]) == pytest.approx(0.5)
    assert note in kibitz(*command).out
