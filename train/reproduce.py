"""Compare training sets and losses over several seeds with equal steps, and write the table and the figures."""

import argparse
import logging
import os
import sys
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from snli_augmented.building.configs import SNLI
from snli_augmented.cli import execute
from snli_augmented.cli.evaluate import add_set_options
from snli_augmented.cli.reading import add_read_options, read_options
from snli_augmented.errors import InputError
from snli_augmented.training.reproduction_plan import (
    DATA,
    DEBIASING,
    PRESETS,
    SEEDS,
    SPLITS,
    Arm,
    Design,
    Training,
    default_arms,
)

if TYPE_CHECKING:
    from snli_augmented.training.reproduction_folder import Folder


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--output", metavar="DIR", type=Path, default="runs/reproduce", help="holds all state (default: %(default)s)"
    )
    parser.add_argument("--stage", choices=("all", "prepare", "train", "report"), default="all", help="default: all")
    parser.add_argument(
        "--preset", choices=PRESETS, help="full is for a GPU, small for a CPU (default: the folder's, or else full)"
    )
    parser.add_argument(
        "--arms",
        metavar="ARM",
        nargs="+",
        help=f"{', '.join((*DATA, *DEBIASING))}, or DATA+LOSS (default: all but DATA+LOSS)",
    )

    group = parser.add_argument_group("prepare", "A folder keeps these, and refuses others.")
    group.add_argument("--source", metavar="SRC", help=f"a corpus with train and validation (default: {SNLI})")
    group.add_argument("--pairs", metavar="N", type=int, help="the size of a random sample of train (default: preset)")
    group.add_argument("--data-seed", metavar="S", type=int, help="decides the sample and the new rows (default: 0)")
    group.add_argument("--split", choices=SPLITS, help="the split to score, with its hard subset (default: test)")
    add_set_options(group)

    group = parser.add_argument_group("train", "Another model, step count or rate gets its own results and tables.")
    group.add_argument("--model", metavar="M", help="the Hub id or folder of an encoder (default: preset)")
    group.add_argument("--steps", metavar="N", type=int, help="optimiser steps for every arm (default: preset)")
    group.add_argument("--learning-rate", metavar="X", type=float, help="default: preset")
    group.add_argument("--seeds", metavar="S", type=int, nargs="+", default=SEEDS, help="default: 0 1 2")
    group.add_argument("--jobs", metavar="N", type=int, default=1, help="runs at a time (default: 1)")
    group.add_argument("--keep-weights", action="store_true", help="keep the models that this command trains")
    add_read_options(parser)
    parser.set_defaults(run=run)
    return parser


def run(args: argparse.Namespace) -> None:
    from snli_augmented.training.reproduction_folder import EXPERIMENT, Folder

    if args.jobs < 1:
        raise InputError(f"`--jobs` must be 1 or more; got {args.jobs}.")
    if int(os.environ.get("WORLD_SIZE", 1)) > 1:
        raise InputError("Start this as one process, and use `--jobs` to train several arms at once.")
    arms = args.arms and [Arm.named(name) for name in args.arms]
    folder = Folder(args.output)
    folder.check()
    preset = PRESETS[args.preset or (folder.experiment()["preset"] if folder.has(EXPERIMENT) else "full")]
    design = _typed(args, Design)
    if args.no_behaviour:
        design["behaviour"] = False
    training = replace(preset.training, **_typed(args, Training))

    if args.stage in ("all", "prepare"):
        _prepare(args, folder, replace(preset.design, **design), arms)
    else:
        folder.check_same(design | ({"extras": sorted(name for name, _ in args.extra)} if args.extra else {}))
    if args.stage in ("all", "train"):
        _train(args, folder, training, arms or default_arms(folder.prepared_data()))
    if args.stage in ("all", "report"):
        from snli_augmented.training.reproduction_report import write_report

        print(write_report(folder))
        print(f"Wrote report.md, report.json and the figures in {folder.path}")


def _typed(args: argparse.Namespace, settings: type) -> dict[str, Any]:
    return {field.name: value for field in fields(settings) if (value := getattr(args, field.name, None)) is not None}


def _prepare(args: argparse.Namespace, folder: "Folder", design: Design, arms: list[Arm] | None) -> None:
    from snli_augmented.corpus.source import load_corpus
    from snli_augmented.training.evaluation import load_extras
    from snli_augmented.training.reproduction_prepare import prepare

    extras = load_extras(args.extra, design.split)
    prepare(folder, load_corpus(SNLI if args.source is None else args.source, read_options(args)), extras, design, arms)
    print(f"Prepared {', '.join(folder.prepared_data())}", flush=True)


def _train(args: argparse.Namespace, folder: "Folder", training: Training, arms: list[Arm]) -> None:
    from snli_augmented.training.reproduction_train import is_finished, plan_runs, train_all

    runs = plan_runs(folder, training, arms, args.seeds)
    left = [each for each in runs if not is_finished(folder, each)]
    settings = "{model}, {steps:,} steps, learning rate {learning_rate:g}".format(**runs[0].training)
    print(f"{settings}: {len(left)} of {len(runs)} runs to do", flush=True)
    for number, result in enumerate(train_all(folder, left, jobs=args.jobs, keep_weights=args.keep_weights), 1):
        sets = result["evaluation"]["sets"]
        scores = ", ".join(f"{name} {each['scores']['accuracy']:.3f}" for name, each in sets.items())
        print(f"[{number}/{len(left)}] {result['arm']}, seed {result['seed']}: {scores}", flush=True)


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("snli_augmented.training.reproduction_prepare").setLevel(logging.INFO)
    sys.exit(execute(make_parser().parse_args()))
