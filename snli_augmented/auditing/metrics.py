"""The scores of a classifier, for the probes and the trainer alike."""

from dataclasses import dataclass
from typing import Any

import evaluate
import numpy as np
from datasets import Features, List, Value
from numpy.typing import ArrayLike
from scipy.stats import binomtest, entropy
from sklearn.metrics import confusion_matrix, f1_score, roc_auc_score

from snli_augmented.cache import cache_folder
from snli_augmented.errors import InputError

# Caps what one confident mistake can cost at 20 bits.
SMALLEST_PROBABILITY = 1e-6


@dataclass(frozen=True)
class Scores:
    """How well probabilities match labels. The macro averages are over the labels that occur."""

    rows: int
    accuracy: float
    interval: tuple[float, float]
    """The 95% Wilson interval of the accuracy."""
    majority: float
    """The accuracy of always answering with these rows' commonest label."""
    macro_f1: float
    confusion: tuple[tuple[int, ...], ...]
    """Counts by true label, then by predicted label."""
    auc: float | None
    """Macro one-vs-rest. None if all rows have one label."""
    usable_bits: float
    """The labels' entropy less the cross-entropy. Negative if the probabilities mislead more than they help."""


class NliMetric(evaluate.Metric):
    """The fields of `Scores` as an `evaluate` metric. It is local, so it needs no Hub."""

    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description="Accuracy with its interval, majority baseline, macro F1, confusion, AUC and usable bits.",
            citation="",
            features=Features({"predictions": List(Value("float64")), "references": Value("int64")}),
        )

    def _compute(self, *, predictions: ArrayLike, references: ArrayLike) -> dict[str, Any]:
        probabilities, labels = np.asarray(predictions), np.asarray(references)
        guesses = probabilities.argmax(axis=1)
        present, counts = np.unique(labels, return_counts=True)
        correct = int((guesses == labels).sum())
        interval = binomtest(correct, len(labels)).proportion_ci(method="wilson")
        confusion = confusion_matrix(labels, guesses, labels=range(probabilities.shape[1]))
        areas = [roc_auc_score(labels == label, probabilities[:, label]) for label in present if len(present) > 1]
        surprise = -np.log2(probabilities[np.arange(len(labels)), labels].clip(SMALLEST_PROBABILITY))
        return {
            "rows": len(labels),
            "accuracy": correct / len(labels),
            "interval": (float(interval.low), float(interval.high)),
            "majority": float(counts.max() / len(labels)),
            "macro_f1": float(f1_score(labels, guesses, labels=present, average="macro", zero_division=0)),
            "confusion": tuple(map(tuple, confusion.tolist())),
            "auc": float(np.mean(areas)) if areas else None,
            "usable_bits": float(entropy(counts, base=2) - surprise.mean()),
        }


def score(labels: ArrayLike, probabilities: ArrayLike) -> Scores:
    """Score one row of probabilities per label, with one column per class."""
    labels, probabilities = np.asarray(labels, dtype=np.int64), np.asarray(probabilities, dtype=np.float64)
    if probabilities.ndim != 2 or labels.shape != probabilities.shape[:1] or not labels.size:
        raise InputError(
            f"Expected at least one label, and a row of probabilities for each; got the shapes {labels.shape} "
            f"and {probabilities.shape}."
        )
    if labels.min() < 0 or labels.max() >= probabilities.shape[1]:
        raise InputError(f"Expected labels from 0 to {probabilities.shape[1] - 1}; got {np.unique(labels).tolist()}.")
    if not (probabilities >= 0).all() or not np.allclose(probabilities.sum(axis=1), 1, atol=0.02):
        raise InputError("Expected probabilities that add up to 1 in each row; got logits or NaN.")
    # In memory, two processes share no file.
    metric = NliMetric(keep_in_memory=True, cache_dir=str(cache_folder("metrics")))
    return Scores(**metric.compute(predictions=probabilities.tolist(), references=labels.tolist()))
