"""The planner's own hypothesis-only probe: softmax regression on words and word pairs, cheap to refit."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial, reduce

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

_FOLDS = 4
_PENALTY = 1.0
_STEPS = 20


class Probe:
    """Gives each distinct hypothesis three logits. It never learns from the `unseen` ones."""

    def __init__(self, hypotheses: Sequence[str], seed: int, unseen: np.ndarray) -> None:
        fold = np.where(unseen, _FOLDS, np.random.default_rng(seed).permutation(len(hypotheses)) % _FOLDS)
        self._rows = [np.flatnonzero(fold == number) for number in range(_FOLDS + 1)]
        self._blocks = _features(hypotheses, self._rows)
        self._weights = np.zeros((self._blocks[0].shape[1], 3), dtype=np.float32)

    def out_of_fold(self, counts: np.ndarray) -> np.ndarray:
        """Logits from fits to the other folds. `counts` says how often each hypothesis has each label."""
        logits = np.empty(counts.shape, dtype=np.float32)
        for held, rows in enumerate(self._rows):
            logits[rows] = self._blocks[held] @ _fit(self._data(counts, held), self._weights)
        return logits

    def refit(self, counts: np.ndarray) -> np.ndarray:
        """Logits from one fit to all folds, which starts from the last."""
        self._weights = _fit(self._data(counts, None), self._weights)
        logits = np.empty(counts.shape, dtype=np.float32)
        for rows, block in zip(self._rows, self._blocks, strict=True):
            logits[rows] = block @ self._weights
        return logits

    def _data(self, counts: np.ndarray, held: int | None) -> list[tuple[sparse.csr_array, np.ndarray]]:
        folds = [fold for fold in range(_FOLDS) if fold != held]
        return [(self._blocks[fold], counts[self._rows[fold]].astype(np.float32)) for fold in folds]


def log_chances(logits: np.ndarray) -> np.ndarray:
    """The log softmax of each row."""
    shifted = logits - _across(np.maximum, logits)
    return shifted - np.log(_across(np.add, np.exp(shifted)))


def _features(hypotheses: Sequence[str], groups: list[np.ndarray]) -> list[sparse.csr_array]:
    """TF-IDF and a constant, for each group of hypotheses. One group at a time is held twice."""
    hasher = HashingVectorizer(
        ngram_range=(1, 2), token_pattern=r"\w+|[^\w\s]", alternate_sign=False, norm=None, dtype=np.float32
    )
    empty = sparse.csr_array((0, hasher.n_features), dtype=np.float32)
    blocks = [hasher.transform(hypotheses[row] for row in rows.tolist()) if len(rows) else empty for rows in groups]
    holders = reduce(np.add, (np.bincount(block.indices, minlength=hasher.n_features) for block in blocks))
    # A feature of one hypothesis cannot help to predict another.
    shared = np.flatnonzero(holders > 1)
    rarity = np.log((len(hypotheses) + 1) / (holders[shared].astype(np.float32) + 1)) + 1
    for number, block in enumerate(blocks):
        words = block[:, shared]
        words.data *= rarity[words.indices]
        constant = np.ones((words.shape[0], 1), dtype=np.float32)
        weighted = normalize(words, copy=False) if words.nnz else words
        blocks[number] = sparse.hstack([sparse.csr_array(weighted), sparse.csr_array(constant)], format="csr")
    return blocks


def _fit(blocks: list[tuple[sparse.csr_array, np.ndarray]], start: np.ndarray) -> np.ndarray:
    # Scaling each weight by its curvature lets a few steps do the work of hundreds.
    curvature = sum(features.power(2).T @ _across(np.add, counts) for features, counts in blocks) * 2 / 9 + _PENALTY
    scale = (curvature**-0.5).astype(np.float32)

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(-1, 3).astype(np.float32) * scale
        value, gradient = _PENALTY / 2 * float(np.square(weights).sum(dtype=np.float64)), _PENALTY * weights
        # The sums keep the blocks' order, so that the threads change no bit.
        for block_value, block_gradient in threads.map(partial(_block_loss, weights), blocks):
            value += block_value
            gradient += block_gradient
        return value, (gradient * scale).ravel().astype(np.float64)

    options = {"maxiter": _STEPS, "maxcor": 4}
    # BLAS rounds a long sum by its thread count, which must not decide a row.
    with ThreadPoolExecutor(len(blocks)) as threads, threadpool_limits(1, "blas"):
        found = minimize(loss, (start / scale).ravel(), jac=True, method="L-BFGS-B", options=options)
    return found.x.reshape(-1, 3) * scale


def _block_loss(weights: np.ndarray, block: tuple[sparse.csr_array, np.ndarray]) -> tuple[float, np.ndarray]:
    features, counts = block
    logs = log_chances(features @ weights)
    return -float((counts * logs).sum(dtype=np.float64)), features.T @ (np.exp(logs) * _across(np.add, counts) - counts)


def _across(operation: np.ufunc, table: np.ndarray) -> np.ndarray:
    """Combine the columns into one. numpy's own reductions are many times slower along so short an axis."""
    return reduce(operation, table.T)[:, None]
