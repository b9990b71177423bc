"""A dataset in, its audit out."""

from pathlib import Path
from typing import Any

from snli_augmented.auditing.experiments import compare, seed_range
from snli_augmented.auditing.generated import summarise_cases
from snli_augmented.auditing.giveaways import find_giveaways
from snli_augmented.auditing.names import SEEDS
from snli_augmented.auditing.output import check_output, write_audit
from snli_augmented.auditing.results import Audit
from snli_augmented.auditing.shape import describe_shapes
from snli_augmented.auditing.subject import Source, prepare
from snli_augmented.auditing.verdict import reach_verdict
from snli_augmented.corpus.options import ReadOptions


def audit(
    data: Source,
    *,
    output: str | Path | None = None,
    original: Source | None = None,
    split: str | None = None,
    seed: int = 0,
    seeds: int = SEEDS,
    workers: int | None = None,
    **read_options: Any,
) -> Audit:
    """Measure how far one sentence of a pair gives its label away, in the original rows and with the generated ones.

    `data` is a dataset, a path or a Hub id. `output` is a folder for `audit.json` and `report.html`. `original` is the
    corpus that another tool augmented into `data`. `split` is `test` or `validation`. `read_options` are the fields of
    `ReadOptions`, such as `label_order`.
    """
    runs = seed_range(seed, seeds, workers)
    folder = None if output is None else Path(output).expanduser()
    if folder is not None:
        check_output(folder)
    subject = prepare(data, ReadOptions(**read_options), original=original, split=split, seed=seed)
    pairs = subject.pairs
    findings = compare(subject, runs, workers)
    result = Audit(
        dataset=subject.corpus.name,
        fingerprint=subject.corpus.fingerprint,
        split=subject.split,
        seeds=list(runs),
        dropped=subject.corpus.dropped,
        verdict=reach_verdict(findings, subject.split),
        findings=findings,
        giveaways={
            sentence: find_giveaways(pairs.texts[sentence], pairs.labels, pairs.label_names, subject.versions)
            for sentence in ("hypothesis", "premise")
        },
        shapes=describe_shapes(subject),
        cases=summarise_cases(subject, data, seed),
    )
    if folder is not None:
        write_audit(result, folder)
    return result
