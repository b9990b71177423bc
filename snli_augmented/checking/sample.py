"""A build's new rows under ids that tell nothing about them, and a random draw from those."""

import hashlib
from pathlib import Path
from random import Random
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from snli_augmented.building.assembly import FEATURES
from snli_augmented.building.folder import read_build
from snli_augmented.errors import InputError
from snli_augmented.labels import CASES, ORIGINAL


def new_rows(folder: Path) -> pa.Table:
    """Return the rows that a build added, each with an `id` that no other build has."""
    manifest = read_build(folder)
    name = manifest.data_files["train"]
    train = pyarrow.parquet.read_table(folder / name, columns=list(FEATURES))
    rows = train.filter(pc.not_equal(train["case"], ORIGINAL))
    if not len(rows):
        raise InputError(f"{folder} has no new rows to check. Build with a count per case above 0.")
    digests = (hashlib.sha256(f"{manifest.checksums[name]} {row}".encode()).hexdigest() for row in range(len(rows)))
    # The letter in front keeps a spreadsheet from reading an id as a number.
    return rows.append_column("id", pa.array(f"r{digest[:14]}" for digest in digests))


def draw_sample(folder: Path, per_case: int, seed: int) -> list[dict[str, Any]]:
    """Return `per_case` new rows of each case, or all of a case that has fewer, in random order."""
    if per_case < 1:
        raise InputError(f"The count per case must be 1 or more; got {per_case}.")
    rows, random = new_rows(folder), Random(str(seed))
    chosen: list[int] = []
    for case in CASES.values():
        members = pc.indices_nonzero(pc.equal(rows["case"], case)).to_pylist()
        chosen += random.sample(members, min(per_case, len(members)))
    random.shuffle(chosen)
    return rows.take(chosen).to_pylist()
