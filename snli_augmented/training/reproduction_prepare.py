"""The prepare stage: everything that needs the source, the parser or fastText."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

import numpy as np
from datasets import Dataset, DatasetDict

from snli_augmented.auditing import subject
from snli_augmented.auditing.experiments import compare
from snli_augmented.auditing.origin import row_cases
from snli_augmented.building.assembly import PAIR
from snli_augmented.building.pipeline import make_rows
from snli_augmented.building.settings import RECIPE_VERSION
from snli_augmented.corpus.source import Corpus, ReadOptions
from snli_augmented.errors import InputError, SourceTooSmallError
from snli_augmented.labels import ORIGINAL
from snli_augmented.training.evaluation import find_split, make_sets
from snli_augmented.training.reproduction_folder import EXPERIMENT, FORMAT, SETS, SUITE, VALIDATION, Folder, Record
from snli_augmented.training.reproduction_plan import BUILT, DATA, MORE_REAL, Arm, Design, added_rows, scaled_settings

PROBES = (("fasttext", "hypothesis"), ("fasttext", "premise"), ("overlap", "overlap"))

logger = logging.getLogger(__name__)


def prepare(
    folder: Folder, corpus: Corpus, extras: Mapping[str, Corpus], design: Design, arms: Sequence[Arm] | None = None
) -> None:
    """Write whatever the folder lacks for these arms. None stands for every arm that the source has the pairs for."""
    corpus.warn_of_dropped_rows()
    train, validation, scored = (find_split(corpus, name) for name in ("train", VALIDATION, design.split))
    if (row_cases(train) != ORIGINAL).any():
        raise InputError(f"{corpus.name} already has generated rows. Give `--source` the corpus it was built from.")
    pairs = len(train) if design.pairs is None else design.pairs
    if pairs > len(train):
        raise InputError(f"{corpus.name} has {len(train):,} train pairs, not {pairs:,}. Give a smaller `--pairs`.")
    wanted = _choose_data(arms, pairs, spare=len(train) - pairs)
    order = np.random.default_rng(design.data_seed).permutation(len(train))
    train = train.select_columns(list(PAIR))
    # In the source's order, so that with all pairs an arm has the very rows of `snli-augmented build`.
    original = train.select(np.sort(order[:pairs])).flatten_indices(keep_in_memory=True)

    _claim(folder, corpus, extras, replace(design, pairs=pairs))
    with folder.lock("prepare"):
        if not folder.has(SETS):
            logger.info("Making the sets to score")
            _write_sets(folder, corpus, extras, design, validation)
        for name in wanted:
            recipe = _recipe(name, pairs, design.data_seed)
            if folder.has(f"data/{name}") and folder.read(f"data/{name}")["recipe"] == recipe:
                continue
            logger.info("Making and probing %s", name)
            made: Record = {}
            if name in BUILT:
                rows, made = _build(name, original, design.data_seed)
            else:
                rows = original if name == ORIGINAL else train.select(order[pairs : pairs + added_rows(name, pairs)])
            folder.forget(f"data/{name}")
            fingerprint = folder.write_rows(f"data/{name}", rows)
            whole = folder.read_train(name)
            probes = _probe(whole, scored, design.data_seed)
            record = {"rows": len(whole), "fingerprint": fingerprint, "recipe": recipe, "probes": probes}
            folder.write(f"data/{name}", record | made)


def _choose_data(arms: Sequence[Arm] | None, pairs: int, spare: int) -> list[str]:
    wanted = [name for name in DATA if arms is None or name == ORIGINAL or name in {arm.data for arm in arms}]
    for name in MORE_REAL:
        if name in wanted and (needed := added_rows(name, pairs)) > spare:
            problem = f"The arm {name} needs {needed:,} further real pairs, but the source has {spare:,} to spare."
            if arms is not None:
                raise InputError(f"{problem} Give a smaller `--pairs`, or leave the arm out.")
            logger.warning("%s It is left out.", problem)
            wanted.remove(name)
    return wanted


def _claim(folder: Folder, corpus: Corpus, extras: Mapping[str, Corpus], design: Design) -> None:
    """Record what a new folder is for, or refuse one that is for something else."""
    folder.check()
    record = asdict(design) | {
        "source_fingerprint": corpus.fingerprint,
        "extras": sorted(extras),
        "extra_fingerprints": {name: extra.fingerprint for name, extra in extras.items()},
    }
    if not folder.has(EXPERIMENT):
        folder.write(EXPERIMENT, {"format": FORMAT, "source": corpus.name} | record)
    folder.check_same(record)


def _write_sets(
    folder: Folder, corpus: Corpus, extras: Mapping[str, Corpus], design: Design, validation: Dataset
) -> None:
    # The hard subset comes from all of train, so that it is the same for any number of pairs.
    made = make_sets(
        design.split,
        corpus.splits[design.split],
        train=corpus.splits["train"],
        extras=extras,
        behaviour=design.behaviour,
    )

    def stored(name: str, rows: Dataset) -> Record:
        return {"rows": len(rows), "fingerprint": folder.write_rows(name, rows)}

    record = {
        "sets": {name: stored(f"{SETS}/{name}", rows) for name, rows in made.sets.items()},
        "suite": None if made.suite is None else stored(SUITE, made.suite),
        "validation": stored(VALIDATION, validation.select_columns(list(PAIR))),
    }
    folder.write(SETS, record)


def _recipe(name: str, pairs: int, seed: int) -> str | None:
    return f"version {RECIPE_VERSION}: {scaled_settings(name, pairs, seed)}" if name in BUILT else None


def _build(name: str, original: Dataset, seed: int) -> tuple[Dataset, Record]:
    try:
        new = make_rows(original, scaled_settings(name, len(original), seed))
    except SourceTooSmallError as error:
        raise InputError(
            f"The arm {name} cannot be built from these pairs, which fill at most {error.largest:,} rows per case. "
            "Name the other arms with `--arms`, or use more pairs in a new folder."
        ) from error
    return new.rows, {"cases": {case: asdict(report) for case, report in new.cases.items()}, "models": new.models}


def _probe(train: Dataset, scored: Dataset, seed: int) -> Record:
    """Run some of the audit's probes on the scored split, and on held-out new rows after learning from the others."""
    splits = DatasetDict(train=train, test=scored)
    whole = subject.prepare(splits, ReadOptions(), original=None, split="test", seed=seed)
    suffixes = {
        "augmented" if "augmented" in whole.setups else "original": "",
        "generated_alone": "_on_new_rows",
        "generated_by_premise": "_on_new_premises",
    }
    chosen = replace(
        whole,
        setups={name: rows for name, rows in whole.setups.items() if name in suffixes},
        premise_setups={name: rows for name, rows in whole.premise_setups.items() if name in suffixes},
    )
    return {
        found.view + suffixes[found.setup]: asdict(found.runs[0])
        for found in compare(chosen, range(seed, seed + 1), probes=PROBES)
    }
