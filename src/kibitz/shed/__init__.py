"""Shed, Johan Wästlund's card game without chance or hidden cards.

>>> from kibitz import shed
>>> table = shed.solve("7")
>>> table.probe(table.deck.start().after("3 - X"))
Value(result='win', distance=19)
"""

import lazy_loader

# The names are listed in __init__.pyi, and each is imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
