"""Whole games on several phones, on a server that needs a token."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.web.conftest import PHONE, button, card, moves, open_match, serving, status, tab
from tests.web.rummikub_page import tiles_shown

pytestmark = pytest.mark.slow

COUNT_BUZZES = "window.buzzes = 0; navigator.vibrate = () => buzzes++;"


@pytest.fixture(scope="module")
def link(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("together"), "--token") as link:
        yield link


@pytest.fixture
def phones(browser, link):
    """The host's, and two that have never been here."""
    with ExitStack() as stack:
        settings = {"viewport": PHONE, "has_touch": True}
        site = link.partition("?")[0]
        pages = [stack.enter_context(tab(browser, site, **settings)) for _ in range(3)]
        pages[0].goto(link)
        yield pages


def join(guest, host, name, seat=0):
    guest.goto(host.locator(".invitation input").nth(seat).input_value())
    guest.get_by_label("Your name").fill(name)
    button(guest, "Join").tap()
    guest.locator(".move-list").wait_for(state="attached")


def test_three_phones_play_ludo_to_its_end_and_then_a_rematch(phones):
    host, bo, cy = phones
    for page in phones:  # one figure never has a choice, so the game plays itself
        page.add_init_script("""localStorage["kibitz.ludo.game"] ??= '{"pace": "skip"}'""")
    # The first two are far from home, or one of them might win before the third has joined.
    host.goto("/#/ludo/play?rules=madn,figures_each=1&figures=3 / 2 / 39")
    for colour in "Blue", "Yellow":
        host.get_by_label(colour, exact=True).select_option("guest")
    host.get_by_label("Allow hints").uncheck()
    button(host, "Start game").tap()
    expect(host.get_by_role("img", name="QR code")).to_have_count(2)
    expect(button(host, "Risk")).to_have_count(0)
    join(bo, host, "<i>Bo</i>")
    expect(host.locator(".invitation")).to_have_count(1)
    cy.goto("/join")
    cy.get_by_label("The code").fill(host.locator(".short-code").inner_text().lower())
    button(cy, "Next").tap()
    cy.get_by_label("Your name").fill("Cy")
    button(cy, "Join").tap()

    for page in phones:
        expect(status(page)).to_contain_text(re.compile("wins?$"))
        expect(page.locator(".graph")).to_have_count(2)
    expect(host.locator(".seats")).to_contain_text("<i>Bo</i>")

    for page in phones:
        page.evaluate("""localStorage["kibitz.ludo.game"] = '{"pace": "manual"}'""")
    button(cy, "Rematch").tap()
    for page in host, bo:
        button(page, "Go to the rematch").tap()
    expect(bo).to_have_url(cy.url)
    bo.goto("/")
    expect(bo.locator(".saved li")).to_have_count(2)
    expect(bo.locator(".game-card, .connect").or_(button(bo, "Delete"))).to_have_count(0)


def test_shed_with_consent_a_watcher_a_new_device_and_a_bot_for_one_who_left(phones):
    host, guest, other = phones
    guest.add_init_script(COUNT_BUZZES)
    open_match(host, "shed", "4", ["person:Ada", "guest:"], clock=120)
    join(guest, host, "Bo")
    expect(guest.get_by_role("timer")).to_contain_text(re.compile(r"1\d\d s"))
    guest.get_by_text("Rules:").tap()  # a page may buzz only once it has been touched
    expect(card(guest, 1)).to_be_disabled()
    card(host, 1).tap()
    expect(status(guest)).to_have_text("Your turn")
    assert guest.evaluate("buzzes") == 1
    guest.get_by_label("Sound and buzz").uncheck()

    for answer, left in ("Refuse", 1), ("Agree", 0):
        button(host, "Undo").tap()
        expect(host.locator(".proposal")).to_contain_text("Waiting for Bo")
        button(guest, answer).tap()
        expect(host.locator(".proposal")).to_have_count(0)
        expect(moves(host)).to_have_count(left)
    card(host, 2).tap()
    expect(status(guest)).to_have_text("Your turn")
    assert guest.evaluate("buzzes") == 1

    button(host, "Let others watch").tap()
    other.goto(host.get_by_label("To watch: link").input_value())
    button(other, "Watch").tap()
    expect(status(other)).to_have_text("Bo to play")
    expect(other.locator(".shed-slot:enabled").or_(button(other, "End game"))).to_have_count(0)

    button(guest, "Move to another device").tap()
    other.goto(guest.get_by_label("On your other device: link").input_value())
    button(other, "Join").tap()
    expect(guest.get_by_role("alert")).to_be_visible()
    card(other, 3).tap()
    expect(moves(host)).to_have_count(2)

    other.goto("about:blank")
    host.get_by_label("Give Bo’s seat to").select_option("random")
    card(host, "X").tap()
    expect(moves(host)).to_have_count(4)


def test_three_phones_play_a_round_of_rummikub_out_and_go_on_to_the_next(phones):
    host, bo, cy = phones
    match = open_match(host, "rummikub", "standard", ["person:Ada", "guest:", "guest:"], rounds=2)
    join(bo, host, "Bo")
    expect(host.locator(".invitation")).to_have_count(1)
    join(cy, host, "Cy")
    for page in phones:
        button(page, "Draw").tap()
        expect(page.locator(".rk-rack .rk-tile")).to_have_count(15)
    bo.reload()
    expect(bo.locator(".rk-rack .rk-tile")).to_have_count(15)
    assert len({tuple(tiles_shown(page)) for page in phones}) == 3

    path = f"/api/v1/matches/{match['id']}"
    match = host.request.get(path).json()
    while match["board"]["pool"]:  # each browser draws for its own seat, more quickly than by tap
        move = {"revision": match["revision"], "move": "draw"}
        match = phones[match["mover"]].request.post(f"{path}/moves", data=move).json()
    for turn in range(3):
        button(phones[(match["mover"] + turn) % 3], "Pass").tap()
    for page in phones:
        expect(page.get_by_role("table", name="Scores")).to_be_visible()

    button(cy, "Next round").tap()
    expect(status(bo)).to_have_text("Your turn")
    button(bo, "End game").tap()
    for page in host, cy:
        button(page, "Agree").tap()
    for page in phones:
        expect(status(page)).to_contain_text("the match")
