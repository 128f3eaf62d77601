"""The solver's page, as it is used at a real table."""

import json

import pytest

from tests.web.rummikub_page import (
    button,
    choose,
    expect,
    expect_text,
    key,
    middle,
    press,
    type_in,
    visit,
)

CROWDED = "k1-6, b1-6, o1-6, r1-6, k7-13, b7-13, o7-13, r7-13, kbo13, kbr12"


def test_typing_advice_steps_and_the_next_turn(page):
    visit(page, "solver")
    rack, caption = page.get_by_label("Type your rack"), page.locator(".rk-caption")
    type_in(page, "r6", "r3-9")
    rack.fill("r6 k9 b99")
    rack.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("'b99'")
    expect(rack).to_have_value("r6 k9 b99")
    rack.fill("r6 k9 blue 9 o1")
    rack.press("Enter")
    expect(caption).to_contain_text("±")

    page.reload()
    expect(caption).to_contain_text("±")
    press(page, "Most tiles")
    expect(caption).to_contain_text("Play 3 tiles, shedding 24 points")
    page.keyboard.press("ArrowRight")
    expect(caption).to_contain_text("Step 1 of 3")
    expect(page.locator(".rk-table .rk-marked")).to_have_text(["9", "9", "9"])
    expect(page.locator(".rk-ghost")).to_have_count(3)
    press(page, "Accept, next turn")
    expect(rack).to_have_value("o1")
    page.get_by_label("Play with").select_option("cards")
    expect(rack).to_have_value("A♦")
    press(page, "Advice")
    expect(page.locator(".rk-hope")).to_contain_text("These would let you play")

    page.get_by_label("Type the table").fill("AH 2H 4H, 5C 6C 7C")
    expect(page.locator(".rk-broken")).to_have_attribute("title", "the run lacks 3♥")
    press(page, "Arrange")
    expect(page.get_by_role("alert")).to_contain_text("would be left over")


@pytest.mark.slow
def test_the_table_can_be_rearranged_and_ones_own_move_judged(page):
    visit(page, "solver")
    type_in(page, "r1 k13", "r2-6 j")
    choose(page, "table", "red 5")
    press(page, "Split")
    choose(page, "table", "joker as red 7")
    press(page, "Add to meld 2")
    expect_text(page, "table", "r2 r3 r4, j=r4 r5 r6")
    press(page, "Advice", "My own move", "Judge my move")
    expect(page.get_by_role("alert")).to_contain_text("has not changed")
    choose(page, "rack", "red 1")
    press(page, "Add to meld 1", "Judge my move")
    expect(page.locator(".rk-caption")).to_contain_text("Your move")
    expect_text(page, "rack", "r1 k13")


@pytest.mark.slow
def test_nobody_has_opened_at_first_or_after_clear_which_asks_and_can_be_undone(phone):
    visit(phone, "solver")
    opened, caption = phone.get_by_label("I have opened"), phone.locator(".rk-caption")
    expect(opened).to_be_in_viewport()
    key(phone, "k1 k2 k3")
    press(phone, "Advice")
    expect(caption).to_contain_text("Draw")
    opened.tap()
    expect(caption).to_contain_text("Go out")
    with phone.expect_event("dialog"):
        press(phone, "Clear")
    expect(opened).not_to_be_checked()
    phone.reload()
    press(phone, "Undo")
    expect_text(phone, "rack", "k1 k2 k3")
    expect(opened).to_be_checked()


def test_a_tap_on_the_most_holds_when_the_advice_overtakes_it(page):
    visit(page, "solver")
    type_in(page, "r2 k5 k9", "r3-5")
    held = {}
    for name in "advise", "solve":
        page.route(f"**/rummikub/{name}", lambda route, _, name=name: held.update({name: route}))
    press(page, "Advice", "Most tiles")
    while len(held) < 2:
        page.wait_for_timeout(20)
    held["advise"].continue_()
    expect(page.locator(".rk-choices button").first).to_be_visible()
    held["solve"].continue_()
    expect(page.locator(".rk-caption")).to_contain_text("The most you can play")


@pytest.mark.slow
def test_controls_stay_under_the_finger(phone):
    visit(phone, "solver")
    touch, caption = phone.touchscreen, phone.locator(".rk-caption")
    keys = [middle(button(phone, f"black {rank}")) for rank in range(1, 14)]
    table, advice = middle(button(phone, "Table")), middle(button(phone, "Advice"))
    for spot in [*keys, table, *keys[:2], *keys[3:]]:  # the rack wraps, and a warning comes
        touch.tap(*spot)
    run = " ".join(f"k{rank}" for rank in range(4, 14))
    expect_text(phone, "rack", f"k1 k2 k3 {run}")
    expect_text(phone, "table", f"k1 k2 {run}")

    type_in(phone, "k1 b1 k3 o3 b4 r4 k7 b7 o9 r9 k10 r10 b11 o11 r13", CROWDED)
    phone.evaluate("scrollTo(0, 0)")
    touch.tap(*advice)
    press(phone, "Most tiles")
    expect(caption).to_contain_text("The most you can play")
    forward, steps = middle(button(phone, "Step through")), phone.locator(".rk-steps li").count()
    assert steps >= 8
    for step in range(1, steps + 1):
        touch.tap(*forward)
        expect(caption).to_contain_text(f"Step {step} of {steps}")
        expect(phone.locator(".rk-table .rk-marked").first).to_be_in_viewport()
    phone.mouse.dblclick(*advice)  # Accept, and then not what takes its place
    expect(phone.locator(".rk-keypad")).to_be_visible()
    assert middle(button(phone.locator(".rk-keypad"), "black 1")) == keys[0]


@pytest.mark.slow
def test_the_keypad_splits_what_was_tapped_afresh_and_shows_doubt(phone):
    visit(phone, "solver")
    button(phone, "Table").tap()
    key(phone, "k5 b5 o5 r5 r6 r7 r8")
    expect_text(phone, "table", "k5 b5 o5, r5 r6 r7 r8")
    expect(phone.locator(".rk-doubtful")).to_have_accessible_name("red 5, in doubt")
    button(phone, "Move it").tap()
    key(phone, "r1 r2 r3 r4 k4 b4 o9 j o11")
    expect_text(phone, "table", "k5 b5 o5 r5, r6 r7 r8, r1 r2 r3, k4 b4 r4, o9 j=o10 o11")
    expect(phone.locator(".rk-broken, .rk-doubtful")).to_have_count(0)


@pytest.mark.slow
def test_what_the_others_lay_never_lands_on_my_rack(phone):
    visit(phone, "solver")
    key(phone, "k1 k2 k3 k9")
    press(phone, "Advice", "Draw, next turn")
    key(phone, "k13 b10 b11 b12")
    expect_text(phone, "rack", "k1 k2 k3 k9 k13")
    press(phone, "Rack")
    choose(phone, "rack", "black 1", "black 2", "black 3")
    press(phone, "Lay")
    key(phone, "b4 b5 b6")
    press(phone, "Rack")
    expect(button(phone, "Rack")).to_have_attribute("aria-pressed", "true")
    phone.reload()
    key(phone, "o1 o2 o3")
    expect_text(phone, "table", "b10 b11 b12, k1 k2 k3, b4 b5 b6, o1 o2 o3")
    expect_text(phone, "rack", "k9 k13")


def test_a_real_game_is_followed_scored_and_reviewed(phone):
    visit(phone, "solver")
    strip = phone.get_by_role("group", name="Players")
    strip.get_by_role("button").tap()
    phone.get_by_label("You first").select_option("3")
    phone.get_by_label("Player 2: name").fill("<i>Bo</i>")
    press(phone, "Save")
    key(phone, "k11 k12 k13")
    press(phone, "Drew")  # though I could have gone out
    key(phone, "k10")
    expect(strip.locator("[aria-current]")).to_contain_text("<i>Bo</i>")
    press(phone, "Drew")
    expect(strip.locator("[aria-current]")).to_contain_text("Player 3")
    key(phone, "r10 r11 r12")
    press(phone, "Advice")
    expect(strip.get_by_role("button")).to_have_text(
        ["<i>Bo</i>15 tiles, not open", "Player 311 tiles"]
    )
    press(phone, "Accept, next turn", "Score")
    phone.get_by_label("<i>Bo</i>").fill("90")
    phone.get_by_label("Player 3").fill("40")
    press(phone, "Score, and start the next round")
    expect(phone.get_by_role("table", name="Score pad")).to_contain_text("Total+130−90−40")
    press(phone, "Review")
    expect(phone.locator(".review")).to_contain_text("drew, but could have gone out")
    expect(phone.locator(".review .rk-key")).to_have_text(["Me", "<i>Bo</i>", "Player 3"])
    phone.locator(".rk-slip").first.click()
    expect(button(phone.locator(".review"), "Step through")).to_be_in_viewport()


def test_four_players_join_a_game_under_way_and_fit_the_strip_of_a_phone(phone):
    visit(phone, "solver")
    key(phone, "k9")
    press(phone, "Table")
    key(phone, "r1 r2 r3")
    expect_text(phone, "table", "r1 r2 r3")
    others = phone.get_by_role("group", name="Players").get_by_role("button")
    others.tap()
    phone.get_by_label("You first").select_option("4")
    phone.get_by_label("Player 2: name").fill("Great-grandmother")
    press(phone, "Save")
    expect(others.locator("span")).to_have_text(["14 tiles"] * 3)  # and all have opened
    for other in others.all():
        expect(other).to_be_in_viewport(ratio=0.99)


def test_what_the_first_release_left_in_the_browser_still_opens(page):
    rules = {"preset": "standard", "changes": {"wrap": True}}
    tiles = {"rack": [["r12", "r13"], ["r1"]], "table": [["k1", "k2", "k3"]], "opened": True}
    kept = json.dumps({**tiles, "rules": rules, "goal": "tiles", "solved": True})
    page.add_init_script(f"localStorage['kibitz.rummikub.solver'] ??= {json.dumps(kept)}")
    visit(page, "solver")
    expect(page.locator(".rk-caption")).to_contain_text("Go out")
    expect_text(page, "table", "k1 k2 k3")


def test_a_full_table_on_a_phone_keeps_its_tiles_large_enough_to_tap(phone):
    visit(phone, "solver")
    phone.get_by_label("Type the table").fill(", ".join(f"kbor{n}, kbo{n}" for n in range(1, 14)))
    tiles = phone.locator(".rk-table .rk-tile")
    expect(tiles).to_have_count(91)
    assert min(tiles.evaluate_all("all => all.map((tile) => tile.offsetWidth)")) >= 36
