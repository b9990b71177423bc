"""Add new premises to a corpus, and write it as a folder that load_dataset opens."""

import argparse
import os
import textwrap
from collections import Counter
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from snli_augmented.building.configs import SNLI, choose_settings, default_source
from snli_augmented.building.settings import CONFIGS, RECIPES, Settings
from snli_augmented.cli.reading import add_read_options, read_options
from snli_augmented.cli.terminal import printable
from snli_augmented.labels import LABELS

if TYPE_CHECKING:
    from datasets import Dataset

    from snli_augmented.building.manifest import Manifest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("--output", metavar="DIR", type=Path, required=True, help="a new folder, or an earlier build")
    parser.add_argument(
        "--source", metavar="SRC", help=f"a Hub id, a file, a folder with one file per split, or demo (default: {SNLI})"
    )
    parser.add_argument("--config", metavar="NAME", choices=CONFIGS, help=f"named settings: {', '.join(CONFIGS)}")

    group = parser.add_argument_group("settings", "Each takes the place of the config's own.")
    group.add_argument(
        "--per-case",
        metavar="N",
        type=int,
        help="new rows in each of the six cases (default: until every hypothesis has each label equally often)",
    )
    group.add_argument("--recipe", choices=RECIPES, help=f"how premises are made (default: {Settings.recipe})")
    group.add_argument("--seed", metavar="S", type=int, help=f"decides every random choice (default: {Settings.seed})")
    group.add_argument(
        "--insertion-chance",
        metavar="P",
        type=float,
        help=f"the chance of a new word before each noun and verb (default: {Settings.insertion_chance})",
    )
    group.add_argument(
        "--masked-lm",
        metavar="MODEL",
        help=f"the Hub id or folder of the model that inserts (default: {Settings.masked_lm})",
    )
    group.add_argument(
        "--encoder", metavar="MODEL", help=f"the model that finds near premises (default: {Settings.encoder})"
    )
    group.add_argument("--judge", metavar="MODEL", help=f"the NLI model that checks labels (default: {Settings.judge})")
    group.add_argument(
        "--parser", metavar="PIPELINE", help="an installed spaCy pipeline or a folder (default: fetch en_core_web_sm)"
    )
    add_read_options(parser)


def run(args: argparse.Namespace) -> None:
    """Build, then show what was made."""
    from snli_augmented.building.build import build
    from snli_augmented.building.folder import check_output, write_folder
    from snli_augmented.corpus.source import load_corpus

    settings = choose_settings(
        args.config, **{field.name: getattr(args, field.name, None) for field in fields(Settings)}
    )
    output = args.output.expanduser()
    source = default_source(args.config) if args.source is None else args.source
    if int(os.environ.get("WORLD_SIZE", "1")) > 1:
        from snli_augmented.building.launch import build_together

        built = build_together(partial(load_corpus, source, read_options(args)), settings, args.config, output)
        if built is None:
            return
        splits, manifest = built
    else:
        check_output(output)
        splits, manifest = build(load_corpus(source, read_options(args)), settings, args.config)
    write_folder(output, splits, manifest)

    _print_counts(manifest)
    _print_samples(splits["train"], manifest)
    print(f"\nOpen it with datasets.load_dataset({str(output.absolute())!r})")


def _print_counts(manifest: "Manifest") -> None:
    print(f"\n{'split':<28}{'rows':>10}  dropped from the source")
    for split, rows in manifest.rows.items():
        print(f"{split:<28}{rows:>10,}  {_commonest(manifest.dropped.get(split, {}))}")
    if manifest.cases:
        print(f"\n{'case':<28}{'rows':>10}{'yield':>8}  refusals")
    for case, report in manifest.cases.items():
        share = f"{report.made / report.tried:.0%}" if report.tried else "-"
        print(f"{case:<28}{report.made:>10,}{share:>8}  {_commonest(report.refusals)}")


def _commonest(reasons: dict[str, int], shown: int = 3) -> str:
    counts = (+Counter(reasons)).most_common()
    if len(counts) > shown + 1:
        counts[shown:] = [("other reasons", sum(count for _, count in counts[shown:]))]
    return ", ".join(f"{reason} ({count:,})" for reason, count in counts) or "none"


def _print_samples(train: "Dataset", manifest: "Manifest") -> None:
    cases = train.data.column("case")
    for case in manifest.cases:
        if (index := cases.index(case).as_py()) >= 0:
            row = train[index] | {"operations": "; ".join(train[index]["operations"])}
            print(f"\n{case} (label: {LABELS[row['label']]})")
            for column in ("premise", "hypothesis", "operations"):
                print(f"  {column:<12}{printable(textwrap.shorten(row[column], 200))}")
