"""Scores without their distances: two bits each, 0 for a draw, 1 for a win and 2 for a loss."""

import numpy as np
from numpy.typing import NDArray

from kibitz.core.jit import kernel
from kibitz.shed.value import WIN

SCORE_OF = np.array([0, WIN, -WIN], np.int16)


@kernel(allocates=False)
def pack_outcomes(scores: NDArray[np.int16], packed: NDArray[np.uint8]) -> None:
    """Four scores to a byte, the first in its lowest bits."""
    for byte in range(len(packed)):
        bits = 0
        for place in range(4):
            score = scores[4 * byte + place]
            bits |= ((score > 0) + 2 * (score < 0)) << 2 * place
        packed[byte] = bits


def unpack_outcomes(packed: NDArray[np.uint8]) -> NDArray[np.int16]:
    return SCORE_OF[packed[:, None] >> np.arange(0, 8, 2, dtype=np.uint8) & 3].ravel()
