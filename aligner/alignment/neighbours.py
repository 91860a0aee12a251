"""Nearest neighbours by cosine: exact when that is cheap, approximate beyond."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from aligner.arrays import Floats, Ints
from aligner.runtime import hardware
from aligner.runtime.kernels import kernel

# Up to this many vectors, comparing a query with all of them costs far less than embedding it did.
_MOST_FOR_EXACT_SEARCH = 50_000
_QUERIES_AT_ONCE, _VECTORS_AT_ONCE = 512, 2048
_LISTS_PROBED = 64


def nearest(queries: Floats, vectors: Floats, count: int) -> tuple[Floats, Ints]:
    """For each query, the cosines and indices of at most `count` unit vectors, best first."""
    queries, vectors = np.ascontiguousarray(queries, np.float32), np.ascontiguousarray(vectors, np.float32)
    search = _exact if len(vectors) <= _MOST_FOR_EXACT_SEARCH else _approximate
    cosines, indices = search(queries, vectors, min(count, len(vectors)))
    return np.where(indices < 0, 0, cosines), np.maximum(indices, 0)


def _exact(queries: Floats, vectors: Floats, count: int) -> tuple[Floats, Ints]:
    cosines = np.full((len(queries), count), -np.inf, np.float32)
    indices = np.full(cosines.shape, -1)

    def search_from(start: int) -> None:
        rows = slice(start, start + _QUERIES_AT_ONCE)
        for first in range(0, len(vectors), _VECTORS_AT_ONCE):
            block = queries[rows] @ vectors[first : first + _VECTORS_AT_ONCE].T
            _keep_best(block, first, cosines[rows], indices[rows])

    with ThreadPoolExecutor(hardware.cores()) as pool:
        list(pool.map(search_from, range(0, len(queries), _QUERIES_AT_ONCE)))
    return cosines, indices


@kernel
def _keep_best(block: Floats, first: int, cosines: Floats, indices: Ints) -> None:
    """Insert the block's cosines among each query's best so far. Of equal ones, the earlier stays ahead."""
    last = cosines.shape[1] - 1
    for row in range(len(block)):
        for column in range(block.shape[1]):
            cosine, place = block[row, column], last
            if cosine > cosines[row, last]:
                while place and cosine > cosines[row, place - 1]:
                    cosines[row, place], indices[row, place] = (
                        cosines[row, place - 1],
                        indices[row, place - 1],
                    )
                    place -= 1
                cosines[row, place], indices[row, place] = cosine, first + column


def _approximate(queries: Floats, vectors: Floats, count: int) -> tuple[Floats, Ints]:
    # FAISS is imported only here, because on macOS it aborts a process that also holds torch.
    import faiss

    lists = int(2 * len(vectors) ** 0.5)
    index: Any = faiss.index_factory(vectors.shape[1], f"IVF{lists},SQfp16", faiss.METRIC_INNER_PRODUCT)
    index.cp.max_points_per_centroid = 64
    index.nprobe = _LISTS_PROBED
    with threadpool_limits(hardware.cores(), "openmp"):
        index.train(vectors)
        index.add(vectors)
        cosines, indices = index.search(queries, count)
    return cosines, indices
