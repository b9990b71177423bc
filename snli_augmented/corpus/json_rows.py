"""Read JSON Lines, or a JSON array of objects."""

import io
import json
import re
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from snli_augmented.errors import InputError

# Python writes the empty cells of a data frame as NaN.
_DECODER = json.JSONDecoder(parse_constant=lambda name: None if name == "NaN" else float(name))


def read_json_rows(data: bytearray, where: str) -> pa.Table:
    """Parse UTF-8 text that holds one object per row."""
    if re.match(rb"\s*\[", data):
        return _to_table(_loads(data, where, first_line=1), where)
    # Arrow refuses a column of mixed types, and its errors do not name the line.
    with suppress(pa.ArrowException, RecursionError):
        table = _read_with_arrow(data)
        if not any(map(_is_altered, table.columns)):
            return table
    lines = enumerate(io.BytesIO(data), 1)
    return _to_table([_loads(line.rstrip(), where, first_line=n) for n, line in lines if line.strip()], where)


def _read_with_arrow(data: bytearray) -> pa.Table:
    def read(schema: pa.Schema | None) -> pa.Table:
        return pyarrow.json.read_json(
            pa.BufferReader(data),
            pyarrow.json.ReadOptions(block_size=2**24),
            pyarrow.json.ParseOptions(explicit_schema=schema),
        )

    table = read(None)
    # Arrow takes strings that look like dates for timestamps.
    dates = [(field.name, pa.string()) for field in table.schema if pa.types.is_timestamp(field.type)]
    return read(pa.schema(dates)).select(table.column_names) if dates else table


def _is_altered(column: pa.ChunkedArray) -> bool:
    """Whether Arrow may have rounded a long integer, such as a hash, or made a date of a nested text."""
    if pa.types.is_floating(column.type):
        return bool(pc.any(pc.greater_equal(pc.abs(column), 2.0**53)).as_py())
    return "timestamp[" in str(column.type)


def _loads(text: bytes | bytearray, where: str, first_line: int) -> Any:
    try:
        return _DECODER.decode(text.decode())
    except json.JSONDecodeError as error:
        raise InputError(
            f"{where}, line {first_line + error.lineno - 1}: not valid JSON ({error.msg}, column {error.colno}). "
            "Expected one object per line, or one array of objects."
        ) from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{where}, line {first_line}: cannot be read as JSON: {error}") from error


def _to_table(rows: list[Any], where: str) -> pa.Table:
    for number, row in enumerate(rows, 1):
        if not isinstance(row, dict):
            raise InputError(f"{where}, data row {number}: expected a JSON object, but found {str(row)[:60]!r}.")
    names = dict.fromkeys(name for row in rows for name in row)
    try:
        return pa.table({name: _to_column([row.get(name) for row in rows]) for name in names})
    except UnicodeEncodeError as error:
        raise InputError(
            f"{where}: {error.object[:60]!r} holds half of a surrogate pair, which is not text."
        ) from error


def _to_column(values: list[Any]) -> pa.Array:
    try:
        return pa.array(values)
    except (pa.ArrowException, OverflowError):
        return pa.array([v if v is None or isinstance(v, str) else json.dumps(v, ensure_ascii=False) for v in values])
