"""What a dataset repository on the Hub holds before a push."""

import hashlib
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import filter as matching
from pathlib import Path
from typing import Any, Self

from datasets.data_files import sanitize_patterns
from huggingface_hub import HfApi
from huggingface_hub.errors import RepositoryNotFoundError

from snli_augmented.building.assembly import FEATURES
from snli_augmented.building.card import CARD_FILE
from snli_augmented.building.hub_card import BUILDS, Card, Published
from snli_augmented.building.manifest import MANIFEST_FILE, Manifest
from snli_augmented.errors import InputError

_DATA_SUFFIXES = {".parquet", ".arrow", ".csv", ".tsv", ".json", ".jsonl", ".gz", ".zip"}


@dataclass
class Repository:
    """A repository at one commit, which is None if it does not exist yet."""

    id: str
    commit: str | None = None
    private: bool = True
    files: list[str] = field(default_factory=list)
    card: Card = field(default_factory=lambda: Card({}, ""))
    builds: dict[str, Published] = field(default_factory=dict)
    edited: set[str] = field(default_factory=set)
    """The builds whose own card was changed on the Hub."""

    @classmethod
    def fetch(cls, repo_id: str) -> Self:
        """Read the list of files, the cards and the manifests."""
        api = HfApi()
        try:
            info = api.dataset_info(repo_id)
        except RepositoryNotFoundError:
            return cls(repo_id)
        files = api.list_repo_files(repo_id, repo_type="dataset", revision=info.sha)
        repo = cls(repo_id, info.sha, bool(info.private), files)
        with tempfile.TemporaryDirectory() as work:
            for name in (CARD_FILE, f"{BUILDS}/*/{CARD_FILE}", f"{BUILDS}/*/{MANIFEST_FILE}"):
                for path in matching(files, name):
                    api.hf_hub_download(repo_id, path, repo_type="dataset", revision=info.sha, local_dir=work)
            if CARD_FILE in files:
                repo.card = Card.parse(Path(work, CARD_FILE).read_bytes(), repo_id)
            for card in sorted(Path(work).glob(f"{BUILDS}/*/{CARD_FILE}")):
                # A folder that this release cannot read counts as someone else's.
                with suppress(InputError):
                    manifest, content = Manifest.read(card.parent), card.read_bytes()
                    if manifest.config == card.parent.name:
                        repo.builds[manifest.config] = Published(manifest, Card.parse(content, repo_id))
                        if hashlib.sha256(content).hexdigest() != manifest.checksums.get(CARD_FILE):
                            repo.edited.add(manifest.config)
        return repo

    def configs(self) -> dict[str, dict[str, Any]]:
        """The entries of the card's `configs`, less those whose files are gone."""
        entries = self.card.entries("configs") or {name: build.entry for name, build in self.builds.items()}
        return {name: entry for name, entry in entries.items() if self._files_of(entry)}

    def own_files(self, config: str) -> set[str]:
        """Return the files that a push of `config` may replace. Refuse if the push would harm anything else."""
        configs = self.configs()
        others = {path for name, entry in configs.items() if name != config for path in self._files_of(entry)}
        if not configs:
            others = {
                path for path in self.files if Path(path).suffix in _DATA_SUFFIXES and Path(path).parts[0] != BUILDS
            }
        # datasets reads all configs in one format, and stops finding unlisted files once the card lists any.
        if unfit := sorted(path for path in others if not configs or not path.endswith(".parquet")):
            raise InputError(
                f"{self.id} holds {unfit[0]!r}, which is in no Parquet config of its card, and would no longer load "
                "beside a build. Push to another repository."
            )

        folder, own = f"{BUILDS}/{config}", set()
        if config in self.edited:
            raise InputError(
                f"{folder}/{CARD_FILE} in {self.id} was edited, and a push would replace it. Move your text to the "
                f"repository's own {CARD_FILE} and undo the edit, or choose another name with --config-name."
            )
        if build := self.builds.get(config):
            own = {f"{folder}/{name}" for name in (MANIFEST_FILE, *build.manifest.checksums)}
        listed = self._files_of(configs[config]) if config in configs else set()
        # push_to_hub records the columns, which tell whether the rows came from this package.
        columns = {column["name"] for column in self.card.entries("dataset_info").get(config, {}).get("features", [])}
        if columns >= set(FEATURES):
            own |= listed
        if foreign := sorted((listed | {f"{folder}/{CARD_FILE}", f"{folder}/{MANIFEST_FILE}"} & set(self.files)) - own):
            raise InputError(
                f"{self.id} already has a config {config!r} with {foreign[0]!r}, which no push made. "
                "Choose another name with --config-name, or another repository."
            )
        return (own - others) & set(self.files)

    def _files_of(self, entry: dict[str, Any]) -> set[str]:
        patterns = sanitize_patterns(entry.get("data_files") or "**.parquet").values()
        paths = (Path(entry.get("data_dir") or "", each).as_posix() for split in patterns for each in split)
        return {file for path in paths for file in matching(self.files, path.replace("**/", "*"))}
