"""What a hypothesis-only probe makes of rows that it was not trained on."""

from collections.abc import Sequence

import numpy as np
from datasets import Dataset
from numpy.typing import ArrayLike

from snli_augmented.auditing.linear import count_ngrams, tfidf_probabilities
from snli_augmented.auditing.origin import column, row_cases
from snli_augmented.auditing.text import assign_folds, group_ids, tokenize
from snli_augmented.errors import InputError
from snli_augmented.labels import LABELS, ORIGINAL

FOLDS = 5


def hard_subset(train: Dataset, split: Dataset, seed: int = 0) -> Dataset:
    """Return the rows of `split` that a hypothesis-only TF-IDF probe, trained on the original train rows, gets wrong.

    If all of its hypotheses are in train, as when it is train or a part of it, each is judged out of fold.
    """
    known, asked = column(train, "hypothesis"), column(split, "hypothesis")
    labels, answers = _checked(column(train, "label")), _checked(column(split, "label"))
    if not asked:
        return split
    original = row_cases(train) == ORIGINAL
    place = {text: row for row, text in enumerate(known)}
    if all(text in place for text in asked):
        probabilities = _out_of_fold(known, labels, original, seed, len(LABELS))[[place[text] for text in asked]]
    else:
        counts = count_ngrams(tokenize([*known, *asked]))
        probabilities = tfidf_probabilities(
            counts[np.flatnonzero(original)], labels[original], counts[len(known) :], len(LABELS)
        )
    return split.select(np.flatnonzero(probabilities.argmax(axis=1) != answers), keep_in_memory=True)


def out_of_fold_probabilities(
    texts: Sequence[str], labels: ArrayLike, seed: int = 0, *, classes: int = len(LABELS)
) -> np.ndarray:
    """Return each text's label probabilities, from a TF-IDF probe that was trained on no copy of that text."""
    labels = _checked(labels, classes)
    if len(texts) != len(labels):
        raise InputError(f"Expected one label per text; got {len(labels):,} labels for {len(texts):,} texts.")
    return _out_of_fold(list(texts), labels, np.ones(len(labels), dtype=bool), seed, classes)


def _out_of_fold(texts: list[str], labels: np.ndarray, usable: np.ndarray, seed: int, classes: int) -> np.ndarray:
    probabilities = np.empty((len(texts), classes))
    if not texts:
        return probabilities
    counts = count_ngrams(tokenize(texts))
    folds = assign_folds(group_ids(texts), FOLDS, seed)
    for fold in np.unique(folds):
        held, rest = folds == fold, usable & (folds != fold)
        probabilities[held] = tfidf_probabilities(counts[rest], labels[rest], counts[held], classes)
    return probabilities


def _checked(labels: ArrayLike, classes: int = len(LABELS)) -> np.ndarray:
    labels = np.asarray(labels)
    if labels.size and (labels.dtype.kind not in "iu" or labels.min() < 0 or labels.max() >= classes):
        raise InputError(
            f"Expected integer labels from 0 to {classes - 1}. Read the data with "
            "snli_augmented.corpus.source.load_corpus, which maps names and drops unlabelled rows."
        )
    return labels.astype(np.int64)
