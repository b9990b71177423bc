"""Draw a blind sample of a build's new rows, as a spreadsheet for people to label."""

import argparse
import shlex
from collections import Counter
from pathlib import Path

from snli_augmented.labels import CASES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("folder", metavar="DIR", type=Path, help="a folder that build wrote")
    parser.add_argument("--output", metavar="SHEET", type=Path, required=True, help="a new .xlsx or .csv file")
    parser.add_argument("--per-case", metavar="N", type=int, default=25, help="rows of each case (default: 25)")
    parser.add_argument("--seed", metavar="S", type=int, default=0, help="decides the rows and order (default: 0)")


def run(args: argparse.Namespace) -> None:
    """Write the sheet, and say how to fill it in."""
    from snli_augmented.checking.sample import draw_sample
    from snli_augmented.checking.sheet import INSTRUCTIONS, write_sheet

    folder, sheet = args.folder.expanduser(), args.output.expanduser()
    rows = draw_sample(folder, args.per_case, args.seed)
    write_sheet(sheet, rows)

    print(f"Wrote {len(rows):,} rows to {sheet}.")
    counts = Counter(row["case"] for row in rows)
    for case in CASES.values():
        if counts[case] < args.per_case:
            print(f"The build has only {counts[case]:,} rows of {case}.")
    print("", *INSTRUCTIONS, sep="\n")
    print(f"\nThen run: {shlex.join(['snli-augmented', 'score', str(folder), str(sheet)])}")
