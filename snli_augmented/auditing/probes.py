"""Train probes on some rows and score them on others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from datasets import Dataset, DatasetDict
from joblib import Parallel, cpu_count, delayed
from scipy import sparse

from snli_augmented.auditing.embedding import fasttext_probabilities
from snli_augmented.auditing.linear import count_ngrams, measure_overlap, overlap_probabilities, tfidf_probabilities
from snli_augmented.auditing.metrics import Scores, score
from snli_augmented.auditing.names import PROBES
from snli_augmented.auditing.origin import column
from snli_augmented.auditing.text import tokenize
from snli_augmented.corpus.source import load_corpus
from snli_augmented.errors import InputError

MAX_WORKERS = 8
ROWS_PER_WORKER = 10_000
_SENTENCES = ("premise", "hypothesis")


class Pairs:
    """The rows of several splits, end to end. Each probe's input is made once, when it is first asked for."""

    def __init__(self, *splits: Dataset) -> None:
        self.texts = {name: [text for split in splits for text in column(split, name)] for name in _SENTENCES}
        self.labels = np.concatenate([column(split, "label") for split in splits])
        self.label_names: list[str] = splits[0].features["label"].names

    def inputs(self, family: str, view: str) -> Any:
        """Return what a probe reads, as an array with one row per pair."""
        if (family, view) not in PROBES:
            known = ", ".join(map("/".join, PROBES))
            raise InputError(f"The probe's family and view must be one of {known}; got {family}/{view}.")
        if family == "overlap":
            return self._overlap
        return (self._tokens if family == "fasttext" else self._counts)[view]

    @cached_property
    def _tokens(self) -> dict[str, np.ndarray]:
        premises, hypotheses = (tokenize(self.texts[name]) for name in _SENTENCES)
        # A word means one thing in the premise and another in the hypothesis.
        both = [
            premise + f" {hypothesis}".replace(" ", " H:")
            for premise, hypothesis in zip(premises, hypotheses, strict=True)
        ]
        return {"premise": premises, "hypothesis": hypotheses, "both": np.array(both, dtype=object)}

    @cached_property
    def _counts(self) -> dict[str, sparse.csr_matrix]:
        counts = {name: count_ngrams(self._tokens[name]) for name in _SENTENCES}
        return counts | {"both": sparse.hstack(list(counts.values()), format="csr")}

    @cached_property
    def _overlap(self) -> np.ndarray:
        return measure_overlap(self.texts["premise"], self.texts["hypothesis"])


@dataclass(frozen=True)
class Trial:
    """One probe, with the indices of the rows that it learns from and of those that it is scored on."""

    family: str
    view: str
    train: np.ndarray
    test: np.ndarray
    seed: int
    shuffle: bool = True


def run_probe(family: str, view: str, train: Dataset, test: Dataset, seed: int = 0) -> Scores:
    """Train one probe on `train` and score it on `test`. `seed` matters only to fastText.

    `fasttext` and `tfidf` take the view `hypothesis`, `premise` or `both`. `overlap` takes the view `overlap`.
    """
    splits = load_corpus(DatasetDict(train=train, test=test), two_way=True).splits
    if "test" not in splits:
        raise InputError("The rows to score hold no row with a premise, a hypothesis and a label.")
    pairs = Pairs(splits["train"], splits["test"])
    train_rows, test_rows = np.split(np.arange(len(pairs.labels)), [len(splits["train"])])
    return run_trials(pairs, [Trial(family, view, train_rows, test_rows, seed)], workers=1)[0]


def run_trials(pairs: Pairs, trials: Sequence[Trial], workers: int | None = None) -> list[Scores]:
    """Return each trial's scores. Each fit takes one core, so several run side by side in processes."""
    if workers is None:
        workers = min(cpu_count(), MAX_WORKERS, 1 + len(pairs.labels) // ROWS_PER_WORKER)
    fits = Parallel(n_jobs=workers, return_as="generator", batch_size=1, max_nbytes=None)(_fits(pairs, trials))
    return [score(pairs.labels[trial.test], fit) for trial, fit in zip(trials, fits, strict=True)]


def _fits(pairs: Pairs, trials: Sequence[Trial]) -> Iterator[Any]:
    """Yield calls into modules that a worker can import without `evaluate`, which brings in torch."""
    for trial in trials:
        inputs = pairs.inputs(trial.family, trial.view)
        data = (inputs[trial.train], pairs.labels[trial.train], inputs[trial.test], len(pairs.label_names))
        if trial.family == "fasttext":
            yield delayed(fasttext_probabilities)(*data, trial.seed, shuffle=trial.shuffle)
        else:
            yield delayed(tfidf_probabilities if trial.family == "tfidf" else overlap_probabilities)(*data)
