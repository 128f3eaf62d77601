"""Rummikub under any house rules: what can be played, what should be, and whole games.

>>> from kibitz import rummikub
>>> position = rummikub.Position(rack="r6 k9 b9", table="r3-9")
>>> print(rummikub.solve(position))
Play 3 tiles, shedding 24 points, and go out.
1. Make k9 b9 r9, taking r9 from r3–r9
2. Split r3–r8 after r6
3. Add r6 to r7 r8
"""

import lazy_loader

# The names are listed in __init__.pyi, and each is imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
