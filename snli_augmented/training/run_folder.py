"""A run's output folder. Wherever the run is killed, it holds a whole checkpoint or a finished model."""

import json
import os
import pickle
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock, Timeout

from snli_augmented.errors import InputError

RUN_FILE = "run.json"
METRICS_FILE = "metrics.json"
CHECKPOINT_FILE = "checkpoint.pt"
LOGS = "logs"
_LOCK_FILE = ".run.lock"
_PARTIAL_FILE = ".run.partial"
_STAGING = ".staging"


class RunFolder:
    """Only the main process uses it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = FileLock(path / _LOCK_FILE, blocking=False)

    def claim(self, identity: dict[str, Any]) -> dict[str, Any] | None:
        """Take the folder for the run that `identity` describes. Return its metrics if it is finished."""
        self._check(identity)  # Before the lock as well, since a stranger's folder must not gain a lock file.
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except Timeout:
            raise InputError(f"Another run is writing to {self.path}. Wait for it, or choose another folder.") from None
        self._check(identity)
        if (self.path / METRICS_FILE).exists():
            self._tidy()
            return json.loads((self.path / METRICS_FILE).read_text(encoding="utf-8"))
        self._write_json(RUN_FILE, {"run": identity})
        return None

    def release(self) -> None:
        """Let another run have the folder."""
        self._lock.release(force=True)

    def save_checkpoint(self, state: dict[str, Any]) -> None:
        """Replace the checkpoint in one move."""
        self._write(CHECKPOINT_FILE, lambda path: torch.save(state, path))

    def load_checkpoint(self) -> dict[str, Any] | None:
        """The last checkpoint, if there is one."""
        if not (path := self.path / CHECKPOINT_FILE).exists():
            return None
        try:
            return torch.load(path, map_location="cpu", weights_only=True)
        except (RuntimeError, EOFError, OSError, pickle.UnpicklingError) as error:
            raise InputError(f"{path} cannot be read. Delete it to train from the start.") from error

    def finish(self, write_model: Callable[[Path], None], metrics: dict[str, Any]) -> None:
        """Move the model's files in, then mark the run finished with its metrics."""
        staging = self.path / _STAGING
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        write_model(staging)
        names = sorted(path.name for path in staging.iterdir())
        record = self._record()
        self._write_json(RUN_FILE, record | {"files": names})
        for name in names:
            _move(staging / name, self.path / name)
        self._write_json(METRICS_FILE, metrics)
        self._tidy()

    def result_files(self) -> list[str]:
        """The names of a finished run's model, tokenizer, card and records."""
        return [*self._record()["files"], METRICS_FILE, RUN_FILE]

    def _check(self, identity: dict[str, Any]) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"The output must be a folder, but {self.path} is not one. Choose another path.")
        names = {path.name for path in self.path.glob("*")} - {_LOCK_FILE, _PARTIAL_FILE}
        record = self._record()
        # A run that saved nothing has nothing to lose.
        has_work = record and names & {CHECKPOINT_FILE, METRICS_FILE, _STAGING}
        if has_work and (changed := [key for key, value in identity.items() if record["run"].get(key) != value]):
            changes = "; ".join(f"{key} was {record['run'].get(key)!r}, is {identity[key]!r}" for key in changed)
            raise InputError(f"{self.path} holds another run ({changes}). Choose another folder, or delete that one.")
        ours = {RUN_FILE, CHECKPOINT_FILE, LOGS} if record else set()
        # After that point, the model's own files lie here too.
        is_written = record and names & {METRICS_FILE, _STAGING}
        if not is_written and (others := sorted(names - ours)):
            raise InputError(
                f"{self.path} is not overwritten, because {others[0]!r} in it is no part of an unfinished run. "
                "Choose a new or empty folder, or move that away."
            )

    def _record(self) -> dict[str, Any]:
        try:
            record = json.loads((self.path / RUN_FILE).read_bytes())
            return record if "data" in record["run"] and isinstance(record["run"], dict) else {}
        except (OSError, ValueError, KeyError, TypeError):
            return {}

    def _tidy(self) -> None:
        (self.path / CHECKPOINT_FILE).unlink(missing_ok=True)
        shutil.rmtree(self.path / _STAGING, ignore_errors=True)

    def _write_json(self, name: str, content: dict[str, Any]) -> None:
        self._write(name, lambda path: path.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8"))

    def _write(self, name: str, write: Callable[[Path], object]) -> None:
        write(self.path / _PARTIAL_FILE)
        _move(self.path / _PARTIAL_FILE, self.path / name)


def _move(source: Path, target: Path) -> None:
    with source.open("rb+") as file:
        os.fsync(file.fileno())
    source.replace(target)
