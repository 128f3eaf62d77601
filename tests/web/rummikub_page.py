"""Driving Rummikub's pages."""

import re

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
COLOURS = {"k": "black", "b": "blue", "o": "orange", "r": "red"}
BRIEFLY = """localStorage['kibitz.rummikub.advice'] ??= '{"effort": 1}'"""


def visit(page, path):
    page.add_init_script(BRIEFLY)
    page.goto(f"/#/rummikub/{path}")


def deal(page, setup, players=("you", "greedy"), rounds=1):
    new = {"players": players, "seed": 1, "setup": setup, "rounds": rounds}
    match = page.request.post("/api/v1/rummikub/rounds", data=new).json()
    visit(page, f"game?id={match['id']}")


def button(page, label):
    return page.get_by_role("button", name=label, exact=True)


def press(page, *labels):
    for label in labels:
        button(page, label).click()


def choose(page, zone, *names):
    for name in names:
        page.locator(f".rk-{zone} [aria-label^='{name}']").first.click()


def key(phone, tiles):
    """Tap tiles in on a phone's keypad."""
    keypad = phone.locator(".rk-keypad:visible")
    for tile in tiles.split():
        name = "joker" if tile == "j" else f"{COLOURS[tile[0]]} {tile[1:]}"
        if not button(keypad, name).is_visible():
            button(keypad, COLOURS[tile[0]]).tap()
        button(keypad, name).tap()


def type_in(page, rack, table="", opened=True):
    page.get_by_label("I have opened").set_checked(opened)
    page.get_by_label("Type the table").fill(table)
    page.get_by_label("Type your rack").fill(rack)
    expect(page.locator(".rk-rack .rk-tile").first).to_be_visible()


def expect_text(page, zone, text):
    label = {"rack": "Type your rack", "table": "Type the table"}[zone]
    expect(page.get_by_label(label)).to_have_value(text)


def expect_rows(page, zone, *rows):
    """Each row's numerals, run together."""
    texts = [re.compile(rf"^{row}[+⋮]?$") for row in rows]
    expect(page.locator(f".rk-{zone} .rk-row")).to_have_text(texts)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
