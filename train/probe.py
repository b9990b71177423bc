"""Train probes that see only part of each pair, on the original rows and with the generated ones."""

import argparse
import sys

from snli_augmented.auditing.names import FAMILIES, PROBES, VIEWS
from snli_augmented.cli import execute
from snli_augmented.cli.audit import DATASET_HELP, add_probe_options, print_findings
from snli_augmented.cli.reading import read_options
from snli_augmented.errors import InputError


def run(args: argparse.Namespace) -> None:
    """Run the chosen probes and print their scores."""
    from snli_augmented.auditing.experiments import compare, compare_row_orders, seed_range
    from snli_augmented.auditing.subject import prepare

    probes = [(family, view) for family, view in PROBES if args.family in (None, family) and args.view in (None, view)]
    if not probes or (args.row_order and ("fasttext", "hypothesis") not in probes):
        raise InputError("The overlap family has only the overlap view, and --row-order only fasttext on hypothesis.")
    seeds = seed_range(args.seed, args.seeds, args.workers)
    subject = prepare(args.dataset, read_options(args), original=args.original, split=args.split, seed=args.seed)
    if args.row_order:
        print_findings(compare_row_orders(subject, seeds, args.workers), subject.split)
    else:
        print_findings(compare(subject, seeds, args.workers, probes), subject.split)


def make_parser() -> argparse.ArgumentParser:
    """Return the script's parser."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dataset", metavar="SRC", required=True, help=DATASET_HELP)
    parser.add_argument("--family", choices=FAMILIES, help="run only this family of probes")
    parser.add_argument("--view", choices=VIEWS, help="run only the probes that see this")
    parser.add_argument(
        "--row-order",
        action="store_true",
        help="compare the hypothesis-only fastText on shuffled rows and on the same rows sorted by case, new ones last",
    )
    add_probe_options(parser)
    parser.set_defaults(run=run)
    return parser


if __name__ == "__main__":
    sys.exit(execute(make_parser().parse_args()))
