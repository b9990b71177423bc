"""Score an NLI checkpoint on a split, its hard subset, extra sets and a behaviour suite."""

import argparse
import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING

from snli_augmented.building.configs import SNLI
from snli_augmented.cli.reading import add_read_options, read_options
from snli_augmented.cli.terminal import printable

if TYPE_CHECKING:
    from snli_augmented.training.behaviour import Share
    from snli_augmented.training.evaluation import Evaluation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("model", metavar="MODEL", help="the Hub id or folder of an NLI checkpoint")
    parser.add_argument(
        "--dataset",
        metavar="SRC",
        default=SNLI,
        help=f"a Hub id, a file, a build, a folder with one file per split, or demo (default: {SNLI})",
    )
    parser.add_argument("--split", metavar="NAME", help="the split to score (default: test, or the only one)")
    add_set_options(parser)
    parser.add_argument("--json", action="store_true", help="print every score as JSON, in place of the tables")
    add_read_options(parser)


def add_set_options(parser: argparse._ActionsContainer) -> None:
    """Add the options that say what is scored beside the split."""
    parser.add_argument(
        "--extra",
        metavar="NAME=PATH",
        type=_named_source,
        action="append",
        default=[],
        help="a further set to score, three-way or two-way; may be repeated",
    )
    parser.add_argument("--no-behaviour", action="store_true", help="do not make and score the behaviour suite")


def run(args: argparse.Namespace) -> None:
    """Evaluate, then show the scores."""
    from accelerate import PartialState

    from snli_augmented.corpus.source import load_corpus
    from snli_augmented.models.names import public_name
    from snli_augmented.training.evaluation import evaluate_model, find_split, load_extras, make_sets
    from snli_augmented.training.prediction import Classifier

    corpus = load_corpus(args.dataset, read_options(args), two_way=True)
    corpus.warn_of_dropped_rows()
    split = args.split or (next(iter(corpus.splits)) if len(corpus.splits) == 1 else "test")
    rows, train = find_split(corpus, split), None if split == "train" else corpus.splits.get("train")
    # A lone file is read as a train split, which would be an odd name for it here.
    name = "dataset" if list(corpus.splits) == ["train"] else split
    extras = load_extras(args.extra, name)
    model = Classifier.load(args.model)
    evaluation = evaluate_model(
        model, make_sets(name, rows, train=train, extras=extras, behaviour=not args.no_behaviour)
    )

    if not PartialState().is_main_process:
        return
    if args.json:
        print(json.dumps({"model": public_name(args.model), "dataset": corpus.name} | asdict(evaluation), indent=2))
    else:
        _print_tables(evaluation)


def _named_source(text: str) -> tuple[str, str]:
    name, _, source = text.partition("=")
    if not name or not source:
        raise argparse.ArgumentTypeError(f"expected NAME=PATH, such as hans=hans.jsonl; got {text!r}")
    return name, source


def _print_tables(evaluation: "Evaluation") -> None:
    print(f"{'set':<40}{'rows':>8}{'accuracy':>10}{'95% interval':>16}{'macro F1':>10}")
    for name, result in evaluation.sets.items():
        scores = result.scores
        interval = "{:.3f} to {:.3f}".format(*scores.interval)
        print(f"{name:<40}{scores.rows:>8,}{scores.accuracy:>10.3f}{interval:>16}{scores.macro_f1:>10.3f}")
    for name, result in evaluation.sets.items():
        print(f"\n{name + ': true label, by prediction':<40}" + "".join(f"{label:>16}" for label in result.labels))
        for label, counts in zip(result.labels, result.scores.confusion, strict=True):
            print(f"{label:<40}" + "".join(f"{count:>16,}" for count in counts))
        if result.heuristics:
            _print_shares(f"{name}: heuristic", "rows", "accuracy", result.heuristics)
    overall = {"same answer under another premise": evaluation.premise_swap}
    if evaluation.behaviour:
        _print_shares("behaviour: operator", "rows", "accuracy", evaluation.behaviour.operators)
        overall["all three labels right"] = evaluation.behaviour.all_three
    _print_shares("hypotheses", "count", "share", overall)


def _print_shares(title: str, counted: str, measure: str, shares: Mapping[str, "Share"]) -> None:
    print(f"\n{title:<40}{counted:>8}{measure:>10}")
    for name, each in shares.items():
        share = "-" if each.share is None else f"{each.share:.3f}"
        print(f"{printable(name):<40}{each.count:>8,}{share:>10}")
