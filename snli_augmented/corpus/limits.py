"""The largest input that is read."""

from snli_augmented.errors import InputError

MAX_SENTENCE_CHARACTERS = 100_000
MAX_SPLIT_ROWS = 20_000_000
MAX_TEXT_FILE_BYTES = 4 * 2**30  # After unpacking.
MAX_HEADER_LINE = 50


def check_rows(rows: int, where: str) -> None:
    """Refuse a split with too many rows."""
    if rows > MAX_SPLIT_ROWS:
        raise InputError(f"{where} has {rows:,} rows, over the limit of {MAX_SPLIT_ROWS:,}. Use a part of it.")
