"""Kibitz solves, explains and plays Shed, Rummikub and Ludo.

Each game is a subpackage: `from kibitz import shed, rummikub, ludo`. The names here are what
the games share. They load on first use, so that `kibitz --help` does not wait for NumPy.
"""

import lazy_loader

__version__ = "0.1.0"
# The names are listed in __init__.pyi, and each is imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
