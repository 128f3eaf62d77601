"""What the page does for every game."""

import json
import re
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.web.conftest import PHONE, button, card, moves, open_match, serving, status, tab
from tests.web.walk import settle


def test_a_second_browser_follows_and_keeps_its_place_in_a_replay(page, phone):
    match = open_match(page, "shed", "5")
    card(page, 1).click()
    phone.goto(page.url)
    button(phone, "To the start").tap()
    card(page, 2).click()
    expect(status(phone)).to_have_text("The start")
    expect(moves(phone)).to_have_count(2)
    button(phone, "To the end").first.tap()
    button(page, "Undo").click()
    expect(phone.locator(".notice")).to_contain_text(re.compile("Took back .*plays 2"))
    expect(status(phone)).to_have_text("Player 2 to play")
    page.request.delete(f"/api/v1/matches/{match['id']}")
    expect(phone.get_by_role("alert")).to_contain_text("deleted")


def test_a_move_whose_answer_is_lost_is_played_once_and_one_too_late_is_told(page):
    page.route("**/events", lambda route: None)  # so that the page hears of no other move
    match = open_match(page, "shed", "5")
    page.route("**/moves", lambda route: (route.fetch(), route.abort()), times=1)
    card(page, 1).click()
    expect(moves(page)).to_have_count(1)
    expect(page.get_by_role("alert")).to_have_count(0)
    path = f"/api/v1/matches/{match['id']}"
    revision = page.request.get(path).json()["revision"]
    page.request.post(f"{path}/moves", data={"revision": revision, "move": "2"})
    card(page, 3).click()
    expect(page.get_by_role("alert")).to_contain_text("that was not done")
    expect(moves(page)).to_have_count(2)


@pytest.mark.parametrize(
    ("address", "route", "listed"),
    [("shed", "matches", "matches"), ("rummikub/solver", "rummikub/followed", "games")],
)
def test_a_start_whose_answer_is_lost_makes_one_game(page, address, route, listed):
    path, lost = f"/api/v1/{route}", []
    for game in page.request.get(f"{path}?limit=999").json()[listed]:
        page.request.delete(f"{path}/{game['id']}")

    def lose_the_first(sent):
        if sent.request.method != "POST" or lost:
            return sent.continue_()
        lost.append(sent.fetch().json()["id"])
        return sent.abort()

    page.route(f"**{path}", lose_the_first)
    page.goto(f"/#/{address}")
    if address == "shed":
        button(page, "Start game").click()
    expect(page).to_have_url(re.compile("id="))
    assert [game["id"] for game in page.request.get(path).json()[listed]] == lost


def test_a_double_tap_does_not_land_on_what_the_first_tap_brought(phone):
    # Older iPhones send a click that does not say what made it.
    phone.add_init_script("""addEventListener("click", (click) =>
        Object.defineProperty(click, "pointerType", {value: undefined}), true)""")
    phone.goto("/#/shed/explore?deck=4")
    settle(phone)
    box = button(phone, "Edit position").bounding_box()
    for _ in range(2):
        phone.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    settle(phone)
    expect(button(phone, "Done")).to_be_visible()
    expect(phone).to_have_url(re.compile("deck=4$"))


def test_the_front_page_keeps_its_place_and_takes_a_downloaded_game_back(phone):
    new = {"game": "shed", "rules": "3", "players": ["you", "you"]}
    for _ in range(40):
        phone.request.post("/api/v1/matches", data=new)
    phone.goto("/")
    button(phone, "Older").tap()
    expect(phone).to_have_url(re.compile("page=2"))
    settle(phone)
    saved = phone.locator(".saved a").nth(15)
    address = saved.get_attribute("href")
    saved.tap()
    button(phone, "End game").tap()
    expect(status(phone)).to_have_text("This game was ended")
    with phone.expect_download() as download:
        button(phone, "Download").tap()
    phone.go_back()
    expect(saved).to_be_in_viewport()
    assert saved.get_attribute("href") != address  # ending it made it the newest

    file = {"name": "x.json", "mimeType": "application/json", "buffer": b"{}"}
    phone.get_by_label("Load a game").set_input_files(file)
    expect(phone.get_by_role("alert")).to_contain_text("not a saved game")
    expect(phone.get_by_role("alert")).to_be_in_viewport(ratio=1)
    phone.get_by_label("Load a game").set_input_files(download.value.path())
    expect(status(phone)).to_have_text("This game was ended")


def test_the_choices_that_the_last_release_kept_in_the_browser_still_hold(page):
    sample = Path(__file__).parents[1] / "promises/samples/choices-browser-v1.json"
    kept = json.loads(sample.read_text(encoding="utf-8"))
    page.goto("/icon.svg")
    page.evaluate("kept => Object.assign(localStorage, kept)", kept)
    page.goto("/#/shed")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.get_by_label("Deck", exact=True)).to_have_value("5/normal")
    expect(page.get_by_label("First: name")).to_have_value("Ada")
    page.goto("/#/ludo")
    expect(page.get_by_label("Yellow", exact=True)).to_have_value("simple")
    expect(page.get_by_label("real dice")).to_be_checked()
    button(page, "Start game").click()
    expect(page.get_by_label("Pace")).to_have_value("manual")


@pytest.mark.slow
def test_a_page_comes_back_by_itself_with_the_server_and_plays_the_waiting_move(browser, tmp_path):
    with ExitStack() as server:
        site = server.enter_context(serving(tmp_path))
        with tab(browser, site, viewport=PHONE, has_touch=True) as page:
            open_match(page, "shed", "5", ["you", "random"])
            server.close()
            expect(page.get_by_role("alert")).to_contain_text("Reconnecting")
            card(page, 1).tap()
            expect(button(page, "Cancel")).to_be_in_viewport(ratio=1)
            server.enter_context(serving(tmp_path, port=urlsplit(site).port))
            expect(moves(page)).to_have_count(2)
            expect(page.get_by_text("Reconnecting")).to_have_count(0)


@pytest.mark.parametrize("options", [["--token"], ["--allow-host", "mypc.local"]])
@pytest.mark.slow
def test_the_front_page_shows_the_owners_link_and_revokes_it(browser, tmp_path, options):
    with serving(tmp_path, *options) as link:
        site, _, token = link.partition("?")
        with tab(browser, site) as page, tab(browser, site) as other:
            page.goto(link)
            other.goto(link)
            expect(page.locator(".connect")).to_contain_text(token)
            expect(page.locator(".connect")).to_contain_text("for your own devices only")
            page.get_by_role("button", name="Revoke").click()
            expect(page.locator(".connect")).not_to_contain_text(token)
            roles = [each.request.get("/api/v1/me").json()["role"] for each in (page, other)]
            assert roles == ["owner", "guest"]


@pytest.mark.slow
def test_on_a_public_server_each_browser_has_its_own_games_and_is_told_the_limits(
    browser, tmp_path
):
    with (
        serving(tmp_path, "--public") as site,
        tab(browser, site) as one,
        tab(browser, site) as two,
    ):
        one.goto("/#/shed")
        button(one, "Start game").click()
        expect(status(one)).to_have_text("Your turn")
        for page, count in (one, 1), (two, 0):
            page.goto("/")
            settle(page)
            expect(page.get_by_text("This server is shared")).to_be_visible()
            expect(page.locator(".saved li")).to_have_count(count)
            expect(page.get_by_text("Connect a phone")).to_have_count(0)
