"""The `snli-augmented://` protocol, which leads `load_dataset("./builder", ...)` to this package's builder.

datasets runs no loading scripts. It looks up the `data_files` of a folder's card through fsspec, and picks a builder by
their extension. The look-up makes fsspec load this file system by its entry point, which registers the extension.
"""

from typing import Any

from datasets import packaged_modules
from fsspec import AbstractFileSystem

from snli_augmented.building.settings import CONFIGS

PROTOCOL = "snli-augmented"
EXTENSION = f".{PROTOCOL}"


class ConfigFileSystem(AbstractFileSystem):
    """Lists one empty file for each named config. Listing builds nothing."""

    protocol = PROTOCOL

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _register_builder()

    def ls(self, path: str, detail: bool = True, **kwargs: Any) -> list[Any]:
        """Return the files at `path`."""
        path = self._strip_protocol(path)
        names = [name for config in CONFIGS if path in ("", name := config + EXTENSION)]
        if not names:
            raise FileNotFoundError(path)
        return [{"name": name, "size": 0, "type": "file"} for name in names] if detail else names


def _register_builder() -> None:
    # These tables are private, but the only way in. The built-in Parquet builder would not do: its cache does not
    # notice a change of source. Should the tables change, loading fails; it cannot return stale rows.
    if EXTENSION not in packaged_modules._ALL_ALLOWED_EXTENSIONS:
        packaged_modules._PACKAGED_DATASETS_MODULES[PROTOCOL] = ("snli_augmented.building.builder", "")
        packaged_modules._EXTENSION_TO_MODULE[EXTENSION] = (PROTOCOL, {})
        packaged_modules._MODULE_TO_EXTENSIONS[PROTOCOL] = [EXTENSION]
        packaged_modules._MODULE_TO_METADATA_EXTENSIONS[PROTOCOL] = []
        packaged_modules._MODULE_TO_METADATA_FILE_NAMES[PROTOCOL] = []
        packaged_modules._ALL_ALLOWED_EXTENSIONS.append(EXTENSION)
