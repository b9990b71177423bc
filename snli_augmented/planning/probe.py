"""The planner's own hypothesis-only probe: softmax regression on words and word pairs, cheap to refit."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

_FOLDS = 4
_PENALTY = 1.0
_STEPS = 20


class Probe:
    """Gives each distinct hypothesis three logits. It never learns from the `unseen` ones."""

    def __init__(self, hypotheses: Sequence[str], seed: int, unseen: np.ndarray) -> None:
        features = _features(hypotheses)
        fold = np.where(unseen, _FOLDS, np.random.default_rng(seed).permutation(len(hypotheses)) % _FOLDS)
        self._rows = [np.flatnonzero(fold == number) for number in range(_FOLDS + 1)]
        self._blocks = [features[rows] for rows in self._rows]
        self._weights = np.zeros((features.shape[1], 3), dtype=np.float32)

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


def _features(hypotheses: Sequence[str]) -> sparse.csr_array:
    hasher = HashingVectorizer(
        ngram_range=(1, 2), token_pattern=r"\w+|[^\w\s]", alternate_sign=False, norm=None, dtype=np.float32
    )
    counts = hasher.transform(hypotheses)
    # A feature of one hypothesis cannot help to predict another.
    shared = np.flatnonzero(np.bincount(counts.indices, minlength=counts.shape[1]) > 1)
    constant = np.ones((len(hypotheses), 1), dtype=np.float32)
    weighted = TfidfTransformer().fit_transform(counts[:, shared]) if len(shared) else counts[:, shared]
    return sparse.csr_array(sparse.hstack([weighted, constant]), dtype=np.float32)


def _fit(blocks: list[tuple[sparse.csr_array, np.ndarray]], start: np.ndarray) -> np.ndarray:
    # Scaling each weight by its curvature lets a few steps do the work of hundreds.
    curvature = sum(features.power(2).T @ counts.sum(axis=1) for features, counts in blocks) * 2 / 9 + _PENALTY
    scale = (curvature**-0.5)[:, None].astype(np.float32)

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(-1, 3).astype(np.float32) * scale
        value, gradient = _PENALTY / 2 * float(np.square(weights).sum(dtype=np.float64)), _PENALTY * weights
        for features, counts in blocks:
            logs = log_softmax(features @ weights, axis=1)
            value -= float((counts * logs).sum(dtype=np.float64))
            gradient += features.T @ (np.exp(logs) * counts.sum(axis=1, keepdims=True) - counts)
        return value, (gradient * scale).ravel().astype(np.float64)

    options = {"maxiter": _STEPS, "maxcor": 4}
    found = minimize(loss, (start / scale).ravel(), jac=True, method="L-BFGS-B", options=options)
    return found.x.reshape(-1, 3) * scale
