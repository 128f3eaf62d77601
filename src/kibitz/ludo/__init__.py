"""Ludo: three rule sets, exact risks, advice with winning chances, and two-player games solved.

>>> from kibitz import ludo
>>> position = ludo.Position("3 17 -1 -1 / 0 30 57 -1")
>>> len(position.moves(0, (3, 4)))
4
"""

import lazy_loader

# The names are listed in __init__.pyi, and each is imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
