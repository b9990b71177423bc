"""The card of a Hub repository, which holds several builds and its owner's own words."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import yaml
from datasets.data_files import sanitize_patterns
from huggingface_hub.repocard import REGEX_YAML_BLOCK

from snli_augmented.building.card import CARD_FILE
from snli_augmented.building.manifest import Manifest
from snli_augmented.errors import InputError

BUILDS = "builds"

# The opening mark lists a digest of each paragraph and header value that a push wrote. The rest is the owner's.
_START = "<!-- snli-augmented push rewrites this part, and moves your own paragraphs below it:"
_END = "<!-- snli-augmented push: end -->"
_PART = re.compile(rf"{_START}([0-9a-f ]*)-->((?:(?!{_START}).)*?){_END}", re.DOTALL)
_PARAGRAPH = re.compile(r"(?:^```.*\n(?s:.*?)^```.*\n|^.*\S.*\n)+", re.MULTILINE)


@dataclass(frozen=True)
class Card:
    """A card's YAML header and its Markdown. Unlike `DatasetCard`, it keeps every key of the header as it is."""

    metadata: dict[str, Any]
    text: str

    @classmethod
    def parse(cls, content: bytes, where: str) -> Self:
        try:
            text = content.decode("utf-8-sig").replace("\r\n", "\n")
            header = REGEX_YAML_BLOCK.match(text)
            metadata = dict(yaml.safe_load(header[2] if header else "") or {})
            if not all(isinstance(entry["config_name"], str) for entry in metadata.get("configs") or []):
                raise ValueError("each config_name must be text")
            card = cls(metadata, text[header.end() :] if header else text)
            card.entries("dataset_info")
            for entry in card.entries("configs").values():
                sanitize_patterns(entry.get("data_files") or [])
        except (yaml.YAMLError, ValueError, TypeError, KeyError, AttributeError) as error:
            raise InputError(f"The card of {where} cannot be read. Correct it first. Cause: {error!r}") from error
        return card

    def to_bytes(self) -> bytes:
        return f"---\n{yaml.safe_dump(self.metadata, sort_keys=False, allow_unicode=True)}---\n{self.text}".encode()

    def entries(self, key: str) -> dict[str, dict[str, Any]]:
        """The header's `configs` or `dataset_info`, by config."""
        entries = self.metadata.get(key) or []
        return {
            entry.get("config_name", "default"): entry
            for entry in (entries if isinstance(entries, list) else [entries])
        }


@dataclass(frozen=True)
class Published:
    """A build as a repository holds it, in a folder of its own."""

    manifest: Manifest
    card: Card

    @classmethod
    def under(cls, repo_id: str, config: str, manifest: Manifest, card: Card) -> Self:
        """Return a local build under the names that it gets on the Hub."""
        text = card.text.replace(f'"FOLDER_OR_HUB_ID", "{manifest.config}"', f'"{repo_id}", "{config}"')
        configs = [entry | {"config_name": config} for entry in card.entries("configs").values()]
        card = Card(card.metadata | {"configs": configs}, text)
        checksums = manifest.checksums | {CARD_FILE: hashlib.sha256(card.to_bytes()).hexdigest()}
        return cls(replace(manifest, config=config, checksums=checksums), card)

    @property
    def folder(self) -> str:
        return f"{BUILDS}/{self.manifest.config}"

    @property
    def entry(self) -> dict[str, Any]:
        """Its entry among the repository's `configs`."""
        files = [{"split": split, "path": f"{self.folder}/{name}"} for split, name in self.manifest.data_files.items()]
        return {"config_name": self.manifest.config, "data_files": files}


def merge_card(
    card: Card, configs: Mapping[str, dict[str, Any]], earlier: Mapping[str, Published], new: Published
) -> Card:
    """Return the repository's card with `new` among its `configs`. `earlier` are the builds that it holds."""
    name = new.manifest.config
    default = _default_config(configs, name)
    configs = {
        config: {key: value for key, value in entry.items() if key != "default"}
        | ({"default": True} if config == default else {})
        for config, entry in {**configs, name: new.entry}.items()
    }
    builds = {config: build for config, build in {**earlier, name: new}.items() if config in configs}

    old = _PART.search(card.text)
    metadata, marks = _merge_metadata(card.metadata, _shared_metadata(builds, configs), old[1].split() if old else [])
    metadata["configs"] = list(configs.values())
    # load_dataset would check the new rows against the columns and counts that push_to_hub once recorded.
    infos = [info for config, info in card.entries("dataset_info").items() if config in configs and config != name]
    metadata["dataset_info"] = infos or None

    text = _rewrite(card.text, _describe(builds, default if default in builds else min(builds)), marks)
    return Card({key: value for key, value in metadata.items() if value is not None}, text)


def _default_config(configs: Mapping[str, dict[str, Any]], pushed: str) -> str | None:
    """The default stays as it is, but datasets allows no other beside a config that is named `default`."""
    if "default" in (*configs, pushed):
        return "default"
    if len(configs) <= 1:
        return next(iter(configs), pushed)
    return next((name for name, entry in configs.items() if entry.get("default")), None)


def _shared_metadata(builds: Mapping[str, Published], configs: Iterable[str]) -> dict[str, Any]:
    """What holds for every config, so that one's licence is never claimed for another."""
    headers = [builds[config].card.metadata if config in builds else {} for config in configs]
    return {key: value for each in headers for key, value in each.items() if all(h.get(key) == value for h in headers)}


def _merge_metadata(
    current: dict[str, Any], shared: dict[str, Any], marks: list[str]
) -> tuple[dict[str, Any], list[str]]:
    """Return the header, and the digests by which the next push knows the keys and values of this one."""
    own = {key: value for key, value in current.items() if _digest(f"{key}: {value}") not in marks}
    removed = {key for key in shared if key not in current and _digest(key) in marks}
    written = {
        key: value for key, value in shared.items() if key not in own and key not in removed and key != "configs"
    }
    marks = [*map(_digest, shared), *(_digest(f"{key}: {value}") for key, value in written.items())]
    return written | own, marks


def _describe(builds: Mapping[str, Published], shown: str) -> str:
    if len(builds) == 1:
        return builds[shown].card.text
    rows = "".join(
        f"| [`{name}`]({build.folder}/{CARD_FILE}) | {build.manifest.settings.recipe} | "
        f"{build.manifest.rows['train']:,} |\n"
        for name, build in sorted(builds.items())
    )
    return (
        f"| Config | Recipe | Rows in train |\n|---|---|--:|\n{rows}\n"
        f"Each config links to its own card, with its source and licence. The card of `{shown}` follows.\n\n"
        f"{builds[shown].card.text}"
    )


def _rewrite(text: str, written: str, marks: list[str]) -> str:
    digests = " ".join([*marks, *map(_digest, _paragraphs(written))])
    part = f"{_START} {digests} -->\n\n{written.strip()}\n\n{_END}"
    if not (old := _PART.search(text)):
        return f"{text}\n{part}\n"
    own = [paragraph for paragraph in _paragraphs(old[2]) if _digest(paragraph) not in old[1].split()]
    return text[: old.start()] + "\n\n".join([part, *own]) + text[old.end() :]


def _paragraphs(text: str) -> list[str]:
    return [paragraph.rstrip("\n") for paragraph in _PARAGRAPH.findall(f"{text}\n")]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]
