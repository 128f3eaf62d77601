"""A seeded walk over a page: random taps, reloads and dropped requests, with checks after each."""

import random
import re

CONTROLS = "button:enabled, summary, select:enabled, input[type=checkbox]:enabled"
RELOADS, DROPS = 0.1, 0.2  # of the steps

# Busy is checked on two frames in a row, since one answer may lead to the next question.
SETTLED = """async () => {
    for (const _ of [1, 2]) {
        if (document.querySelector("main[aria-busy=true], [data-fresh]")) return false;
        await new Promise(requestAnimationFrame);
    }
    return true;
}"""
LABELS = """(all) => all.map((control) => control.checkVisibility()
    && (!document.querySelector(":modal") || control.closest(":modal"))
    && (control.ariaLabel ?? control.labels?.[0]?.textContent ?? control.textContent))"""
MIDDLE = """(control) => {
    control.scrollIntoView({block: "center", inline: "center"});
    const {x, y, width, height} = control.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}"""


def settle(page):
    """Wait until the page awaits no answer, and takes taps."""
    page.locator("main[aria-busy=false]").wait_for(state="attached")
    while not page.evaluate(SETTLED):
        page.wait_for_timeout(20)


def walk(page, seed, steps, check, shown, avoid="$^", controls=CONTROLS):
    """Walk from the page that is open, and come back to it whenever a tap leaves it.

    `check(page)` asserts what must always hold, and `shown(page)` is what a reload must keep.
    Controls whose labels match `avoid` are not tapped. Returns what was done, step by step.
    """
    rng, done, drops = random.Random(seed), [], []

    def drop(route):
        # Half are lost on the way there, and half after the server has acted on them.
        if not drops:
            return route.fallback()
        if drops.pop() == "answer":
            route.fetch()
        return route.abort()

    requests = re.compile(r"/api/(?!.*/events)")
    page.route(requests, drop)
    settle(page)
    for _ in range(steps):
        here, chance = page.url, rng.random()
        try:
            if chance < RELOADS:
                done.append("reload")
                _reload(page, shown)
            else:
                drops[:] = [rng.choice(["request", "answer"])] * (chance < RELOADS + DROPS)
                done += [f"drop the {lost}" for lost in drops]
                done.append(_tap(page, rng, controls, avoid))
                settle(page)
                drops.clear()
            if page.url.partition("?")[0] != here.partition("?")[0]:
                page.goto(here)
                settle(page)
            check(page)
        except Exception as error:
            error.add_note(f"Seed {seed}, after: {done}")
            raise
    page.unroute(requests, drop)
    return done


def _reload(page, shown):
    page.wait_for_timeout(600)  # the address may be written half a second late
    settle(page)
    before = shown(page)
    page.reload()
    settle(page)
    assert shown(page) == before


def _tap(page, rng, controls, avoid):
    found = page.locator("main").locator(controls)
    labels = found.evaluate_all(LABELS)
    usable = [at for at, label in enumerate(labels) if isinstance(label, str)]
    usable = [at for at in usable if not re.search(avoid, labels[at])]
    assert usable, "there is no way forward"
    control = found.nth(at := rng.choice(usable))
    if options := control.locator("option").count():
        control.select_option(index=rng.randrange(options))
    else:
        page.mouse.click(*control.evaluate(MIDDLE))
    return labels[at]
