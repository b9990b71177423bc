"""The generated rows of each case: how many, how they were made, and some samples."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from snli_augmented.auditing.origin import ADDED, column
from snli_augmented.auditing.subject import Source, Subject
from snli_augmented.building.manifest import Manifest
from snli_augmented.building.results import CaseReport
from snli_augmented.errors import InputError
from snli_augmented.labels import CASES

SAMPLES_PER_CASE = 3


@dataclass(frozen=True)
class Sample:
    """A generated row."""

    premise: str
    hypothesis: str
    label: str
    operations: list[str]


@dataclass(frozen=True)
class CaseSummary:
    """One case. `tried` and `refusals` come from a build's manifest, so other sources have none."""

    rows: int
    tried: int | None
    refusals: dict[str, int]
    operators: dict[str, int]
    samples: list[Sample]


def summarise_cases(subject: Subject, source: Source, seed: int) -> dict[str, CaseSummary]:
    """Summarise each case that has rows. Its samples are random rows, each made by different operators."""
    train, pairs = subject.corpus.splits["train"], subject.pairs
    cells = column(train, "operations") if "operations" in train.column_names else [None] * len(train)
    reports = _case_reports(source)
    random = np.random.default_rng(seed % 2**64)
    summaries = {}
    for case in (*CASES.values(), ADDED):
        rows = random.permutation(np.flatnonzero(subject.cases == case)).tolist()
        if not rows:
            continue
        operators = [tuple(sorted({step.partition(":")[0] for step in _steps(cells[row])})) for row in rows]
        example = dict(zip(operators, rows, strict=True))
        varied = [example[kind] for kind, _ in Counter(operators).most_common(SAMPLES_PER_CASE)]
        report = reports.get(case)
        report = report if report and report.made == len(rows) else None
        summaries[case] = CaseSummary(
            rows=len(rows),
            tried=report.tried if report else None,
            refusals=dict(Counter(report.refusals).most_common()) if report else {},
            operators=dict(Counter(name for kind in operators for name in kind).most_common()),
            samples=[
                Sample(
                    pairs.texts["premise"][row],
                    pairs.texts["hypothesis"][row],
                    pairs.label_names[pairs.labels[row]],
                    _steps(cells[row]),
                )
                for row in list(dict.fromkeys(varied + rows[:SAMPLES_PER_CASE]))[:SAMPLES_PER_CASE]
            ],
        )
    return summaries


def _steps(cell: object) -> list[str]:
    """Return a row's operations. A build that went through a CSV file has them as one text."""
    return [str(step) for step in (cell if isinstance(cell, list) else [cell]) if step]


def _case_reports(source: Source) -> dict[str, CaseReport]:
    if isinstance(source, str | Path):
        with suppress(InputError, RuntimeError):  # No build, or a name such as ~draft.csv.
            return Manifest.read(Path(source).expanduser()).cases
    return {}
