"""Arrays of fixed sizes, bundled as one NumPy record.

Kernels pass a struct as a single pointer and know its shapes, whereas each loose array is some nine
words. So code with a lot of scratch room both compiles and runs faster with one.
"""

from functools import cache
from typing import Any, Self, cast, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.vectors import CACHE_LINE, aligned_zeros


class Struct:
    """Declares the fields: each is another struct, or `Annotated[type, dtype, *shape]`.

    >>> from typing import Annotated
    >>> class Hand(Struct):
    ...     cards: Annotated[NDArray[np.int8], np.int8, 3]
    >>> Hand.new().cards.tolist()
    [0, 0, 0]
    """

    @classmethod
    def new(cls) -> Self:
        """One struct, all zero."""
        return cast(Self, cls.several(1)[0])

    @classmethod
    def several(cls, count: int) -> NDArray[Any]:
        layout = _layout(cast(Any, cls))
        return aligned_zeros((count * layout.itemsize,), np.uint8).view(layout)


@cache
def _layout(struct: type[Struct]) -> np.dtype[Any]:
    """Each field starts a cache line."""
    fields, offsets = {}, [0]
    for name, hint in get_type_hints(struct, include_extras=True).items():
        parts = get_args(hint)
        fields[name] = np.dtype((parts[1], parts[2:])) if parts else _layout(hint)
        offsets.append(offsets[-1] + -(-fields[name].itemsize // CACHE_LINE) * CACHE_LINE)
    *offsets, size = offsets
    layout: Any = {"names": [*fields], "formats": [*fields.values()], "offsets": offsets}
    return np.dtype((np.record, {**layout, "itemsize": size}), align=True)
