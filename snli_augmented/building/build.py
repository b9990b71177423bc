"""A corpus in, the augmented splits and their manifest out."""

from typing import Any, TypeVar

from datasets import Dataset, DatasetDict

from snli_augmented.building.assembly import assemble
from snli_augmented.building.configs import choose_settings
from snli_augmented.building.manifest import Manifest, describe
from snli_augmented.building.pipeline import make_rows
from snli_augmented.building.settings import Settings
from snli_augmented.corpus.options import option
from snli_augmented.corpus.source import Corpus, ReadOptions, load_corpus
from snli_augmented.errors import InputError

Data = TypeVar("Data", Dataset, DatasetDict)


def augment(
    data: Data,
    *,
    config: str | None = None,
    per_case: int | None = None,
    recipe: str | None = None,
    seed: int | None = None,
    insertion_chance: float | None = None,
    masked_lm: str | None = None,
    encoder: str | None = None,
    judge: str | None = None,
    parser: str | None = None,
    **read_options: Any,
) -> Data:
    """Return `data` with new premises for its training hypotheses. A `Dataset` is taken to be a train split.

    Each setting that is given takes the place of the config's own. With neither `config` nor `per_case`, every
    hypothesis gets each label equally often. `read_options` are the fields of `ReadOptions`, such as `label_order`.
    """
    if not isinstance(data, Dataset | DatasetDict):
        raise InputError(
            f"augment() takes a Dataset or a DatasetDict; got {type(data).__name__}. "
            "Make one with datasets.load_dataset (without streaming), Dataset.from_list or Dataset.from_pandas."
        )
    settings = choose_settings(
        config,
        per_case=per_case,
        recipe=recipe,
        seed=seed,
        insertion_chance=insertion_chance,
        masked_lm=masked_lm,
        encoder=encoder,
        judge=judge,
        parser=parser,
    )
    corpus = load_corpus(data, ReadOptions(**read_options))
    corpus.warn_of_dropped_rows()
    splits, _ = build(corpus, settings, config)
    return splits["train"] if isinstance(data, Dataset) else splits


def build(corpus: Corpus, settings: Settings, config: str | None = None) -> tuple[DatasetDict, Manifest]:
    """Return the augmented splits, and the record of how they were made."""
    if "train" not in corpus.splits:
        raise InputError(
            f"Only train is augmented, but {corpus.name} has only {', '.join(corpus.splits)}. "
            f"Name the split to augment with {option('train_split')}."
        )
    new = make_rows(corpus.splits["train"], settings)
    splits = assemble(corpus.splits, new.rows, settings.seed)
    return splits, describe(splits, corpus, new, settings, config)
