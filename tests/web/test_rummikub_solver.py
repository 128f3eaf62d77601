"""The Solver's page, as it is used at a real table."""

import json

import pytest

from tests.web.rummikub_page import (
    FOLLOWED,
    button,
    choose,
    expect,
    expect_text,
    expect_to_fit,
    follow,
    key,
    middle,
    press,
    screen,
    tiles_shown,
    visit,
)
from tests.web.walk import settle, walk

RACK = "k1 k2 k3 b10 b11 b12 o4 o9 r2 r5 r7 r13 k9 b1"
CROWDED = "k1-6, b1-6, o1-6, r1-6, k7-13, b7-13, o7-13, r7-13, kbo13, kbr12"


def players(page):
    return page.get_by_role("group", name="Players")


def test_a_new_game_comes_into_sight_and_undo_names_its_tile(phone):
    follow(phone, "r6", "r3-9")
    press(phone, "New game")
    expect(players(phone)).to_be_in_viewport()
    key(phone, "k1")
    expect(button(phone, "Undo")).to_have_attribute("title", "Entered black 1.")


def test_typing_advice_steps_and_the_next_turn(page):
    follow(page, "r6", "r3-9")
    rack, caption = page.get_by_label("Type your rack"), page.locator(".rk-caption")
    rack.fill("r6 k9 b99")
    rack.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("'b99'")
    expect(rack).to_have_value("r6 k9 b99")
    rack.fill("r6 k9 blue 9 o1")
    rack.press("Enter")
    expect(caption).to_contain_text("Wins")
    expect(page.locator(".rk-assumed")).to_contain_text("Asking Kibitz every turn")

    press(page, "Most tiles")
    page.reload()
    expect(caption).to_contain_text("3 tiles and 24 points")
    page.keyboard.press("ArrowRight")
    expect(caption).to_contain_text("Step 1 of 3")
    expect(page.locator(".rk-table .rk-marked")).to_have_text(["9", "9", "9"])
    expect(page.locator(".rk-gap")).to_have_count(3)
    press(page, "Accept")
    expect(rack).to_have_value("o1")

    page.get_by_label("Your set’s colours").fill("green, blue, yellow, red")
    expect(rack).to_have_value("yellow1")
    page.get_by_label("Type the table").fill("g1 g2 g4")
    rack.focus()
    expect(page.locator(".rk-broken")).to_have_attribute("title", "the run lacks green 3")


def test_a_real_game_is_followed_corrected_scored_and_reviewed(phone):
    follow(phone, players=["Me", "<i>Bo</i>", "Cy"])
    note = phone.locator(".rk-note")
    key(phone, RACK)
    choose(phone, "rack", "blue 10", "blue 11", "blue 12")
    press(phone, "Lay", "I played")
    expect(phone.get_by_label("I have opened")).to_be_checked()
    key(phone, "r10 r11 r12")
    expect(button(phone, "<i>Bo</i> played")).to_be_enabled()
    phone.get_by_label("Laid by").select_option("Cy")
    holdings = ["<i>Bo</i> 15, not open", "Cy 11 tiles"]
    expect(players(phone).get_by_role("button")).to_have_text(holdings)

    press(phone, "Add to meld 2")
    key(phone, "r9")
    press(phone, "Correction", "Undo")
    expect(note).to_contain_text("Took back")
    press(phone, "Correction")
    expect(players(phone).locator("[aria-current=true]")).to_contain_text("I have opened")
    press(phone, "I drew")
    key(phone, "o1 o11 o12 o13")
    expect_text(phone, "table", "b10 b11 b12, r9 r10 r11 r12, o11 o12 o13")

    press(phone, "Score the round")
    phone.get_by_label("<i>Bo</i>").fill("0")
    phone.get_by_label("Cy").fill("40")
    press(phone, "Score, and start the next round")
    expect(phone.get_by_role("table", name="Score pad")).to_contain_text("Total−57+97−40")
    press(phone, "Review round 1")
    expect(phone.locator(".review .rk-key").first).to_be_in_viewport()


def test_the_keypad_asks_about_a_doubt_before_any_advice(phone):
    follow(phone, RACK)
    key(phone, "k5 b5 o5 r5 r6 r7 r8")
    expect(phone.locator(".rk-doubtful")).to_have_count(1)
    expect(button(phone, "Advice")).to_be_disabled()
    expect_to_fit(phone, "Advice", "Next meld")
    phone.locator(".rk-question button").last.click()
    settle(phone)
    key(phone, "k6 k7 k8 k9 k2 k3 k4 k5")
    expect_text(phone, "table", "k5 b5 o5 r5, r6 r7 r8, k6 k7 k8 k9, k2 k3 k4 k5")


@pytest.mark.slow
def test_a_second_browser_loses_nothing_of_the_first(page, phone):
    follow(page, RACK)
    phone.goto(page.url)
    settle(phone)
    key(page, "r10 r11")
    key(phone, "k5")
    expect(phone.get_by_role("alert")).to_contain_text("changed elsewhere")
    key(phone, "r12")
    page.reload()
    expect_text(page, "table", "r10 r11 r12")


@pytest.mark.slow
def test_ones_own_move_is_judged_and_leaves_the_game_alone(page):
    follow(page, "r1 k13", "r2-6 j")
    choose(page, "table", "red 5")
    press(page, "Split")
    choose(page, "table", "joker as red 7")
    press(page, "Add to meld 2")
    expect_text(page, "table", "r2 r3 r4, j=r4 r5 r6")
    press(page, "Advice", "My own move")
    choose(page, "rack", "red 1")
    press(page, "Add to meld 1", "Judge my move")
    expect(page.locator(".rk-caption")).to_contain_text("Your move")
    press(page, "Edit", "Undo")
    expect_text(page, "rack", "r1 k13")


@pytest.mark.slow
def test_five_opponents_join_without_losing_the_house_rules(phone):
    follow(phone, RACK, "r10-12", rules="opening=26")
    phone.get_by_label("Rules").first.select_option("six-player")
    press(phone, "Players")
    phone.get_by_label("You first").select_option("6")
    phone.get_by_label("Player 3: name").fill("P2")
    press(phone, "Save")
    expect(phone.get_by_role("dialog").get_by_role("alert")).to_contain_text("same name")
    phone.get_by_label("Player 3: name").fill("Grandma")
    press(phone, "Save")
    expect(players(phone).get_by_role("button")).to_have_count(5)
    expect(phone.get_by_label("Points to open")).to_have_value("26")
    expect_to_fit(phone, "Advice")
    press(phone, "Advice")
    expect_to_fit(phone, "Edit", "My own move")


@pytest.mark.slow
def test_the_advice_takes_who_plays_how_and_a_limit_of_steps(page):
    follow(page, "k1 b1 r2 r6 o9 r9", "r3-5, kbo7, k9-12", players=["Me", "Ada"])
    press(page, "Advice")
    page.locator(".rk-assumed").click()
    expect(page.locator(".rk-assumed")).to_contain_text("by who they are")
    page.get_by_label("Ada is").select_option("club")
    page.get_by_label("From here I play").select_option("person")
    page.get_by_label("A move may take").select_option("2")
    press(page, "Close", "Most tiles")
    expect(page.locator(".rk-assumed")).to_have_text("Playing on your own; 2 steps at most…")
    assert 1 <= page.locator(".rk-steps li").count() <= 2


@pytest.mark.slow
def test_controls_stay_under_the_finger(phone):
    follow(phone)
    touch, caption = phone.touchscreen, phone.locator(".rk-caption")
    keys = [middle(button(phone, f"black {rank}")) for rank in range(1, 14)]
    table = middle(button(phone, "Table"))
    for spot in [*keys, table, *keys[:2], *keys[3:]]:  # the rack wraps, and a warning comes
        touch.tap(*spot)
    run = " ".join(f"k{rank}" for rank in range(4, 14))
    expect_text(phone, "rack", f"k1 k2 k3 {run}")
    expect_text(phone, "table", f"k1 k2 {run}")

    follow(phone, "k1 b1 k3 o3 b4 r4 k7 b7 o9 r9 k10 r10 b11 o11 r13", CROWDED)
    press(phone, "Advice", "Most tiles")
    forward, steps = middle(button(phone, "Step through")), phone.locator(".rk-steps li").count()
    assert steps >= 8
    for step in range(1, steps + 1):
        touch.tap(*forward)
        expect(caption).to_contain_text(f"Step {step} of {steps}")
        expect(phone.locator(".rk-table .rk-marked").last).to_be_in_viewport()
        if step == 1:  # the button has just changed its name, so it ignores a double tap
            phone.wait_for_timeout(400)


def test_what_a_release_left_in_the_browser_is_taken_over_once(page):
    rules = {"preset": "standard", "changes": {"wrap": True}}
    tiles = {"rack": [["r12", "r13"], ["r1"]], "table": [["k1", "k2", "k3"]], "opened": True}
    visit(page, "rules")
    kept = json.dumps({**tiles, "rules": rules, "goal": "tiles", "solved": True})
    page.evaluate("(kept) => { localStorage['kibitz.rummikub.solver'] = kept }", kept)
    visit(page, "solver")
    press(page, "Advice", "Accept")
    visit(page, "rules")
    visit(page, "solver")
    expect_text(page, "table", "k1 k2 k3, r12 r13 r1")
    expect(button(page, "Score")).to_be_visible()


@pytest.mark.slow
def test_a_walk_through_the_solver(phone):
    follow(phone, "k1 k2 k3 r6 r9 o9 j", "r3-5, kbo7", players=["Me", "Ada", "Bo"])
    path = f"{FOLLOWED}/{phone.url.partition('id=')[2]}"

    def check(page):
        entry = page.request.get(path).json()["entry"]
        tiles = [*entry["rack"], *(name for row in entry["rows"] for name in row["tiles"])]
        assert tiles_shown(page) == sorted(name.partition("=")[0] for name in tiles)

    # With all of the keypad's keys, the walk would do little but enter tiles.
    keys = ":is(.rk-keys > :not([data-key=k4], [data-key=j]), .rk-tab)"
    controls = f".screen button:enabled:not({keys}), dialog :is(button:enabled, select)"
    walk(phone, 1, 60, check, screen, controls=controls)
