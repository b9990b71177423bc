"""Nearest-neighbour search in near-linear time: a query meets only the few clusters nearest to it.

Clusters keep their size as the corpus grows. So their centres become too many to scan, and are clustered in turn.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

_VECTORS_PER_CLUSTER = 200
_CENTRES_PER_CLUSTER = 32
_CLUSTERS_SCANNED_WHOLE = 8
_PROBES = 10
# A vector that lands in its second-best cluster is still found. A query that misses a cluster loses all of it.
_PROBES_TO_PLACE = 3
_PROBES_TO_ROUTE = 12
_SAMPLE_PER_CLUSTER = 30
_STEPS = 5
_CHUNK = 16_384


class NeighbourIndex:
    """An inverted file over unit vectors, which it holds in one byte per dimension."""

    def __init__(self, vectors: np.ndarray, seed: int) -> None:
        # The products are too small to gain from threads, whose number must not decide a row.
        with threadpool_limits(1, "blas"):
            self._clusters = _Clusters(vectors, _VECTORS_PER_CLUSTER, np.random.default_rng(seed))

    def search(self, queries: np.ndarray, count: int) -> np.ndarray:
        """The positions of each query's `count` nearest vectors, nearest first; -1 where there are no more."""
        found = np.empty((len(queries), count), dtype=np.int32)
        with threadpool_limits(1, "blas"):
            for part, chunk in _chunks(queries, np.arange(len(queries))):
                found[part] = self._clusters.search(chunk, count, _PROBES, _PROBES_TO_ROUTE)
        return found


class _Clusters:
    """Vectors in clusters of about `size`. Few enough vectors make one cluster."""

    def __init__(self, vectors: np.ndarray, size: int, random: np.random.Generator) -> None:
        count, everyone = len(vectors) // size, np.arange(len(vectors))
        homes = np.zeros(len(vectors), dtype=np.int32)
        self._centres: _Clusters | None = None
        if count > _CLUSTERS_SCANNED_WHOLE:
            self._centres = _find_centres(vectors, count, random)
            for part, chunk in _chunks(vectors, everyone):
                homes[part] = self._centres.place(chunk)
        self._members = np.argsort(homes, kind="stable").astype(np.int32)
        self._starts = np.searchsorted(homes[self._members], np.arange(max(count, 1) + 1)).tolist()
        # numpy widens bytes many times faster than float16, and each search widens every cluster that it visits.
        self._codes = np.empty(vectors.shape, dtype=np.int8)
        self._scales = np.empty(len(vectors), dtype=np.float32)
        for part, chunk in _chunks(vectors, self._members):
            self._scales[part] = np.abs(chunk).max(axis=1).clip(1e-12) / 127
            self._codes[part] = np.rint(chunk / self._scales[part, None])

    def place(self, queries: np.ndarray) -> np.ndarray:
        """The position of a vector near each query."""
        return self.search(queries, 1, _PROBES_TO_PLACE, _PROBES_TO_PLACE)[:, 0].clip(0)

    def search(self, queries: np.ndarray, count: int, probes: int, probes_above: int) -> np.ndarray:
        """As `NeighbourIndex.search`, in `probes` clusters, whose centres are sought in `probes_above` clusters."""
        if self._centres is None:
            visits, probes = np.zeros(len(queries), dtype=np.int32), 1
        else:
            visits = self._centres.search(queries, probes, probes_above, probes_above).ravel()
        scores = np.full((len(visits), count), -np.inf, dtype=np.float32)
        found = np.full(scores.shape, -1, dtype=np.int32)
        order = np.argsort(visits, kind="stable")
        clusters, firsts = np.unique(visits[order], return_index=True)
        for cluster, slots in zip(clusters.tolist(), np.split(order, firsts[1:]), strict=True):
            part = slice(self._starts[cluster], self._starts[cluster + 1]) if cluster >= 0 else slice(0)
            if not len(members := self._members[part]):
                continue
            codes = self._codes[part].astype(np.float32)
            # Many equal vectors make one huge cluster.
            step = max(1, _CHUNK * _VECTORS_PER_CLUSTER // len(members))
            for start in range(0, len(slots), step):
                some = slots[start : start + step]
                similarity = queries[some // probes] @ codes.T * self._scales[part]
                best = _top(similarity, count)
                scores[some, : best.shape[1]] = similarity[np.arange(len(some))[:, None], best]
                found[some, : best.shape[1]] = members[best]
        scores, found = scores.reshape(len(queries), -1), found.reshape(len(queries), -1)
        best = _top(scores, count)
        ranks = np.argsort(-np.take_along_axis(scores, best, axis=1), axis=1, kind="stable")
        return np.take_along_axis(found, np.take_along_axis(best, ranks, axis=1), axis=1)


def _find_centres(vectors: np.ndarray, count: int, random: np.random.Generator) -> _Clusters:
    """Spherical k-means on a sample."""
    sample = random.permutation(len(vectors))[: _SAMPLE_PER_CLUSTER * count]
    centres = vectors[sample[:count]].astype(np.float32)
    for _ in range(_STEPS):
        index, sums = _Clusters(centres, _CENTRES_PER_CLUSTER, random), centres * 1e-3
        for _, chunk in _chunks(vectors, sample):
            cells = index.place(chunk), np.arange(len(chunk))
            sums += sparse.csr_array((np.ones(len(chunk), np.float32), cells), shape=(count, len(chunk))) @ chunk
        centres = sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-12)
    return _Clusters(centres, _CENTRES_PER_CLUSTER, random)


def _chunks(vectors: np.ndarray, rows: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """Parts of `rows`, each with its vectors in float32."""
    for start in range(0, len(rows), _CHUNK):
        part = slice(start, start + _CHUNK)
        yield part, vectors[rows[part]].astype(np.float32, copy=False)


def _top(scores: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's `count` highest scores, in no order."""
    if count == 1:
        return scores.argmax(axis=1)[:, None]
    first = max(0, scores.shape[1] - count)
    return scores.argpartition(first, axis=1)[:, first:]
