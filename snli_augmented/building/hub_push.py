"""Publish a build as one config of a dataset repository on the Hub, in one commit."""

import re
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import CommitOperation, CommitOperationAdd, CommitOperationDelete, HfApi

from snli_augmented.building.card import CARD_FILE
from snli_augmented.building.folder import read_build
from snli_augmented.building.hub import explained_errors, full_repo_id, require_login
from snli_augmented.building.hub_card import Card, Published, merge_card
from snli_augmented.building.hub_repo import Repository
from snli_augmented.building.manifest import MANIFEST_FILE
from snli_augmented.errors import InputError


@dataclass(frozen=True)
class Push:
    """A commit that is ready to send. `parent` is None if the repository is new."""

    repo_id: str
    config: str
    parent: str | None
    private: bool
    uploads: dict[str, Path | bytes]
    deletions: list[str]


def plan_push(folder: Path, repo_id: str, *, config: str | None = None, public: bool = False) -> Push:
    """Return what a push would change. `public` applies to a new repository only."""
    repo_id = full_repo_id(repo_id, require_login())
    manifest = read_build(folder)
    config = manifest.config if config is None else config
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", config):
        raise InputError(f"A config's name must be up to 64 letters, digits, _ and -, as in aug_50k; got {config!r}.")
    build = Published.under(repo_id, config, manifest, Card.parse((folder / CARD_FILE).read_bytes(), str(folder)))

    with explained_errors(repo_id):
        repo = Repository.fetch(repo_id)
    replaced = repo.own_files(config)
    uploads: dict[str, Path | bytes] = {
        **{f"{build.folder}/{name}": folder / name for name in manifest.data_files.values()},
        f"{build.folder}/{MANIFEST_FILE}": build.manifest.to_json().encode(),
        f"{build.folder}/{CARD_FILE}": build.card.to_bytes(),
        CARD_FILE: merge_card(repo.card, repo.configs(), repo.builds, build).to_bytes(),
    }
    private = repo.private if repo.commit else not public
    return Push(repo_id, config, repo.commit, private, uploads, sorted(replaced - set(uploads)))


def send(push: Push) -> str:
    """Make the commit, and return its URL."""
    api = HfApi()
    operations: list[CommitOperation] = [
        *(CommitOperationAdd(path, content) for path, content in push.uploads.items()),
        *map(CommitOperationDelete, push.deletions),
    ]
    with explained_errors(push.repo_id):
        if push.parent is None:
            api.create_repo(push.repo_id, repo_type="dataset", private=push.private)
        # With a parent, the Hub refuses the commit if anyone has changed the card since it was read.
        parent = push.parent or api.dataset_info(push.repo_id).sha
        message = f"Upload the config {push.config}"
        return api.create_commit(
            push.repo_id, operations, commit_message=message, repo_type="dataset", parent_commit=parent
        ).commit_url
