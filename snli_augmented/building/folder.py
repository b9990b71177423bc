"""Write a build as a folder of Parquet files, a card and a manifest, without harm to anything else."""

import hashlib
import os
import shutil
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from datasets import DatasetDict
from filelock import FileLock

from snli_augmented.building.card import CARD_FILE, render_card
from snli_augmented.building.manifest import MANIFEST_FILE, Manifest
from snli_augmented.errors import InputError

DATA = "data"
# Both lie inside the folder, which may be a mount point or the working directory. datasets ignores hidden names.
LOCK_FILE = ".snli-augmented.lock"
STAGING_PREFIX = ".snli-augmented-staging-"


def check_output(folder: Path) -> None:
    """Refuse a folder that cannot be written, or that holds anything but an unchanged earlier build."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"The output must be a folder, but {nearest} is not one. Choose another path.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"The output cannot be written: no permission to write in {nearest}. Choose another path.")
    if not folder.exists():
        return
    try:
        _replaceable_files(folder)
    except (InputError, OSError):
        # That may have been another build at work, which makes the lock file first. A stranger's folder gains none.
        if not (folder / LOCK_FILE).exists():
            raise
        with FileLock(folder / LOCK_FILE):
            _replaceable_files(folder)


def write_folder(folder: Path, splits: DatasetDict, manifest: Manifest) -> Manifest:
    """Write a build in place of any earlier one, and return its manifest with the files filled in."""
    check_output(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / LOCK_FILE):
        staging = Path(tempfile.mkdtemp(prefix=STAGING_PREFIX, dir=folder))
        try:
            manifest = _stage(staging, splits, manifest)
            earlier = _replaceable_files(folder)
        except BaseException:
            shutil.rmtree(staging)
            raise
        # The card goes first, so that load_dataset fails until every file it lists is there. The manifest goes last.
        (folder / DATA).mkdir(exist_ok=True)
        for name in (CARD_FILE, *manifest.data_files.values()):
            (staging / name).replace(folder / name)
        for name in earlier - set(manifest.checksums):
            (folder / name).unlink()
        (staging / MANIFEST_FILE).replace(folder / MANIFEST_FILE)
        for leftover in _staging_folders(folder):
            shutil.rmtree(leftover)
    return manifest


def read_build(folder: Path) -> Manifest:
    """Return the manifest of a finished build whose rows are as they were written."""
    manifest = Manifest.read(folder)
    for name in manifest.data_files.values():
        path = folder / name
        if Path(name).parent != Path(DATA) or not path.is_file() or _checksum(path) != manifest.checksums.get(name):
            raise InputError(f"{folder}: {name!r} is missing, or was changed after it was built. Build it again.")
    return manifest


def _stage(staging: Path, splits: DatasetDict, manifest: Manifest) -> Manifest:
    (staging / DATA).mkdir()
    data_files, checksums = {}, {}
    for name, split in splits.items():
        unnamed = staging / "split.parquet"
        split.to_parquet(unnamed)
        checksum = _checksum(unnamed)
        # datasets keys its cache on the card's list of files, so other rows need another file name.
        data_files[name] = f"{DATA}/{name}-{checksum[:16]}.parquet"
        checksums[data_files[name]] = checksum
        unnamed.rename(staging / data_files[name])
    manifest = replace(manifest, data_files=data_files)
    (staging / CARD_FILE).write_text(render_card(manifest), encoding="utf-8")
    manifest = replace(manifest, checksums=checksums | {CARD_FILE: _checksum(staging / CARD_FILE)})
    (staging / MANIFEST_FILE).write_text(manifest.to_json(), encoding="utf-8")
    return manifest


def _replaceable_files(folder: Path) -> set[str]:
    """Return the card and data files of earlier builds, finished or killed. Refuse if there is anything else."""
    stagings = _staging_folders(folder)
    ours = {folder / LOCK_FILE, *stagings}
    written: set[tuple[str, str]] = set()
    for place in (folder, *stagings):
        with suppress(InputError):
            written.update(Manifest.read(place).checksums.items())
            ours.add(place / MANIFEST_FILE)

    paths = set(folder.iterdir()) - ours
    if written and (folder / DATA).is_dir() and not (folder / DATA).is_symlink():
        paths = paths - {folder / DATA} | set((folder / DATA).iterdir())
    names = {path.relative_to(folder).as_posix() for path in paths}
    listed = {name for name, _ in written}
    for name in sorted(names):
        if name not in listed or not (folder / name).is_file() or (name, _checksum(folder / name)) not in written:
            problem = "was changed after it was built" if name in listed else "is no part of a build"
            raise InputError(
                f"{folder} is not overwritten, because {name!r} in it {problem}. "
                "Choose a new or empty folder, or move that away."
            )
    return names


def _staging_folders(folder: Path) -> list[Path]:
    return list(folder.glob(f"{STAGING_PREFIX}*"))


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
