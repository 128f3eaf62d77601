"""Ludo in a real browser. With the seed 0 the first roll is a three, or a three and a four."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.conftest import button, moves, open_match, status

CAPTURE = "5 20 -1 -1 / 3 -1 -1 -1"  # in madn, red's 20 takes yellow's 3 with a three


def figure(page, place):
    return page.locator(".ludo-figure .ludo-seat-0", has_text=re.compile(f"^{place}$"))


def target(page, place):
    return page.locator(".ludo-target", has_text=re.compile(f"^{place}$"))


def test_a_game_of_teams_from_the_form_to_its_review(page):
    page.goto("/#/ludo/rules")
    expect(page.get_by_role("link", name="Play by these rules")).to_have_count(5)
    page.get_by_role("link", name="Play by these rules").nth(1).click()
    page.get_by_label("Players").select_option("2")
    expect(page.locator(".seat")).to_have_count(2)
    expect(page.locator("option[value=perfect]")).to_have_count(0)
    page.get_by_label("Figures each").select_option("1")
    page.get_by_label("Two against two").check()
    expect(page.locator(".seat")).to_have_count(4)
    button(page, "Start game").click()
    expect(page.get_by_text("Rules: As in German homes")).to_contain_text("Two against two")
    page.get_by_label("Pace").select_option("skip")  # one figure never has a choice
    expect(page.locator(".graph")).to_have_count(2)
    expect(page.locator(".review")).to_contain_text("Each team’s winning chances")
    ends = page.locator(".ludo-review td:last-child").all_inner_texts()
    assert sorted(ends) == ["0.0%", "100.0%"]
    page.locator(".graph").first.click()
    expect(status(page)).to_contain_text("After move")


def test_advice_risk_a_capture_and_a_reload(page):
    page.emulate_media(reduced_motion="no-preference")
    open_match(page, "ludo", "madn", seed=0, setup=f"figures={CAPTURE}")
    expect(page.locator(".movable")).to_have_count(2)
    button(page, "Advice").click()
    button(page, "Risk").click()
    expect(page.locator(".advised").first).to_contain_text("Captures yellow's 3")
    expect(page.locator(".ludo-risk").first).to_contain_text("%")
    page.get_by_label("Pace").select_option("manual")
    button(page, "Roll").click()
    page.evaluate("""() => {
        window.walks = [];
        Element.prototype.animate = (frames) => walks.push(frames.transform.length);
    }""")
    figure(page, 20).click()
    expect(moves(page).first).to_contain_text("captures yellow")
    assert page.evaluate("walks") == [7, 2]  # three hops up and down, and the victim's way home
    page.reload()
    expect(page.get_by_label("Red: on 5, on 23. Yellow: all in the yard.")).to_be_visible()
    expect(button(page, "Advice")).to_have_attribute("aria-pressed", "true")


def test_two_dice_are_split_by_tapping(phone):
    open_match(phone, "ludo", "two-dice", seed=0, setup="figures=3 17 -1 -1 / 0 30 57 -1")
    figure(phone, 3).tap()
    expect(phone.locator(".ludo-target")).to_have_count(3)
    target(phone, 7).tap()
    expect(phone.locator(".ludo-target")).to_have_text(["20"])
    figure(phone, 17).tap()
    expect(moves(phone).first).to_contain_text("3→7, 17→20")


def test_real_dice_are_taken_back_one_thing_at_a_time_and_reviewed(phone):
    setup = "figures=5 20 42 43 / 3 y y y; real_dice"
    open_match(phone, "ludo", "madn,scoring=places", setup=setup)
    button(phone, "The die shows 3").tap()
    button(phone, "5 → 8").tap()
    button(phone, "The die shows 2").tap()  # yellow's only move, which plays itself
    expect(moves(phone)).to_have_count(2)
    button(phone, "The die shows 1").tap()
    button(phone, "Take back").tap()
    expect(phone.locator(".notice")).to_contain_text("Took back the roll of 1")
    expect(moves(phone)).to_have_count(2)
    button(phone, "Take back").tap()
    expect(phone.locator(".notice")).to_contain_text(re.compile("Took back .*3→5"))
    expect(moves(phone)).to_have_count(1)

    button(phone, "End game").tap()
    phone.locator(".ludo-moments button", has_text="better 20 → 23").tap()
    expect(phone.locator(".advised")).to_contain_text(["bestplace 1.", "played"])
    expect(phone.locator(".ludo-board")).to_be_in_viewport(ratio=0.9)


@pytest.mark.slow
def test_the_editor_moves_figures_keeps_mistakes_and_plays_on(page):
    page.goto(f"/#/ludo/analyse?rules=madn&figures={CAPTURE}&roll=3")
    box = page.get_by_label("Figures: ")
    expect(page.locator(".advised").first).to_contain_text("Captures yellow's 3")
    figure(page, 5).drag_to(target(page, 8))
    expect(box).to_have_value("-1 -1 8 20 / -1 -1 -1 3")
    button(page, "Red on 8").press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(box).to_have_value("-1 -1 10 20 / -1 -1 -1 3")

    box.fill("9 9 y y / 3 y y y")
    box.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Red has two figures on one square")
    expect(box).to_have_value("9 9 y y / 3 y y y")

    page.reload()
    page.locator(".advised", has_text="20 → 23").click()
    button(page, "The die shows 2").click()
    expect(page.get_by_text("Yellow cannot move: entering takes a six.")).to_be_visible()
    button(page, "Undo").click()
    page.get_by_role("link", name="Play from here").click()
    page.get_by_label("real dice").check()
    button(page, "Start game").click()
    expect(page.get_by_text("What did you throw?")).to_be_visible()
    expect(page.get_by_label("Red: on 10, on 20. Yellow: on 3.")).to_be_visible()


@pytest.mark.slow
def test_a_link_that_cannot_be_read_is_mended_and_two_figures_are_tapped_into_a_block(phone):
    phone.goto("/#/ludo/analyse?rules=english&figures=5 99 y y / 3 y y y")
    box = phone.get_by_label("Figures: ")
    expect(phone.get_by_role("alert")).to_contain_text("99")
    expect(box).to_have_value("5 99 y y / 3 y y y")
    box.fill("5 20 y y / 3 y y y")
    box.press("Enter")
    figure(phone, 5).tap()
    figure(phone, 20).tap()
    expect(box).to_have_value("-1 -1 20 20 / -1 -1 -1 3")
