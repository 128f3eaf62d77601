"""`kibitz rummikub` and `kibitz play rummikub`."""

from kibitz.cli import options

app = options.group("Rummikub.")
play_app = options.group()
