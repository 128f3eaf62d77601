"""Driving Rummikub's pages."""

import re

import pytest

from tests.web.walk import settle

expect = pytest.importorskip("playwright.sync_api").expect
COLOURS = {"k": "black", "b": "blue", "o": "orange", "r": "red"}
BRIEFLY = """localStorage['kibitz.rummikub.advice'] ??= '{"effort": 1}'"""
FOLLOWED = "/api/v1/rummikub/followed"
SIZES = [(375, 553), (390, 720), (760, 350)]


def visit(page, path):
    page.add_init_script(BRIEFLY)
    page.goto(f"/#/rummikub/{path}")
    settle(page)


def deal(page, setup, players=("you", "greedy"), **more):
    new = {"game": "rummikub", "players": players, "seed": 1, "setup": setup, "pace": 0, **more}
    match = page.request.post("/api/v1/matches", data=new).json()
    visit(page, f"game?id={match['id']}")
    return match


def follow(page, rack="", table="", **new):
    """Open the Solver on a new game, in which a player with a table before them has opened."""
    game = page.request.post(FOLLOWED, data=new).json()
    changes = [{"do": "enter", "rack": rack, "table": table}, {"do": "correct"}] if rack else []
    for change in changes + [{"do": "seats", "opened": True}] * bool(table):
        asked = {"revision": game["revision"], "change": change}
        game = page.request.post(f"{FOLLOWED}/{game['id']}/changes", data=asked).json()
    visit(page, f"solver?id={game['id']}")


def button(page, label):
    return page.get_by_role("button", name=label, exact=True)


def press(page, *labels):
    for label in labels:
        button(page, label).click()
        settle(getattr(page, "page", page))


def choose(page, zone, *names):
    for name in names:
        page.locator(f".rk-{zone}").get_by_label(re.compile(rf"^{name}\b")).first.click()


def key(page, tiles):
    """Tap tiles in on the keypad, without waiting for the server in between."""
    keypad = page.locator(".rk-keypad")
    for tile in tiles.split():
        name = "joker" if tile == "j" else f"{COLOURS[tile[0]]} {tile[1:]}"
        if not button(keypad, name).is_visible():
            button(keypad, COLOURS[tile[0]]).click()
        button(keypad, name).click()
    settle(page)


def expect_text(page, zone, text):
    label = {"rack": "Type your rack", "table": "Type the table"}[zone]
    expect(page.get_by_label(label)).to_have_value(text)


def expect_rows(page, zone, *rows):
    """Each row's numerals, run together."""
    texts = [re.compile(rf"^{row}[+⋮]?$") for row in rows]
    expect(page.locator(f".stage .rk-{zone} .rk-row")).to_have_text(texts)


def expect_to_fit(page, *labels):
    """At each phone's size, the table, the rack, the players and these buttons are in sight."""
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
        for part in page.locator(".rk-table, .rk-rack, .rk-player").all():
            expect(part).to_be_in_viewport(ratio=0.98)
        for label in labels:
            expect(button(page, label)).to_be_in_viewport(ratio=0.98)
        names = page.locator(".rk-player strong span")
        assert names.evaluate_all("all => all.every((n) => n.scrollWidth <= n.clientWidth)")


def tiles_shown(page):
    """The rack's tiles and the table's, by the server's names."""
    keys = page.locator(".stage .rk-surface .rk-tile[data-key]")
    return sorted(keys.evaluate_all("all => all.map((tile) => tile.dataset.key.split('.')[0])"))


def screen(page):
    """All that the screen says, but for what a reload may forget: the selection and *Undo*."""
    rows = page.locator(".stage .rk-row, .rk-player, .rk-caption").all_inner_texts()
    return [re.sub(r"[\s+⋮]", "", row) for row in rows], page.locator(
        ".turn .primary"
    ).all_inner_texts()


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
