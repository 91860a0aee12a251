"""Nearest neighbours by cosine: exact when that is cheap, approximate beyond."""

from typing import Any

import faiss
import numpy as np

from aligner import hardware
from aligner.arrays import Floats, Ints

# Up to this many vectors, comparing a query with all of them costs far less than embedding it did.
_MOST_FOR_EXACT_SEARCH = 50_000
_LISTS_PROBED = 64


def nearest(queries: Floats, vectors: Floats, count: int) -> tuple[Floats, Ints]:
    """For each query, the cosines and indices of at most `count` unit vectors, best first."""
    faiss.omp_set_num_threads(hardware.cores())
    queries, vectors = np.ascontiguousarray(queries, np.float32), np.ascontiguousarray(vectors, np.float32)
    count = min(count, len(vectors))
    if len(vectors) <= _MOST_FOR_EXACT_SEARCH:
        cosines, indices = faiss.knn(queries, vectors, count, faiss.METRIC_INNER_PRODUCT)
    else:
        lists = int(2 * len(vectors) ** 0.5)
        index: Any = faiss.index_factory(vectors.shape[1], f"IVF{lists},SQfp16", faiss.METRIC_INNER_PRODUCT)
        index.cp.max_points_per_centroid = 64
        index.train(vectors)
        index.add(vectors)
        index.nprobe = _LISTS_PROBED
        cosines, indices = index.search(queries, count)
    return np.where(indices < 0, 0, cosines), np.maximum(indices, 0)
