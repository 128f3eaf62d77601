import re

import pytest
from playwright.sync_api import expect


def card(page, name):
    return page.locator(f'[data-key="card {name}"]')


def test_a_game_to_its_end_with_hints_a_reload_and_a_review(page):
    page.goto("/#/shed/play")
    page.get_by_label("Deck", exact=True).fill("4")
    page.get_by_label("First: name").fill("<b>Ada</b>")
    page.get_by_label("Second", exact=True).select_option("best")
    page.get_by_role("button", name="Start").click()
    status = page.locator(".status")
    for turn in range(9):  # four cards are a win in 8
        expect(page.locator(".move-list li")).to_have_count(2 * turn)
        if turn == 2:
            page.reload()
        if status.inner_text() != "<b>Ada</b> to play":
            break
        page.get_by_role("button", name="Hint").click()
        advice = page.get_by_text("Best is ").inner_text()
        page.get_by_role("button", name=advice.removeprefix("Best is ").rstrip(".")).dblclick()
    expect(status).to_have_text("<b>Ada</b> wins")
    expect(page.locator(".review table, .review p")).not_to_contain_text("Ada")
    page.keyboard.press("ArrowLeft")
    expect(status).to_have_text(f"After move {2 * turn - 1} of {2 * turn}")

    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    page.goto("/#/")
    page.locator("input[type=file]").set_input_files(download.value.path())
    expect(status).to_have_text("<b>Ada</b> wins")


@pytest.mark.slow
def test_the_explorer_keeps_its_position_in_the_address(page):
    page.goto("/#/shed/explore?deck=6")
    moves = page.get_by_label("Moves: type or paste a line")
    expect(page.locator(".status")).to_have_text("Loss in 16")
    moves.fill("1 – 4, 2")
    moves.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("2 does not beat 4")
    expect(moves).to_have_value("1 – 4, 2")
    moves.fill("1 – 4, x.")
    moves.press("Enter")
    expect(card(page, 2)).to_have_attribute("aria-label", "2: draw")
    page.reload()
    card(page, 3).press("Enter")
    expect(moves).to_have_value("1 - 4, X - 3")
    page.get_by_role("button", name="To the start").click()
    page.get_by_role("button", name="Edit position").click()
    card(page, 5).click()
    expect(page).to_have_url(re.compile(r"deck=6&hand=5$"))


def test_a_puzzle_on_a_phone(phone):
    asked = {"deck": "7", "difficulty": 2, "seed": 1}
    puzzle = phone.request.post("/api/v1/shed/puzzle", data=asked).json()
    phone.goto("/#/shed/puzzles?deck=7&difficulty=2&seed=1")
    card(phone, puzzle["moves"][-1]["move"]).tap()
    expect(phone.get_by_role("status").first).to_contain_text("Try again")
    card(phone, puzzle["solution"]).tap()
    expect(phone.locator(".status")).to_have_text("✓ Solved")


def test_a_long_solve_can_be_cancelled(page):
    page.goto("/#/shed/explore?deck=17")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Solve this position")).to_be_visible()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def deck_box(page):
    return page.get_by_label("Deck", exact=True)


def start(page, rules, players, setup="", moves=()):
    new = {"game": "shed", "rules": rules, "players": players, "setup": setup}
    match = page.request.post("/api/v1/matches", data=new).json()
    for move in moves:
        change = {"revision": match["revision"], "move": move}
        match = page.request.post(f"/api/v1/matches/{match['id']}/moves", data=change).json()
    page.goto(f"/#/shed/game?id={match['id']}")
    return match


@pytest.mark.parametrize(
    ("action", "address", "status"),
    [
        ("Go", r"deck=6&moves=1\+4\+X$", "Win in 14"),
        ("Reset", r"deck=6$", "Loss in 16"),
        ("Follow the best line", r"deck=6&moves=[^7]*&ply=1$", "Win in 16"),
        ("Play from here", r"shed/game\?id=", "Your turn"),
    ],
)
@pytest.mark.slow
def test_an_action_takes_the_deck_that_has_just_been_typed(phone, page, action, address, status):
    for each in phone, page:
        each.goto("/#/shed/explore")
        expect(each.locator(".status")).to_have_text("Win in 20")
        each.get_by_label("Moves: type or paste a line").fill("1 - 4, X")
        deck_box(each).fill("6")
        button(each, action).tap() if each is phone else button(each, action).click(delay=300)
        expect(each).to_have_url(re.compile(address))
        expect(each.locator(".status")).to_have_text(status)
        expect(each.locator(".shed-felt .shed-slot .shed-card")).to_have_count(6)


def test_no_action_takes_the_old_deck_for_one_that_is_mistyped(page):
    page.goto("/#/shed/explore")
    expect(page.locator(".status")).to_have_text("Win in 20")
    deck_box(page).fill("6+trumps")
    button(page, "Play from here").click()
    expect(page.get_by_role("alert")).to_contain_text("trumps")
    button(page, "5 cards").click()
    expect(page).to_have_url(re.compile(r"explore\?deck=5$"))
    expect(page.get_by_role("alert")).to_have_count(0)


def test_the_first_click_on_start_counts_after_typing_a_long_deck(page):
    page.goto("/#/shed/play")
    expect(page.get_by_text("7 cards. Hints")).to_be_visible()
    deck_box(page).fill("13-13-13-13+trump9")
    button(page, "Start").click(delay=400)  # time enough for a preview to push the button away
    expect(page.locator(".shed-talon .shed-card")).to_have_count(61)


@pytest.mark.slow
def test_editing_a_position_keeps_the_turn(page):
    page.goto("/#/shed/explore?deck=5&hand=1,3,4&opponent=2,5&moves=3")
    expect(page.locator(".status")).to_have_text("Win in 11")
    button(page, "Edit position").click()
    card(page, 1).click()  # to the first player, who has it already
    expect(page).to_have_url(re.compile(r"hand=2%2C5&opponent=1%2C4&pile=3&mover=1$"))
    page.reload()
    expect(page.get_by_role("status").first).to_contain_text("Win in 11for the second player")
    button(page, "Edit position").click()
    button(page, "Give the turn to the first").click()
    expect(page).to_have_url(re.compile(r"hand=1%2C4&opponent=2%2C5&pile=3$"))


@pytest.mark.slow
def test_the_builder_starts_from_the_current_deck(page):
    page.goto("/#/shed/explore?deck=3-2%2Btrump1/relaxed")
    page.get_by_text("Build a deck").click()
    expect(page.get_by_label("Suit lengths")).to_have_value("3 2")
    page.get_by_label("High joker").click()
    expect(deck_box(page)).to_have_value("3-2+trump1+highjoker/relaxed")
    deck_box(page).fill("4")
    page.get_by_role("checkbox", name="Normal play").click()
    expect(page).to_have_url(re.compile(r"deck=4%2Fnormal$"))
    expect(page.get_by_label("High joker")).not_to_be_checked()
    deck_box(page).fill('{"cards": ["ant", "bee"]}')
    page.get_by_label("Relaxed").click()
    expect(deck_box(page)).to_have_value(re.compile('"ant","bee".*"rule":"relaxed"'))


def test_a_page_that_is_behind_gets_no_hint_for_another_position(page):
    page.route("**/revision", lambda route: None)  # so that it does not catch up
    match = start(page, "7", ["you", "you"])
    expect(page.get_by_text("Play any card.")).to_be_visible()
    change = {"revision": match["revision"], "move": "1"}
    page.request.post(f"/api/v1/matches/{match['id']}/moves", data=change)
    button(page, "Hint").click()
    expect(page.get_by_role("alert")).to_contain_text("moved on")
    expect(page.locator(".shed-badge")).to_have_count(0)


def test_undo_shows_at_once_while_a_bot_works(phone):
    phone.route("**/advance", lambda route: None)  # a bot that never answers
    held = []
    phone.route("**/undo", lambda route: held.append(route))
    start(phone, "7", ["you", "best"], moves=["3"])
    expect(phone.locator(".status")).to_have_text("Best is playing…")
    with phone.expect_request("**/undo"):
        button(phone, "Undo").tap()
    expect(phone.locator(".status")).to_contain_text("Taking back")
    held[0].continue_()
    expect(phone.locator(".status")).to_have_text("Your turn")


def test_a_move_in_the_review_brings_the_board_into_view(phone):
    start(phone, "4", ["you", "you"], moves="4X3X2X14X2X3X")
    last = phone.locator(".review td button").last
    last.evaluate("button => button.scrollIntoView()")
    expect(phone.locator(".shed-felt")).not_to_be_in_viewport(ratio=0.9)
    last.tap()
    expect(phone.locator(".status")).to_contain_text("After move")
    expect(phone.locator(".shed-felt")).to_be_in_viewport(ratio=0.9)


def test_a_wrong_answer_to_a_puzzle_shows_the_reply_that_beats_it(phone):
    asked = {"deck": "9", "difficulty": 2, "seed": 1}
    refutations = phone.request.post("/api/v1/shed/puzzle", data=asked).json()["refutations"]
    assert set(refutations.values()) - {"X"}
    phone.goto("/#/shed/puzzles?deck=9&difficulty=2&seed=1")
    for move, reply in refutations.items():
        card(phone, move).tap()
        told = "picks up" if reply == "X" else f"answers with {reply}"
        expect(phone.get_by_role("status").first).to_contain_text(f"Your opponent {told}.")
        expect(phone.locator(".shed-reply .shed-card")).to_have_text(
            [] if reply == "X" else [reply]
        )


def test_the_rules_explain_the_words_that_the_other_pages_use(phone):
    phone.goto("/#/shed/rules")
    for term in "trick", "low joker", "high joker", "X", "normal play", "split and choose":
        expect(phone.locator("article strong").get_by_text(term, exact=True)).to_be_visible()


def test_the_explorer_marks_where_a_drawn_line_repeats(phone):
    phone.goto("/#/shed/explore?deck=10&hand=1,2,6..8&opponent=rest")
    told = "after move 23 the position is the one it began with, with the roles swapped"
    expect(phone.get_by_text(told)).to_be_visible()
    button(phone, "Follow the best line").tap()
    expect(phone.locator("button.shed-repeats")).to_have_count(23)
    phone.locator("button.shed-repeats").nth(4).click()
    expect(phone).to_have_url(re.compile("ply=5$"))


def test_split_and_choose_under_normal_play_on_a_phone(phone):
    phone.goto("/#/shed/play")
    deck_box(phone).fill("3/normal")
    phone.get_by_label("Start with").select_option("split")
    phone.get_by_label("Second", exact=True).select_option("you")
    button(phone, "Start").tap()
    expect(button(phone, "Offer this split")).to_be_disabled()
    card(phone, 1).tap()
    phone.reload()
    button(phone, "Offer this split").click()
    expect(button(phone, "Take the lead")).to_be_visible()
    phone.mouse.down(click_count=2)  # the rest of a double click, on what has come in its place
    phone.mouse.up(click_count=2)
    button(phone, "Hint").click()
    expect(phone.get_by_text("Best is")).to_be_visible()
    expect(phone.locator(".move-list li")).to_have_count(1)
    button(phone, "Take the lead").tap()
    expect(phone.get_by_text("Play any card.")).to_be_visible()
    card(phone, 1).tap()
    expect(phone.locator(".status")).to_have_text("Player 2 wins")
    phone.get_by_role("link", name="Explore").last.tap()
    expect(phone.locator(".status")).to_have_text("Second player has won")
