"""Read the answers in a sheet that comes back, and match them with the build's rows."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from openpyxl import load_workbook

from snli_augmented.checking.sample import new_rows
from snli_augmented.checking.sheet import COLUMNS, GRAMMAR, SHOWN, UNCLEAR, WORKSHEET
from snli_augmented.corpus.columns import MissingColumnError, matching_columns
from snli_augmented.corpus.delimited import read_delimited
from snli_augmented.corpus.files import read_file
from snli_augmented.corpus.label_names import label_id
from snli_augmented.corpus.options import ReadOptions
from snli_augmented.errors import InputError
from snli_augmented.labels import LABELS

_SKIPPED = ("", "-", "n/a", "na")
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
_OWN_NAMES = ReadOptions(premise_column="premise", hypothesis_column="hypothesis", label_column="label")


@dataclass(frozen=True)
class Answer:
    """What a sheet says of a build's `row`. None stands for a cell that was skipped."""

    row: dict[str, Any]
    label: str | None
    premise_grammatical: bool | None
    hypothesis_grammatical: bool | None


def read_answers(folder: Path, sheet: Path) -> list[Answer]:
    """Return an answer for each row of a sheet that was drawn from the build in `folder`."""
    lines = _read_lines(sheet)
    if not any(line.get(name) for line in lines for name in ("label", *GRAMMAR)):
        raise InputError(f"{sheet} has no answers yet. Fill in its label column, and save it.")
    table = new_rows(folder)
    ids = pa.array([line["id"].casefold() for line in lines], pa.string())
    rows = {row["id"]: row for row in table.filter(pc.is_in(table["id"], ids)).to_pylist()}
    if not rows:
        raise InputError(f"No row of {sheet} comes from {folder}. Score it against the build that it was drawn from.")
    answers: dict[str, Answer] = {}
    for line in lines:
        where = f"{sheet}, the row with id {line['id'][:40]!r} and premise {line['premise'][:40]!r}"
        if (row := rows.get(line["id"].casefold())) is None:
            raise InputError(f"{where}: {folder} has no such id. Restore it, or remove the row.")
        if row["id"] in answers:
            raise InputError(f"{where}: this id occurs twice. Score each person's answers as a sheet of their own.")
        if any(_letters(line[name]) != _letters(row[name]) for name in ("premise", "hypothesis")):
            raise InputError(
                f"{where}: the sentences differ from the build's, {row['premise']!r} and {row['hypothesis']!r}. "
                "Undo the edit, or any sorting that moved only some of the columns."
            )
        grammar = (_yes_or_no(line.get(name, "").rstrip("."), name, where) for name in GRAMMAR)
        answers[row["id"]] = Answer(row, _label(line["label"].rstrip("."), where), *grammar)
    return list(answers.values())


def _read_lines(sheet: Path) -> list[dict[str, str]]:
    """Return the rows that are not empty, by the names of `COLUMNS`."""
    try:
        table = _read_workbook(sheet) if sheet.suffix.lower() == ".xlsx" else read_file(sheet, _OWN_NAMES).table
        names = {
            name: matching_columns(table.column_names, "label", ReadOptions(label_column=name)) for name in COLUMNS
        }
        if not all(names[name] for name in (*SHOWN, "label")):
            raise MissingColumnError
    except MissingColumnError as error:
        raise InputError(f"{sheet}: expected the header that `sample` wrote: {', '.join(COLUMNS)}.") from error
    lines = (
        {name: "" if row[found[0]] is None else str(row[found[0]]).strip() for name, found in names.items() if found}
        for row in table.to_pylist()
    )
    return [line for line in lines if any(line.values())]


def _read_workbook(path: Path) -> pa.Table:
    try:
        workbook = load_workbook(path, data_only=True)
    # openpyxl passes on whatever the zip and XML readers raise.
    except Exception as error:
        raise InputError(f"{path} cannot be read as an Excel workbook: {error}") from error
    text = io.StringIO()
    csv.writer(text).writerows((workbook[WORKSHEET] if WORKSHEET in workbook else workbook.worksheets[0]).values)
    return read_delimited(bytearray(f"{text.getvalue()}\n".encode()), _OWN_NAMES, str(path))


def _letters(sentence: str) -> str:
    """What is left of a sentence whichever way it was saved. A spreadsheet cuts very long cells."""
    return re.sub(r"_x[0-9a-f]{4}_|[^a-z0-9]", "", sentence.lower())[:1000]


def _label(cell: str, where: str) -> str | None:
    if cell.casefold() in _SKIPPED:
        return None
    if (index := label_id(cell)) is None and cell != UNCLEAR:
        raise InputError(f"{where}: expected the label {', '.join(LABELS)} or {UNCLEAR}, but found {cell[:40]!r}.")
    return UNCLEAR if index is None else LABELS[index]


def _yes_or_no(cell: str, column: str, where: str) -> bool | None:
    if cell.casefold() not in (*_SKIPPED, UNCLEAR, *_YES_OR_NO):
        raise InputError(f"{where}: expected yes or no under {column}, but found {cell[:40]!r}.")
    return _YES_OR_NO.get(cell.casefold())
