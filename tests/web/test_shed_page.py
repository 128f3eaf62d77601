import re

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
