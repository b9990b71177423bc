"""A train split with each distinct sentence held once."""

import numpy as np
import pyarrow as pa
from datasets import Dataset


class Pairs:
    """`premises` and `hypotheses` are distinct, in order of first appearance; the arrays have an entry per row."""

    def __init__(self, train: Dataset) -> None:
        table = train.with_format("arrow")[:]
        self.premises, self.premise_of_row = _distinct(table["premise"])
        self.hypotheses, self.hypothesis_of_row = _distinct(table["hypothesis"])
        self.labels: np.ndarray = table["label"].to_numpy()
        self._premises_of_repeated: dict[int, frozenset[str]] = {}
        self._rows = np.argsort(self.hypothesis_of_row, kind="stable")
        self._starts = np.concatenate([[0], np.cumsum(np.bincount(self.hypothesis_of_row))])

    def label_counts(self) -> np.ndarray:
        """How often each hypothesis has each label."""
        cells = self.hypothesis_of_row.astype(np.int64) * 3 + self.labels
        return np.bincount(cells, minlength=3 * len(self.hypotheses)).reshape(-1, 3)

    def rows_of(self, hypothesis: int) -> np.ndarray:
        return self._rows[self._starts[hypothesis] : self._starts[hypothesis + 1]]

    def premises_of(self, hypothesis: int) -> frozenset[str]:
        """The premises that the hypothesis already has."""
        if (premises := self._premises_of_repeated.get(hypothesis)) is None:
            numbers = self.premise_of_row[self.rows_of(hypothesis)].tolist()
            premises = frozenset(self.premises[number] for number in numbers)
            if len(numbers) > 1:
                self._premises_of_repeated[hypothesis] = premises
        return premises

    def is_repeated(self, hypothesis: int) -> bool:
        return len(self.rows_of(hypothesis)) > 1


def _distinct(column: pa.ChunkedArray) -> tuple[list[str], np.ndarray]:
    encoded = column.cast(pa.large_string()).combine_chunks().dictionary_encode()
    return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
