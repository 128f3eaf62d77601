from dataclasses import replace

import pytest

from kibitz.ludo.rules.presets import PRESETS, Course


@pytest.fixture
def shorten(monkeypatch):
    """Gives every preset a track of so many squares."""

    def to(track):
        for name, rules in list(PRESETS.items()):
            (seats, *lengths), less = rules.course, rules.track - track
            courses = (Course(seats, *(length - less for length in lengths)),)
            monkeypatch.setitem(PRESETS._presets, name, replace(rules, courses=courses))
        PRESETS._parse.cache_clear()

    yield to
    PRESETS._parse.cache_clear()


@pytest.fixture
def short_boards(shorten):
    shorten(8)
