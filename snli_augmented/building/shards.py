"""Run a long step in fixed shards, each stored atomically, so that a rerun repeats none that finished."""

import hashlib
import json
import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from datasets import Dataset, Features
from pyarrow import feather

from snli_augmented.building.settings import RECIPE_VERSION
from snli_augmented.building.workers import in_workers
from snli_augmented.cache import cache_folder

Batch = dict[str, list[Any]]

_ABANDONED_AFTER_SECONDS = 24 * 3600
_is_shared = ContextVar("is_shared", default=False)


def map_batches(table: Dataset, function: Callable[[Batch], Any], features: Features, **options: Any) -> Dataset:
    """`Dataset.map` in batches, without its own cache, which would hash the function and any model in it."""
    if not len(table):
        return Dataset.from_dict({name: [] for name in features}, features=features)
    return table.map(
        function,
        batched=True,
        remove_columns=table.column_names,
        features=features,
        keep_in_memory=True,
        load_from_cache_file=False,
        new_fingerprint=uuid.uuid4().hex,
        **options,
    )


def map_shards(
    step: str,
    key: object,
    table: Dataset,
    function: Callable[[Batch], Batch],
    features: Features,
    *,
    size: int,
    workers: int = 1,
) -> Dataset:
    """Map `function` over shards of `size` rows. A shard is stored under its content and `key`, so none is stale."""
    _sweep(folder := cache_folder("shards"))
    stored = partial(_run_shard, folder, [RECIPE_VERSION, step, key], function, features.arrow_schema)
    collect = partial(map_batches, features=features, batch_size=size, desc=step)
    if not _is_shared.get():
        if workers <= 1:
            return collect(table, stored)
        with in_workers(lambda start: stored(table[start : start + size]), range(0, len(table), size), workers) as done:
            return collect(table, lambda _: next(done))

    from snli_augmented.building.processes import gather, process_state

    state = process_state()
    owners = np.arange(len(table)) // size % state.num_processes
    mine = table.select(np.flatnonzero(owners == state.process_index), keep_in_memory=True)
    parts = gather(collect(mine, stored).data.table)
    whole = pa.concat_tables(parts).take(np.argsort(np.argsort(owners, kind="stable")))
    return Dataset(whole, fingerprint=uuid.uuid4().hex)


@contextmanager
def shared_among_processes() -> Iterator[None]:
    """Deal the shards out to the processes of this launch. All must run the same build, and all get every result.

    This is never the default: a script that builds in its main process alone would wait for the others for ever.
    """
    token = _is_shared.set(True)
    try:
        yield
    finally:
        _is_shared.reset(token)


@cache
def _sweep(folder: Path) -> None:
    """Delete what killed runs left half-written. A recent file may belong to a run that is alive, on any machine."""
    for path in folder.glob("*.part"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                path.unlink()


def _run_shard(
    folder: Path, key: object, function: Callable[[Batch], Batch], schema: pa.Schema, batch: Batch
) -> pa.Table:
    batch = dict(batch)
    path = folder / f"{hashlib.sha256(json.dumps([key, batch]).encode()).hexdigest()[:32]}.arrow"
    if path.exists():
        return feather.read_table(path)
    result = pa.table(function(batch), schema=schema)
    unfinished = path.with_suffix(f".{uuid.uuid4().hex}.part")
    try:
        with unfinished.open("wb") as file:
            feather.write_feather(result, file, compression="zstd")
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
    return result
