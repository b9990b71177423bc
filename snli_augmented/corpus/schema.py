"""Bring raw rows into the one schema: premise, hypothesis, label, then any other columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from datasets import ClassLabel, Features

from snli_augmented.corpus import limits
from snli_augmented.corpus.columns import find_columns
from snli_augmented.corpus.label_names import UNLABELLED, read_labels
from snli_augmented.corpus.options import ReadOptions, option
from snli_augmented.corpus.raw import RawTable
from snli_augmented.errors import InputError


@dataclass(frozen=True)
class CleanSplit:
    """The usable rows of a split, the features of its extra columns, and the count of other rows by reason."""

    table: pa.Table
    extra_features: Features
    dropped: dict[str, int]


def clean_split(shards: Sequence[RawTable], options: ReadOptions) -> CleanSplit:
    """Join a split's shards, keeping the rows that have two sentences and a label."""
    where = shards[0].where
    limits.check_rows(sum(raw.table.num_rows for raw in shards), where)
    parts = [_clean_shard(raw, options) for raw in shards]
    try:
        table = pa.concat_tables([part.table for part in parts], promote_options="permissive")
    except pa.ArrowException as error:
        raise InputError(f"{where} and the other shards of its split differ in their columns: {error}") from error
    same_schema = all(part.table.schema == table.schema for part in parts)
    extras = parts[0].extra_features if same_schema else Features.from_arrow_schema(pa.schema(list(table.schema)[3:]))
    return CleanSplit(table, extras, dict(sum((Counter(part.dropped) for part in parts), Counter())))


def _clean_shard(raw: RawTable, options: ReadOptions) -> CleanSplit:
    names = find_columns(raw.table.column_names, options, raw.where)
    try:
        features = Features.from_arrow_schema(raw.table.schema)
    except (TypeError, ValueError) as error:
        raise InputError(f"{raw.where} has a column that `datasets` cannot hold: {error}") from error
    class_names = features[names["label"]].names if isinstance(features[names["label"]], ClassLabel) else None
    labels = read_labels(raw, names["label"], class_names, options.label_order)
    premises, hypotheses = (_sentences(raw, names[role], role) for role in ("premise", "hypothesis"))

    columns = {"premise": premises, "hypothesis": hypotheses, "label": pa.array(labels)}
    extra_features = Features()
    for name in raw.table.column_names:
        if name not in names.values():
            final = name
            while final in columns or (final != name and final in features):
                final = f"source_{final}"
            columns[final], extra_features[final] = raw.table[name], features[name]

    labelled = labels != UNLABELLED
    has_premise, has_hypothesis = _has_text(premises), _has_text(hypotheses)
    keep = labelled & has_premise & has_hypothesis
    # A row with none of the three is a spreadsheet's padding, not a pair.
    dropped = {"unlabelled": ~labelled & (has_premise | has_hypothesis), "no_text": labelled & ~keep}
    table = pa.table(columns)
    counts = {reason: int(rows.sum()) for reason, rows in dropped.items()}
    return CleanSplit(table if keep.all() else table.filter(keep), extra_features, counts)


def _sentences(raw: RawTable, column: str, role: str) -> pa.ChunkedArray:
    values = raw.table[column]
    kind = values.type.value_type if pa.types.is_dictionary(values.type) else values.type
    if kind not in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        raise InputError(
            f"{raw.where}: expected text in {column!r}, but it holds {kind}. "
            f"Name the {role} column with {option(f'{role}_column')}."
        )
    values = values.cast(pa.string())
    lengths = pc.utf8_length(values)
    index = pc.index(pc.greater(lengths, limits.MAX_SENTENCE_CHARACTERS), True).as_py()
    if index >= 0:
        raise InputError(
            f"{raw.row(index)}: the {role} has {lengths[index].as_py():,} characters, over the limit of "
            f"{limits.MAX_SENTENCE_CHARACTERS:,}. Shorten it or remove the row."
        )
    return values


def _has_text(sentences: pa.ChunkedArray) -> np.ndarray:
    blank = pc.or_(pc.equal(sentences, ""), pc.utf8_is_space(sentences))
    return ~blank.fill_null(True).to_numpy()
