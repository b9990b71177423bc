"""The options of every command that reads a corpus."""

import argparse
from dataclasses import fields
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from snli_augmented.corpus.source import ReadOptions


def add_read_options(parser: argparse.ArgumentParser) -> None:
    """Add one option for each field of `ReadOptions`."""
    group = parser.add_argument_group("reading the source", "The usual names are found without these.")
    group.add_argument("--source-config", metavar="NAME", help="the config of a Hub dataset")
    for column in ("premise", "hypothesis", "label"):
        group.add_argument(f"--{column}-column", metavar="NAME", help=f"the column that holds the {column}")
    group.add_argument(
        "--label-order",
        metavar="A,B,C",
        type=lambda text: tuple(name.strip() for name in text.split(",")),
        help="what the integer labels 0, 1 and 2 mean, such as entailment,neutral,contradiction",
    )
    for split in ("train", "validation", "test"):
        group.add_argument(f"--{split}-split", metavar="NAME", help=f"the split to use as {split}")


def read_options(args: argparse.Namespace) -> "ReadOptions":
    """Return the `ReadOptions` that were typed."""
    from snli_augmented.corpus.source import ReadOptions

    return ReadOptions(**{field.name: getattr(args, field.name) for field in fields(ReadOptions)})
