"""Shed in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.conftest import button, card, moves, status


def deck_box(page):
    return page.get_by_label("Deck", exact=True)


def test_a_game_to_its_end_with_hints_a_reload_and_a_review(page):
    page.goto("/#/shed/play")
    deck_box(page).fill("3")
    page.get_by_label("First: name").fill("<b>Ada</b>")
    page.get_by_label("Second", exact=True).select_option("person")
    button(page, "Start game").dblclick()
    card(page, 3).click()
    expect(moves(page)).to_have_count(1)
    page.reload()
    for ply in range(1, 40):
        expect(moves(page)).to_have_count(ply)
        if "You win" in status(page).inner_text():
            break
        button(page, "Hint").click()
        advice = page.get_by_text("Best is ").inner_text()
        page.get_by_role("button", name=advice.removeprefix("Best is ").rstrip(".")).click()
    expect(page.locator(".review")).to_contain_text("<b>Ada</b>")
    button(page, "Show the position before move 1").click()
    expect(status(page)).to_have_text("The start")


def test_the_explorer_keeps_its_position_in_the_address_and_survives_mistakes(page):
    page.goto("/#/shed/explore?deck=6")
    line = page.get_by_label("Moves: type or paste a line")
    expect(status(page)).to_have_text("Loss in 16")
    line.fill("1 – 4, 2")
    line.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("2 does not beat 4")
    expect(line).to_have_value("1 – 4, 2")
    line.fill("1 – 4, x.")
    line.press("Enter")
    expect(card(page, 2)).to_have_attribute("aria-label", "2: draw")
    page.reload()
    card(page, 3).press("Enter")
    expect(line).to_have_value("1 - 4, X - 3")
    button(page, "To the start").click()
    button(page, "Edit position").click()
    card(page, 5).click()
    expect(page).to_have_url(re.compile(r"deck=6&hand=5$"))

    deck_box(page).fill("6+trumps")
    expect(page.get_by_role("alert")).to_contain_text("trumps")
    button(page, "5 cards").click()
    page.get_by_text("Build a deck").click()
    page.get_by_label("High joker").check()
    expect(page).to_have_url(re.compile(r"deck=5%2Bhighjoker$"))
    button(page, "Done").click()
    button(page, "Play from here").click()
    expect(status(page)).to_have_text("Your turn")


def test_a_puzzle_shows_the_reply_that_beats_a_wrong_answer(phone):
    asked = {"deck": "9", "difficulty": 2, "seed": 1}
    puzzle = phone.request.post("/api/v1/shed/puzzle", data=asked).json()
    phone.goto("/#/shed/puzzles?deck=9&difficulty=2&seed=1")
    for move, reply in puzzle["refutations"].items():
        card(phone, move).tap()
        told = "picks up" if reply == "X" else f"answers with {reply}"
        expect(phone.get_by_role("status")).to_contain_text(f"Your opponent {told}.")
    card(phone, puzzle["solution"]).tap()
    expect(status(phone)).to_have_text("✓ Solved")


@pytest.mark.slow
def test_a_long_solve_can_be_cancelled_and_a_drawn_line_shows_where_it_repeats(phone):
    phone.goto("/#/shed/explore?deck=17")
    expect(button(phone, "Cancel")).to_be_in_viewport(ratio=1)
    button(phone, "Cancel").tap()
    expect(button(phone, "Try again")).to_be_visible()
    phone.goto("/#/shed/explore?deck=10&hand=1,2,6..8&opponent=rest")
    told = "after move 23 the position is the one it began with, with the roles swapped"
    expect(phone.get_by_text(told)).to_be_visible()
    button(phone, "Follow the best line").tap()
    expect(phone.locator("button.shed-repeats")).to_have_count(23)


@pytest.mark.slow
def test_split_and_choose_under_normal_play(phone):
    phone.goto("/#/shed/play")
    deck_box(phone).fill("3/normal")
    phone.get_by_label("Start with").select_option("split")
    phone.get_by_label("Second", exact=True).select_option("person")
    button(phone, "Start game").tap()
    expect(button(phone, "Offer this split")).to_be_disabled()
    card(phone, 1).tap()
    phone.reload()
    button(phone, "Offer this split").tap()
    button(phone, "Take the lead").tap()
    expect(phone.get_by_text("Play any card.")).to_be_visible()
    card(phone, 1).tap()
    expect(status(phone)).to_have_text("Player 2 wins")
    phone.locator("main").get_by_role("link", name="Explore").tap()
    expect(status(phone)).to_have_text("Second player has won")
