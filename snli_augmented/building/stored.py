"""Builds kept in the cache, and the keys that tell when one is out of date."""

import os
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from datasets.fingerprint import Hasher
from filelock import FileLock
from huggingface_hub import dataset_info

from snli_augmented import __version__
from snli_augmented.building.folder import write_folder
from snli_augmented.building.manifest import FORMAT_VERSION, MANIFEST_FILE, Manifest
from snli_augmented.building.settings import RECIPE_VERSION, Settings
from snli_augmented.cache import cache_folder
from snli_augmented.corpus.source import DEMO, load_corpus


def stored_build(source: str | Path, settings: Settings, config: str) -> dict[str, Path]:
    """Return each split's Parquet file, building them unless these very rows were built before."""
    corpus = load_corpus(source)
    folder = cache_folder("builds") / f"{config}-{build_key(corpus.fingerprint, settings)}"
    with FileLock(f"{folder}.lock"):
        if not (folder / MANIFEST_FILE).exists():
            from snli_augmented.building.build import build  # Slow to import, and a repeated load has no use for it.

            write_folder(folder, *build(corpus, settings, config))
    return {split: folder / name for split, name in Manifest.read(folder).data_files.items()}


def build_key(source_version: str, settings: Settings) -> str:
    """Return a digest of everything that decides the rows."""
    return Hasher.hash(repr((source_version, asdict(settings), RECIPE_VERSION, FORMAT_VERSION, __version__)))


def source_stamp(source: str | Path) -> str:
    """Return a text that changes whenever the source does. Where it can, it finds that without reading any rows."""
    if source != DEMO:
        if (path := Path(os.path.expanduser(source))).exists():  # noqa: PTH111 - as load_corpus finds it
            return _files_stamp(path.resolve())
        # Offline, or with no such dataset, load_corpus finds a cached copy or says what is wrong.
        with suppress(Exception):
            if commit := dataset_info(str(source), timeout=10).sha:
                return f"{source}@{commit}"
    return load_corpus(source).fingerprint


def _files_stamp(path: Path) -> str:
    inside = (Path(root, name) for root, _, names in os.walk(path, followlinks=True) for name in names)
    stats = {str(file): file.stat() for file in (path, *inside) if file.is_file()}
    # The change time moves even when a copy keeps the modification time.
    return repr(sorted((name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in stats.items()))
