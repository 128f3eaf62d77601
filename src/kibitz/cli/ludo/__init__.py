"""`kibitz ludo` and `kibitz play ludo`."""

from kibitz.cli import options

app = options.group("Ludo.")
play_app = options.group()
