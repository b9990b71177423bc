"""Join the source's rows and the new rows into splits that share one set of columns."""

import numpy as np
import pyarrow as pa
from datasets import ClassLabel, Dataset, DatasetDict, DatasetInfo, Features, List, NamedSplit, Value

from snli_augmented.labels import LABELS, ORIGINAL

PAIR = {"premise": Value("string"), "hypothesis": Value("string"), "label": ClassLabel(names=list(LABELS))}
PROVENANCE = {"case": Value("string"), "operations": List(Value("string")), "source_row": Value("int64")}
FEATURES = Features(PAIR | PROVENANCE)


def assemble(source: DatasetDict, new_rows: Dataset, seed: int) -> DatasetDict:
    """Return the source's splits in order, but for train, which takes the new rows and is shuffled."""
    features, renames = _merge_columns(source)
    splits = DatasetDict()
    for name, split in source.items():
        table = _conform(_mark_original(_table(split).rename_columns(renames[name])), features)
        if name == "train":
            table = pa.concat_tables([table, _conform(_table(new_rows), features)])
            # A trainer that reads in file order, as fastText does, would learn mostly from whichever case came last.
            table = table.take(np.random.default_rng(seed).permutation(len(table)))
        splits[name] = Dataset(table, info=DatasetInfo(features=features), split=NamedSplit(name))
    return splits


def _merge_columns(source: DatasetDict) -> tuple[Features, dict[str, dict[str, str]]]:
    """Return the columns of all splits together, and each split's new names for its extra columns.

    No value is lost. A column named like one of ours gets `source_` in front, and one that has another type in an
    earlier split gets its own split's name.
    """
    untyped = Value("null")
    features = FEATURES.copy()
    taken = {*FEATURES, *(column for split in source.values() for column in split.features)}
    renames: dict[str, dict[str, str]] = {name: {} for name in source}
    for name, split in source.items():
        for column, feature in split.features.items():
            if column in PAIR:
                continue
            renamed = _prefixed(column, "source", taken) if column in PROVENANCE else column
            if feature != untyped and features.get(renamed, untyped) not in (feature, untyped):
                renamed = _prefixed(renamed, name, taken | set(features))
            if features.get(renamed, untyped) == untyped:
                features[renamed] = feature
            renames[name][column] = renamed
    return features, renames


def _prefixed(column: str, prefix: str, taken: set[str]) -> str:
    while column in taken:
        column = f"{prefix}_{column}"
    return column


def _table(split: Dataset) -> pa.Table:
    return split.with_format("arrow")[:]


def _mark_original(table: pa.Table) -> pa.Table:
    count = len(table)
    return (
        table.append_column("case", pa.repeat(ORIGINAL, count))
        .append_column("operations", pa.repeat(pa.scalar([], pa.list_(pa.string())), count))
        .append_column("source_row", pa.array(np.arange(count)))
    )


def _conform(table: pa.Table, features: Features) -> pa.Table:
    """Return `table` with exactly these columns. Those that it lacks are null."""
    schema = features.arrow_schema
    columns = [
        table[field.name] if field.name in table.column_names else pa.nulls(len(table), field.type) for field in schema
    ]
    return pa.Table.from_arrays(columns, schema=schema)
