"""Score an NLI checkpoint on a split, its hard subset, extra sets and the behaviour suite."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from datasets import Dataset

from snli_augmented.auditing.hard import hard_subset
from snli_augmented.auditing.metrics import Scores, score
from snli_augmented.auditing.origin import column
from snli_augmented.auditing.text import distinct
from snli_augmented.building.assembly import PAIR
from snli_augmented.corpus.source import Corpus, load_corpus
from snli_augmented.errors import InputError
from snli_augmented.labels import ENTAILMENT, LABELS
from snli_augmented.training.behaviour import Behaviour, Share, accuracy_by, make_suite, score_suite

HEURISTIC = "heuristic"


class Model(Protocol):
    def probabilities(self, premises: Sequence[str], hypotheses: Sequence[str]) -> np.ndarray:
        """One row for each pair, in the order of `LABELS`."""


@dataclass(frozen=True)
class EvaluationSets:
    """The rows to score, by name. The first set is the split that the hard subset and the suite come from."""

    sets: dict[str, Dataset]
    suite: Dataset | None = None


@dataclass(frozen=True)
class SetScores:
    """The scores on one set. `heuristics` is the accuracy for each heuristic and label, in a set such as HANS."""

    labels: tuple[str, ...]
    scores: Scores
    heuristics: dict[str, Share]


@dataclass(frozen=True)
class Evaluation:
    """`premise_swap` is how often the prediction stays the same under another row's premise."""

    sets: dict[str, SetScores]
    behaviour: Behaviour | None
    premise_swap: Share


def hard_name(split: str) -> str:
    return f"{split}_hard"


def find_split(corpus: Corpus, split: str) -> Dataset:
    """Return a split of the corpus, or say which it has."""
    if split not in corpus.splits:
        raise InputError(f"{corpus.name} has no {split} split with labelled rows. It has: {', '.join(corpus.splits)}.")
    return corpus.splits[split]


def load_extras(extras: Sequence[tuple[str, str]], split: str) -> dict[str, Corpus]:
    """Read each named source. None may take the name of `split` or of its hard subset."""
    loaded: dict[str, Corpus] = {}
    for name, source in extras:
        taken = [split, hard_name(split), *loaded]
        if not re.fullmatch(r"[A-Za-z0-9][\w.-]{0,59}", name) or name.casefold() in map(str.casefold, taken):
            raise InputError(
                f"An extra set needs a name of up to 60 letters, digits, '_', '.' and '-', other than "
                f"{', '.join(taken)}; got {name!r}."
            )
        try:
            loaded[name] = load_corpus(source, two_way=True)
        except InputError as error:
            raise InputError(f"The extra set {name}, to which no reading option applies: {error}") from error
        _extra_rows(loaded[name], split)
        loaded[name].warn_of_dropped_rows()
    return loaded


def make_sets(
    split: str,
    rows: Dataset,
    *,
    train: Dataset | None = None,
    extras: Mapping[str, Corpus] | None = None,
    behaviour: bool = True,
) -> EvaluationSets:
    """Gather the sets for a split. The hard subset needs `train`; it and the suite need three-way labels."""
    sets = {split: rows}
    three_way = tuple(rows.features["label"].names) == LABELS
    if train is not None and three_way and len(hard := hard_subset(train, rows)):
        sets[hard_name(split)] = hard
    sets |= {name: _extra_rows(corpus, split) for name, corpus in (extras or {}).items()}
    kept = {name: s.select_columns([c for c in (*PAIR, HEURISTIC) if c in s.column_names]) for name, s in sets.items()}
    return EvaluationSets(kept, make_suite(rows) if behaviour and three_way else None)


def evaluate_model(model: Model, sets: EvaluationSets) -> Evaluation:
    """Score every set. A pair that is in several of them goes through the model once."""
    wanted = [_pairs(rows) for rows in sets.sets.values()]
    wanted += [swap_premises(wanted[0]), [] if sets.suite is None else _pairs(sets.suite)]
    place = {pair: number for number, pair in enumerate(dict.fromkeys(pair for part in wanted for pair in part))}
    known = model.probabilities([premise for premise, _ in place], [hypothesis for _, hypothesis in place])
    *of_sets, of_swapped, of_suite = (known[[place[pair] for pair in part]] for part in wanted)
    return Evaluation(
        {name: score_set(rows, found) for (name, rows), found in zip(sets.sets.items(), of_sets, strict=True)},
        None if sets.suite is None else score_suite(sets.suite, of_suite.argmax(axis=1)),
        Share.of(of_swapped.argmax(axis=1) == of_sets[0][: len(of_swapped)].argmax(axis=1)),
    )


def score_set(rows: Dataset, probabilities: np.ndarray) -> SetScores:
    """Score three-way probabilities. In a two-way set, neutral and contradiction both count as non-entailment."""
    names, labels = tuple(rows.features["label"].names), np.array(column(rows, "label"))
    if names != LABELS:
        # The larger of the two, not their sum, so that the answer is the model's own top label, as HANS scores it.
        others = np.delete(probabilities, ENTAILMENT, axis=1).max(axis=1)
        probabilities = np.stack([probabilities[:, ENTAILMENT], others], axis=1)
        probabilities /= probabilities.sum(axis=1, keepdims=True)
    heuristics = {}
    if HEURISTIC in rows.column_names:
        groups = [f"{name}, {names[label]}" for name, label in zip(column(rows, HEURISTIC), labels, strict=True)]
        heuristics = accuracy_by(groups, probabilities.argmax(axis=1) == labels)
    return SetScores(names, score(labels, probabilities), heuristics)


def swap_premises(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Give each hypothesis a premise other than its own, always the same one. With a lone premise there is none."""
    premises, own = distinct(premise for premise, _ in pairs)
    if len(premises) < 2:
        return []
    other = (own + np.random.default_rng(0).integers(1, len(premises), len(own))) % len(premises)
    return [(premises[number], hypothesis) for number, (_, hypothesis) in zip(other, pairs, strict=True)]


def _extra_rows(corpus: Corpus, split: str) -> Dataset:
    return next(iter(corpus.splits.values())) if len(corpus.splits) == 1 else find_split(corpus, split)


def _pairs(rows: Dataset) -> list[tuple[str, str]]:
    return list(zip(column(rows, "premise"), column(rows, "hypothesis"), strict=True))
