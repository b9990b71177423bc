"""Measure how far one sentence of a pair gives its label away, and write a report."""

import argparse
import textwrap
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from snli_augmented.auditing.names import FAMILIES, SEEDS, SETUPS, SPLITS, VIEWS, setup_name
from snli_augmented.cli.reading import add_read_options, read_options

if TYPE_CHECKING:
    from snli_augmented.auditing.findings import Finding

DATASET_HELP = "a build, a Hub id, a file, a folder with one file per split, or demo"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("dataset", metavar="DATASET", help=DATASET_HELP)
    parser.add_argument("--output", metavar="DIR", type=Path, required=True, help="a new folder, or an earlier audit")
    add_probe_options(parser)


def add_probe_options(parser: argparse.ArgumentParser) -> None:
    """Declare the options that train/probe.py has too."""
    parser.add_argument("--original", metavar="SRC", help="the corpus that another tool augmented into the dataset")
    parser.add_argument(
        "--split", choices=SPLITS, help="what to score on (default: test, else validation, else a fifth of train)"
    )
    parser.add_argument("--seed", metavar="S", type=int, default=0, help="decides every random choice (default: 0)")
    parser.add_argument("--seeds", metavar="N", type=int, default=SEEDS, help=f"runs of fastText (default: {SEEDS})")
    parser.add_argument("--workers", metavar="N", type=int, help="processes (default: one per core, at most 8)")
    add_read_options(parser)


def run(args: argparse.Namespace) -> None:
    """Audit, then show the probes and the verdict."""
    from snli_augmented.auditing.audit import audit
    from snli_augmented.auditing.output import REPORT_FILE

    result = audit(
        args.dataset,
        output=args.output,
        original=args.original,
        split=args.split,
        seed=args.seed,
        seeds=args.seeds,
        workers=args.workers,
        **asdict(read_options(args)),
    )
    print_findings(result.findings, result.split)
    for statement in result.verdict:
        print(f"\n{statement.headline}\n{textwrap.indent(textwrap.fill(statement.evidence, 100), '  ')}")
    print(f"\nThe report is {args.output / REPORT_FILE}")


def print_findings(findings: Sequence["Finding"], split: str) -> None:
    """Print one line for each view and setup, with the families side by side."""
    for view in dict.fromkeys(finding.view for finding in findings):
        lines: dict[str, list[Finding]] = {}
        for finding in findings:
            if finding.view == view:
                lines.setdefault(finding.setup, []).append(finding)
        heads = "".join(f"{FAMILIES[found.family]:>16}{'AUC':>7}{'bits':>7}  " for found in next(iter(lines.values())))
        print(f"\n{VIEWS[view]:<34}{'majority':>8}{heads}".rstrip())
        for setup, line in lines.items():
            name = setup_name(setup, split, "->") if setup in SETUPS else f"{setup} -> {split}"
            print(f"  {name:<32}{line[0].majority:>8.3f}{''.join(map(_cells, line))}".rstrip())
    print("\nEach line is: trained on -> scored on. Accuracy is +-95% interval. ! marks bias, above or below chance.")


def _cells(finding: "Finding") -> str:
    low, high = finding.interval
    auc = "-" if finding.auc is None else f"{finding.auc:.3f}"
    flag = "!" if finding.is_bias else ""
    return f"{finding.accuracy:>8.3f} +-{(high - low) / 2:.3f}{auc:>7}{finding.usable_bits:>z7.2f} {flag:1}"
