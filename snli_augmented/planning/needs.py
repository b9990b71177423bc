"""The rows that would give every hypothesis each label equally often."""

from dataclasses import dataclass

import numpy as np

from snli_augmented.labels import CASES

CASE_NAMES = list(CASES.values())
_CASE_NUMBERS = np.zeros((3, 3), dtype=np.int8)
for _number, _pair in enumerate(CASES):
    _CASE_NUMBERS[_pair] = _number


@dataclass(frozen=True)
class Needs:
    """One entry for each missing row. A hypothesis seen twice as entailment and once as neutral has three."""

    hypothesis: np.ndarray
    source_row: np.ndarray
    """A train row that has the hypothesis with its most frequent label. No two needs share this and `target`."""
    source: np.ndarray
    target: np.ndarray

    @property
    def case(self) -> np.ndarray:
        """Positions in `CASE_NAMES`."""
        return _CASE_NUMBERS[self.source, self.target]

    def __len__(self) -> int:
        return len(self.target)


def find_needs(hypothesis_of_row: np.ndarray, labels: np.ndarray) -> Needs:
    """`hypothesis_of_row` numbers the distinct hypotheses from 0."""
    cell_of_row = hypothesis_of_row.astype(np.int64) * 3 + labels
    counts = np.bincount(cell_of_row, minlength=3 * (int(hypothesis_of_row.max(initial=-1)) + 1))
    first_of_cell = np.cumsum(counts) - counts
    table = counts.reshape(-1, 3)
    missing = (table.max(axis=1, keepdims=True) - table).ravel()

    cells = np.repeat(np.arange(len(missing)), missing)
    occurrence = np.arange(len(cells)) - np.repeat(np.cumsum(missing) - missing, missing)
    hypothesis, target = np.divmod(cells, 3)
    # Of two labels that tie for most frequent, each is the source in turn, so that no case is favoured.
    after, last = (target + 1) % 3, (target + 2) % 3
    lead = table[hypothesis, after] - table[hypothesis, last]
    source = np.where((lead > 0) | ((lead == 0) & ((hypothesis + occurrence) % 2 == 0)), after, last)
    source_row = np.argsort(cell_of_row, kind="stable")[first_of_cell[hypothesis * 3 + source] + occurrence]
    return Needs(hypothesis, source_row, source, target)
