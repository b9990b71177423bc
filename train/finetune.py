"""Fine-tune an encoder on NLI pairs. The same command again resumes a run that was stopped."""

import argparse
import sys
from dataclasses import fields
from pathlib import Path

from snli_augmented.cli import execute
from snli_augmented.cli.reading import add_read_options, read_options
from snli_augmented.errors import InputError
from snli_augmented.training.options import INPUTS, LOSSES, PRECISIONS, TrainOptions

SETTINGS = {
    "model": (str, "the Hub id or folder of an encoder, or of an NLI model to train further"),
    "learning_rate": (float, "the highest learning rate; it falls to 0 in a straight line"),
    "batch_size": (int, "rows per optimiser step, over all processes and accumulated passes"),
    "weight_decay": (float, "AdamW's decay of all weights but biases and norms"),
    "epochs": (float, "passes over train"),
    "max_steps": (int, "train for this many steps instead, in as many epochs as that takes"),
    "warmup_steps": (int, "steps over which the learning rate rises from 0"),
    "eval_steps": (int, "steps between scores on validation"),
    "seed": (int, "decides the new head, the order of rows and dropout"),
    "inputs": (tuple(INPUTS), "the sentences that the model reads; one alone makes a probe"),
    "loss": (LOSSES, "the last two discount rows whose hypothesis gives the label away"),
    "focal_gamma": (float, "how strongly the focal loss discounts them"),
    "gradient_accumulation_steps": (int, "split each batch into this many passes, to save memory"),
    "precision": (PRECISIONS, "auto is the launcher's mixed precision, or else bf16 where the hardware has it"),
    "checkpoint_seconds": (float, "time between checkpoints"),
}


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dataset", metavar="SRC", help="a build folder, a Hub id, a file or a folder of splits")
    parser.add_argument("--config", metavar="NAME", help="a config of --dataset, or a named one (default: aug_50k)")
    parser.add_argument("--output", metavar="DIR", type=Path, default="runs/finetune", help="default: %(default)s")
    parser.add_argument("--push-to-hub", metavar="REPO_ID", help="upload the result to a private repository")
    parser.add_argument("--public", action="store_true", help="let that repository be public")
    group = parser.add_argument_group("settings")
    for name, (kind, text) in SETTINGS.items():
        values = (
            {"choices": kind} if isinstance(kind, tuple) else {"type": kind, "metavar": name.split("_")[-1].upper()}
        )
        default = getattr(TrainOptions, name)
        text += "" if default is None else " (default: %(default)s)"
        group.add_argument(f"--{name.replace('_', '-')}", default=default, help=text, **values)
    group.add_argument(
        "--no-cuda-graphs", dest="cuda_graphs", action="store_false", help="on one GPU, launch each kernel anew"
    )
    group.add_argument("--log-with", metavar="TRACKER", nargs="+", default=(), help="such as tensorboard or wandb")
    add_read_options(parser)
    parser.set_defaults(run=run)
    return parser


def run(args: argparse.Namespace) -> None:
    args.log_with = tuple(args.log_with)
    options = TrainOptions(**{field.name: getattr(args, field.name) for field in fields(TrainOptions)})
    if args.public and args.push_to_hub is None:
        raise InputError("`--public` needs `--push-to-hub REPO_ID`.")

    from snli_augmented.building.hub import full_repo_id, require_login
    from snli_augmented.building.processes import on_main, process_state
    from snli_augmented.training.data import load_splits
    from snli_augmented.training.finetune import finetune
    from snli_augmented.training.publish import check_repo, push_model

    state, output = process_state(), args.output.expanduser()
    if args.push_to_hub is not None:
        repo_id = on_main(lambda: full_repo_id(args.push_to_hub, require_login()))
        on_main(lambda: check_repo(repo_id, public=args.public))
    splits, name = load_splits(args.dataset, args.config, read_options(args))
    metrics = finetune(splits, options, output, name=name)
    state.destroy_process_group()
    if not state.is_main_process:
        return
    print(f"Kept step {metrics['best_step']:,} of {metrics['steps']:,} in {output}")
    for split in ("validation", "test"):
        if scores := metrics.get(split):
            low, high = scores["interval"]
            print(f"{split} accuracy {scores['accuracy']:.3f} ({low:.3f} to {high:.3f}, {scores['rows']:,} rows)")
    if args.push_to_hub is not None:
        print(f"Pushed to {push_model(output, repo_id, public=args.public)}")


if __name__ == "__main__":
    sys.exit(execute(make_parser().parse_args()))
