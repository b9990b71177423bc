"""Read one data file, on disk or in a zip, by its extension."""

import codecs
import gzip
import re
import zipfile
import zlib
from pathlib import Path
from typing import IO, cast

import pyarrow as pa
import pyarrow.parquet

from snli_augmented.corpus import limits
from snli_augmented.corpus.delimited import read_delimited
from snli_augmented.corpus.json_rows import read_json_rows
from snli_augmented.corpus.options import ReadOptions
from snli_augmented.corpus.raw import RawTable
from snli_augmented.errors import InputError

Entry = Path | zipfile.Path

EXTENSION = re.compile(r"\.(?:(csv|tsv|txt|jsonl|ndjson|json)(\.gz)?|(parquet))$", re.IGNORECASE)
FORMATS = ".csv, .tsv, .txt, .jsonl or .json (each also as .gz), or .parquet"


def read_file(file: Entry, options: ReadOptions) -> RawTable:
    """Return a file's rows with the columns that it has."""
    where = str(file)
    extension = EXTENSION.search(file.name.lower())
    if not extension:
        raise InputError(f"{where}: expected a file ending in {FORMATS}. Save a spreadsheet as 'CSV UTF-8'.")
    text_format, gzipped, parquet = extension.groups()
    try:
        if not parquet and isinstance(file, Path):
            _check_size(file.stat().st_size, where)
        with cast(IO[bytes], file.open("rb")) as stream:
            if parquet:
                return RawTable(_read_parquet(stream, where), where)
            data = _read_utf8(gzip.GzipFile(fileobj=stream) if gzipped else stream, where)
    # zipfile raises RuntimeError for a password or an unknown compression.
    except (OSError, EOFError, RuntimeError, UnicodeError, zlib.error, zipfile.BadZipFile, pa.ArrowException) as error:
        raise InputError(f"{where} cannot be read: {error}") from error
    if not re.search(rb"\S", data):
        raise InputError(f"{where} is empty. Expected rows with a premise, a hypothesis and a label.")
    if data.startswith(b"version https://git-lfs"):
        raise InputError(f"{where} is a Git LFS pointer, not the data. Run `git lfs pull` in its repository.")
    if "json" in text_format:
        return RawTable(read_json_rows(data, where), where)
    return RawTable(read_delimited(data, options, where), where)


def _read_parquet(stream: IO[bytes], where: str) -> pa.Table:
    file = pyarrow.parquet.ParquetFile(stream)
    limits.check_rows(file.metadata.num_rows, where)
    table = file.read()
    table.validate(full=True)  # Arrow does not check that text is UTF-8 as it reads.
    return table


def _read_utf8(stream: IO[bytes] | gzip.GzipFile, where: str) -> bytearray:
    """Return the stream as valid UTF-8 that has no byte-order mark and ends in a line break."""
    data = bytearray()
    try:
        for text in codecs.iterdecode(iter(lambda: stream.read(2**22), b""), "utf-8-sig"):
            data += text.encode()
            _check_size(len(data), where)
    except UnicodeDecodeError as error:
        line = data.count(b"\n") + error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{where}, line {line}: not UTF-8 text. Save the file as UTF-8 (in Excel, 'CSV UTF-8')."
        ) from error
    data += b"\n"
    return data


def _check_size(size: int, where: str) -> None:
    if size > limits.MAX_TEXT_FILE_BYTES:
        raise InputError(
            f"{where} is over the limit of {limits.MAX_TEXT_FILE_BYTES / 2**30:g} GiB for a text file. "
            "Convert it to Parquet, or use a part of it."
        )
