"""From a train split to its new rows: plan, draft, fill."""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from datasets import Dataset

from snli_augmented.building.assembly import FEATURES
from snli_augmented.building.pairs import Pairs
from snli_augmented.building.progress import progress
from snli_augmented.building.results import CaseReport, NewRows
from snli_augmented.building.settings import Settings
from snli_augmented.planning.choice import choose_at_random
from snli_augmented.planning.needs import CASE_NAMES, find_needs

if TYPE_CHECKING:
    from snli_augmented.building.drafting import Drafter


def make_rows(train: Dataset, settings: Settings) -> NewRows:
    """Write the new rows that `settings` asks for."""
    pairs = Pairs(train)
    needs = find_needs(pairs.hypothesis_of_row, pairs.labels)
    if settings.per_case == 0 or (settings.per_case is None and not len(needs)):
        empty = Dataset.from_dict({name: [] for name in FEATURES}, features=FEATURES)
        return NewRows(empty, {name: CaseReport() for name in CASE_NAMES}, {})

    from snli_augmented.building.drafting import Drafter
    from snli_augmented.building.filling import fill_drafts

    drafter = Drafter(pairs, needs, settings)
    models = {drafter.parses.name: drafter.parses.version} | _draft(drafter)
    drafts = drafter.drafts()
    filled, masked_lm = fill_drafts(drafts, settings.masked_lm)

    made = drafts.data["need"].to_numpy()
    columns = {
        "premise": filled.data["premise"],
        "hypothesis": [pairs.hypotheses[number] for number in needs.hypothesis[made]],
        "label": needs.target[made],
        "case": [CASE_NAMES[number] for number in needs.case[made]],
        "operations": filled.data["operations"],
        "source_row": needs.source_row[made],
    }
    rows = Dataset.from_dict(columns, features=FEATURES)
    _count_operations(rows, drafter.reports)
    return NewRows(rows, drafter.reports, models | masked_lm)


def _draft(drafter: "Drafter") -> dict[str, str]:
    """Choose needs and draft them as the recipe says. Return the revisions of the models that this took."""
    pairs, needs, settings = drafter.pairs, drafter.needs, drafter.settings
    per_case, is_thesis = settings.per_case, settings.recipe == "thesis"
    total = len(needs) if per_case is None else min(len(needs), len(CASE_NAMES) * per_case)
    is_ample = per_case is not None and np.bincount(needs.case, minlength=len(CASE_NAMES)).min() > 2 * per_case
    if per_case is not None and (is_thesis or not is_ample):
        # The thesis's rules are quick and the default recipe falls back on them, so they show what the source can fill.
        with progress("Applying rules" if is_thesis else "Checking the source's size", total) as advance:
            choose_at_random(needs, per_case, settings.seed, partial(drafter.attempt, advance=advance))
        if is_thesis:
            return {}
    models = {}
    if not is_thesis:
        from snli_augmented.building.natural import NaturalDrafter

        natural = NaturalDrafter(drafter)
        drafter.start(natural)
        models = natural.revisions
    with progress("Writing premises", total) as advance:
        attempt = partial(drafter.attempt, advance=advance)
        if per_case is None:
            attempt(np.arange(len(needs)))
        else:
            from snli_augmented.planning.levelling import choose_to_level

            choose_to_level(needs, pairs.hypotheses, pairs.label_counts(), per_case, settings.seed, attempt)
    return models


def _count_operations(rows: Dataset, reports: dict[str, CaseReport]) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for batch in rows.select_columns(["case", "operations"]).iter(10_000):
        for case, operations in zip(batch["case"], batch["operations"], strict=True):
            counts.update({(case, operation.partition(":")[0]) for operation in operations})
    for (case, operator), count in sorted(counts.items()):
        reports[case].operations[operator] = count
