"""Time a command from outside, and watch the memory of all its processes."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

import psutil


class Measured(NamedTuple):
    seconds: float
    gib: float
    stdout: str


def run_python(arguments: Sequence[object], variables: Mapping[str, object] | None = None) -> Measured:
    """Run a new interpreter in the repository's root, with these further environment variables."""
    environment = os.environ | {name: str(value) for name, value in (variables or {}).items()}
    command, root = [sys.executable, *map(str, arguments)], Path(__file__).resolve().parent.parent
    peak, ended = 0, Event()

    def watch(process: psutil.Process) -> None:
        nonlocal peak
        while not ended.wait(0.25):
            with suppress(psutil.Error):
                peak = max(peak, _memory(process))

    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=root, env=environment, stdout=output, stderr=errors)
        Thread(target=watch, args=[psutil.Process(process.pid)], daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        ended.set()
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise SystemExit(f"{errors.read()[-4000:]}\nStatus {process.returncode} from {' '.join(command)}")
        # Sampling can miss a brief peak, which the kernel records for the largest single process.
        largest = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Measured(seconds, max(peak, largest) / 2**30, output.read())


def _memory(process: psutil.Process) -> int:
    if not (children := process.children(recursive=True)):
        return process.memory_info().rss
    # Forked workers share most of their pages, which the proportional size counts once.
    usages = (each.memory_full_info() for each in (process, *children))
    return sum(getattr(usage, "pss", usage.rss) for usage in usages)
