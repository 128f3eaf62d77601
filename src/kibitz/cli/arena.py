"""`kibitz arena`."""

from kibitz.cli import options

app = options.group()
