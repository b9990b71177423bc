"""Write a sample as a spreadsheet in which text stays text."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font
from openpyxl.worksheet.datavalidation import DataValidation

from snli_augmented.errors import InputError
from snli_augmented.labels import LABELS

SHOWN = ("id", "premise", "hypothesis")
GRAMMAR = ("premise_grammatical", "hypothesis_grammatical")
COLUMNS = (*SHOWN, "label", *GRAMMAR)
UNCLEAR = "?"
WORKSHEET = "sample"
INSTRUCTIONS = (
    "Both sentences describe one scene. Take the premise to be true, and fill in the label:",
    "  entailment (e): the hypothesis is surely true",
    "  neutral (n): the hypothesis may or may not be true",
    "  contradiction (c): the hypothesis is surely false",
    f"  {UNCLEAR}: the pair makes no sense, so that no label fits",
    f"Under {' and '.join(GRAMMAR)}, write yes or no.",
    "Leave a cell empty to skip it. Do not change the ids or the sentences.",
)

_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
# A spreadsheet may read these as a formula, a number, a date or a truth value: =1+1, 007, 1/2, March 3, TRUE.
_CONVERTIBLE = re.compile(r"[\W\d_]|[^\W\d_]+(?:\W*\d[\W\d]*(?:[ap]m)?)\Z|(?:true|false)\s*\Z", re.IGNORECASE)


def write_sheet(path: Path, rows: Sequence[Mapping[str, str]]) -> None:
    """Write the ids and sentences of `rows`, and empty cells for the answers, to a new .xlsx or .csv file."""
    writers = {".xlsx": _workbook, ".csv": _csv}
    if path.suffix.lower() not in writers:
        raise InputError(f"Expected a sheet's name that ends in .xlsx or .csv; got {path}.")
    content = writers[path.suffix.lower()]([[_NOT_IN_XML.sub(" ", row[name]) for name in SHOWN] for row in rows])
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError as error:
        raise InputError(f"{path} is not overwritten, since it may hold answers. Choose another name.") from error


def _csv(rows: list[list[str]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    for identifier, *sentences in rows:
        guarded = (f"'{sentence}" if _CONVERTIBLE.match(sentence) else sentence for sentence in sentences)
        writer.writerow(dict(zip(SHOWN, (identifier, *guarded), strict=True)))
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel does not take the file for UTF-8.


def _workbook(rows: list[list[str]]) -> bytes:
    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = WORKSHEET, "A2"
    for row in (COLUMNS, *rows):
        sheet.append(row)
    for column, width in zip(sheet.columns, (18, 70, 50, 15, 23, 25), strict=True):
        column[0].font = Font(bold=True)
        sheet.column_dimensions[column[0].column_letter].width = width
        for cell in column:
            # openpyxl would store a text that starts with = as a formula.
            cell.data_type, cell.number_format = "s", "@"
            cell.alignment = Alignment(wrap_text=True, vertical="top")
    for cells, answers in (("D2:D", (*LABELS, UNCLEAR)), ("E2:F", ("yes", "no"))):
        choices = f'"{",".join(answers)}"'
        sheet.add_data_validation(DataValidation("list", choices, allow_blank=True, sqref=f"{cells}{sheet.max_row}"))
    instructions = workbook.create_sheet("instructions")
    for line in INSTRUCTIONS:
        instructions.append([line])
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()
