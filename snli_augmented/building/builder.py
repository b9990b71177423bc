"""The `datasets` builder of the named configs. `load_dataset("./builder", ...)` runs it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import pyarrow as pa
from datasets import ArrowBasedBuilder, BuilderConfig, DatasetInfo, Features, SplitGenerator
from datasets.builder import Key
from pyarrow.parquet import ParquetFile, read_schema

from snli_augmented.building.configs import SNLI, choose_settings, default_source
from snli_augmented.building.settings import CONFIGS, Settings
from snli_augmented.building.stored import build_key, source_stamp, stored_build


@dataclass
class AugmentedConfig(BuilderConfig):
    """A named config. Keywords of `load_dataset` set these fields."""

    source: str | Path | None = None
    per_case: int | None = None
    seed: int | None = None

    @property
    def settings(self) -> Settings:
        """The name's settings, with the changes asked for."""
        return choose_settings(self.name, per_case=self.per_case, seed=self.seed)


class AugmentedSnli(ArrowBasedBuilder):
    """SNLI with new premises, built on first use."""

    BUILDER_CONFIG_CLASS = AugmentedConfig
    BUILDER_CONFIGS: ClassVar = [AugmentedConfig(name=name) for name in CONFIGS]
    DEFAULT_CONFIG_NAME = "aug_50k"

    def _create_builder_config(self, *args: Any, **kwargs: Any) -> tuple[AugmentedConfig, str]:
        config, config_id = super()._create_builder_config(*args, **kwargs)
        snli = os.environ.get("SNLI_AUGMENTED_SOURCE") or SNLI
        self._source = config.source or default_source(config.name, snli)
        # The id names the folder in datasets' cache, which otherwise depends only on the text of builder/README.md.
        return config, f"{config_id}-{build_key(source_stamp(self._source), config.settings)}"

    def _info(self) -> DatasetInfo:
        return DatasetInfo(description="An NLI corpus with new premises for its training hypotheses.")

    def _split_generators(self, dl_manager: object) -> list[SplitGenerator]:
        files = stored_build(self._source, self.config.settings, self.config.name)
        # The source may have columns of its own, so they are known only now.
        self.info.features = self.info.features or Features.from_arrow_schema(read_schema(files["train"]))
        return [SplitGenerator(split, gen_kwargs={"path": str(path)}) for split, path in files.items()]

    def _generate_tables(self, path: str) -> Iterator[tuple[Key, pa.Table]]:
        with ParquetFile(path) as file:
            for index, batch in enumerate(file.iter_batches()):
                yield Key(0, index), pa.Table.from_batches([batch])
