"""Choose which needs to fill, and replace those that could not be made."""

from collections.abc import Callable

import numpy as np

from snli_augmented.errors import SourceTooSmallError
from snli_augmented.planning.needs import CASE_NAMES, Needs

Attempt = Callable[[np.ndarray], np.ndarray]
"""Tries to write a premise for each of these needs, and says for which it could."""


def choose_at_random(needs: Needs, per_case: int, seed: int, attempt: Attempt) -> None:
    """The thesis's choice. Ends with exactly `per_case` successes in each case, or says how many there can be."""
    order = np.random.default_rng(seed).permutation(len(needs))
    case = needs.case
    queues = [order[case[order] == number] for number in range(len(CASE_NAMES))]
    made = np.zeros(len(queues), dtype=int)
    while True:
        reachable = made + [len(queue) for queue in queues]
        goal = min(per_case, int(reachable.min()))
        wanted = np.maximum(goal - made, 0)
        if not wanted.any():
            break
        tried = np.concatenate([queue[:count] for queue, count in zip(queues, wanted, strict=True)])
        queues = [queue[count:] for queue, count in zip(queues, wanted, strict=True)]
        made += np.bincount(case[tried[attempt(tried)]], minlength=len(queues))
    if goal < per_case:
        raise SourceTooSmallError(
            f"The source is too small for {per_case:,} rows per case: {CASE_NAMES[reachable.argmin()]} can have "
            f"{goal:,}. The largest count that would do is --per-case {goal}.",
            goal,
        )
