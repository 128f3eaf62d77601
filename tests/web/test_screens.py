"""Every page: axe-core finds nothing, it loads only its own game, and it fits a small phone."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.conftest import button, open_match, tab
from tests.web.rummikub_page import follow
from tests.web.walk import settle

pytestmark = pytest.mark.slow

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
SIZES = [(375, 553), (390, 720), (760, 350)]
FIGURES = "3 17 22 40 / 0 30 57 y"
PAGES = {
    "shed": ["play", "explore?deck=7&moves=3", "puzzles?seed=1", "rules"],
    "ludo": [
        "play",
        f"analyse?rules=two-dice&figures={FIGURES}&roll=3 4",
        "puzzles?seed=1",
        "rules",
    ],
    "rummikub": ["play", "solver", "puzzles?seed=1", "rules"],
}
GAMES = {
    "shed": {"rules": "13"},
    "ludo": {"rules": "two-dice", "setup": f"figures={FIGURES}; real_dice"},
    "rummikub": {"rules": "standard"},
}


def faults(page):
    if not AXE.exists():
        pytest.skip("this needs axe-core: run `npm ci`")
    settle(page)
    page.evaluate(AXE.read_text(encoding="utf-8"))
    violations = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")[
        "violations"
    ]
    return [(page.url, each["id"], each["nodes"][0]["html"]) for each in violations]


@pytest.mark.parametrize("game", GAMES)
def test_a_games_pages_pass_axe_and_load_no_other_game(page, game):
    found, loaded = [], []
    page.on("request", lambda request: loaded.append(request.url))
    for address in PAGES[game]:
        page.goto(f"/#/{game}/{address}")
        found += faults(page)
    if game == "rummikub":
        follow(page)
        button(page, "Show an example").click()
        found += faults(page)
    page.emulate_media(color_scheme="dark")
    open_match(page, game, **GAMES[game])
    found += faults(page)
    button(page, "End game").click()
    expect(page.locator(".review")).to_be_visible()
    assert found + faults(page) == []
    others = "|".join(GAMES.keys() - {game})
    assert not [url for url in loaded if re.search(f"/({others})/", url)]


def test_the_front_page_and_joining_pass_axe_and_load_no_game(page, phone):
    match = open_match(page, "shed", "5", ["you", "guest:"])
    found, loaded = faults(page), []
    phone.on("request", lambda request: loaded.append(request.url))
    for address in "/", "/#/coach", "/join", match["invitations"][0]["link"]:
        phone.goto(address)
        found += faults(phone)
    assert found == []
    assert not [url for url in loaded if re.search(r"/(shed|ludo|rummikub)/.*\.(js|css)", url)]


@pytest.mark.parametrize(("width", "height"), SIZES)
def test_the_board_the_status_and_the_main_buttons_fit_a_phone(browser, site, width, height):
    def fits(page):
        settle(page)
        for part in page.locator(".stage, .status, .turn button").filter(visible=True).all():
            if not part.evaluate("part => part.closest('.ludo-moves')"):  # that list scrolls
                expect(part).to_be_in_viewport(ratio=0.99, timeout=1000)
        hidden = page.locator(".stage > *").first.evaluate("s => s.scrollHeight - s.clientHeight")
        assert hidden <= 1

    with tab(browser, site, viewport={"width": width, "height": height}, has_touch=True) as page:
        for game, new in GAMES.items():
            open_match(page, game, **new)
            fits(page)
            if game != "rummikub":
                page.goto(f"/#/{game}/{PAGES[game][1]}")
                fits(page)
