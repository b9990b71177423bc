"""Load any NLI source as a `Corpus`."""

import logging
import os
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

import datasets
import pyarrow as pa
import pyarrow.compute as pc
from datasets import ClassLabel, Dataset, DatasetDict, DatasetInfo, Features, Value

from snli_augmented.corpus import limits
from snli_augmented.corpus.columns import MissingColumnError
from snli_augmented.corpus.files import EXTENSION, Entry, read_file
from snli_augmented.corpus.fingerprint import hash_parts, hash_table
from snli_augmented.corpus.folders import find_split_files
from snli_augmented.corpus.hub import load_from_hub
from snli_augmented.corpus.label_names import NON_ENTAILMENT, TWO_WAY_LABELS, label_id, order_ids
from snli_augmented.corpus.options import ReadOptions, option
from snli_augmented.corpus.raw import RawTable
from snli_augmented.corpus.schema import CleanSplit, clean_split
from snli_augmented.corpus.splits import SPLIT_WORDS, name_splits
from snli_augmented.errors import InputError
from snli_augmented.labels import CONTRADICTION, LABELS, NEUTRAL

__all__ = ["DEMO", "Corpus", "ReadOptions", "label_id", "load_corpus"]

DEMO = "demo"

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")

logger = logging.getLogger(__name__)


@dataclass
class Corpus:
    """A source's usable rows, with the columns `premise`, `hypothesis`, `label` and then any others.

    `name` is safe to publish: it is never a local path. `dropped` counts each split's other rows by reason,
    `unlabelled` or `no_text`. `fingerprint` changes with any cell of any split, and not with the file format.
    """

    splits: DatasetDict
    name: str
    dropped: dict[str, dict[str, int]]
    fingerprint: str

    def warn_of_dropped_rows(self) -> None:
        """Log what each split lost."""
        for split, reasons in self.dropped.items():
            if reasons:
                counts = ", ".join(f"{reason} ({count:,})" for reason, count in reasons.items())
                logger.warning("Dropped rows of the %s split of %s: %s", split, self.name, counts)


def load_corpus(
    source: str | Path | Dataset | DatasetDict, options: ReadOptions | None = None, *, two_way: bool = False
) -> Corpus:
    """Read `demo`, a Hub id, a file, a folder, a zip or a dataset. A lone file or `Dataset` is the train split.

    A split with no usable row is left out. `two_way` also admits a corpus labelled entailment or non-entailment.
    """
    options = options or ReadOptions()
    if options.label_order is not None:
        order_ids(options.label_order)
    name, splits = _read_source(source, options)

    dropped = {split: clean.dropped for split, clean in splits.items()}
    usable = {split: clean for split, clean in splits.items() if clean.table.num_rows}
    if not usable or ("train" in splits and "train" not in usable):
        raise InputError(
            f"{name} has no {'train ' if usable else ''}row with a premise, a hypothesis and a label. "
            f"Dropped rows: {dropped}."
        )
    label_names = _label_names(usable, name, two_way=two_way)
    hashes = {split: hash_table(clean.table) for split, clean in usable.items()}
    dataset = DatasetDict({split: _to_dataset(clean, label_names, hashes[split]) for split, clean in usable.items()})
    return Corpus(dataset, name, dropped, hash_parts(sorted(hashes.items())))


def _read_source(source: object, options: ReadOptions) -> tuple[str, dict[str, CleanSplit]]:
    if isinstance(source, Dataset | DatasetDict):
        _refuse_config(options, "The dataset")
        return "dataset", _read_dataset(source, options, "The dataset")
    if not isinstance(source, str | os.PathLike) or source == "":
        found = "an empty string" if isinstance(source, str) else type(source).__name__
        raise InputError(f"Expected 'demo', a Hub id, a path, a Dataset or a DatasetDict, but got {found}.")
    if source == DEMO:
        return DEMO, _read_folder(Path(__file__).with_name(DEMO), options)
    path = Path(os.path.expanduser(source))  # noqa: PTH111 - Path.expanduser raises on a name such as ~draft.csv
    try:
        if path.exists():
            return Path(os.path.normpath(path.absolute())).name, _read_path(path, options)
    except (OSError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} cannot be read: {error}") from error
    if (
        isinstance(source, str)
        and _HUB_ID.fullmatch(source)
        and not (EXTENSION.search(source) or path.suffix == ".zip")
    ):
        return source, _read_dataset(load_from_hub(source, options.source_config), options, source)
    raise InputError(
        f"{path} does not exist. Expected a file, a folder, 'demo', or a Hub id with its owner, as in stanfordnlp/snli."
    )


def _read_path(path: Path, options: ReadOptions) -> dict[str, CleanSplit]:
    if (path / "dataset_dict.json").is_file() or all((path / n).is_file() for n in ("state.json", "dataset_info.json")):
        _refuse_config(options, str(path))
        try:
            saved = datasets.load_from_disk(str(path))
        except (KeyError, IndexError, ValueError) as error:
            raise InputError(f"{path} is not a complete `save_to_disk` folder: {error}") from error
        return _read_dataset(saved, options, str(path))
    if path.is_dir():
        return _read_folder(path, options)
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            return _read_folder(zipfile.Path(archive), options)
    _refuse_config(options, str(path))
    return _read_files({"train": [path]}, options, str(path))


def _refuse_config(options: ReadOptions, where: str) -> None:
    if options.source_config:
        raise InputError(
            f"{where} has no configs, so {options.source_config!r} cannot be chosen. Leave the config out."
        )


def _read_folder(folder: Entry, options: ReadOptions) -> dict[str, CleanSplit]:
    files = find_split_files(folder, options.source_config)
    return _read_files(files, options, str(folder))


def _read_files(files: dict[str, list[Entry]], options: ReadOptions, where: str) -> dict[str, CleanSplit]:
    splits: dict[str, CleanSplit] = {}
    for split, name in name_splits(files, options, where).items():
        try:
            splits[split] = clean_split([read_file(file, options) for file in files[name]], options)
        except MissingColumnError:
            if split in SPLIT_WORDS or not splits:
                raise
            logger.warning("Skipped %s: it has no premise, hypothesis and label columns.", files[name][0])
    return splits


def _read_dataset(dataset: Dataset | DatasetDict, options: ReadOptions, where: str) -> dict[str, CleanSplit]:
    parts = {"train": dataset} if isinstance(dataset, Dataset) else {str(name): dataset[name] for name in dataset}
    splits = {}
    for split, name in name_splits(parts, options, where).items():
        place = f"{where}, split {name!r}"
        limits.check_rows(len(parts[name]), place)
        # Slicing applies the order left by select, filter or shuffle, which `Dataset.data` does not.
        table = parts[name].with_format("arrow")[:]
        table = table.replace_schema_metadata(parts[name].features.arrow_schema.metadata)
        splits[split] = clean_split([RawTable(table, place)], options)
    return splits


def _label_names(splits: dict[str, CleanSplit], name: str, *, two_way: bool) -> tuple[str, ...]:
    seen = {label for clean in splits.values() for label in clean.table["label"].unique().to_pylist()}
    if NON_ENTAILMENT not in seen:
        return LABELS
    if seen & {NEUTRAL, CONTRADICTION}:
        raise InputError(
            f"{name} mixes the label non-entailment with neutral or contradiction. Keep two-way rows in a source "
            f"of their own, or name another column with {option('label_column')}."
        )
    if not two_way:
        raise InputError(
            f"{name} is a two-way corpus (entailment, non-entailment), but this needs the three labels "
            f"{', '.join(LABELS)}. A two-way corpus can only be used for evaluation."
        )
    return TWO_WAY_LABELS


def _to_dataset(clean: CleanSplit, label_names: tuple[str, ...], content_hash: str) -> Dataset:
    table = clean.table
    if label_names == TWO_WAY_LABELS:
        table = table.set_column(2, "label", pc.equal(table["label"], NON_ENTAILMENT).cast(pa.int64()))
    core = {"premise": Value("string"), "hypothesis": Value("string"), "label": ClassLabel(names=list(label_names))}
    features = Features(core | clean.extra_features)
    return Dataset(table, info=DatasetInfo(features=features), fingerprint=content_hash)
