"""Tell a dataset's generated rows from its original ones."""

import numpy as np
from datasets import Dataset

from snli_augmented.labels import CASES, ORIGINAL

ADDED = "added"


def column(split: Dataset, name: str) -> list:
    """Return a column as a list, whatever the dataset's format or order."""
    return split.select_columns(name).with_format("arrow")[:][name].to_pylist()


def row_cases(split: Dataset, original: Dataset | None = None) -> np.ndarray:
    """Return each row's case. A row that names none of the six is `original`, or `added` if `original` lacks it."""
    names = tuple(CASES.values())
    # Another corpus may mean something else by a column of this name.
    given = column(split, "case") if "case" in split.column_names else [None] * len(split)
    cases = np.array([case if case in names else ORIGINAL for case in given], dtype=object)
    if original is not None:
        known = set(_triples(original))
        is_known = np.array([triple in known for triple in _triples(split)])
        cases[~is_known & (cases == ORIGINAL)] = ADDED
    return cases


def _triples(split: Dataset) -> list[tuple]:
    return list(zip(*(column(split, name) for name in ("premise", "hypothesis", "label")), strict=True))
