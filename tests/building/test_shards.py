import os
import subprocess
import sys
import time

import pytest
from datasets import Dataset, Features, Value, load_dataset

from snli_augmented.building.shards import map_shards
from snli_augmented.cache import cache_folder

NUMBERS = Features({"double": Value("int64")})


def rows(folder):
    return load_dataset(str(folder), split="train").to_list()


def test_a_failure_loses_one_shard_and_leaves_nothing_half_written(tmp_path, monkeypatch):
    monkeypatch.setenv("SNLI_AUGMENTED_CACHE", str(tmp_path))
    table, seen, fsync = Dataset.from_dict({"n": range(10)}), [], os.fsync

    def double(batch):
        seen.append(batch["n"][0])
        return {"double": [2 * n for n in batch["n"]]}

    def fills_up(descriptor):
        if len(seen) == 3:
            raise OSError(28, "No space left on device")
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", fills_up)
    with pytest.raises(OSError, match="No space"):
        map_shards("Doubling", "key", table, double, NUMBERS, size=3)
    assert [path.suffix for path in (tmp_path / "shards").iterdir()] == [".arrow"] * 2
    assert map_shards("Doubling", "key", table, double, NUMBERS, size=3)["double"][:] == list(range(0, 20, 2))
    assert seen == [0, 3, 6, 6, 9]
    map_shards("Doubling", "another key", table, double, NUMBERS, size=10)
    assert seen[-1] == 0


def fresh_cache(tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/parser").symlink_to(cache_folder("parser"))
    return tmp_path / "cache"


def test_a_killed_build_resumes_to_the_rows_of_an_unbroken_one(tmp_path, demo_build, run_python):
    cache, output = fresh_cache(tmp_path), tmp_path / "out"
    command = ["-m", "snli_augmented", "build", "--config", "demo", "--output", str(output)]
    with subprocess.Popen([sys.executable, *command], env=os.environ | {"SNLI_AUGMENTED_CACHE": str(cache)}) as build:
        while len(list(cache.glob("shards/*.arrow"))) < 10 and build.poll() is None:
            time.sleep(0.02)
        build.kill()
    assert not (output / "manifest.json").exists()
    run_python(*command, SNLI_AUGMENTED_CACHE=cache)
    assert rows(output) == rows(demo_build.folder)


def test_two_processes_give_the_rows_of_one(tmp_path, demo_build, run_python):
    launch = ["-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1", "--nproc-per-node", "2"]
    command = ["-m", "snli_augmented", "build", "--config", "demo", "--output", tmp_path / "out"]
    result = run_python(*launch, *command, SNLI_AUGMENTED_CACHE=fresh_cache(tmp_path), GLOO_SOCKET_IFNAME="lo")
    assert result.stdout.count("Open it with") == 1
    assert rows(tmp_path / "out") == rows(demo_build.folder)
