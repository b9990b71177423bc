"""Tell a dataset's generated rows from its original ones."""

import numpy as np
from datasets import Dataset

from snli_augmented.labels import CASES


def column(split: Dataset, name: str) -> list:
    """Return a column as a list, whatever the dataset's format or order."""
    return split.select_columns(name).with_format("arrow")[:][name].to_pylist()


def is_generated(split: Dataset) -> np.ndarray:
    """Return which rows name one of the six cases. Another corpus may mean something else by a column `case`."""
    if "case" not in split.column_names:
        return np.zeros(len(split), dtype=bool)
    names = tuple(CASES.values())
    return np.array([case in names for case in column(split, "case")], dtype=bool)
