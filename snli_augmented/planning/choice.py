"""Fill each case to its count, replacing the rows that could not be made."""

from collections.abc import Callable

import numpy as np

from snli_augmented.errors import SourceTooSmallError
from snli_augmented.planning.needs import CASE_NAMES, Needs

Attempt = Callable[[np.ndarray], np.ndarray]
"""Tries to write a premise for each of these needs, and gives each one's outcome: `MADE`, `REFUSED`, or below 0.

Below 0, the need can only have a poor premise, and is put off behind those that are so much less useful, in log odds.
"""

MADE, REFUSED = 1, 0


class Queues:
    """The needs that have not been tried, and how many rows each case has."""

    def __init__(self, needs: Needs, attempt: Attempt) -> None:
        self._case, self._attempt = needs.case, attempt
        self._untried = np.ones(len(needs), dtype=bool)
        self._delay = np.zeros(len(needs))
        self._made = np.zeros(len(CASE_NAMES), dtype=int)

    def fill(self, per_case: int, priority: np.ndarray) -> None:
        """Try needs, highest priority first, until each case has `per_case` rows; or say how many there can be."""
        order = None
        while True:
            if order is None:
                order = np.argsort(self._delay - priority, kind="stable")
            order = order[self._untried[order]]
            case = self._case[order]
            reachable = self._made + np.bincount(case, minlength=len(CASE_NAMES))
            goal = min(per_case, int(reachable.min()))
            wanted = np.maximum(goal - self._made, 0)
            if not wanted.any():
                break
            tried = np.concatenate([order[case == number][:count] for number, count in enumerate(wanted)])
            outcome = self._attempt(tried)
            self._untried[tried] = outcome < 0
            self._made += np.bincount(self._case[tried[outcome == MADE]], minlength=len(CASE_NAMES))
            if (outcome < 0).any():
                self._delay[tried] -= np.minimum(outcome, 0)
                order = None
        if goal == 0 < per_case:
            raise SourceTooSmallError(
                f"The source is too small for any count per case: {CASE_NAMES[reachable.argmin()]} can have no row, "
                "as no hypothesis that a rule can take has the one label and lacks the other. Leave out --per-case and "
                "--config to add whatever can be made, and to see the reasons for the rest."
            )
        if goal < per_case:
            raise SourceTooSmallError(
                f"The source is too small for {per_case:,} rows per case: {CASE_NAMES[reachable.argmin()]} can have "
                f"{goal:,}. The largest count that would do is --per-case {goal}.",
                goal,
            )


def choose_at_random(needs: Needs, per_case: int, seed: int, attempt: Attempt) -> None:
    """The thesis's choice."""
    Queues(needs, attempt).fill(per_case, np.random.default_rng(seed).random(len(needs)))
