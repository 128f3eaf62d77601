"""Scores without their distances: two bits each."""

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.jit import kernel
from kibitz.shed.exact.value import WIN

DRAWN, WON, LOST = range(3)
SCORE_OF = np.array([0, WIN, -WIN, 0], np.int16)
_SCORES_IN = SCORE_OF[np.arange(256)[:, None] >> np.arange(0, 8, 2) & 3]  # by byte


@kernel(allocates=False)
def pack_outcomes(scores: NDArray[np.int16], packed: NDArray[np.uint8]) -> None:
    """Four scores to a byte, the first in its lowest bits."""
    for byte in range(len(packed)):
        bits = 0
        for place in range(4):
            score = scores[4 * byte + place]
            bits |= (WON * (score > 0) + LOST * (score < 0)) << 2 * place
        packed[byte] = bits


def unpack_outcomes(packed: NDArray[np.uint8]) -> NDArray[np.int16]:
    return np.ravel(_SCORES_IN.take(packed, axis=0))
