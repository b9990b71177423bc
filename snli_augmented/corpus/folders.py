"""Find the files of each split in a folder or a zip."""

import re
from collections import defaultdict
from pathlib import Path, PurePosixPath
from typing import Any

import yaml

from snli_augmented.corpus.files import EXTENSION, FORMATS, Entry
from snli_augmented.corpus.options import option
from snli_augmented.corpus.splits import split_role
from snli_augmented.errors import InputError

_NOT_DATA = re.compile(r"[.~]|__MACOSX|(readme|licen[cs]e|manifest|dataset_infos?)\.", re.IGNORECASE)
_SHARD = re.compile(r"-\d{5}(-of-\d{5}(-\w+)?)?$")
_OFFICIAL_PREFIX = re.compile(r"^(snli|multinli)_\d\.\d_")


def find_split_files(folder: Entry, config: str | None) -> dict[str, list[Entry]]:
    """Map the source's own split names to their files: those that its card lists, or else by file name."""
    if isinstance(folder, Path) and (configs := _card_configs(folder)):
        try:
            return _listed_files(folder, _choose_config(folder, configs, config))
        except (AttributeError, KeyError, TypeError) as error:
            raise InputError(
                f"{folder / 'README.md'}: each of `configs` needs a `config_name`, and `data_files` with a `split` "
                "and a `path`."
            ) from error
    if config:
        if not (folder / config).is_dir():
            raise InputError(f"{folder} has no config or subfolder {config!r}. Check {option('source_config')}.")
        folder = folder / config
    if found := _named_files(folder, depth=2):
        return found
    raise InputError(f"{folder} holds no data. Expected files such as train.csv and test.csv, ending in {FORMATS}.")


def _card_configs(folder: Path) -> Any:
    card = folder / "README.md"
    text = card.read_text("utf-8-sig", errors="replace") if card.is_file() else ""
    block = re.match(r"\s*---\n(.*?)\n---", text, re.DOTALL)
    try:
        metadata = yaml.safe_load(block[1]) if block else None
    except yaml.YAMLError as error:
        raise InputError(f"{card}: the metadata at the top is not valid YAML: {error}") from error
    return metadata.get("configs") if isinstance(metadata, dict) else None


def _choose_config(folder: Path, configs: list[dict[str, Any]], wanted: str | None) -> dict[str, Any]:
    by_name = {str(config["config_name"]): config for config in configs}
    defaults = [name for name, config in by_name.items() if config.get("default") or name == "default"]
    names = [wanted] if wanted else defaults or list(by_name)
    if len(names) > 1 or names[0] not in by_name:
        raise InputError(f"{folder} has the configs {', '.join(by_name)}. Choose one with {option('source_config')}.")
    return by_name[names[0]]


def _listed_files(folder: Path, config: dict[str, Any]) -> dict[str, list[Entry]]:
    if "data_files" not in config:
        return _named_files(folder / config.get("data_dir", ""), depth=2)
    found: dict[str, list[Entry]] = defaultdict(list)
    for item in _as_list(config["data_files"]):
        split, patterns = ("train", item) if isinstance(item, str) else (str(item["split"]), item["path"])
        for pattern in _as_list(patterns):
            relative = PurePosixPath(config.get("data_dir", ""), pattern)
            inside = relative.parts and not relative.is_absolute() and ".." not in relative.parts
            files = sorted(file for file in folder.glob(str(relative)) if file.is_file()) if inside else []
            if not files:
                raise InputError(f"{folder / 'README.md'} lists {pattern!r}, but the folder holds no such file.")
            found[split] += files
    return dict(found)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _named_files(folder: Entry, depth: int) -> dict[str, list[Entry]]:
    entries = _entries(folder)
    subfolders = [entry for entry in entries if entry.is_dir()]
    found = _group_by_split(_data_files(entries))
    for subfolder in subfolders:
        if split_role(subfolder.name) and (files := _data_files(_entries(subfolder))):
            found.setdefault(subfolder.name, files)
    if any(map(split_role, found)) or not depth:
        return found
    below = {subfolder.name: inner for subfolder in subfolders if (inner := _named_files(subfolder, depth - 1))}
    if found:
        below = {name: inner for name, inner in below.items() if any(map(split_role, inner))}
    if len(below) > 1:
        raise InputError(f"{folder} holds data in {', '.join(below)}. Choose one with {option('source_config')}.")
    return next(iter(below.values()), found)


def _entries(folder: Entry) -> list[Entry]:
    entries: list[Entry] = [entry for entry in folder.iterdir() if not _NOT_DATA.match(entry.name)]
    return sorted(entries, key=lambda entry: entry.name)


def _data_files(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if EXTENSION.search(entry.name) and not entry.is_dir()]


def _group_by_split(files: list[Entry]) -> dict[str, list[Entry]]:
    names = {file.name for file in files}
    found: dict[str, list[Entry]] = defaultdict(list)
    for file in files:
        stem = EXTENSION.sub("", file.name)
        # The official releases hold every split twice.
        if _OFFICIAL_PREFIX.match(stem) and file.name.endswith(".txt") and f"{stem}.jsonl" in names:
            continue
        found[_SHARD.sub("", _OFFICIAL_PREFIX.sub("", stem))].append(file)
    for split, shards in found.items():
        stems = {EXTENSION.sub("", file.name) for file in shards}
        if len(shards) > 1 and (len(stems) < len(shards) or not all(map(_SHARD.search, stems))):
            raise InputError(f"{' and '.join(map(str, shards))} could each be the split {split!r}. Keep one.")
        total = re.search(r"-of-(\d{5})", shards[0].name)
        if total and int(total[1]) != len(shards):
            raise InputError(f"{shards[0]} is one of {int(total[1])} shards, but the folder holds {len(shards)}.")
    return dict(found)
