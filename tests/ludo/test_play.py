"""`kibitz play ludo`, and `kibitz review` of what it saves."""

import pytest

from kibitz import ludo
from kibitz.catalog import replay
from kibitz.core.record import Record

TWO_PEOPLE = "--players", "person:Ada,person:Bo"


@pytest.fixture
def play(kibitz, tmp_path):
    """Types lines into a game, and returns the output and the saved match."""

    def sit(*options, lines=()):
        path = tmp_path / "game.json"
        typed = "".join(f"{line}\n" for line in lines)
        ran = kibitz("play", "ludo", "--seed", 1, "--save", path, *options, stdin=typed)
        assert ran.status == 0, ran.err
        return ran.out, replay(Record.load(path)) if path.exists() else None

    return sit


@pytest.mark.parametrize(
    ("given", "lines", "rules"),
    [
        ([], [""], "english,players=2"),
        ([], ["madm", "9", "2, three_tries"], "madn,players=2,three_tries=true"),
        ([], ["4"], "english,players=2,three_sixes=true,safe_squares=true,bonus_rolls=true"),
        ([], ["options", "5, must_capture=false"], "madn,players=2,three_tries=true"),
        (["--rules", "figures_each=1"], ["two-dice"], "two-dice,players=2,figures_each=1"),
    ],
)
def test_it_asks_which_rules(play, given, lines, rules):
    out, match = play(*given, "--players", "random,random", lines=lines)
    assert "As in phone apps" in out
    assert ("A capture must be made" in out) == ("options" in lines)
    assert match.game.spec == rules


def test_a_number_that_is_not_on_the_menu_is_refused_as_such(play):
    assert "type a number from 1 to 5, not '9'" in play(lines=["9"])[0]


def test_leaving_at_the_first_question_saves_nothing(play):
    assert play()[1] is None


@pytest.mark.parametrize("rules", ["two-dice", "madn", "english,figures_each=2"])
def test_a_person_is_asked_only_when_there_is_a_choice(play, rules):
    out, match = play("--rules", rules, "--players", "you,simple", lines=["a"] * 300)
    choices = sum(state.mover == 0 and len(state.moves()) > 1 for state in match.states)
    assert out.count("your move>") == choices > 0
    assert "Winner" in out
    told = sum(line.count(" then ") + 1 for line in out.splitlines() if " rolled " in line)
    assert told == len(match.moves) + choices


def test_real_dice(play):
    lines = ["7", "hint", "2", "6", "6", "4", "hint", "3", "z", "5: 0>5", "0>5", "6 to 10"]
    out, match = play("--rules", "madn,figures_each=2", *TWO_PEOPLE, "--real-dice", lines=lines)
    assert [str(move) for move in match.moves] == [
        "2: 0>2",
        "6: 0>6",
        "6: enter",
        "4: 6>10",
    ]
    for complaint in "from 1 to 6", "what you threw", "letter, a to b", "the roll is 4", "match":
        assert complaint in out


def test_undo_takes_back_a_typed_roll_and_then_a_move(play):
    start = "--rules", "madn", "--figures", "3 9 y y / 0 y y y", *TWO_PEOPLE, "--real-dice"
    _, match = play(*start, lines=["2", "a", "undo", "5", "undo", "1", "B"])
    assert [str(move) for move in match.moves] == ["1: 9>10"]


def test_a_hint_is_exact_if_the_game_is_solved(play):
    start = "--rules", "madn,figures_each=2", "--figures", "5 20 / 3 y", *TWO_PEOPLE, "--real-dice"
    assert "exact" not in play(*start, lines=["3", "hint"])[0]
    table = ludo.solve("madn,figures_each=2")
    best = table.moves(ludo.Position("5 20 / 3 y", table.rules), 0, 3)[0]
    out, _ = play(*start, lines=["3", "hint"])
    assert "exact" in out
    assert f"b  20>23  {best.chance:.1%}  captures" in out


def test_the_others_play_on_for_places(play):
    start = "--rules", "madn,figures_each=1,scoring=places", "--figures", "39 / 39 / 5"
    lines = ["1", "hint", "2"]
    out, match = play(
        *start, "--players", "person:Ada,person:Bo,person:Cy", "--real-dice", lines=lines
    )
    assert match.game.scores(match.state) == (1, 0.5, 0)
    assert all(
        words in out for words in ("finishes first", "finishes second", "third", "Winner: Ada")
    )


def test_partners_are_shown_and_win_together(play):
    out, _ = play("--rules", "english,teams,figures_each=1", "--players", "simple,best,simple,best")
    assert "with yellow" in out
    assert "Winner: simple 1 and simple 3" in out or "Winner: best 2 and best 4" in out


def test_a_game_is_resumed_and_reviewed(play, kibitz, tmp_path):
    path = tmp_path / "game.json"
    play("--rules", "madn", "--players", "person:[red]A,random", lines=["a", "quit"])
    assert "not finished" in kibitz("review", path).out
    assert "Winner" in kibitz("play", "ludo", "--resume", path, stdin="a\n" * 300).out
    out, answer = kibitz("review", path).out, kibitz("review", path, "--json").json
    assert "([red]A)" in out
    assert f"{answer['accounts'][0]['luck']:+.1%}" in out
    assert answer["moves"][answer["costliest"][0] - 1]["best"] in out.partition("costliest")[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--players", "you"], "players must be from 2 to 6"),
        (["--players", "you,bset"], "did you mean 'best'"),
        (["--players", "best,best", "--real-dice"], "needs a person"),
        (["--players", "you,best,best", "--figures", "1 y y y / 2 y y y"], "but 2 play"),
        (["--players", "you,perfect"], "build it with `kibitz ludo solve --rules madn,players=2`"),
        (["--mover", 4], "mover"),
        (["--resume", "game.json"], "--resume takes"),
    ],
)
def test_bad_options(kibitz, options, message):
    ran = kibitz("play", "ludo", "--rules", "madn", *options)
    assert ran.status == 2
    assert message in ran.err
