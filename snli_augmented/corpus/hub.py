"""Fetch a corpus from the Hugging Face Hub."""

import datasets
from datasets import DatasetDict

from snli_augmented.corpus.options import option
from snli_augmented.errors import InputError


def load_from_hub(repo_id: str, config: str | None) -> DatasetDict:
    """Return the dataset as the Hub has it, or as it was cached if the Hub is out of reach."""
    try:
        return datasets.load_dataset(repo_id, config)
    # datasets passes on whatever its HTTP client, file system and builders raise.
    except Exception as error:
        if isinstance(error, ValueError) and "config" in str(error).lower():
            raise InputError(f"{repo_id}: choose a config with {option('source_config')}. {error}") from error
        official = " The official snli_1.0.zip works as it is." if repo_id == "stanfordnlp/snli" else ""
        raise InputError(
            f"{repo_id!r} is not a local file or folder, and could not be fetched from the Hugging Face Hub. "
            "Check the name, the network and, for a private dataset, `hf auth login`. To work offline, run "
            f"`hf download {repo_id} --repo-type dataset --local-dir DIR` on a connected machine and give DIR as "
            f"the source (`--source DIR`).{official}\nCause: {error}"
        ) from error
