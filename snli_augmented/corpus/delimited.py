"""Read CSV and TSV. Every cell stays text."""

import csv
import io
import re

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from snli_augmented.corpus import limits
from snli_augmented.corpus.columns import USUAL_NAMES, find_columns, matching_columns
from snli_augmented.corpus.options import ReadOptions
from snli_augmented.errors import InputError

_DELIMITERS = ",\t;|"
_QUOTED_CELL = r'"(?:[^"]|"")*"'
_BLOCK_BYTES = 2**24


def read_delimited(data: bytearray, options: ReadOptions, where: str) -> pa.Table:
    """Parse UTF-8 text, skipping any title above the header."""
    header, delimiter, start = _find_header(data, options, where)
    names = [cell.strip() or f"column_{number}" for number, cell in enumerate(header, 1)]
    find_columns(names, options, where)
    body = pa.py_buffer(data).slice(start)
    header_line = data[start : start + 2**20].splitlines()[0].decode(errors="ignore")

    if delimiter != "\t" and re.fullmatch(rf"[^{delimiter}]*([{delimiter}] [^{delimiter}]*)+", header_line):
        body = _without_padding(body, delimiter)
    table = _parse_bare_tabs(body, names, where) if delimiter == "\t" else None
    if table is None:
        _check_quotes(body, delimiter, where, lines_above=data.count(b"\n", 0, start))
        table = _parse(body, names, delimiter, where, quoted=True)
    unnamed = [name for name, cell in zip(names, header, strict=True) if not cell.strip()]
    return table.drop_columns([name for name in unnamed if not pc.any(pc.not_equal(table[name], "")).as_py()])


def _find_header(data: bytearray, options: ReadOptions, where: str) -> tuple[list[str], str, int]:
    """Return the cells, delimiter and byte offset of the first line that names the most of the three columns."""
    candidates = []
    start = 0
    for line in data[: 2**20].splitlines(keepends=True)[: limits.MAX_HEADER_LINE]:
        text = line.decode(errors="ignore")[: csv.field_size_limit()]
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
            found = sum(bool(matching_columns(cells, role, options)) for role in USUAL_NAMES)
            candidates.append(((found, len(cells) > 2, -start, len(cells)), cells, delimiter, start))
        start += len(line)
    return max(candidates)[1:]


def _without_padding(body: pa.Buffer, delimiter: str) -> pa.Buffer:
    """Remove the space after each delimiter, outside quoted cells, from a file typed as `a, b, c`."""
    cell = rf"(^|[\r\n{delimiter}])(?:(?<=[{delimiter}]) )?({_QUOTED_CELL})?"
    return pa.py_buffer(re.sub(cell.encode(), rb"\1\2", body.to_pybytes()))


def _parse_bare_tabs(body: pa.Buffer, names: list[str], where: str) -> pa.Table | None:
    """Parse as the SNLI release is written, with quotation marks as text. Return None if they are CSV quoting."""
    if body[:1].to_pybytes() == b'"':
        return None
    try:
        table = _parse(body, names, "\t", where, quoted=False)
    except InputError:
        if _is_well_quoted(body, "\t"):
            return None
        raise
    cells = pa.chunked_array(
        [chunk for column in table.columns for chunk in column.filter(pc.match_substring(column, '"')).chunks],
        pa.string(),
    )
    all_wrapped = pc.all(pc.match_substring_regex(cells, f"^{_QUOTED_CELL}$")).as_py()
    # A writer wraps a cell because of what is in it; Excel does so for commas too.
    had_reason = pc.any(pc.match_substring_regex(cells, '.[",].')).as_py()
    return None if all_wrapped and had_reason else table


def _is_well_quoted(body: pa.Buffer, delimiter: str) -> bool:
    cell = f'(?:{_QUOTED_CELL}|[^"\r\n{delimiter}][^\r\n{delimiter}]*|)'
    offsets = pa.array([0, body.size], pa.int64()).buffers()[1]
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, body])
    return bool(pc.match_substring_regex(whole, f"^{cell}(?:[\r\n{delimiter}]{cell})*$")[0].as_py())


def _check_quotes(body: pa.Buffer, delimiter: str, where: str, lines_above: int) -> None:
    """Refuse stray quotation marks, which Arrow would drop or let swallow the rows below."""
    if _is_well_quoted(body, delimiter):
        return
    reader = csv.reader(io.TextIOWrapper(pa.BufferReader(body), "utf-8", newline=""), delimiter=delimiter, strict=True)
    good_lines = 0
    try:
        for _ in reader:
            good_lines = reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{where}, line {lines_above + good_lines + 1}: a cell opens with a quotation mark but does not end with "
            'one. Wrap the whole cell in quotation marks and double those inside it: """Stop"" says the sign."'
        ) from error


def _parse(body: pa.Buffer, names: list[str], delimiter: str, where: str, *, quoted: bool) -> pa.Table:
    ragged = []

    def on_ragged_row(row: pyarrow.csv.InvalidRow) -> str:
        if not row.text.replace(delimiter, "").strip():
            return "skip"
        ragged.append(row)
        return "error"

    try:
        return pyarrow.csv.read_csv(
            pa.BufferReader(body),
            # Arrow numbers the rows only when it reads on one thread.
            pyarrow.csv.ReadOptions(column_names=names, skip_rows=1, use_threads=False, block_size=_BLOCK_BYTES),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter,
                quote_char='"' if quoted else False,
                newlines_in_values=quoted,
                invalid_row_handler=on_ragged_row,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid as error:
        if not ragged:
            raise InputError(f"{where} cannot be read as a table: {error}") from error
        row = ragged[0]
        raise InputError(
            f"{where}, data row {row.number - 1}: expected {row.expected_columns} cells, as in the header, but found "
            f"{row.actual_columns}: {row.text[:80]!r}. A sentence that holds {delimiter!r} or a line break must be "
            "in quotation marks."
        ) from error
