"""Playing Rummikub in the app."""

import pytest

from kibitz.rummikub import solve
from tests.rummikub.samples import any_position
from tests.web.rummikub_page import button, choose, deal, expect, expect_rows, press, visit

LEFT_EDGE = {"x": 3, "y": 20}


def tile(page, zone, name):
    return page.locator(f".rk-{zone}").get_by_role("button", name=name).first


def test_turns_by_tap_drag_and_key(page):
    deal(page, "r9-12 k9 b9 k1 / k1 k5 b13")
    note = page.locator(".rk-note")
    choose(page, "rack", "red 12", "red 10")
    press(page, "New meld")
    expect(note).to_contain_text("at least 3 tiles")
    expect(page.locator(".rk-broken")).to_have_count(1)
    expect(page.get_by_role("button", name="End turn")).to_be_disabled()

    page.reload()
    tile(page, "rack", "red 11").drag_to(page.locator(".rk-broken"))
    expect_rows(page, "table", "101112")
    choose(page, "rack", "black 1")
    press(page, "Add to meld 1")
    expect(note).to_contain_text("neither one colour nor one rank")
    press(page, "Undo")
    choose(page, "rack", "red 9")
    press(page, "Add to meld 1")
    expect(note).to_contain_text("worth 42")
    press(page, "End turn")

    expect(note).to_have_text("Your turn: play, or draw.")
    tile(page, "rack", "black 1").focus()
    for key in "ArrowRight", "Space", "ArrowRight", "Space", "n":
        page.keyboard.press(key)
    tile(page, "table", "red 9").drag_to(page.locator(".rk-broken"))
    expect(note).to_contain_text("You may end your turn")
    page.keyboard.press("e")
    expect(note).to_have_text("Your turn: play, or draw.")
    expect_rows(page, "table", "101112", "999")
    expect_rows(page, "rack", "1")


def test_a_game_to_its_end_with_hints_scores_and_review(page):
    deal(page, "r10-12 k1-3 / k1 k5")
    press(page, "Draw")
    expect(page.locator(".rk-rack .rk-marked")).to_have_count(1)
    press(page, "End game")
    page.get_by_text("drew, but could have gone out").click()
    expect(page.locator(".review .rk-caption")).to_contain_text("Better: Go out")
    expect(page.locator(".review .graph polyline")).to_have_count(2)

    deal(page, "r10-12 k1-3 / j k5")
    press(page, "Hint")
    expect(page.locator(".rk-note")).to_contain_text("You can open")
    expect(page.locator(".rk-marked")).to_have_count(0)
    press(page, "Which?")
    expect(page.locator(".rk-rack .rk-marked")).to_have_count(6)
    press(page, "How?", "Lay it out for me", "End turn")
    scores = page.get_by_role("table", name="Scores").get_by_role("row")
    expect(scores).to_contain_text(["Score", "+35", "−35"])
    expect(page.locator(".review")).to_contain_text("No decision clearly gave anything away")


def test_advice_on_a_phone_weighs_ones_own_move_and_is_one_tap_from_the_most(phone):
    deal(phone, "r10-12 k1-3 / k1 k5")
    caption = phone.locator(".rk-caption")
    choose(phone, "rack", "red 10", "red 11", "red 12")
    press(phone, "New meld", "Advice")
    expect(caption).to_contain_text("Your move")
    expect(phone.get_by_role("group", name="Moves")).to_contain_text("Go out100%")
    assumed = button(phone, "Good play for the win, against greedy players…")
    expect(assumed).to_be_in_viewport(ratio=1)
    press(phone, "Most tiles")
    expect(caption).to_contain_text("Open with 6 tiles")
    press(phone, "Lay it out for me", "End turn")
    expect(phone.get_by_role("table", name="Scores")).to_contain_text("+6")
    press(phone, "Review ↓")
    expect(phone.get_by_role("heading", name="Review")).to_be_in_viewport()


def test_an_estimate_is_never_shown_as_certain(page):
    page.goto("/#/rummikub/rules")
    moves = [{"chance": 1, "standard_error": error} for error in (0.01, 0)]
    winning = "async (moves) => moves.map((await import('/rummikub/words.js')).winning)"
    assert page.evaluate(winning, moves) == [">99%", "100%"]


def test_a_match_keeps_a_score_pad_and_passes_the_start_on(page):
    deal(page, "r10-12 / j k5", rounds=2)
    press(page, "Advice", "Lay it out for me", "End turn")
    pad = page.get_by_role("table", name="Score pad").get_by_role("row")
    expect(pad).to_have_text(["RoundYou ★Greedy", "1+35−35", "Total+35−35"])
    button(page, "Next round").dblclick()
    expect(page.get_by_role("heading", name="Round 2 of 2")).to_be_visible()
    expect(page.locator(".move-list li").first).to_contain_text("greedy", ignore_case=True)
    press(page, "End game")
    expect(pad).to_have_count(4)
    expect(page.get_by_role("heading", name="the match")).to_be_visible()


@pytest.mark.slow
def test_what_is_chosen_in_play_reaches_the_solver(phone):
    visit(phone, "play")
    expect(phone.get_by_label("Player 2", exact=True).locator("option").nth(5)).to_contain_text(
        "Level 5"
    )
    phone.get_by_label("Rules").first.select_option("cards")
    expect(phone.get_by_label("Play with")).to_have_value("cards")
    phone.get_by_text("House rules").tap()
    phone.get_by_label("Points to open").fill("26")
    phone.get_by_role("link", name="Solver").tap()
    phone.get_by_label("Type your rack").fill("Qh Kh Ah")
    press(phone, "Advice")
    expect(phone.locator(".rk-caption")).to_contain_text("Go out")
    phone.get_by_role("link", name="Rules").tap()
    expect(phone.get_by_role("article")).to_contain_text("free a joker")
    expect(phone.get_by_role("article")).to_contain_text("When all pass")


@pytest.mark.slow
def test_the_rack_stays_as_organised(page):
    deal(page, "k9 b2 o5 r1 / k1 k5")
    press(page, "By number")
    choose(page, "rack", "blue 2", "orange 5")
    press(page, "Set aside")
    tile(page, "rack", "black 9").drag_to(tile(page, "rack", "red 1"), target_position=LEFT_EDGE)
    expect_rows(page, "rack", "91", "25")
    choose(page, "rack", "blue 2")
    press(page, "Lay", "Reset", "Draw")
    expect(page.locator(".move-list li")).to_have_count(2)
    page.reload()
    expect_rows(page, "rack", r"91\d+", "25")


@pytest.mark.slow
def test_people_at_one_screen_do_not_see_each_others_racks(page):
    page.goto("/#/rummikub/play")
    page.get_by_label("Player 2", exact=True).select_option("you")
    page.get_by_label("Player 1: name").fill("<b>Ada</b>")
    page.get_by_label("Player 2: name").fill("Bo")
    page.get_by_text("House rules").click()
    page.get_by_label("Tiles dealt").fill("3")
    press(page, "Start game")
    expect(page.get_by_role("alert")).to_contain_text("Deal must be")
    page.get_by_label("Tiles dealt").fill("12")
    press(page, "Start game", "Show <b>Ada</b>’s rack")
    expect(page.locator(".rk-rack .rk-tile")).to_have_count(12)
    button(page, "Draw").press("Enter")
    expect(button(page, "Show Bo’s rack")).to_be_visible()
    page.keyboard.press("Enter")
    expect(button(page, "Show Bo’s rack")).to_be_visible()
    expect(page.locator(".rk-tile")).to_have_count(0)


def test_a_rack_of_55_fits_a_phone(phone):
    phone.goto("/#/rummikub/rules")
    expect(phone.get_by_role("heading", name="How to play Rummikub")).to_be_visible()
    deal(phone, "k1-13 b1-13 o1-13 r1-13 j j k1")
    tiles = phone.locator(".rk-rack .rk-tile")
    expect(tiles).to_have_count(55)
    for part in tiles.first, tiles.last, phone.get_by_role("button", name="Draw"):
        expect(part).to_be_in_viewport(ratio=1)


FRAMES = """async (solutions) => {
  const { framesOf } = await import("/rummikub/frames.js");
  const { EMPTY } = await import("/rummikub/layout.js");
  return solutions.map((solution) => framesOf(EMPTY, solution));
}"""


@pytest.mark.slow
def test_each_picture_of_a_move_is_what_the_library_says(page):
    solutions = [solve(any_position(seed)).to_json() for seed in range(80)]
    page.goto("/#/rummikub/rules")

    def real(rows):
        return [[tile for tile in row if tile["id"] > 0] for row in rows]

    def ids(layout):
        return sorted(t["id"] for row in real(layout["rack"] + layout["table"]) for t in row)

    for solution, frames in zip(solutions, page.evaluate(FRAMES, solutions), strict=True):
        for step, frame in zip(solution["steps"], frames[1:-1], strict=True):
            layout = frame["layout"]
            assert [[t["name"] for t in row] for row in real(layout["table"])] == step["table"]
            assert sorted(t["name"] for t in real(layout["rack"])[0]) == sorted(step["rack"])
            assert len(set(frame["marked"])) == len(step["tiles"])
            assert ids(layout) == ids(frames[0]["layout"])


@pytest.mark.slow
def test_cards_are_called_cards(page):
    deal(page, "r10-12 k1-3 / k1 k5")
    press(page, "Draw")
    expect(page.locator(".move-list li")).to_have_count(2)
    press(page, "End game")
    page.get_by_text("drew, but could have gone out").wait_for()
    page.get_by_label("Play with").select_option("cards")
    page.get_by_text("drew, but could have gone out").click()
    expect(page.locator(".review .rk-bar")).to_contain_text("0 cards")
    expect(page.locator(".review")).not_to_contain_text("tile")
