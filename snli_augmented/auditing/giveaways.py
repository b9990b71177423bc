"""The words that give a label away, before and after augmentation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.stats import norm
from sklearn.feature_extraction.text import CountVectorizer

from snli_augmented.auditing.text import distinct, words

MIN_ROWS = 20
SIGNIFICANCE = 0.01
SHOWN_PER_LABEL = 5


@dataclass(frozen=True)
class Association:
    """A word and a label. `rows` hold the word, and `share` of them have the label. `pmi` is in bits."""

    rows: int
    share: float
    pmi: float | None
    z: float
    significant: bool


@dataclass(frozen=True)
class Giveaway:
    """A word's association with a label, in each version of train where it is common enough to test."""

    word: str
    label: str
    versions: dict[str, Association]


@dataclass(frozen=True)
class WordTests:
    """How many words were tested, and how many passed `threshold`: the z-score after Bonferroni's correction."""

    tested: int
    significant: int
    threshold: float


@dataclass(frozen=True)
class Giveaways:
    """The tests of each version of train, and the strongest words of either."""

    tests: dict[str, WordTests]
    strongest: list[Giveaway]


def find_giveaways(
    texts: Sequence[str], labels: np.ndarray, label_names: Sequence[str], versions: dict[str, np.ndarray]
) -> Giveaways:
    """Test whether each label is commoner among the rows that hold a word than among all rows."""
    unique, index = distinct(texts)
    if not any(map(words, unique)):
        return Giveaways(dict.fromkeys(versions, WordTests(0, 0, _threshold(1))), [])
    vectorizer = CountVectorizer(analyzer=words, binary=True)
    present = vectorizer.fit_transform(unique)[index]
    vocabulary = vectorizer.get_feature_names_out()
    tables = {name: _Table(present[rows], labels[rows], len(label_names)) for name, rows in versions.items()}
    strongest = [
        Giveaway(
            vocabulary[word],
            label_name,
            {name: table.association(word, label) for name, table in tables.items() if table.tested[word]},
        )
        for label, label_name in enumerate(label_names)
        for word in dict.fromkeys(word for table in tables.values() for word in table.strongest(label))
    ]
    return Giveaways({name: table.summary() for name, table in tables.items()}, strongest)


def _threshold(tests: int) -> float:
    return float(norm.isf(SIGNIFICANCE / max(tests, 1)))


class _Table:
    """Counts and z-scores by word and label."""

    def __init__(self, present: sparse.csr_matrix, labels: np.ndarray, classes: int) -> None:
        self.counts = present.T @ np.eye(classes)[labels]
        self.rows = self.counts.sum(axis=1)
        self.prior = np.bincount(labels, minlength=classes) / len(labels)
        self.tested = self.rows >= MIN_ROWS
        expected = np.outer(self.rows, self.prior)
        spread = np.sqrt(expected * (1 - self.prior))
        self.z = np.divide(self.counts - expected, spread, out=np.zeros_like(spread), where=spread > 0)
        self.threshold = _threshold(self.tested.sum() * classes)
        self.significant = (self.z > self.threshold) & self.tested[:, None]

    def strongest(self, label: int) -> list[int]:
        found = np.flatnonzero(self.significant[:, label])
        return found[np.argsort(-self.z[found, label], kind="stable")][:SHOWN_PER_LABEL].tolist()

    def association(self, word: int, label: int) -> Association:
        share = float(self.counts[word, label] / self.rows[word])
        pmi = float(np.log2(share / self.prior[label])) if share else None
        return Association(
            int(self.rows[word]), share, pmi, float(self.z[word, label]), bool(self.significant[word, label])
        )

    def summary(self) -> WordTests:
        return WordTests(int(self.tested.sum()), int(self.significant.any(axis=1).sum()), self.threshold)
