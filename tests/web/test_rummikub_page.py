"""Playing Rummikub in the app."""

import json
from pathlib import Path

import pytest

from kibitz.rummikub import Position, advise, solve
from kibitz.rummikub.bots.seating import Plan
from kibitz.rummikub.explain.first_look import first_look
from kibitz.rummikub.explain.opponents import view_of
from tests.rummikub.samples import any_position
from tests.web.conftest import PHONE, tab
from tests.web.rummikub_page import (
    button,
    choose,
    deal,
    expect,
    expect_rows,
    expect_to_fit,
    middle,
    press,
    screen,
    tiles_shown,
    visit,
)
from tests.web.walk import settle, walk

LEFT_EDGE = {"x": 3, "y": 20}


def tile(page, zone, name):
    return page.locator(f".rk-{zone}").get_by_role("button", name=name).first


def my_turn(page, plies):
    expect(page.locator(".move-list li")).to_have_count(plies)
    expect(page.locator(".status")).to_have_text("Your turn")


def test_a_move_that_the_last_release_left_half_made_is_still_there(page):
    sample = Path(__file__).parents[1] / "promises/samples/turn-browser-v1.json"
    kept = json.loads(sample.read_text(encoding="utf-8"))
    key = page.request.post("/api/v1/matches/load", data=kept.pop("game")).json()["id"]
    kept = {name: text.replace("06cf8352a84f", key) for name, text in kept.items()}
    page.goto("/icon.svg")
    page.evaluate("kept => Object.assign(localStorage, kept)", kept)
    page.goto(f"/#/rummikub/game?id={key}")
    expect_rows(page, "table", "24")


def test_turns_by_tap_drag_and_key(page):
    deal(page, "r9-12 k9 b9 k1 / k1 k5 b13")
    note = page.locator(".rk-note")
    choose(page, "rack", "red 12", "red 10")
    press(page, "New meld")
    expect(note).to_contain_text("at least 3 tiles")
    expect(button(page, "End turn")).to_be_disabled()

    page.reload()
    tile(page, "rack", "red 11").drag_to(page.locator(".rk-broken"))
    expect_rows(page, "table", "101112")
    choose(page, "rack", "black 1")
    press(page, "Add to meld 1")
    expect(note).to_contain_text("neither one colour nor one rank")
    press(page, "Undo")
    choose(page, "rack", "red 9")
    page.route("**/rummikub/turn", lambda route: route.abort(), times=1)
    press(page, "Add to meld 1")
    expect(note).to_contain_text("worth 42")
    press(page, "End turn")

    my_turn(page, 2)
    tile(page, "rack", "black 1").focus()
    for key in "ArrowRight", "Space", "ArrowRight", "Space", "n":
        page.keyboard.press(key)
    tile(page, "table", "red 9").drag_to(page.locator(".rk-broken"))
    expect(button(page, "End turn")).to_be_enabled()
    settle(page)
    page.keyboard.press("e")
    my_turn(page, 4)
    expect_rows(page, "table", "101112", "999")
    expect_rows(page, "rack", "1")


def test_hints_lead_to_the_advice_and_the_game_to_its_scores(page):
    deal(page, "r10-12 k1-3 / j k5")
    press(page, "Hint")
    expect(page.locator(".rk-marked")).to_have_count(0)
    press(page, "Which?")
    expect(page.locator(".rk-rack .rk-marked")).to_have_count(6)
    press(page, "How?")
    expect(page.locator(".rk-assumed")).to_contain_text("Playing on your own")
    press(page, "Lay it out", "End turn")
    scores = page.get_by_role("table", name="Scores").get_by_role("row")
    expect(scores).to_contain_text(["Score", "+35", "−35"])
    expect(page.locator(".review")).to_contain_text("No decision clearly gave anything away")


def test_an_ended_game_shows_every_rack_and_its_review_the_missed_win(page):
    deal(page, "r10-12 k1-3 / k1 k5")
    press(page, "Draw")
    my_turn(page, 2)
    press(page, "End game")
    expect(page.get_by_role("table", name="Scores").locator(".rk-tile")).to_have_count(7 + 3)
    page.get_by_label("Play with").select_option("cards")
    page.get_by_text("drew, but could have gone out").click()
    expect(page.locator(".review .rk-caption")).to_contain_text("Better: Go out")
    expect(page.locator(".review .rk-bar")).to_contain_text("0 cards")


def test_no_button_changes_its_meaning_while_the_advice_loads(phone):
    deal(phone, "r1 k5 b9 / k1 k5")
    held = []
    phone.route("**/rummikub/advise", lambda route: held.append(route), times=1)
    button(phone, "Advice").click()
    expect(button(phone, "Lay it out")).to_be_disabled()
    place = middle(button(phone, "Lay it out"))
    while not held:
        phone.wait_for_timeout(20)
    held[0].continue_()
    expect(button(phone, "Draw")).to_be_enabled()
    assert middle(button(phone, "Draw")) == place


def test_a_first_look_stands_in_for_the_advice_and_is_not_swapped_halfway(phone):
    deal(phone, "r10-12 k1-3 / k1 k5")
    view = view_of(Position("r10-12 k1-3"), [2], 0)
    draft, advice = first_look(view, Plan()), advise(view, effort=1).to_json()
    job = {"job": "1", "title": "Compiling", "done": None, "note": "", "draft": draft}
    caption, held = phone.locator(".rk-caption"), []
    phone.route("**/rummikub/advise", lambda route: route.fulfill(status=202, json=job))
    phone.route("**/jobs/1", lambda route: held.append(route))
    button(phone, "Advice").click()
    expect(caption).to_contain_text("This is a first look")
    button(phone, "Step through").click()
    while not held:
        phone.wait_for_timeout(20)
    held[0].fulfill(json=advice)
    settle(phone)
    press(phone, "Next step", "Result")
    expect(caption).to_contain_text("This is a first look")
    phone.get_by_role("group", name="Moves to choose from").get_by_text("Draw").click()
    expect(caption).to_contain_text("Wins")


@pytest.mark.slow
def test_ones_own_move_is_weighed_and_the_chosen_move_outlasts_a_reload(phone):
    deal(phone, "r10-12 k1-3 / k1 k5")
    caption = phone.locator(".rk-caption")
    choose(phone, "rack", "red 10", "red 11", "red 12")
    press(phone, "New meld", "Advice")
    expect(caption).to_contain_text("Your move")
    expect(caption).to_contain_text("The first move is better")
    phone.get_by_role("group", name="Moves to choose from").get_by_text("Draw").click()
    phone.reload()
    expect(caption.locator("strong")).to_have_text("Draw")


def test_a_second_browser_follows_a_match_to_its_next_round(page, phone):
    match = deal(page, "r10-12 / j k5", rounds=2)
    visit(phone, f"game?id={match['id']}")
    press(page, "Advice", "Lay it out", "End turn")
    pad = phone.get_by_role("table", name="Score pad")
    expect(pad).to_contain_text("Total+35−35")
    expect(pad).to_be_in_viewport(ratio=1)
    press(page, "Next round")
    press(phone, "Round 2/2")
    expect(pad).to_contain_text("Total+35−35")
    press(page, "End game")
    expect(page.locator(".status")).to_contain_text("the match")


def test_a_shared_screen_shows_the_drawn_tile_and_no_rack(phone):
    deal(phone, "k1 k2 / b1 b5 / o1 o7", ["person:<b>Ada</b>", "greedy", "person:Bo"])
    press(phone, "Show <b>Ada</b>’s rack")
    expect_rows(phone, "rack", "12")
    press(phone, "Draw")
    expect(phone.locator(".status")).to_contain_text("Bo")
    expect(phone.locator(".rk-cover")).to_contain_text("<b>Ada</b> drew")
    expect(phone.locator(".rk-tile")).to_have_count(1)
    press(phone, "Hide it")
    expect(phone.locator(".rk-tile")).to_have_count(0)
    press(phone, "Show Bo’s rack")
    expect_rows(phone, "rack", "17")


@pytest.mark.slow
def test_a_guest_tries_a_move_while_waiting_and_a_watcher_sees_no_rack(page, phone, browser, site):
    new = {"game": "rummikub", "players": ["you", "guest:Bo"], "hints": False, "clock": 120}
    match = page.request.post("/api/v1/matches", data=new).json()
    path = f"/api/v1/matches/{match['id']}"
    codes = (
        match["invitations"][0]["code"],
        page.request.post(f"{path}/watch").json()["watch"]["code"],
    )
    with tab(browser, site, viewport=PHONE) as watcher:
        for each, code in zip((phone, watcher), codes, strict=True):
            each.request.post("/api/v1/invitations/accept", data={"code": code, "name": "Bo"})
        for each in page, phone, watcher:
            visit(each, f"game?id={match['id']}")
        expect(watcher.locator(".rk-cover")).to_contain_text("watching")
        expect(watcher.locator(".rk-tile")).to_have_count(0)
    press(phone, "By number")
    phone.locator(".rk-rack .rk-tile").first.click()
    press(phone, "Lay")
    expect(button(phone, "Advice")).to_have_count(0)
    with phone.expect_request(lambda sent: sent.url.endswith("/touch")) as told:
        press(page, "Draw")
    assert told.value.post_data_json["touched"]
    expect(phone.locator(".rk-table .rk-tile")).to_have_count(1)
    expect(page.locator(".rk-table .rk-tile")).to_have_count(0)


@pytest.mark.slow
def test_the_start_page_offers_five_levels_and_the_engine_and_keeps_house_rules(page):
    visit(page, "play")
    second = page.get_by_label("Player 2", exact=True)
    expect(second.locator("option")).to_contain_text(["Level 1", "Level 5", "The engine"])
    page.get_by_text("House rules").click()
    page.get_by_label("Tiles dealt").fill("3")
    press(page, "Start game")
    expect(page.get_by_role("alert")).to_contain_text("from 12 to 14")
    page.get_by_label("Tiles dealt").fill("12")
    page.get_by_label("Rules").first.select_option("cards")
    press(page, "Start game")
    expect(page.locator(".rk-rack .rk-card")).to_have_count(12)


@pytest.mark.slow
def test_the_rack_stays_as_organised(page):
    deal(page, "k9 b2 o5 r1 / k1 k5")
    press(page, "By number")
    choose(page, "rack", "blue 2", "orange 5")
    press(page, "Set aside")
    tile(page, "rack", "black 9").drag_to(tile(page, "rack", "red 1"), target_position=LEFT_EDGE)
    expect_rows(page, "rack", "91", "25")
    choose(page, "rack", "blue 2")
    press(page, "Lay", "Reset", "Draw")
    my_turn(page, 2)
    page.reload()
    expect_rows(page, "rack", r"91\d+", "25")


def test_six_players_and_a_large_rack_fit_every_phone(phone):
    deal(phone, "k1-13 b1-13 o1-7 j", ["you", *["casual"] * 5], rules="six-player", rounds=3)
    expect_to_fit(phone, "Draw", "End turn")
    press(phone, "Advice")
    expect_to_fit(phone, "Close", "Step through")


@pytest.mark.slow
def test_a_walk_through_a_game(phone):
    path = f"/api/v1/matches/{deal(phone, 'r8-13 kbo7 j k1 k2 / b10-13 k5 o2 o9')['id']}"

    def check(page):
        while (match := page.request.get(path).json())["mover"] == 1 and not match["ended"]:
            page.wait_for_timeout(20)
        expect(page.locator(".move-list li")).to_have_count(len(match["moves"]))
        position = match["board"]["position"]
        tiles = [*position["rack"], *(name for meld in position["table"] for name in meld)]
        assert tiles_shown(page) == sorted(name.partition("=")[0] for name in tiles)

    controls = ".screen button:enabled, dialog :is(button, select)"
    walk(phone, 1, 50, check, screen, avoid="Rematch", controls=controls)


FRAMES = """async (solutions) => {
  const { framesOf } = await import("/rummikub/advice/frames.js");
  const { EMPTY } = await import("/rummikub/surface/layout.js");
  return solutions.map((solution) => framesOf(EMPTY, solution));
}"""


@pytest.mark.slow
def test_each_picture_of_a_move_is_what_the_library_says(page):
    solutions = [solve(any_position(seed)).to_json() for seed in range(80)]
    visit(page, "rules")

    def real(rows):
        return [[tile for tile in row if tile["id"]] for row in rows]

    def ids(layout):
        return sorted(t["id"] for row in real(layout["rack"] + layout["table"]) for t in row)

    for solution, frames in zip(solutions, page.evaluate(FRAMES, solutions), strict=True):
        for step, frame in zip(solution["steps"], frames[1:-1], strict=True):
            layout = frame["layout"]
            assert [[t["name"] for t in row] for row in real(layout["table"])] == step["table"]
            assert sorted(t["name"] for t in real(layout["rack"])[0]) == sorted(step["rack"])
            assert len(set(frame["marked"])) == len(step["tiles"])
            assert ids(layout) == ids(frames[0]["layout"])
