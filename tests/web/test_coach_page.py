"""A learner's evening, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.coach.games import saved, shed_game
from tests.web import rummikub_page
from tests.web.conftest import button, card, moves, open_match, serving, status, tab


@pytest.fixture
def phone(browser, home):
    """With a server of its own, since progress counts every game there."""
    size = {"width": 360, "height": 600}
    with serving(home) as site, tab(browser, site, viewport=size, has_touch=True) as page:
        yield page


def link(page, name):
    return page.get_by_role("link", name=name)


@pytest.mark.slow
def test_from_the_tutor_to_the_review_to_practice_and_progress(phone, home):
    open_match(phone, "shed", "4", ("you", "best"))
    phone.get_by_label("Tutor").check()
    card(phone, "4").tap()
    button(phone, "Look again").tap()
    expect(moves(phone)).to_have_count(0)
    card(phone, "4").tap()
    button(phone, "Play it anyway").tap()
    expect(moves(phone)).to_have_count(2)
    button(phone, "End game").tap()
    link(phone, "Try your mistakes again").tap()
    card(phone, "4").tap()
    expect(phone.get_by_text("That is what you played in the game.")).to_be_visible()
    card(phone, "2").tap()
    expect(phone.get_by_text("Practice brings this back in 10 minutes.")).to_be_visible()
    button(phone, "Finish").tap()
    link(phone, "Progress").tap()
    expect(phone.get_by_text("Played too high a card")).to_be_visible()
    with phone.expect_download():
        button(phone, "Export").tap()
    button(phone, "Delete").tap()
    expect(phone.get_by_text("Played too high a card")).to_be_hidden()

    # A missed win in Rummikub is solved as soon as the rack is empty.
    rummikub_page.deal(phone, "r6 r7 / k1 k2 k3; table=r3-5")
    button(phone, "Draw").tap()
    button(phone, "Play it anyway").tap()
    expect(link(phone, "Try your mistakes again")).to_be_visible()
    saved(shed_game(), home / "games" / "newer.json")  # which leaves nothing to practise here
    phone.goto("/#/rummikub/puzzles?practice=1")
    rummikub_page.choose(phone, "rack", "red 6", "red 7")
    button(phone, "Add to meld 1").tap()
    expect(status(phone)).to_have_text("✓ Solved")


@pytest.mark.slow
def test_a_puzzles_address_brings_the_same_puzzle_and_its_clock_runs_out(phone):
    phone.clock.install()
    phone.goto("/#/ludo/puzzles?clock=1")
    expect(button(phone, "Hint")).to_be_enabled()
    offered = phone.locator(".ludo-moves").inner_text()
    phone.reload()
    expect(phone.locator(".ludo-moves")).to_have_text(offered, use_inner_text=True)
    phone.clock.run_for(61_000)
    expect(phone.get_by_role("timer")).to_have_text("Time")
    button(phone, "Solution").tap()
    expect(phone.get_by_text("The natural move")).to_be_visible()
