"""From a train split to its new rows: plan, draft, fill."""

from collections import Counter

import numpy as np
from datasets import Dataset

from snli_augmented.building.assembly import FEATURES
from snli_augmented.building.pairs import Pairs
from snli_augmented.building.results import CaseReport, NewRows
from snli_augmented.building.settings import Settings
from snli_augmented.planning.choice import choose_at_random
from snli_augmented.planning.needs import CASE_NAMES, find_needs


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
    if settings.per_case is None:
        drafter.attempt(np.arange(len(needs)))
    else:
        choose_at_random(needs, settings.per_case, settings.seed, drafter.attempt)
    drafts = drafter.drafts()
    filled, models = fill_drafts(drafts, settings.masked_lm)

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
    return NewRows(rows, drafter.reports, {drafter.parses.name: drafter.parses.version, **models})


def _count_operations(rows: Dataset, reports: dict[str, CaseReport]) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for batch in rows.select_columns(["case", "operations"]).iter(10_000):
        for case, operations in zip(batch["case"], batch["operations"], strict=True):
            counts.update({(case, operation.partition(":")[0]) for operation in operations})
    for (case, operator), count in sorted(counts.items()):
        reports[case].operations[operator] = count
