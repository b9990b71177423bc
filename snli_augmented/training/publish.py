"""Put a finished run on the Hugging Face Hub."""

from pathlib import Path

from huggingface_hub import CommitOperationAdd, HfApi

from snli_augmented.building.hub import explained_errors
from snli_augmented.errors import InputError
from snli_augmented.training.run_folder import METRICS_FILE, RUN_FILE, RunFolder


def check_repo(repo_id: str, *, public: bool) -> None:
    """Refuse a repository that holds something other than a run, or that is public when that was not asked for."""
    api = HfApi()
    with explained_errors(repo_id):
        if not api.repo_exists(repo_id):
            return
        info = api.model_info(repo_id)
    if not public and not info.private:
        raise InputError(f"{repo_id} is public. Add `--public` to publish there, or choose another repository.")
    names = {file.rfilename for file in info.siblings or ()} - {".gitattributes"}
    if names and not {METRICS_FILE, RUN_FILE} <= names:
        raise InputError(f"{repo_id} is not overwritten, because it holds {min(names)!r} and no run. Choose another.")


def push_model(output: Path, repo_id: str, *, public: bool = False) -> str:
    """Upload the model, its card and its metrics in one commit, and return the repository's address."""
    check_repo(repo_id, public=public)
    api = HfApi()
    files = [CommitOperationAdd(name, output / name) for name in RunFolder(output).result_files()]
    with explained_errors(repo_id):
        url = api.create_repo(repo_id, private=not public, exist_ok=True)
        api.create_commit(repo_id, files, commit_message="Add the fine-tuned model")
    return str(url)
