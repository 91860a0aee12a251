"""Array types, and the one vector operation that every layer needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def normalized(vectors: Floats) -> Floats:
    """Unit length along the last axis; zero vectors stay zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    unit: Floats = vectors / np.maximum(lengths, 1e-9)[..., None]
    return unit
