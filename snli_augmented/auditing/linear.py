"""The logistic regression probes: one on TF-IDF of words and word pairs, one on length and overlap."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from snli_augmented.auditing.text import distinct, words

MIN_ROWS_PER_NGRAM = 2


def count_ngrams(tokenized: Iterable[str]) -> sparse.csr_matrix:
    """Count each text's tokens and token pairs. Nothing is learnt here, so one call can serve train and test."""
    unique, index = distinct(tokenized)
    return CountVectorizer(analyzer=_ngrams, dtype=np.float64).fit_transform(unique)[index]


def measure_overlap(premises: Iterable[str], hypotheses: Iterable[str]) -> np.ndarray:
    """Return, for each pair, its lengths and how many words its sentences share, but not which words."""
    features = []
    for premise, hypothesis in zip(map(words, premises), map(words, hypotheses), strict=True):
        old, new = set(premise), set(hypothesis)
        shared = len(old & new)
        features.append(
            (
                len(premise),
                len(hypothesis),
                len(old) - shared,
                len(new) - shared,
                shared / max(len(old), 1),
                shared / max(len(new), 1),
                shared == len(new),
                f" {' '.join(hypothesis)} " in f" {' '.join(premise)} ",
            )
        )
    return np.log1p(np.array(features, dtype=np.float64))


def tfidf_probabilities(
    train: sparse.csr_matrix, labels: np.ndarray, test: sparse.csr_matrix, classes: int
) -> np.ndarray:
    """Fit on the n-gram counts `train`, and return the label probabilities of `test`."""
    known = np.flatnonzero(train.getnnz(axis=0) >= MIN_ROWS_PER_NGRAM)
    if not known.size:
        return label_shares(labels, test.shape[0], classes)
    weights = TfidfTransformer()
    return _regress(weights.fit_transform(train[:, known]), labels, weights.transform(test[:, known]), classes)


def overlap_probabilities(train: np.ndarray, labels: np.ndarray, test: np.ndarray, classes: int) -> np.ndarray:
    """Fit on the `measure_overlap` features `train`, and return the label probabilities of `test`."""
    scaler = StandardScaler()
    return _regress(scaler.fit_transform(train), labels, scaler.transform(test), classes)


def label_shares(labels: np.ndarray, rows: int, classes: int) -> np.ndarray:
    """Return the answer of a probe that has nothing to go on but how common each label is."""
    counts = np.bincount(labels, minlength=classes) if len(labels) else np.ones(classes)
    return np.tile(counts / counts.sum(), (rows, 1))


def _ngrams(text: str) -> list[str]:
    tokens = text.split(" ")
    return [*tokens, *map(" ".join, pairwise(tokens))]


def _regress(
    train: np.ndarray | sparse.csr_matrix, labels: np.ndarray, test: np.ndarray | sparse.csr_matrix, classes: int
) -> np.ndarray:
    probabilities = label_shares(labels, test.shape[0], classes)
    if len(np.unique(labels)) > 1:
        # The same model as the default solver finds, several times sooner.
        model = LogisticRegression(solver="newton-cg").fit(train, labels)
        probabilities[:, model.classes_] = model.predict_proba(test)
    return probabilities
