"""The coach: learn from your own mistakes, in any of the games.

puzzles    setting a puzzle, and judging an answer
reviews    the games in files and folders, and their reviews, which are kept
journal    what is stored of a player: their games' decisions, and the practice queue
progress   what those games say of the player

Each game brings a `core.coaching.Coaching`.
"""

import lazy_loader

# The names are listed in __init__.pyi, and each is imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
