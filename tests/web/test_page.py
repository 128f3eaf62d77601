"""What the page does for every game."""

import re
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.web.conftest import PHONE, serving, tab

GAMES = {"shed": "5", "rummikub": "standard", "ludo": "madn"}
DOWN = "Kibitz does not answer"


def open_match(page, game="shed", players=("you", "you"), rules=None):
    new = {"game": game, "rules": rules or GAMES[game], "players": players, "seed": 1}
    match = page.request.post("/api/v1/matches", data=new).json()
    page.goto(f"/#/{game}/game?id={match['id']}")
    expect(page.locator(".move-list")).to_be_attached()
    return match


def card(page, name):
    return page.locator(f'[data-key="card {name}"]')


def moves(page):
    return page.locator(".move-list li")


def game_count(page):
    return page.request.get("/api/v1/matches?limit=0").json()["total"]


@pytest.mark.parametrize(("game", "move"), [("shed", "2"), ("rummikub", "draw"), ("ludo", None)])
@pytest.mark.slow
def test_a_page_follows_moves_made_elsewhere(page, game, move):
    page.add_init_script("""localStorage["kibitz.ludo.game"] = '{"pace": "manual"}'""")
    match = open_match(page, game)
    path = f"/api/v1/matches/{match['id']}"
    move = move or match["board"]["moves"][0]["move"]
    page.request.post(f"{path}/moves", data={"revision": match["revision"], "move": move})
    expect(moves(page)).to_have_count(1)
    page.request.post(f"{path}/end")
    expect(page.locator(".status")).to_have_text("This game was ended")
    page.request.delete(path)
    expect(page.get_by_text("This game was deleted")).to_be_in_viewport()


def test_a_second_browser_keeps_its_place_in_the_past_and_follows_an_undo(page, phone):
    open_match(page)
    card(page, 1).click()
    phone.goto(page.url)
    phone.get_by_role("button", name="To the start").tap()
    card(page, 2).click()
    expect(moves(phone)).to_have_count(2)
    expect(phone.locator(".status")).to_have_text("The start")
    phone.get_by_role("button", name="To the end").tap()
    page.get_by_role("button", name="Undo").click()
    expect(moves(phone)).to_have_count(1)
    expect(phone.locator(".status")).to_have_text("Player 2 to play")


@pytest.mark.slow
def test_a_move_that_came_too_late_is_told_and_the_notice_goes_with_the_next(page, phone):
    match = open_match(phone)
    unchanged = {"revision": match["revision"], "plies": 0, "ended": False}
    phone.route("**/revision", lambda route: route.fulfill(json=unchanged))
    page.goto(phone.url)
    card(page, 1).click()
    expect(moves(page)).to_have_count(1)
    card(phone, 2).tap()
    expect(phone.get_by_role("alert")).to_contain_text("that was not played")
    expect(phone.get_by_role("alert")).to_be_in_viewport(ratio=0.9)
    expect(moves(phone)).to_have_count(1)
    phone.unroute("**/revision")
    card(phone, 2).tap()
    expect(moves(phone)).to_have_count(2)
    expect(phone.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.slow
def test_a_double_click_on_start_makes_one_game(page, game):
    before = game_count(page)
    page.goto(f"/#/{game}/play")
    start = page.get_by_role("button", name=re.compile("^Start"))
    start.evaluate("button => { button.click(); button.click(); }")
    expect(page).to_have_url(re.compile("/game"))
    expect(page.locator(".move-list")).to_be_attached()
    assert game_count(page) == before + 1
    expect(page.get_by_text("Rules:")).not_to_contain_text("=")


def test_the_second_half_of_a_double_click_does_not_land_on_the_new_page(page):
    page.goto("/")
    page.get_by_role("heading", level=1).click()
    open_match(page)
    card(page, 1).dispatch_event("click", {"detail": 2})
    card(page, 2).click()
    expect(moves(page)).to_have_text([re.compile("plays 2")])


def test_the_front_page_shows_every_game_and_an_ended_one_loads_as_ended(page):
    new = {"game": "shed", "rules": "3", "players": ["you", "you"]}
    for _ in range(31):
        page.request.post("/api/v1/matches", data=new)
    page.goto("/")
    page.get_by_role("button", name="Show all").click()
    expect(page.locator(".saved li")).to_have_count(game_count(page))
    page.locator(".saved a").first.click()
    expect(page.locator(".status")).to_have_text("Player 1 to play")
    page.get_by_role("button", name="End game").click()
    expect(page.locator(".status")).to_have_text("This game was ended")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    page.goto("/#/")
    page.locator("input[type=file]").set_input_files(download.value.path())
    expect(page.locator(".status")).to_have_text("This game was ended")


def test_the_refusal_of_a_file_goes_with_the_next_action(page):
    page.goto("/")
    file = {"name": "x.json", "mimeType": "application/json", "buffer": b"{}"}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_role("alert")).to_contain_text("not a saved game")
    page.get_by_text("Connect a phone").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.get_by_text("kibitz serve --host 0.0.0.0")).to_be_visible()


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.slow
def test_on_a_phone_a_bots_failure_is_in_view_and_the_game_goes_on(phone, game):
    phone.route("**/advance", lambda route: route.fulfill(status=400, json={"error": "no room"}))
    open_match(phone, game, ["random", "you"])
    expect(phone.locator(".status")).to_have_text("Paused")
    go_on = phone.get_by_role("button", name="Go on")
    expect(phone.get_by_role("alert")).to_be_in_viewport(ratio=0.9)
    expect(go_on).to_be_in_viewport(ratio=0.9)
    phone.unroute("**/advance")
    go_on.tap()
    expect(moves(phone).first).to_be_attached()
    expect(phone.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("bot_was_quicker", [False, True])
@pytest.mark.slow
def test_undo_shows_at_once_and_does_not_wait_for_the_bot(page, bot_was_quicker):
    held = {}

    def hold_the_first(route):
        if held.setdefault(route.request.url.rpartition("/")[2], route) is not route:
            route.continue_()

    page.route(re.compile("/(advance|undo)$"), hold_the_first)
    open_match(page, players=["you", "random"])
    with page.expect_request("**/advance"):
        card(page, 1).click()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".status")).to_have_text("Taking back…")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    while len(held) < 2:
        page.wait_for_timeout(10)
    if bot_was_quicker:
        assert page.request.fetch(held["advance"].request).ok
    held["undo"].continue_()
    expect(page.locator(".status")).to_have_text("Your turn")
    expect(moves(page)).to_have_count(0)
    held["advance"].abort()


@pytest.mark.slow
def test_pages_say_when_the_server_is_down_and_recover_with_it(browser, tmp_path):
    with ExitStack() as server:
        site = server.enter_context(serving(tmp_path))
        with tab(browser, site, viewport=PHONE, has_touch=True) as page:
            match = open_match(page, players=["you", "random"])
            server.close()
            card(page, 1).tap()
            expect(page.get_by_text(DOWN).first).to_be_in_viewport()
            for game in GAMES:
                page.goto(f"/#/{game}/play")
                expect(page.get_by_text(DOWN).first).to_be_in_viewport()
            page.goto(f"/#/shed/game?id={match['id']}")
            server.enter_context(serving(tmp_path, port=urlsplit(site).port))
            card(page, 1).tap()
            expect(moves(page)).to_have_count(2)
            expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.slow
def test_less_motion_leaves_the_time_to_read_each_move(browser, site):
    with tab(browser, site, pauses=True) as page:
        started = time.monotonic()
        open_match(page, "ludo", ["random", "random"])
        expect(moves(page).nth(5)).to_be_attached()
        assert time.monotonic() - started > 6 * 0.5


@pytest.mark.slow
def test_the_front_page_shows_the_link_for_a_phone_and_revokes_it(browser, tmp_path):
    with serving(tmp_path, "--allow-host", "mypc.local") as link:
        site = link.partition("?")[0]
        with tab(browser, site) as page, tab(browser, site) as guest:
            assert guest.request.get("/").status == 401
            page.goto(link)
            assert guest.request.get(link).ok
            shown = page.locator(".connect code")
            expect(shown).to_have_text(link.replace("127.0.0.1", "mypc.local"))
            expect(page.get_by_role("img", name="QR code")).to_be_visible()
            page.get_by_role("button", name="Revoke").click()
            expect(shown).not_to_contain_text(link.partition("?")[2])
            assert (page.request.get("/").status, guest.request.get("/").status) == (200, 401)
