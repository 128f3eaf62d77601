"""The value function's weights: those that ship with Kibitz, and those that a user trained.

A preset and a number of players have a plain set, which can play under any options. Teams, places
and fewer figures are different enough to gain from a set of their own, if one has been trained.
Two-player `madn` as boxed has a set that was fitted to its solved table.
"""

import dataclasses
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from kibitz.core.learning.weights import NpyWeights, Source
from kibitz.ludo.learned import features
from kibitz.ludo.learned.layers import UNITS, Floats
from kibitz.ludo.learned.network import ROWS
from kibitz.ludo.rules.board import ROW
from kibitz.ludo.rules.presets import PRESETS, Rules

BOXED, BOXED_FILE = "madn,players=2", "madn-2-boxed.v1.npy"
# Weights without a hash have rows for a figure, rows for a player twice, and the dense rest.
FIRST_FIGURE_ROWS, FIRST_PLAYER_ROWS, FIRST_ROWS = 378, 131, 739


class _Store(NpyWeights):
    def _read(self, path: Path) -> tuple[str | None, Mapping[str, ArrayLike]]:
        stored_hash, arrays = super()._read(path)
        if stored_hash or np.shape(arrays["weights"]) != (FIRST_ROWS, UNITS):
            return stored_hash or self.hash, arrays
        preset = next(rules for name, rules in PRESETS.items() if path.name.startswith(name))
        return self.hash, {"weights": _migrated(np.array(arrays["weights"], np.float32), preset)}


STORE = _Store(
    game="ludo",
    shipped=Path(__file__).with_name("shipped"),
    features=[
        f"{name}*{size}"
        for name, size in (features.FIGURE_FEATURES | features.PLAYER_FEATURES).items()
    ],
    shapes={"weights": (ROWS, UNITS)},
)


def training_rules(rules: Rules) -> Rules:
    """The plainest rules that would have the same set of weights as these."""
    spec = rules.preset
    if rules.teams:
        spec += ",teams"
    elif rules.scoring == "places" and rules.players > 2:
        spec += ",scoring=places"
    else:
        spec += f",figures_each={rules.figures_each}"
    return Rules.read(spec, rules.players)


def file_name(rules: Rules) -> str:
    rules = training_rules(rules)
    fewer = f"-figures-{rules.figures_each}" if rules.figures_each < ROW else ""
    kind = "-teams" if rules.teams else "-places" if rules.scoring == "places" else fewer
    return f"{rules.preset}-{rules.players}{kind}.v1.npy"


def trained_path(rules: Rules) -> Path:
    return STORE.trained_path(file_name(rules))


def is_boxed(rules: Rules) -> bool:
    return rules.variant == Rules.read(BOXED).variant


def load_weights(rules: Rules, source: Source = "shipped", first_only: bool = False) -> Floats:
    """With `first_only`, those for a game in which the first to finish wins."""
    if first_only:
        rules = dataclasses.replace(rules, teams=False, scoring="win")
    if source == "shipped" and is_boxed(rules):
        return STORE.load(BOXED_FILE, source, "scripts/teach_ludo.py")["weights"]
    return self_taught(rules, source)


def self_taught(rules: Rules, source: Source) -> Floats:
    """A set that can play under any options, and so one that training can go on from."""
    own = STORE.shipped / file_name(rules) if source == "shipped" else trained_path(rules)
    if not own.exists():
        rules = Rules.read(rules.preset, rules.players)
    command = f"kibitz ludo train --rules {rules}"
    return STORE.load(file_name(rules), source, command)["weights"]


def _migrated(first: Floats, preset: Rules) -> Floats:
    """Weights without a hash as today's, which compute the same.

    Its last five features of a player were: how many figures fewer than four there are, whether
    figures are counted, and three that the house rules of a preset shared.
    """
    figure, *players, dense = np.split(first, FIRST_FIGURE_ROWS + FIRST_PLAYER_ROWS * np.arange(3))
    parts = [figure]
    for old in players:
        new = np.zeros((features.PLAYER_INPUTS, UNITS), np.float32)
        new[: features.COUNT_FIGURES] = old[:-5]
        fewer, new[features.COUNT_FIGURES], capture, moving, third = old[-5:]
        new[features.FEWER_FIGURES : features.FINISHED_PLAYERS] = np.outer([0.5, 1, 1.5], fewer)
        new[features.CIRCUMSTANCES : features.SETTLED] += third * preset.yard_tries
        shared = {"must_capture": capture, "no_goal_jumping": moving, "three_tries": third}
        shared |= {"bonus_rolls": capture, "no_blocks": moving, "safe_squares": third}
        for bit, name in enumerate(preset.house_rules):
            new[features.HOUSE_RULE + bit] = shared.get(name, 0)
        parts.append(new)
    return np.concatenate([*parts, dense])
