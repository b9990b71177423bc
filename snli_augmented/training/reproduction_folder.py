"""The folder of a reproduction. It holds all state, and names no path outside itself."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from datasets import Dataset, DatasetDict
from filelock import FileLock

from snli_augmented.building.assembly import assemble
from snli_augmented.corpus.fingerprint import hash_parts, hash_table
from snli_augmented.errors import InputError
from snli_augmented.labels import ORIGINAL
from snli_augmented.training.reproduction_plan import DATA, Arm

EXPERIMENT = "experiment"
SETS = "sets"
SUITE = "behaviour"
VALIDATION = "validation"
RESULTS = "results"
FORMAT = "snli-augmented reproduction 1"

Record = dict[str, Any]


class Folder:
    """Tables are `NAME.parquet` and records `NAME.json`. A record is written last, and marks its part as finished."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()

    def check(self) -> None:
        """Refuse anything but a new or empty folder, or an earlier reproduction."""
        if self.has(EXPERIMENT):
            self.experiment()
        elif self.path.exists() and (
            not self.path.is_dir() or any(not path.match(f".{EXPERIMENT}.*.partial") for path in self.path.iterdir())
        ):
            raise InputError(f"{self.path} holds something other than a reproduction. Choose a new or empty folder.")

    def experiment(self) -> Record:
        """Return what the folder was prepared from."""
        record = self.read(EXPERIMENT)
        if not isinstance(record, dict) or record.get("format") != FORMAT:
            raise InputError(f"{self.path} holds something other than a reproduction. Choose a new or empty folder.")
        return record

    def check_same(self, wanted: Record) -> None:
        """Refuse settings that differ from those that the folder was prepared with."""
        found = self.experiment()
        if changes := [f"{key} {found[key]!r}, not {value!r}" for key, value in wanted.items() if found[key] != value]:
            raise InputError(
                f"{self.path} was prepared with {'; '.join(changes)}. Give the same options, or choose a new folder."
            )

    def prepared_data(self) -> list[str]:
        return [name for name in DATA if self.has(f"data/{name}")]

    def run_name(self, arm: Arm, seed: int | str) -> str:
        """Name a run after the rows that it is trained and scored on, so that other rows never find its result."""
        data = (self.read(f"data/{name}")["fingerprint"] for name in (ORIGINAL, arm.data))
        return f"{arm.name}-seed{seed}-{hash_parts([*data, self.read(SETS)])[:12]}"

    def has(self, name: str) -> bool:
        return (self.path / f"{name}.json").is_file()

    def read(self, name: str) -> Record:
        path = self.path / f"{name}.json"
        try:
            return json.loads(path.read_text(encoding="utf-8"))
        except (FileNotFoundError, NotADirectoryError):
            raise InputError(f"{self.path} has no {name}.json. Run `--stage prepare` for it first.") from None
        except ValueError as error:
            raise InputError(f"{path} is not valid JSON ({error}). Restore it, or choose a new folder.") from error

    def write(self, name: str, record: Record) -> None:
        with self.writing(f"{name}.json") as path:
            path.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")

    def forget(self, name: str) -> None:
        """Mark a part as unfinished."""
        (self.path / f"{name}.json").unlink(missing_ok=True)

    def read_rows(self, name: str) -> Dataset:
        return Dataset(pq.read_table(self.path / f"{name}.parquet"))

    def read_train(self, data: str) -> Dataset:
        """Return the original pairs and those that `data` adds, shuffled as a build is."""
        original = self.read_rows(f"data/{ORIGINAL}")
        added = original.select([]) if data == ORIGINAL else self.read_rows(f"data/{data}")
        return assemble(DatasetDict(train=original), added, self.experiment()["data_seed"])["train"]

    def write_rows(self, name: str, rows: Dataset) -> str:
        """Write a table, and return its fingerprint."""
        table = rows.with_format("arrow")[:].replace_schema_metadata(rows.features.arrow_schema.metadata)
        with self.writing(f"{name}.parquet") as path:
            pq.write_table(table, path, compression="zstd")
        return hash_table(table)

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        """Yield a path to write to. It takes the place of `name` once it is whole."""
        final = self.path / name
        final.parent.mkdir(parents=True, exist_ok=True)
        partial = final.with_name(f".{final.name}.{os.getpid()}.partial")
        try:
            yield partial
            partial.replace(final)
        finally:
            partial.unlink(missing_ok=True)

    def lock(self, name: str) -> FileLock:
        """Make two commands take turns at one piece of work."""
        return FileLock(self.path / ".locks" / f"{hash_parts([name])}.lock")
