"""Make a larger corpus from a smaller one, for timing. Each copy's sentences get an ending of their own.

python benchmarks/stand_in.py --source SNLI --pairs 550000 --output stand-in.parquet
"""

import argparse
from itertools import product

import pyarrow as pa
from datasets import Dataset
from pyarrow import compute, parquet

from snli_augmented.corpus.source import load_corpus
from snli_augmented.labels import LABELS

THINGS = ["fence", "wall", "tent", "truck", "gate", "shed", "sign", "bench", "post", "van"]
COLOURS = ["red", "blue", "green", "white", "black", "brown", "yellow", "gray"]
ENDINGS = [f" near a {colour} {thing}." for colour, thing in product(COLOURS, THINGS)]


def enlarge(train: Dataset, pairs: int) -> pa.Table:
    table = train.with_format("arrow")[:]
    names = pa.array(LABELS).take(table["label"])
    copies = [pa.table({"premise": table["premise"], "hypothesis": table["hypothesis"], "label": names})]
    for ending in ENDINGS[: (pairs - 1) // len(table)]:
        texts = {
            column: compute.binary_join_element_wise(compute.utf8_rtrim(table[column], " ."), ending, "")
            for column in ("premise", "hypothesis")
        }
        copies.append(pa.table(texts | {"label": names}))
    return pa.concat_tables(copies).slice(0, pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--source", required=True)
    parser.add_argument("--pairs", type=int, default=550_000)
    parser.add_argument("--output", required=True)
    args = parser.parse_args()
    table = enlarge(load_corpus(args.source).splits["train"], args.pairs)
    parquet.write_table(table, args.output)
    print(f"{len(table):,} pairs")


if __name__ == "__main__":
    main()
