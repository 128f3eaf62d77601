"""Rummikub's suite. Hoarding alone beats all its opponents but the last."""

from kibitz.arena.suites import Suite

OPPONENTS = {"random": 0, "casual": 640, "sharp": 930, "expert": 1120, "greedy": 1130, "best": 2040}

SUITE = Suite(version=1, rules="standard", opponents=OPPONENTS, games=100)
