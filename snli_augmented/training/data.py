"""Find the rows to train on."""

from dataclasses import replace

from datasets import DatasetDict

from snli_augmented.building.configs import choose_settings
from snli_augmented.corpus.source import ReadOptions, load_corpus
from snli_augmented.errors import InputError


def load_splits(dataset: str | None, config: str | None, options: ReadOptions) -> tuple[DatasetDict, str]:
    """Return the splits of a source, or without one those of a named config, and a name that is safe to publish."""
    if dataset is not None:
        if config and options.source_config not in (None, config):
            raise InputError("`--config` and `--source-config` both name the dataset's config. Give one.")
        corpus = load_corpus(dataset, replace(options, source_config=config or options.source_config))
        corpus.warn_of_dropped_rows()
        return corpus.splits, f"{corpus.name} ({config})" if config else corpus.name

    from snli_augmented.building.builder import AugmentedSnli

    if options != ReadOptions():
        raise InputError("The options for reading a source need `--dataset`.")
    config = config or AugmentedSnli.DEFAULT_CONFIG_NAME
    choose_settings(config)
    builder = AugmentedSnli(config_name=config)
    builder.download_and_prepare()
    return builder.as_dataset(), config
