"""A real `kibitz serve`, and a real Chromium to drive it."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from unittest.mock import patch

import pytest

from tests.cases import KIBITZ
from tests.web.contract import checked_client

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 740}
PATIENCE = 60_000  # milliseconds; a first answer may have to compile


@pytest.fixture
def client():
    with checked_client() as client:
        yield client


@contextmanager
def serving(home, *options, port=0):
    command = [KIBITZ, "serve", "--port", str(port), "--no-browser", *options]
    environment = os.environ | {"KIBITZ_HOME": str(home)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.send_signal(signal.SIGTERM)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The address of a running app."""
    with serving(tmp_path_factory.mktemp("app")) as address:
        yield address


def unhurried(tap):
    """The page takes two taps in one place within 0.3 s for a double tap, and drops the second."""
    ready = 0

    def tap_in_time(*arguments, **options):
        nonlocal ready
        time.sleep(max(0, ready - time.monotonic()))
        tap(*arguments, **options)
        ready = time.monotonic() + 0.35

    return tap_in_time


@pytest.fixture(scope="module")
def browser():
    # The headless shell opens no window of its own for each test, so it is much the quickest.
    first = os.environ.get("CHROMIUM", "chromium-headless-shell")
    names = first, "chromium", "chromium-browser", "google-chrome"
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("the browser tests need Chromium on PATH, or named by $CHROMIUM")
    from playwright.sync_api import Locator, expect, sync_playwright

    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright, patch.object(Locator, "tap", unhurried(Locator.tap)):
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@contextmanager
def tab(browser, site, **settings):
    """A page that fails its test if it logs an error, asks another site, or scrolls sideways."""
    context = browser.new_context(base_url=site, reduced_motion="reduce", **settings)
    context.set_default_timeout(PATIENCE)
    page, faults = context.new_page(), []

    def logged(message):
        # Chromium logs every refusal and lost connection, which the page shows as it should.
        refused = "/api/" in message.location["url"] and "status of 4" in message.text
        unreachable = "net::ERR_" in message.text
        if message.type == "error" and not refused and not unreachable:
            faults.append(message.text)

    page.on("console", logged)
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("request", lambda sent: site in sent.url or faults.append(sent.url))
    page.on("dialog", lambda dialog: dialog.accept())
    yield page
    overflow = page.evaluate("document.documentElement.scrollWidth - innerWidth")
    context.close()
    assert (faults, overflow > 0) == ([], False)


def open_match(page, game, rules, players=("you", "you"), **more):
    """Start a game whose bots move at once, and open its page."""
    new = {"game": game, "rules": rules, "players": players, "pace": 0, **more}
    match = page.request.post("/api/v1/matches", data=new).json()
    page.goto(f"/#/{game}/game?id={match['id']}")
    page.locator(".move-list").wait_for(state="attached")
    return match


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def card(page, name):
    return page.locator(f'[data-key="card {name}"]')


def moves(page):
    return page.locator(".move-list li")


def status(page):
    return page.locator(".status").first


@pytest.fixture
def page(browser, site):
    with tab(browser, site, viewport=DESKTOP) as page:
        yield page


@pytest.fixture
def phone(browser, site):
    with tab(browser, site, viewport=PHONE, has_touch=True, color_scheme="dark") as page:
        yield page
