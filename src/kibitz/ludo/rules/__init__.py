"""Presets, positions, legal moves and their text. Nothing here needs a solver."""
