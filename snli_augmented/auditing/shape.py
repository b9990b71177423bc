"""What a train split looks like: sentence lengths by label, and labels per hypothesis."""

from dataclasses import dataclass

import numpy as np

from snli_augmented.auditing.subject import Subject
from snli_augmented.auditing.text import distinct, words

LONGEST = 200


@dataclass(frozen=True)
class Lengths:
    """`counts[n]` sentences have `n` words. Those with more than `LONGEST` are counted there."""

    mean: float
    counts: list[int]


@dataclass(frozen=True)
class Shape:
    """One version of train."""

    rows: int
    labels: dict[str, int]
    lengths: dict[str, dict[str, Lengths]]
    """By sentence, then by label."""
    labels_per_hypothesis: list[int]
    """How many distinct hypotheses have one label, two labels, and so on."""


def describe_shapes(subject: Subject) -> dict[str, Shape]:
    """Return the shape of each version of train."""
    sizes = {}
    for sentence, texts in subject.pairs.texts.items():
        unique, index = distinct(texts)
        sizes[sentence] = np.array([len(words(text)) for text in unique])[index]
    return {version: _shape(subject, rows, sizes) for version, rows in subject.versions.items()}


def _shape(subject: Subject, rows: np.ndarray, sizes: dict[str, np.ndarray]) -> Shape:
    names, labels = subject.pairs.label_names, subject.pairs.labels[rows]
    by_label = {name: rows[labels == label] for label, name in enumerate(names)}
    seen = np.zeros((subject.groups.max() + 1, len(names)), dtype=bool)
    seen[subject.groups[rows], labels] = True
    return Shape(
        rows=len(rows),
        labels={name: len(part) for name, part in by_label.items()},
        lengths={
            sentence: {name: _lengths(size[part]) for name, part in by_label.items() if len(part)}
            for sentence, size in sizes.items()
        },
        labels_per_hypothesis=np.bincount(seen.sum(axis=1), minlength=len(names) + 1)[1:].tolist(),
    )


def _lengths(sizes: np.ndarray) -> Lengths:
    return Lengths(float(sizes.mean()), np.bincount(sizes.clip(max=LONGEST)).tolist())
