"""Rows as their source holds them."""

from dataclasses import dataclass

import pyarrow as pa


@dataclass(frozen=True)
class RawTable:
    """The rows of one file or split, and how error messages name it."""

    table: pa.Table
    where: str

    def row(self, index: int) -> str:
        """Name a row for an error message. Rows count from 1, leaving out the header and blank lines."""
        return f"{self.where}, data row {index + 1}"
