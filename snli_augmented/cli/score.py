"""Compare the answers in a sheet that sample wrote with the build's labels."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from snli_augmented.cli.terminal import printable
from snli_augmented.labels import LABELS

if TYPE_CHECKING:
    from snli_augmented.checking.scores import Score, Share


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("folder", metavar="DIR", type=Path, help="the build that the sheet was drawn from")
    parser.add_argument("sheet", metavar="SHEET", type=Path, help="the .xlsx or .csv file, with answers")


def run(args: argparse.Namespace) -> None:
    """Print the shares of right labels and grammatical premises, then the rows that disagree."""
    from snli_augmented.checking.answers import read_answers
    from snli_augmented.checking.scores import score_answers

    answers = read_answers(args.folder.expanduser(), args.sheet.expanduser())
    scores = score_answers(answers)

    print(f"{scores.overall.right.total:,} of {len(answers):,} rows have a label. Brackets hold 95% intervals.")
    print("Grammar counts the premises of the rows whose hypothesis was marked grammatical.")
    _print_table("case", scores.by_case | {"all": scores.overall})
    _print_table("operator", scores.by_operator)
    print(f"\nRows that disagree: {len(scores.disagreements):,}")
    for answer in scores.disagreements:
        row = answer.row | {"operations": "; ".join(answer.row["operations"])}
        print(f"\n{row['id']}  {row['case']}: built as {LABELS[answer.row['label']]}, answered {answer.label}")
        for column in ("premise", "hypothesis", "operations"):
            print(f"  {column:<12}{printable(row[column])}")


def _print_table(title: str, scores: dict[str, "Score"]) -> None:
    print(f"\n{title:<29}{'right label':>32}{'grammatical':>32}")
    for name, score in scores.items():
        print(f"{printable(name):<29}{_share(score.right):>32}{_share(score.grammatical):>32}")


def _share(share: "Share") -> str:
    if not share.total:
        return "-"
    low, high = share.interval
    return f"{share.count}/{share.total} {share.count / share.total:>6.1%} [{low:>5.1%}, {high:>6.1%}]"
