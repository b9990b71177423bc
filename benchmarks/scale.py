"""How reading, planning and neighbour search grow with the corpus. Each stage and size runs in a process of its own.

    python benchmarks/scale.py --source SNLI --pairs 55000 550000 5000000
    python benchmarks/scale.py --source SNLI --pairs 5000000 --stages search

The plan is for `aug_120k`'s share of new rows. The search runs on random clustered vectors of the encoder's width, as
many as the corpus has premises, with one query for every four pairs, in batches as large as a build's. A stage's time
leaves out making its input; its peak memory does not.
"""

import argparse
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from pyarrow import parquet
from stand_in import enlarge

from snli_augmented.building.pairs import Pairs
from snli_augmented.corpus.source import load_corpus
from snli_augmented.planning.levelling import choose_to_level
from snli_augmented.planning.needs import find_needs
from snli_augmented.planning.neighbours import NeighbourIndex

BATCH = 12_000


def write_corpus(source: str, count: int, path: Path) -> tuple[int, int]:
    """Return the numbers of pairs and of distinct premises."""
    table = enlarge(load_corpus(source).splits["train"], count)
    parquet.write_table(table, path)
    return len(table), len(table["premise"].unique())


def vectors(count: int, seed: int) -> np.ndarray:
    topics = np.random.default_rng(0).standard_normal((5000, 384), dtype=np.float32)
    random, result = np.random.default_rng(seed), np.empty((count, 384), dtype=np.float16)
    for chunk in np.array_split(result, count // BATCH + 1):
        points = topics[random.integers(len(topics), size=len(chunk))] + random.standard_normal(chunk.shape, np.float32)
        chunk[:] = points / np.linalg.norm(points, axis=1, keepdims=True)
    return result


def read(path: Path, pairs: int, premises: int) -> float:
    start = time.perf_counter()
    Pairs(load_corpus(path).splits["train"])
    return time.perf_counter() - start


def plan(path: Path, pairs: int, premises: int) -> float:
    corpus = Pairs(load_corpus(path).splits["train"])
    start = time.perf_counter()
    needs = find_needs(corpus.hypothesis_of_row, corpus.labels)
    per_case = pairs * 120_000 // 549_367
    choose_to_level(needs, corpus.hypotheses, corpus.label_counts(), per_case, 0, lambda chosen: chosen >= 0)
    return time.perf_counter() - start


def search(path: Path, pairs: int, premises: int) -> float:
    stored, queries = vectors(premises, 1), vectors(min(pairs // 4, BATCH), 2)
    start = time.perf_counter()
    index = NeighbourIndex(stored, 0)
    for done in range(0, pairs // 4, BATCH):
        index.search(queries[: pairs // 4 - done], 48)
    return time.perf_counter() - start


def with_peak(stage: Callable[..., float], *arguments: Any) -> tuple[float, float]:
    return stage(*arguments), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
        return process.submit(function, *arguments).result()


def main() -> None:
    stages = {stage.__name__: stage for stage in (read, plan, search)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--source", required=True)
    parser.add_argument("--pairs", type=int, nargs="+", default=[55_000, 550_000])
    parser.add_argument("--stages", nargs="+", choices=stages, default=stages)
    args = parser.parse_args()
    print(f"{'stage':<8}{'pairs':>12}{'seconds':>10}{'us/pair':>10}{'peak GiB':>10}")
    for count in args.pairs:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "train.parquet")
            pairs, premises = in_new_process(write_corpus, args.source, count, path)
            for name in args.stages:
                seconds, peak = in_new_process(with_peak, stages[name], path, pairs, premises)
                print(f"{name:<8}{pairs:>12,}{seconds:>10.1f}{seconds / pairs * 1e6:>10.1f}{peak:>10.1f}", flush=True)


if __name__ == "__main__":
    main()
