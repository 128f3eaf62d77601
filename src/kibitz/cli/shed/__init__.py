"""`kibitz shed` and `kibitz play shed`."""

from kibitz.cli import options

app = options.group("Shed.")
play_app = options.group()
