"""One probe's result in one setup, and whether it differs from chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from snli_augmented.auditing.metrics import Scores

# Large splits make any difference significant, so a difference must also be large enough to matter.
ACCURACY_TOLERANCE = 0.03
AUC_TOLERANCE = 0.04
# A fastText that learnt nothing answers nearly the same for every row. What ranks its answers then is its seed.
LEAST_BITS = 0.001

ABOVE, BELOW, AT_CHANCE, TOO_FEW = "above chance", "below chance", "at chance", "too few rows"
NO_SIGNAL = "no signal"


@dataclass(frozen=True)
class Finding:
    """The means over a probe's seeds, with each seed's own scores in `runs`."""

    family: str
    view: str
    setup: str
    train_rows: int
    rows: int
    accuracy: float
    interval: tuple[float, float]
    majority: float
    auc: float | None
    usable_bits: float
    status: str
    runs: tuple[Scores, ...]

    @property
    def is_bias(self) -> bool:
        """Whether a probe that sees one sentence is off chance. With both sentences, it ought to be."""
        return self.view in ("hypothesis", "premise") and self.status in (ABOVE, BELOW)

    @property
    def gain(self) -> float:
        """The accuracy less the majority baseline."""
        return self.accuracy - self.majority


def summarise(family: str, view: str, setup: str, train_rows: int, runs: Sequence[Scores]) -> Finding:
    """Join the runs of one probe on the same rows."""
    accuracy = fmean(run.accuracy for run in runs)
    interval = (fmean(run.interval[0] for run in runs), fmean(run.interval[1] for run in runs))
    areas = [run.auc for run in runs if run.auc is not None]
    auc = fmean(areas) if areas else None
    usable_bits = fmean(run.usable_bits for run in runs)
    status = _status(accuracy, interval, auc, np.sum(runs[0].confusion, axis=1))
    if family == "fasttext" and status in (ABOVE, BELOW) and all(abs(run.usable_bits) < LEAST_BITS for run in runs):
        status = NO_SIGNAL
    return Finding(
        family=family,
        view=view,
        setup=setup,
        train_rows=train_rows,
        rows=runs[0].rows,
        accuracy=accuracy,
        interval=interval,
        majority=runs[0].majority,
        auc=auc,
        usable_bits=usable_bits,
        status=status,
        runs=tuple(runs),
    )


def _status(accuracy: float, interval: tuple[float, float], auc: float | None, counts: np.ndarray) -> str:
    if auc is None:
        return TOO_FEW
    rows, present = counts.sum(), counts[counts > 0]
    # A blind guesser's accuracy lies between the rarest and the commonest label's share. Its AUC is 0.5, with the
    # standard error of the Mann-Whitney statistic.
    lowest, highest = counts.min() / rows, counts.max() / rows
    noise = 1.96 * np.sqrt((rows + 1) / (12 * present * (rows - present))).mean()
    if abs(auc - 0.5) > max(AUC_TOLERANCE, noise):
        return ABOVE if auc > 0.5 else BELOW
    if interval[0] > highest and accuracy > highest + ACCURACY_TOLERANCE:
        return ABOVE
    if interval[1] < lowest and accuracy < lowest - ACCURACY_TOLERANCE:
        return BELOW
    return AT_CHANCE if noise <= AUC_TOLERANCE else TOO_FEW
