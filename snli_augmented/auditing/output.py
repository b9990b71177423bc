"""Write an audit's two files, without harm to anything else."""

import os
from pathlib import Path

from snli_augmented.auditing.report import render_report
from snli_augmented.auditing.results import FORMAT, Audit
from snli_augmented.errors import InputError

JSON_FILE, REPORT_FILE = "audit.json", "report.html"
_OPENINGS = {
    JSON_FILE: f'{{\n  "format": "{FORMAT}",'.encode(),
    REPORT_FILE: f"<!doctype html>\n<!-- {FORMAT} -->".encode(),
}


def check_output(folder: Path) -> None:
    """Refuse a folder that holds anything but an earlier audit."""
    if any(os.path.lexists(path) and not path.is_dir() for path in (folder, *folder.parents)):
        raise InputError(f"The output must be a folder, but {folder} is a file or lies in one. Choose another path.")
    for path in sorted(folder.glob("*")):
        opening = _OPENINGS.get(path.name)
        if not opening or path.is_symlink() or not path.is_file() or not path.read_bytes().startswith(opening):
            raise InputError(
                f"{folder} is not overwritten, because {path.name!r} in it is no part of an audit. "
                "Choose a new or empty folder."
            )


def write_audit(audit: Audit, folder: Path) -> None:
    """Write `audit.json` and `report.html` in place of any earlier audit."""
    texts = {JSON_FILE: audit.to_json(), REPORT_FILE: render_report(audit)}
    check_output(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_bytes(text.encode(errors="replace"))
