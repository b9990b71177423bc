import os
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest
from datasets import Dataset, Features, Value, load_dataset

from snli_augmented.building import processes
from snli_augmented.building.folder import read_build
from snli_augmented.building.shards import map_shards
from snli_augmented.cache import cache_folder

NUMBERS = Features({"double": Value("int64")})
DEMO = ["-m", "snli_augmented", "build", "--config", "demo", "--output"]
TORCHRUN = ["-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1", "--nproc-per-node", "2"]

forks = pytest.mark.skipif(sys.platform != "linux", reason="workers are forked on Linux alone")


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


def test_old_leftovers_go_and_those_of_a_live_run_stay(tmp_path, monkeypatch):
    monkeypatch.setenv("SNLI_AUGMENTED_CACHE", str(tmp_path))
    old, recent, finished = (cache_folder("shards") / name for name in ("a.1.part", "b.2.part", "c.arrow"))
    for path in (old, recent, finished):
        path.touch()
    for path in (old, finished):
        os.utime(path, (0, 0))
    map_shards("Doubling", "key", Dataset.from_dict({"double": [1]}), dict, NUMBERS, size=1)
    assert [path.exists() for path in (old, recent, finished)] == [False, True, True]


@forks
def test_workers_store_the_shards_of_one_process(tmp_path, monkeypatch):
    monkeypatch.setenv("SNLI_AUGMENTED_CACHE", str(tmp_path))
    table = Dataset.from_dict({"double": range(10)})
    assert map_shards("Copying", "key", table, dict, NUMBERS, size=3, workers=2).to_list() == table.to_list()
    assert map_shards("Copying", "key", table, pytest.fail, NUMBERS, size=3).to_list() == table.to_list()


SLOW_WORKERS = """
import signal, sys, time
from argparse import Namespace
from snli_augmented.building.workers import in_workers
from snli_augmented.cli import execute

def run(_):
    with in_workers(time.sleep, [0.05] * 2000, 2) as done:
        for _ in done:
            print(flush=True)

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(execute(Namespace(run=run)))
"""


@forks
@pytest.mark.parametrize(
    ("stop", "status", "message"),
    [
        (lambda parent: os.killpg(parent.pid, signal.SIGINT), 130, "interrupted"),
        (lambda parent: parent.children()[0].kill(), 1, "A worker process died"),
        (lambda parent: parent.kill(), -9, ""),
    ],
    ids=["ctrl-c", "worker killed", "parent killed"],
)
def test_workers_end_with_the_run(stop, status, message):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SLOW_WORKERS], start_new_session=True, **pipes) as run:
        run.stdout.readline()
        stop(psutil.Process(run.pid))
        _, errors = run.communicate(timeout=20)  # The pipes stay open while any worker lives.
    assert run.returncode == status
    assert message in errors
    assert "Traceback" not in errors


def test_a_lost_process_is_an_error_that_the_command_line_shows(monkeypatch):
    def lose(_):
        raise RuntimeError("Connection reset by peer")

    monkeypatch.setattr(processes, "gather_object", lose)
    with pytest.raises(OSError, match="one may have died"):
        processes.gather(None)


def fresh_cache(tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/parser").symlink_to(cache_folder("parser"))
    return tmp_path / "cache"


def start(arguments, cache):
    variables = os.environ | {"SNLI_AUGMENTED_CACHE": str(cache), "GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    # A shell's background jobs ignore Ctrl-C, and pass that on.
    heed = partial(signal.signal, signal.SIGINT, signal.default_int_handler)
    return subprocess.Popen([sys.executable, *arguments], env=variables, preexec_fn=heed)


def wait_for_shards(count, cache, build):
    while len(list(cache.glob("shards/*.arrow"))) < count:
        assert build.poll() is None
        time.sleep(0.02)


def test_stopped_builds_resume_to_the_rows_of_an_unbroken_one_even_two_at_once(tmp_path, demo_build):
    cache, output = fresh_cache(tmp_path), tmp_path / "out"
    for shards, stop, status in [(1, signal.SIGINT, 130), (10, signal.SIGKILL, -9)]:
        with start([*DEMO, output], cache) as build:
            wait_for_shards(shards, cache, build)
            build.send_signal(stop)
        assert build.returncode == status
        assert not output.exists()
    with start([*DEMO, output], cache) as first, start([*DEMO, output], cache) as second:
        assert (first.wait(), second.wait()) == (0, 0)
    assert read_build(output)
    assert rows(output) == rows(demo_build.folder)


def test_two_processes_fail_if_one_is_killed_and_then_give_the_rows_of_one(tmp_path, demo_build, run_python):
    cache, output = fresh_cache(tmp_path), tmp_path / "out"
    with start([*TORCHRUN, *DEMO, output], cache) as launch:
        wait_for_shards(1, cache, launch)
        psutil.Process(launch.pid).children()[-1].kill()
        assert launch.wait(60) == 1
    assert not output.exists()
    result = run_python(*TORCHRUN, *DEMO, output, SNLI_AUGMENTED_CACHE=cache, GLOO_SOCKET_IFNAME="lo")
    assert result.stdout.count("Open it with") == 1
    assert rows(output) == rows(demo_build.folder)
