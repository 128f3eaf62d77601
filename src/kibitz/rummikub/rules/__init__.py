"""Tiles, melds, legal turns, the score and their text. Nothing here needs a solver."""
