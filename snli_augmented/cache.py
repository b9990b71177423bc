"""Where work in progress and downloads are kept."""

import os
from pathlib import Path


def cache_folder(name: str) -> Path:
    """Return the cache's subfolder `name`, creating it if need be."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "snli-augmented"
    folder = Path(os.environ.get("SNLI_AUGMENTED_CACHE") or default).expanduser().absolute() / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder
