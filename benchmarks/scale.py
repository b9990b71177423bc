"""How reading, planning and neighbour search grow with the corpus. Each size runs in a process of its own.

    python benchmarks/scale.py --source SNLI --pairs 55000 550000 5000000

The search runs on random clustered vectors of the encoder's width, as many as the corpus has premises, with one query
for every four pairs.
"""

import argparse
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from pyarrow import parquet
from stand_in import enlarge

from snli_augmented.building.pairs import Pairs
from snli_augmented.corpus.source import load_corpus
from snli_augmented.planning.levelling import choose_to_level
from snli_augmented.planning.needs import find_needs
from snli_augmented.planning.neighbours import NeighbourIndex


def vectors(count: int, seed: int) -> np.ndarray:
    topics = np.random.default_rng(0).standard_normal((5000, 384), dtype=np.float32)
    random, result = np.random.default_rng(seed), np.empty((count, 384), dtype=np.float16)
    for chunk in np.array_split(result, count // 50_000 + 1):
        points = topics[random.integers(len(topics), size=len(chunk))] + random.standard_normal(chunk.shape, np.float32)
        chunk[:] = points / np.linalg.norm(points, axis=1, keepdims=True)
    return result


def measure(path: Path) -> str:
    start = time.perf_counter()
    pairs = Pairs(load_corpus(path).splits["train"])
    read, count = time.perf_counter(), len(pairs.labels)
    needs = find_needs(pairs.hypothesis_of_row, pairs.labels)
    per_case = count * 120_000 // 549_367
    choose_to_level(needs, pairs.hypotheses, pairs.label_counts(), per_case, 0, lambda chosen: chosen >= 0)
    planned = time.perf_counter()
    premises, queries = vectors(len(pairs.premises), 1), vectors(count // 4, 2)
    made = time.perf_counter()
    index = NeighbourIndex(premises, 0)
    for batch in np.array_split(queries, len(queries) // 12_000 + 1):
        index.search(batch, 48)
    searched, peak = time.perf_counter(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return f"{count:>10,}{read - start:>10.1f}{planned - read:>10.1f}{searched - made:>10.1f}{peak:>10.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--source", required=True)
    parser.add_argument("--pairs", type=int, nargs="+", default=[55_000, 550_000])
    args = parser.parse_args()
    train = load_corpus(args.source).splits["train"]
    print(f"{'pairs':>10}{'read s':>10}{'plan s':>10}{'search s':>10}{'peak GiB':>10}")
    for count in args.pairs:
        with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as process:
            parquet.write_table(enlarge(train, count), path := Path(folder, "train.parquet"))
            print(process.submit(measure, path).result(), flush=True)


if __name__ == "__main__":
    main()
