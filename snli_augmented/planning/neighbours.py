"""Nearest-neighbour search that stays far below quadratic: a query meets only the few clusters nearest to it."""

import numpy as np

_PROBES = 6
_CHUNK = 8192


class NeighbourIndex:
    """An inverted file over unit vectors, with about as many clusters as vectors in each."""

    def __init__(self, vectors: np.ndarray, seed: int) -> None:
        self._vectors = vectors
        random = np.random.default_rng(seed)
        count = max(1, int(len(vectors) ** 0.5) if len(vectors) > 2000 else 1)
        sample = vectors[random.permutation(len(vectors))[: 40 * count]].astype(np.float32)
        self._centres = sample[:count].copy()
        for _ in range(6):
            np.add.at(sums := self._centres * 1e-3, self._nearest_centres(sample, 1)[:, 0], sample)
            self._centres = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        self._members = _groups(self._nearest_centres(vectors, 1)[:, 0], count)

    def search(self, queries: np.ndarray, count: int) -> np.ndarray:
        """The positions of each query's `count` nearest vectors, nearest first; -1 where there are no more."""
        probes = min(_PROBES, len(self._centres))
        scores = np.full((len(queries) * probes, count), -np.inf, dtype=np.float32)
        found = np.full(scores.shape, -1, dtype=np.int32)
        visitors = _groups(self._nearest_centres(queries, probes).ravel(), len(self._centres))
        for members, slots in zip(self._members, visitors, strict=True):
            if len(members) and len(slots):
                similarity = queries[slots // probes].astype(np.float32) @ self._vectors[members].astype(np.float32).T
                best = _top(similarity, count)
                scores[slots, : best.shape[1]] = np.take_along_axis(similarity, best, axis=1)
                found[slots, : best.shape[1]] = members[best]
        order = np.argsort(-scores.reshape(len(queries), -1), axis=1, kind="stable")[:, :count]
        return np.take_along_axis(found.reshape(len(queries), -1), order, axis=1)

    def _nearest_centres(self, vectors: np.ndarray, count: int) -> np.ndarray:
        chunks = (vectors[start : start + _CHUNK].astype(np.float32) for start in range(0, len(vectors), _CHUNK))
        return np.concatenate([_top(chunk @ self._centres.T, count) for chunk in chunks])


def _top(scores: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's `count` highest scores, in no order."""
    if count == 1:
        return scores.argmax(axis=1)[:, None]
    count = min(count, scores.shape[1])
    return np.argpartition(-scores, count - 1, axis=1)[:, :count].copy()


def _groups(labels: np.ndarray, count: int) -> list[np.ndarray]:
    """The positions that hold each label."""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels, minlength=count))[:-1])
