import re

import pytest

from kibitz.rummikub import solve
from tests.rummikub.samples import any_position

expect = pytest.importorskip("playwright.sync_api").expect
LEFT_EDGE = {"x": 3, "y": 20}


def press(page, *labels):
    for label in labels:
        page.get_by_role("button", name=label, exact=True).click()


def tile(page, zone, name):
    return page.locator(f".rk-{zone}").get_by_role("button", name=name).first


def tap(page, zone, *names):
    for name in names:
        page.locator(f".rk-{zone} [aria-label='{name}']").first.click()


def expect_rows(page, zone, *rows):
    """Each row's numerals, run together."""
    texts = [re.compile(rf"^{row}[+⋮]?$") for row in rows]
    expect(page.locator(f".rk-{zone} .rk-row")).to_have_text(texts)


def deal(page, setup, players=("you", "greedy")):
    new = {"game": "rummikub", "players": players, "seed": 1, "setup": setup}
    match = page.request.post("/api/v1/matches", data=new).json()
    page.goto(f"/#/rummikub/game?id={match['id']}")


def test_turns_by_tap_drag_and_key(page):
    deal(page, "r9-12 k9 b9 k1 / k1 k5 b13")
    note = page.locator(".rk-note")
    tap(page, "rack", "red 12", "red 10")
    press(page, "New meld")
    expect(note).to_contain_text("at least 3 tiles")
    expect(page.locator(".rk-broken")).to_have_count(1)
    expect(page.get_by_role("button", name="End turn")).to_be_disabled()

    page.reload()
    tile(page, "rack", "red 11").drag_to(page.locator(".rk-broken"))
    expect_rows(page, "table", "101112")
    tap(page, "rack", "black 1")
    press(page, "Add to meld 1")
    expect(note).to_contain_text("neither one colour nor one rank")
    press(page, "Undo")
    tap(page, "rack", "red 9")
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
    expect(page.locator(".review .rk-caption")).to_contain_text("Open with 6 tiles")

    deal(page, "r10-12 k1-3 / j k5")
    press(page, "Hint")
    expect(page.locator(".rk-note")).to_contain_text("You can open")
    expect(page.locator(".rk-marked")).to_have_count(0)
    press(page, "Which?")
    expect(page.locator(".rk-rack .rk-marked")).to_have_count(6)
    press(page, "How?", "Lay it out for me", "End turn")
    scores = page.get_by_role("table", name="Scores").get_by_role("row")
    expect(scores).to_contain_text(["Score", "+35", "−35"])
    expect(page.locator(".review")).to_contain_text("No play was missed")


def test_the_rack_stays_as_organised(page):
    deal(page, "k9 b2 o5 r1 / k1 k5")
    press(page, "By number")
    tap(page, "rack", "blue 2", "orange 5")
    press(page, "Set aside")
    tile(page, "rack", "black 9").drag_to(tile(page, "rack", "red 1"), target_position=LEFT_EDGE)
    expect_rows(page, "rack", "91", "25")
    tap(page, "rack", "blue 2")
    press(page, "Lay", "Reset", "Draw")
    expect(page.locator(".move-list li")).to_have_count(2)
    page.reload()
    expect_rows(page, "rack", r"91\d+", "25")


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
    press(page, "Draw")
    expect(page.get_by_role("button", name="Show Bo’s rack")).to_be_visible()
    expect(page.locator(".rk-tile")).to_have_count(0)


def test_the_solver_by_typing(page):
    page.goto("/#/rummikub/solver")
    rack, table = page.get_by_label("Type your rack"), page.get_by_label("Type the table")
    table.fill("r3-9")
    rack.fill("r6 k9 b99")
    rack.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("'b99'")
    expect(rack).to_have_value("r6 k9 b99")
    rack.fill("r6 k9 blue 9 o1")
    rack.press("Enter")
    expect(page.locator(".rk-caption")).to_contain_text("Play 3 tiles, shedding 24 points")

    page.reload()
    expect(page.get_by_role("button", name="Step through")).to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".rk-caption")).to_contain_text("Step 1 of 3")
    expect(page.locator(".rk-table .rk-marked")).to_have_text(["9", "9", "9"])
    expect(page.locator(".rk-ghost")).to_have_count(3)
    press(page, "Accept, next turn")
    expect(rack).to_have_value("o1")
    page.get_by_label("Play with").select_option("cards")
    expect(rack).to_have_value("A♦")
    press(page, "Best move")
    expect(page.locator(".rk-stuck")).to_contain_text("These would let you play")


def test_the_solvers_table_can_be_rearranged(page):
    page.goto("/#/rummikub/solver")
    page.get_by_label("Type the table").fill("r2-6 j")
    tap(page, "table", "red 5")
    press(page, "Split")
    tap(page, "table", "joker as red 7")
    press(page, "Add to meld 2")
    expect(page.get_by_label("Type the table")).to_have_value("r2 r3 r4, j=r4 r5 r6")


def test_the_solver_follows_house_rules(page):
    page.goto("/#/rummikub/solver")
    page.get_by_label("Type your rack").fill("r12 r13 r1")
    press(page, "Best move")
    expect(page.locator(".rk-stuck")).to_contain_text("Draw")
    page.get_by_text("House rules").click()
    page.get_by_label("Runs may pass from 13 to 1").check()
    press(page, "Best move")
    expect(page.locator(".rk-caption")).to_contain_text("go out")
    page.get_by_label("I have opened").uncheck()
    press(page, "Best move")
    expect(page.locator(".rk-stuck")).to_contain_text("Draw")


def test_the_solver_by_tapping_on_a_phone(phone):
    phone.goto("/#/rummikub/solver")

    def key(*names):
        for name in names:
            phone.locator(".rk-keypad").get_by_role("button", name=name, exact=True).tap()

    key("black 4", "black 13", "blue", "blue 4")
    press(phone, "Table")
    key("red", "red 1", "red 2", "red 3", "red 4", "orange", "orange 7", "joker", "orange 9")
    expect(phone.get_by_label("Type the table")).to_have_value("r1 r2 r3 r4, o7 j=o8 o9")
    tap(phone, "rack", "black 13")
    press(phone, "Remove", "Best move")
    expect(phone.locator(".rk-caption")).to_contain_text("go out")
    expect(phone.get_by_role("button", name="Accept")).to_be_in_viewport()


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


def test_a_full_table_on_a_phone_keeps_its_tiles_large_enough_to_tap(phone):
    phone.goto("/#/rummikub/solver")
    phone.get_by_label("Type the table").fill(", ".join(f"kbor{n}, kbo{n}" for n in range(1, 14)))
    tiles = phone.locator(".rk-table .rk-tile")
    expect(tiles).to_have_count(91)
    assert min(tiles.evaluate_all("all => all.map((tile) => tile.offsetWidth)")) >= 36


def test_cards_are_called_cards(page):
    deal(page, "r10-12 k1-3 / k1 k5")
    press(page, "Draw")
    expect(page.locator(".move-list li")).to_have_count(2)
    press(page, "End game")
    page.get_by_text("drew, but could have gone out").wait_for()
    page.get_by_label("Play with").select_option("cards")
    page.get_by_text("drew, but could have gone out").click()
    expect(page.locator(".review .rk-caption")).to_contain_text("Open with 6 cards")
    expect(page.locator(".review")).not_to_contain_text("tile")

    page.goto("/#/rummikub/solver")
    page.get_by_label("Type your rack").fill("5s")
    page.get_by_label("Type the table").fill("AH 2H 4H")
    expect(page.locator(".rk-broken")).to_have_attribute("title", "the run lacks 3♥")
    press(page, "Best move")
    expect(page.get_by_role("alert")).to_contain_text("'A♥ 2♥ 4♥' is not a meld")
