"""A dataset made ready for the audit: which rows are original, which are generated, and which are scored."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from datasets import Dataset, DatasetDict

from snli_augmented.auditing.names import SPLITS
from snli_augmented.auditing.origin import row_cases
from snli_augmented.auditing.probes import Pairs
from snli_augmented.auditing.text import assign_folds, group_ids
from snli_augmented.corpus.options import ReadOptions, option
from snli_augmented.corpus.source import Corpus, load_corpus
from snli_augmented.errors import InputError
from snli_augmented.labels import ORIGINAL

Source: TypeAlias = str | Path | Dataset | DatasetDict
Setups: TypeAlias = dict[str, tuple[np.ndarray, np.ndarray]]

HELD_OUT_ONE_IN = 5
HELD_OUT_TRAIN = "held-out train"


@dataclass(frozen=True)
class Subject:
    """The train rows, followed in `pairs` by those of the split to score. `cases` and `groups` cover train."""

    corpus: Corpus
    pairs: Pairs
    cases: np.ndarray
    groups: np.ndarray
    """A number for each hypothesis."""
    split: str
    setups: Setups
    """The rows to train on and the rows to score, for each setup that has both."""
    premise_setups: Setups
    """The same for the premise-only probes."""

    @property
    def versions(self) -> dict[str, np.ndarray]:
        """The rows of the `original` train split, and of the `augmented` one if there are generated rows."""
        original = np.flatnonzero(self.cases == ORIGINAL)
        augmented = {"augmented": np.arange(len(self.cases))} if len(original) < len(self.cases) else {}
        return ({"original": original} if len(original) else {}) | augmented


def prepare(source: Source, options: ReadOptions, *, original: Source | None, split: str | None, seed: int) -> Subject:
    """Read a source and divide its rows. With no `split`, score on test, else validation, else a part of train."""
    if split not in (None, *SPLITS):
        raise InputError(f"The split to score on must be {' or '.join(SPLITS)}; got {split!r}.")
    corpus = _load(source, options)
    corpus.warn_of_dropped_rows()
    if split is not None and split not in corpus.splits:
        raise InputError(
            f"{corpus.name} has no labelled {split} split, only {', '.join(corpus.splits)}. "
            f"Name one with {option(f'{split}_split')}, or leave the choice of split out."
        )
    split = split or next((name for name in SPLITS if name in corpus.splits), HELD_OUT_TRAIN)
    train = corpus.splits["train"]
    pairs = Pairs(train) if split == HELD_OUT_TRAIN else Pairs(train, corpus.splits[split])
    cases = row_cases(train, None if original is None else _load_original(original, options).splits["train"])
    if original is not None and not (cases == ORIGINAL).any():
        raise InputError(f"No train row of {corpus.name} is in the original. Check that it was made from that one.")

    groups = group_ids(pairs.texts["hypothesis"][: len(train)])
    held_out = assign_folds(groups, HELD_OUT_ONE_IN, seed) == 0
    generated, test = cases != ORIGINAL, np.arange(len(train), len(pairs.labels))
    setups = _setups(generated, held_out, test)
    if not _usable(setups):
        raise InputError(f"{corpus.name} is too small to audit: it needs a test split, or two different hypotheses.")
    premises = group_ids(pairs.texts["premise"][: len(train)])
    by_premise = _by_premise(generated, premises, groups, seed, has_test=len(test) > 0)
    return Subject(corpus, pairs, cases, groups, split, _usable(setups), _usable(setups | by_premise))


def _load(source: Source, options: ReadOptions) -> Corpus:
    corpus = load_corpus(source, options, two_way=True)
    if "train" not in corpus.splits:
        raise InputError(
            f"A probe needs rows to learn from, but {corpus.name} has only {', '.join(corpus.splits)}. "
            f"Name the split to audit with {option('train_split')}."
        )
    return corpus


def _load_original(source: Source, options: ReadOptions) -> Corpus:
    """The options describe the augmented copy, so an original that they do not fit is read without them."""
    try:
        return _load(source, options)
    except InputError:
        if options != ReadOptions():
            with suppress(InputError):
                return _load(source, ReadOptions())
        raise


def _setups(generated: np.ndarray, held_out: np.ndarray, test: np.ndarray) -> Setups:
    rows = np.arange(len(generated))
    usable = np.ones_like(held_out) if len(test) else ~held_out
    scored = test if len(test) else rows[held_out & ~generated]
    setups = {"original": (rows[usable & ~generated], scored)}
    if generated.any():
        setups |= {
            "augmented": (rows[usable], scored),
            "held_out_original": (rows[~held_out], rows[held_out & ~generated]),
            "held_out_generated": (rows[~held_out], rows[held_out & generated]),
            "generated_alone": (rows[~held_out & generated], rows[held_out & generated]),
        }
    return setups


def _by_premise(
    generated: np.ndarray, premises: np.ndarray, hypotheses: np.ndarray, seed: int, *, has_test: bool
) -> Setups:
    """Hold out whole premises. A probe that saw a premise under its other labels is reliably wrong about it.

    Their hypotheses are not trained on either, since the premises written for one hypothesis are near copies.
    """
    held_out = assign_folds(premises, HELD_OUT_ONE_IN, seed) == 0

    def divide(trained: np.ndarray, scored: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        test = np.flatnonzero(scored & held_out)
        return np.flatnonzero(trained & ~held_out & ~np.isin(hypotheses, hypotheses[test])), test

    setups = {"generated_by_premise": divide(generated, generated)}
    if not has_test:
        setups["original"] = divide(~generated, ~generated)
        if generated.any():
            setups["augmented"] = divide(np.ones_like(generated), ~generated)
    return setups


def _usable(setups: Setups) -> Setups:
    return {name: parts for name, parts in setups.items() if all(map(len, parts))}
