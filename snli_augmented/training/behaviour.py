"""A behaviour suite in the manner of CheckList (Ribeiro et al. 2020): each hypothesis under all three labels."""

from dataclasses import dataclass

import numpy as np
from datasets import Dataset, Features, Value

from snli_augmented.auditing.origin import column
from snli_augmented.auditing.text import distinct
from snli_augmented.building.assembly import PAIR
from snli_augmented.building.settings import Settings
from snli_augmented.labels import LABELS, ORIGINAL

SUITE_FEATURES = Features(PAIR | {"operator": Value("string")})


@dataclass(frozen=True)
class Share:
    """How many of some items have a property. `share` is None where there is no item."""

    share: float | None
    count: int

    @classmethod
    def of(cls, flags: np.ndarray) -> "Share":
        return cls(float(flags.mean()) if len(flags) else None, len(flags))


@dataclass(frozen=True)
class Behaviour:
    """The accuracy on each operator's rows, and the share of hypotheses with all three labels right."""

    operators: dict[str, Share]
    all_three: Share


def make_suite(split: Dataset) -> Dataset:
    """Return one row for each hypothesis and label: the split's own if it has one, or else one made by the rules."""
    from snli_augmented.building.pipeline import make_rows

    first: dict[tuple[str, int], tuple[str, str]] = {}
    for row in split.select_columns(list(PAIR)).to_list():
        first.setdefault((row["hypothesis"], row["label"]), (row["premise"], ORIGINAL))
    for row in make_rows(split, Settings(recipe="thesis", per_case=None)).rows.to_list():
        # The first operator sets the label. Those after it, such as an insertion, only keep it.
        first.setdefault((row["hypothesis"], row["label"]), (row["premise"], row["operations"][0].partition(":")[0]))
    rows = [
        {"premise": premise, "hypothesis": hypothesis, "label": label, "operator": operator}
        for (hypothesis, label), (premise, operator) in first.items()
    ]
    return Dataset.from_list(rows, features=SUITE_FEATURES)


def score_suite(suite: Dataset, predictions: np.ndarray) -> Behaviour:
    """Score a label for each row. A hypothesis for which a rule refused a label has no part in `all_three`."""
    right = predictions == np.array(column(suite, "label"))
    _, hypothesis = distinct(column(suite, "hypothesis"))
    complete = np.bincount(hypothesis) == len(LABELS)
    all_right = np.bincount(hypothesis, weights=right) == len(LABELS)
    return Behaviour(accuracy_by(column(suite, "operator"), right), Share.of(all_right[complete]))


def accuracy_by(groups: list[str], right: np.ndarray) -> dict[str, Share]:
    """Return the accuracy on the rows of each group."""
    group_of_row = np.array(groups, dtype=object)
    return {group: Share.of(right[group_of_row == group]) for group in sorted(set(groups))}
