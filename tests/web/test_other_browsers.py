"""One job of each game in Firefox and in WebKit, which is Safari's engine."""

import httpx
import pytest

from tests.web import webdriver

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=[webdriver.firefox, webdriver.webkit])
def other(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


def test_shed_is_played_with_a_hint(other, site):
    other.goto(f"{site}#/shed/play")
    other.click("button", "5 cards")
    other.click("button", "Start game")
    other.click("button", "Hint")
    other.find(".shed-badge")
    other.click(".shed-slot", "3")
    other.find(".move-list li:nth-child(2)")  # the bot's answer, which comes as an event


def test_ludo_is_analysed_on_a_board_with_colours_and_played_on(other, site):
    other.goto(f"{site}#/ludo/analyse?rules=madn&figures=5+20+y+y+/+3+y+y+y&roll=3")
    ground = other.find(".ludo-ground")
    assert other.run("return getComputedStyle(arguments[0]).fill", ground) == "rgb(247, 236, 208)"
    other.click(".ludo-figure", "5")
    other.click(".ludo-target", "8")
    other.click(".advised", "8 → 11")
    other.find(".ludo-chances", "yellow to roll")
    other.click("a", "Play from here")
    other.click("button", "Start game")
    other.find(".move-list li")


def test_rummikub_is_played_with_a_hint_and_a_draw(other, site):
    other.goto(f"{site}#/rummikub/play")
    other.click("button", "Start game")
    other.click("button", "Hint")
    other.click("button", "Draw")
    other.find(".move-list li:nth-child(2)")


def test_rummikubs_solver_takes_a_tile_and_advises(other, site):
    # With no id the Solver opens the latest game, which another test may have filled.
    game = httpx.post(f"{site}api/v1/rummikub/followed", json={}).json()
    other.goto(f"{site}#/rummikub/solver?id={game['id']}")
    other.click("button", "Show an example")
    other.find(".rk-me input:checked")
    other.click(".rk-tabs button", "Rack")
    other.click(".rk-joker-key")
    other.find(".rk-bar", "11 tiles")
    other.click("button", "Advice")
    other.click(".rk-choices button", "Most")
    other.click("button", "Accept")
    other.click("button", "Clear the tiles")
    other.find(".rk-bar", "0 points")
