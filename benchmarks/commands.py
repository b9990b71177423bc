"""Whole commands, each timed from outside in a new interpreter: cold builds, the audit, `--help`, a repeated load.

    python benchmarks/commands.py --source SNLI --per-case 9000
    python benchmarks/commands.py --source SNLI --per-case 9000 --recipes default --interfaces cli --keep builds

A build is cold when its caches are empty, except for the models and the parser, which are downloaded beforehand. Its
time runs from the interpreter's start to its exit. `augment()` includes reading the source, and writes no files.
"""

import argparse
import json
import os
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median
from typing import Any

from measuring import Measured, run_python

from snli_augmented.building.settings import RECIPES, Settings
from snli_augmented.cache import cache_folder

INTERFACES = ("cli", "augment", "load_dataset")
EXTRAS = ("fill-mask", "audit", "help")
PEER_MODEL = "FacebookAI/roberta-base"
CONFIG_OF = {"default": "aug_50k", "thesis": "thesis_50k"}

# This process imports nothing heavy, since the kernel counts a parent's memory towards its child's peak.
DOWNLOAD = """
import sys, huggingface_hub, transformers
from snli_augmented.language.parser import load_parser
from snli_augmented.models.inference import load_pretrained
load_parser()
for name in sys.argv[1:]:
    if not isinstance(huggingface_hub.try_to_load_from_cache(name, "model.safetensors"), str):
        load_pretrained(name, transformers.AutoModel)
"""
AUGMENT = """
import json, sys
from datasets import DatasetDict
from snli_augmented import augment
from snli_augmented.corpus.source import load_corpus
source, config, per_case = sys.argv[1:]
dataset = augment(DatasetDict(load_corpus(source).splits), config=config, per_case=int(per_case))
print(json.dumps({"cases": dataset["train"].data["case"].value_counts().to_pylist()}))
"""
LOAD = """
import json, sys, time
from datasets import load_dataset
source, config, per_case = sys.argv[1:]
start = time.perf_counter()
dataset = load_dataset("./builder", config, source=source, per_case=int(per_case))
call = time.perf_counter() - start
heavy = sorted({"torch", "transformers", "spacy"} & set(sys.modules))
print(json.dumps({"cases": dataset["train"].data["case"].value_counts().to_pylist(), "call": call, "heavy": heavy}))
"""
FILL_MASK = """
import sys
from functools import partial
sys.path.insert(0, "benchmarks")
from insertion import make_clozes
from timing import race
from transformers import pipeline
from snli_augmented.models.inference import best_device
source, model, count = sys.argv[1:]
peer = pipeline("fill-mask", model=model, device=best_device(), dtype="float32")
masked = [f"{peer.tokenizer.mask_token} ".join(cloze.pieces) for cloze in make_clozes(source, "train", int(count))]
print(race({"peer": (partial(peer, batch_size=32), masked)}, rounds=1)["peer"])
"""


def show(name: str, measured: Measured, note: str = "") -> None:
    print(f"{name:<34}{measured.seconds:>9.2f} s{measured.gib:>7.2f} GiB  {note}", flush=True)


def last_json(measured: Measured) -> Any:
    return json.loads(measured.stdout.splitlines()[-1])


def cold_build(source: str, recipe: str, per_case: int, interface: str, work: Path) -> tuple[Measured, Counter[str]]:
    """Build in the new folder `work`, print the figures, and return them with the new rows of each case."""
    (cache := work / "cache").mkdir(parents=True)
    (cache / "parser").symlink_to(cache_folder("parser"))
    variables = {"SNLI_AUGMENTED_CACHE": cache, "HF_DATASETS_CACHE": cache / "datasets"}
    if interface == "cli":
        options = ["--source", source, "--recipe", recipe, "--per-case", per_case, "--output", work / "build"]
        measured = run_python(["-m", "snli_augmented", "build", *options], variables)
        manifest = json.loads((work / "build/manifest.json").read_text(encoding="utf-8"))
        cases = Counter({name: report["made"] for name, report in manifest["cases"].items()})
    else:
        command = ["-c", AUGMENT if interface == "augment" else LOAD, source, CONFIG_OF[recipe], per_case]
        measured = run_python(command, variables)
        cases = Counter({each["values"]: each["counts"] for each in last_json(measured)["cases"]})
        del cases["original"]
    show(f"{recipe}, {interface}", measured, f"{cases.total():,} new rows, {cases.total() / measured.seconds:,.0f}/s")
    if interface == "load_dataset":
        again = run_python(command, variables)
        result = last_json(again)
        heavy = ", ".join(result["heavy"]) or "none"
        note = f"the call alone {result['call']:.2f} s; of torch, transformers and spaCy it imports {heavy}"
        show(f"{recipe}, load_dataset again", again, note)
    return measured, cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--source", default="demo")
    parser.add_argument("--per-case", type=int, default=100)
    parser.add_argument("--recipes", nargs="*", choices=RECIPES, default=RECIPES)
    parser.add_argument("--interfaces", nargs="*", choices=INTERFACES, default=INTERFACES)
    parser.add_argument(
        "--extras",
        nargs="*",
        choices=EXTRAS,
        default=EXTRAS,
        help="fill-mask is set against the thesis builds, and the audit reads each build of the command line",
    )
    parser.add_argument("--sentences", type=int, default=500, help="that fill-mask is timed on")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep DIR/RECIPE-COUNT-INTERFACE/{build,audit,cache}")
    args = parser.parse_args()
    source = str(path.resolve()) if (path := Path(args.source)).exists() and args.source != "demo" else args.source

    with tempfile.TemporaryDirectory() as temporary:
        folders = {
            (recipe, interface): (args.keep or Path(temporary)).resolve() / f"{recipe}-{args.per_case}-{interface}"
            for recipe in args.recipes
            for interface in args.interfaces
        }
        if taken := [folder for folder in folders.values() if folder.exists()]:
            parser.error(f"{taken[0]} exists, so a build in it would not be cold")
        if folders:
            run_python(["-c", DOWNLOAD, Settings.masked_lm, Settings.encoder, Settings.judge])
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        print(f"{args.per_case:,} rows per case, {cores} CPU cores", flush=True)

        rates = {}
        for (recipe, interface), work in folders.items():
            measured, cases = cold_build(source, recipe, args.per_case, interface, work)
            if recipe == "thesis":
                inserted = sum(count for case, count in cases.items() if not case.endswith("_to_neutral"))
                rates[interface] = inserted / measured.seconds
            if interface == "cli" and "audit" in args.extras:
                command = ["-m", "snli_augmented", "audit", work / "build", "--output", work / "audit"]
                show(f"{recipe}, audit", run_python(command))

    if "help" in args.extras:
        seconds = median(run_python(["-m", "snli_augmented", "--help"]).seconds for _ in range(5))
        print(f"{'--help, median of 5':<34}{seconds:>9.2f} s")
    if rates and "fill-mask" in args.extras:
        peer = last_json(run_python(["-c", FILL_MASK, source, PEER_MODEL, args.sentences]))
        print(f"\nfill-mask with {PEER_MODEL}, float32, batches of 32, start-up left out: {peer:,.1f} sentences/s")
        for interface, rate in rates.items():
            print(f"thesis, {interface:<14}{rate:>8,.1f} rows of the four insertion cases/s{rate / peer:>8.2f}x")


if __name__ == "__main__":
    main()
