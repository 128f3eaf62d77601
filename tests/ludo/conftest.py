from dataclasses import replace

import pytest

from kibitz.ludo.rules.presets import PRESETS


@pytest.fixture
def shorten(monkeypatch):
    """Gives every preset a track of so many squares."""

    def to(track):
        for name, rules in list(PRESETS.items()):
            less = {
                key: getattr(rules, key) - rules.track + track for key in ("walk", "goal", "last")
            }
            monkeypatch.setitem(PRESETS._presets, name, replace(rules, track=track, **less))
        PRESETS._parse.cache_clear()

    yield to
    PRESETS._parse.cache_clear()


@pytest.fixture
def short_boards(shorten):
    shorten(8)
