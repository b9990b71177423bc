"""Which probe is run in which setup."""

from collections.abc import Sequence

import numpy as np

from snli_augmented.auditing.findings import Finding, summarise
from snli_augmented.auditing.names import PROBES
from snli_augmented.auditing.probes import Trial, run_trials
from snli_augmented.auditing.subject import Subject
from snli_augmented.errors import InputError
from snli_augmented.labels import CASES, ORIGINAL

# Among original rows, a mark of the generated premises can be drowned out. Among themselves, it cannot.
_ONLY_FOR_VIEWS = {"generated_alone": ("premise", "overlap"), "held_out_original": ("overlap",)}


def seed_range(seed: int, seeds: int, workers: int | None) -> range:
    """Return the seeds of fastText's runs, after checking the numbers that a user gave."""
    if seeds < 1 or (workers is not None and workers < 1):
        raise InputError(f"The numbers of seeds and workers must be 1 or more; got {seeds} and {workers}.")
    return range(seed, seed + seeds)


def compare(
    subject: Subject, seeds: range, workers: int | None = None, probes: Sequence[tuple[str, str]] = PROBES
) -> list[Finding]:
    """Run each probe in each of its setups. Only fastText depends on the seed, so the others run once."""
    plan = {
        (family, view, setup): [
            Trial(family, view, train, test, seed) for seed in (seeds if family == "fasttext" else seeds[:1])
        ]
        for family, view in probes
        for setup, (train, test) in (subject.premise_setups if view == "premise" else subject.setups).items()
        if view in _ONLY_FOR_VIEWS.get(setup, (view,))
    }
    return _run(subject, plan, workers)


def compare_row_orders(subject: Subject, seeds: range, workers: int | None = None) -> list[Finding]:
    """Run the hypothesis-only fastText on the same rows `shuffled`, and `sorted` by case with the new rows last."""
    if "augmented" not in subject.setups:
        raise InputError(f"{subject.corpus.name} has no generated rows to put last. Give a build.")
    train, test = subject.setups["augmented"]
    ranks = {case: rank for rank, case in enumerate((ORIGINAL, *CASES.values()))}
    by_case = train[np.argsort([ranks.get(case, len(ranks)) for case in subject.cases[train]], kind="stable")]
    plan = {
        ("fasttext", "hypothesis", order): [
            Trial("fasttext", "hypothesis", by_case, test, seed, shuffle=order == "shuffled") for seed in seeds
        ]
        for order in ("shuffled", "sorted")
    }
    return _run(subject, plan, workers)


def _run(subject: Subject, plan: dict[tuple[str, str, str], list[Trial]], workers: int | None) -> list[Finding]:
    scores = iter(run_trials(subject.pairs, [trial for trials in plan.values() for trial in trials], workers))
    return [summarise(*key, len(trials[0].train), [next(scores) for _ in trials]) for key, trials in plan.items()]
