"""Spend the new rows where the bias is, and steer so that it ends at chance rather than past it.

Rows go first to the hypotheses whose label a probe finds most obvious. Taken in one go, that inverts the bias. So the
probe is refitted in rounds, and scored on a gauge: hypotheses whose labels never inform a choice. Its score there says
how much of the first bias is left, and so how hard the next round should push against it. (Out-of-fold scores cannot
serve as the gauge: the rows added to one fold carry the other folds' labels, and the bias looks gone too early.)
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax
from sklearn.metrics import roc_auc_score

from snli_augmented.planning.choice import MADE, Attempt, Queues
from snli_augmented.planning.needs import Needs
from snli_augmented.planning.probe import Probe, log_chances

_ROUNDS = 20
_GAUGE_SHARE = 0.1
# Above this AUC the first margins decide alone, and no refit could change a round's choice by much.
_FAR_FROM_CHANCE = 0.62


def choose_to_level(
    needs: Needs,
    hypotheses: Sequence[str],
    counts: np.ndarray,
    per_case: int,
    seed: int,
    attempt: Attempt,
) -> None:
    """`counts` says how often each hypothesis has each label. Ends with `per_case` successes in each case."""
    in_gauge = np.random.default_rng(seed).random(len(hypotheses)) < _GAUGE_SHARE
    probe = Probe(hypotheses, seed, unseen=in_gauge)
    first_margins = _margins(needs, probe.out_of_fold(counts))
    current = counts.astype(np.float32)

    def attempt_and_count(chosen: np.ndarray) -> np.ndarray:
        outcome = attempt(chosen)
        made = chosen[outcome == MADE]
        np.add.at(current, (needs.hypothesis[made], needs.target[made]), 1)
        return outcome

    queues = Queues(needs, attempt_and_count)
    # The rounds shrink, so that the last ones can correct finely.
    sizes = np.arange(_ROUNDS, 0, -1) ** 1.5
    for goal in np.unique(np.round(np.cumsum(sizes) / sizes.sum() * per_case).astype(int)):
        logits = probe.refit(current)
        auc = _auc(counts[in_gauge], logits[in_gauge])
        if auc > _FAR_FROM_CHANCE:
            priority = first_margins
        else:
            priority = _margins(needs, logits) + np.sinh(25 * (auc - 0.5)) / 5 * first_margins
        queues.fill(int(goal), priority)


def _margins(needs: Needs, logits: np.ndarray) -> np.ndarray:
    """The log odds of each need's source label against its target label.

    The target weighs more, since a row moves a probe by as much as its label surprises it.
    """
    logs = log_chances(logits)
    return 0.5 * logs[needs.hypothesis, needs.source] - logs[needs.hypothesis, needs.target]


def _auc(counts: np.ndarray, logits: np.ndarray) -> float:
    """The mean one-against-rest AUC. A gauge that lacks a label can measure nothing, and reads as biased."""
    if not counts.sum(axis=0).all():
        return 1.0
    rows, labels = np.nonzero(counts)
    chances = softmax(logits[rows].astype(np.float64), axis=1)
    return float(roc_auc_score(labels, chances, multi_class="ovr", sample_weight=counts[rows, labels]))
