"""Hash rows by their content, whatever format they came in."""

import json
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import xxhash

_BATCH_ROWS = 50_000


def hash_table(table: pa.Table) -> str:
    """Hash every cell as text, so that neither a column's type, its place nor its chunking counts."""
    return hash_parts([name, _hash_column(table[name])] for name in sorted(table.column_names))


def hash_parts(parts: Iterable[object]) -> str:
    """Hash JSON values into 16 hex digits."""
    return xxhash.xxh3_64_hexdigest(json.dumps(list(parts)).encode())


def _hash_column(column: pa.ChunkedArray) -> str:
    digest = xxhash.xxh3_128()
    for start in range(0, len(column), _BATCH_ROWS):
        batch = column.slice(start, _BATCH_ROWS)
        try:
            texts = batch.cast(pa.large_string()).fill_null("").combine_chunks()
        except pa.ArrowException:
            digest.update(repr(batch.to_pylist()).encode())
            continue
        _, offset_buffer, characters = texts.buffers()
        offsets = np.frombuffer(offset_buffer, np.int64)[texts.offset : texts.offset + len(texts) + 1]
        digest.update(np.diff(offsets).astype("<i8").tobytes())
        digest.update(characters[int(offsets[0]) : int(offsets[-1])])
    return digest.hexdigest()
