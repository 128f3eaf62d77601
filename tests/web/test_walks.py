"""Seeded walks over Shed's and Ludo's pages, and the front page."""

import pytest

from tests.web.conftest import open_match
from tests.web.walk import CONTROLS, walk

pytestmark = pytest.mark.slow
STEPS = 30
FOR_GOOD = "Download|Rematch|End game|Delete|Load a game"


def shed_cards(page):
    return page.locator(".shed-felt .shed-zone").evaluate_all(
        "zones => zones.map((zone) => [...zone.querySelectorAll('b')].map((b) => b.textContent))"
    )


def ludo_figures(page):
    return page.locator(".ludo-board").get_attribute("aria-label")


def every_card_is_there_once(page):
    cards = [card for zone in shed_cards(page) for card in zone]
    assert sorted(map(int, cards)) == list(range(1, max(len(cards), 5) + 1))


def every_figure_is_there(page):
    assert page.locator(".ludo-figure").count() == 8


@pytest.mark.parametrize("address", ["explore?deck=5", "puzzles?deck=7&seed=1"])
def test_shed_alone(phone, address):
    phone.goto(f"/#/shed/{address}")
    avoid = r"\d\d cards|suits|Trumps|Tarot|joker|^Deck|Difficulty [3-5]"  # these change the cards
    walk(phone, 1, STEPS, every_card_is_there_once, shed_cards, avoid)


def test_a_game_of_shed(phone):
    open_match(phone, "shed", "5", setup="split")
    walk(phone, 2, STEPS, every_card_is_there_once, shed_cards, FOR_GOOD + "|start|Back|Clock")


@pytest.mark.parametrize("dice", ["", "real_dice"])
def test_a_game_of_ludo(phone, dice):
    phone.add_init_script("""localStorage["kibitz.ludo.game"] ??= '{"pace": "manual"}'""")
    open_match(phone, "ludo", "two-dice", seed=1, setup=f"figures=3 17 50 y / 0 30 57 y; {dice}")

    def shown(page):
        return ludo_figures(page), page.locator(".ludo-turn").inner_html().count("circle")

    avoid = FOR_GOOD + "|start|^Back|Clock|Pace"  # a replay ends with a reload
    walk(phone, 3, STEPS, every_figure_is_there, shown, avoid)


def test_ludos_editor(phone):
    phone.goto("/#/ludo/analyse?rules=madn&figures=5 20 y y / 3 30 y y")
    avoid, controls = "^Players|Figures each|Two against", f"{CONTROLS}, .ludo-figure"
    walk(phone, 4, STEPS, every_figure_is_there, ludo_figures, avoid, controls)


@pytest.mark.parametrize(
    ("address", "kept", "way_on"),
    [("", ".saved", ".game-card a"), ("shed/play", "h1", ".start"), ("ludo/play", "svg", ".start")],
)
def test_the_ways_in(phone, address, kept, way_on):
    open_match(phone, "shed", "3")
    phone.goto(f"/#/{address}")

    def leads_on(page):
        assert page.locator(way_on).first.is_enabled()

    walk(phone, 5, STEPS // 2, leads_on, lambda page: page.locator(kept).all_text_contents())
