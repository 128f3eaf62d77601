"""Ludo in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from kibitz import ludo
from tests.web.conftest import serving, tab

CAPTURE = "5 20 -1 -1 / 3 -1 -1 -1"  # in madn, red's 20 takes yellow's 3 with a three


def open_game(page, rules, figures=None, players=("you", "you"), setup=""):
    """A game whose first roll is a three, or with two dice a three and a four."""
    setup += f"; figures={figures}" if figures else ""
    new = {"game": "ludo", "rules": rules, "players": players, "seed": 0, "setup": setup}
    match = page.request.post("/api/v1/matches", data=new).json()
    page.goto(f"/#/ludo/game?id={match['id']}")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def figure(page, place, seat=0):
    return page.locator(f".ludo-figure .ludo-seat-{seat}", has_text=re.compile(f"^{place}$"))


def target(page, place):
    return page.locator(".ludo-target", has_text=re.compile(f"^{place}$"))


def first_move(page):
    return page.locator(".move-list li").first


def test_a_game_from_the_form_to_its_review(page):
    def seeded(route):
        route.continue_(post_data=route.request.post_data_json | {"seed": 1})

    page.route("**/matches", seeded)
    page.goto("/#/ludo")
    expect(page.locator(".ludo-presets button").first).to_have_attribute("aria-pressed", "true")
    page.get_by_label("Players").select_option("2")
    expect(page.locator(".seat")).to_have_count(2)
    page.get_by_label("Figures each").select_option("2")
    expect(page.locator(".ludo-figure")).to_have_count(4)
    page.get_by_text("House rules").click()
    page.get_by_label("Three tries").check()
    press(page, "Start game")
    expect(page.get_by_text("Rules: As boxed in Germany")).to_contain_text("Three tries")
    page.get_by_label("Pace").select_option("skip")
    page.get_by_label("Pace").blur()

    choice, graphs = page.locator(".ludo-moves kbd"), page.locator(".graph")
    while not graphs.count():
        page.keyboard.press("1")
        choice.or_(graphs).first.wait_for()
    expect(page.locator(".status")).to_have_text(re.compile("You win|Best wins"))
    expect(graphs).to_have_count(2)
    ends = page.locator(".ludo-review td:last-child").all_inner_texts()
    assert sorted(ends) == ["0.0%", "100.0%"]
    graphs.first.click()
    expect(page.locator(".status")).to_contain_text("After move")


def test_advice_risk_a_capture_and_a_reload(page):
    open_game(page, "madn", CAPTURE)
    expect(page.locator(".movable")).to_have_count(2)
    press(page, "Advice")
    press(page, "Risk")
    expect(page.locator(".advised").first).to_contain_text("Captures yellow's 3")
    expect(page.locator(".ludo-risk").first).to_contain_text("%")
    page.get_by_label("Pace").select_option("manual")
    press(page, "Roll")
    figure(page, 20).click()
    expect(first_move(page)).to_contain_text("captures yellow")
    page.reload()
    board = "Ludo board. Red: on 5, on 23. Yellow: all in the yard."
    expect(page.get_by_label(board)).to_be_visible()
    expect(page.get_by_role("button", name="Advice")).to_have_attribute("aria-pressed", "true")


def test_a_mistake_in_the_review_leads_to_the_better_move(page):
    open_game(page, "madn", "5 20 42 43 / 3 41 42 43", setup="real_dice")
    press(page, "The die shows 3")
    press(page, "5 → 8")
    expect(first_move(page)).to_contain_text("5→8")
    press(page, "End game")
    page.locator(".ludo-moments button", has_text="better 20 → 23").click()
    expect(page.locator(".advised")).to_contain_text(["best", "played"])


@pytest.mark.slow
def test_a_figure_walks_square_by_square(page):
    page.emulate_media(reduced_motion="no-preference")
    open_game(page, "madn", CAPTURE)
    page.evaluate("""() => {
        const animate = Element.prototype.animate;
        window.walks = [];
        Element.prototype.animate = function (frames, timing) {
            walks.push(frames.length);
            return animate.call(this, frames, timing);
        };
    }""")
    expect(page.locator(".movable")).to_have_count(2)  # the die has settled
    figure(page, 20).click()
    expect(page.locator(".move-list li")).to_have_count(2)  # yellow rolls after the walk
    assert sorted(page.evaluate("walks")[:2]) == [2, 7]  # the victim glides; three hops up and down


def test_two_dice_are_split_by_tapping_on_a_phone(phone):
    open_game(phone, "two-dice", "3 17 -1 -1 / 0 30 57 -1")
    expect(phone.locator(".ludo-moves button").first).to_be_in_viewport()
    figure(phone, 3).tap()
    expect(phone.locator(".ludo-target")).to_have_count(3)
    target(phone, 7).tap()
    expect(phone.locator(".ludo-target")).to_have_text(["20"])
    target(phone, 20).tap()
    expect(first_move(phone)).to_contain_text("3→7, 17→20")


@pytest.mark.slow
def test_the_editor_moves_figures_keeps_errors_and_plays_on(page):
    page.goto(f"/#/ludo/analyse?rules=madn&figures={CAPTURE}&roll=3")
    box = page.get_by_label("Figures: ")
    expect(page.locator(".advised").first).to_contain_text("Captures yellow's 3")
    figure(page, 5).drag_to(target(page, 8))
    expect(box).to_have_value("-1 -1 8 20 / -1 -1 -1 3")
    page.get_by_role("button", name="Red on 8").press("ArrowRight")
    expect(box).to_have_value("-1 -1 9 20 / -1 -1 -1 3")

    box.fill("9 9 y y / 3 y y y")
    box.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Red has two figures on one square")
    expect(box).to_have_value("9 9 y y / 3 y y y")

    page.reload()
    page.locator(".advised", has_text="20 → 23").click()
    expect(box).to_have_value("-1 -1 9 23 / -1 -1 -1 -1")
    expect(page.locator(".ludo-chances")).to_contain_text("yellow to roll")
    press(page, "Undo")
    page.get_by_role("link", name="Play from here").click()
    page.get_by_label("real dice").check()
    press(page, "Start game")
    expect(page.get_by_text("What did you throw?")).to_be_visible()
    expect(page.get_by_label("Ludo board. Red: on 9, on 20. Yellow: on 3.")).to_be_visible()


def test_a_link_that_cannot_be_read_keeps_its_figures(phone):
    phone.goto("/#/ludo/analyse?rules=english&figures=99 y y y / y y y y")
    expect(phone.get_by_role("alert")).to_contain_text("99")
    expect(phone.get_by_label("Figures: ")).to_have_value("99 y y y / y y y y")


def test_the_rules_lead_to_each_board(phone):
    phone.goto("/#/ludo/rules")
    phone.get_by_role("link", name="Play this board").nth(1).tap()
    expect(phone.get_by_role("button", name="English")).to_have_attribute("aria-pressed", "true")


def test_a_double_click_plays_one_roll(page):
    open_game(page, "english", "5 20 -1 -1 / 5 20 -1 -1")
    move = page.locator(".ludo-moves button").first
    move.hover()
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".ludo-name.active")).to_have_text("Player 2")
    expect(move).to_be_visible()
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    press(page, "Advice")
    expect(page.locator(".advised").first).to_be_visible()
    assert not [url for url in asked if url.endswith("/moves")]


@pytest.mark.slow
def test_a_mistyped_roll_is_taken_back(phone):
    open_game(phone, "madn", "5 -1 -1 -1 / 3 -1 -1 -1", ("you", "simple"), "real_dice=0")
    for die, move, undo in (3, "5 → 8", "Take back"), (2, "5 → 7", "Undo"):
        expect(phone.get_by_text("What did you throw?")).to_be_visible()
        phone.get_by_role("button", name=f"The die shows {die}").click()
        phone.get_by_role("button", name=move).click()
        expect(first_move(phone)).to_contain_text(move.replace(" ", ""))
        expect(phone.get_by_text("What did you throw?")).to_be_visible()  # the bot has answered
        phone.get_by_role("button", name=undo).click()
        expect(phone.locator(".move-list li")).to_have_count(0)


@pytest.mark.slow
def test_real_dice_are_in_sight_and_stay_ticked(page):
    open_game(page, "madn", CAPTURE, setup="real_dice")
    press(page, "End game")
    page.get_by_role("link", name="New game").click()
    expect(page.get_by_label("real dice")).to_be_visible()
    expect(page.get_by_label("real dice")).to_be_checked()
    page.goto(f"/#/ludo/analyse?rules=madn&figures={CAPTURE}")
    page.get_by_role("link", name="Play from here").click()
    expect(page.get_by_text("From the position on the board")).to_be_visible()
    expect(page.get_by_label("real dice")).to_be_checked()


@pytest.fixture
def solved_page(browser, home):
    ludo.solve("madn,figures_each=2")
    with serving(home) as site, tab(browser, site) as page:
        yield page


@pytest.mark.slow
def test_advice_and_the_review_say_that_they_share_the_table(solved_page):
    open_game(page := solved_page, "madn,figures_each=2", "10 36 / 11 43", setup="real_dice")
    press(page, "Advice")
    press(page, "The die shows 5")
    expect(page.locator(".ludo-source")).to_contain_text("exact, from the solved table")
    page.locator(".advised", has_text="best").click()
    expect(first_move(page)).to_be_visible()
    press(page, "End game")
    expect(page.locator(".ludo-review")).to_contain_text("Exact, from the solved table")
    expect(page.get_by_text("No move gave anything away.")).to_be_visible()


def test_the_board_stays_in_sight_while_a_phone_reads_the_moves(phone):
    phone.goto("/#/ludo/analyse?rules=two-dice&figures=3 17 22 40 / 0 30 57 y&roll=3 4")
    phone.locator(".advised").last.scroll_into_view_if_needed()
    expect(phone.locator(".advised").last).to_be_in_viewport()
    expect(phone.locator(".ludo-board")).to_be_in_viewport(ratio=1)


def test_the_editor_keeps_figures_for_more_players_and_the_roll_after_undo(page):
    page.goto(f"/#/ludo/analyse?rules=madn&figures={CAPTURE}&roll=3")
    box = page.get_by_label("Figures: ")
    page.locator(".advised", has_text="20 → 23").click()
    expect(box).to_have_value("-1 -1 5 23 / -1 -1 -1 -1")
    press(page, "Undo")
    expect(page.get_by_label("The die shows 3")).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".advised")).to_have_count(2)
    page.get_by_label("Players").select_option("3")
    expect(box).to_have_value("-1 -1 5 20 / -1 -1 -1 -1 / -1 -1 -1 3")
    page.get_by_label("Figures each").select_option("2")
    expect(box).to_have_value("5 20 / -1 -1 / -1 3")


def test_two_figures_are_tapped_into_a_block(phone):
    phone.goto("/#/ludo/analyse?rules=english&figures=5 20 y y / 3 y y y")
    figure(phone, 5).tap()
    figure(phone, 20).tap()
    expect(phone.get_by_label("Figures: ")).to_have_value("-1 -1 20 20 / -1 -1 -1 3")


@pytest.mark.slow
def test_a_review_fits_a_small_phone_and_weighs_everyones_rolls(phone):
    phone.set_viewport_size({"width": 320, "height": 640})
    players = "person:Wolfeschlegelsteinhausen", "you", "you", "you"
    figures = "17 41 42 43 / 6 41 42 43 / y y y y / y y y y"
    open_game(phone, "madn", figures, players, "real_dice; mover=1")
    phone.get_by_role("button", name="The die shows 1").tap()
    phone.get_by_role("button", name="6 → 7").tap()
    expect(first_move(phone)).to_contain_text("captures red")
    press(phone, "End game")
    expect(phone.locator(".ludo-moments")).to_contain_text(re.compile("Player 2: 6 → 7−"))
    cells = phone.locator(".ludo-review :is(table, th, td)")
    assert cells.evaluate_all("all => all.every((cell) => cell.scrollWidth <= cell.clientWidth)")
    table, panel = (phone.locator(name).bounding_box() for name in (".review table", ".review"))
    assert table["x"] + table["width"] < panel["x"] + panel["width"]


def test_a_familiar_rule_set_and_teams_are_chosen_on_a_phone(phone):
    phone.goto("/#/ludo/play?rules=madn,players=2")
    phone.get_by_role("button", name="As in phone apps").tap()
    phone.get_by_text("House rules").tap()
    expect(phone.get_by_label("Another roll for a capture")).to_be_checked()
    phone.get_by_label("Two against two").tap()
    expect(phone.locator(".seat")).to_have_count(4)
    phone.get_by_role("button", name="Start game").tap()
    expect(phone.get_by_text("Rules: As in phone apps")).to_contain_text("Two against two")
    expect(phone.locator(".ludo-standings")).to_contain_text("against")


def test_the_others_play_on_for_places(page):
    rules = "madn,figures_each=1,scoring=places"
    open_game(page, rules, "5 / 39 / 39", ("you",) * 3, "real_dice; mover=1")
    for standings in "1st Player 2", "1st Player 22nd Player 33rd Player 1":
        press(page, "The die shows 1")
        press(page, "39 → 40")
        expect(page.locator(".ludo-standings")).to_have_text(standings)
    ends = page.locator(".ludo-review td:last-child")
    expect(ends).to_have_text(["0.000", "1.000", "0.500"])


@pytest.mark.slow
def test_perfect_says_how_to_build_its_table(page):
    page.goto("/#/ludo/play?rules=english,players=2,figures_each=2")
    page.get_by_label("Yellow", exact=True).select_option("perfect")
    press(page, "Start game")
    expect(page.get_by_role("alert")).to_contain_text("kibitz ludo solve --rules english")
