"""From a config's name to the settings and the source that it stands for."""

from dataclasses import replace
from typing import Any

from snli_augmented.building.settings import CONFIGS, Settings
from snli_augmented.errors import InputError

SNLI = "stanfordnlp/snli"


def choose_settings(config: str | None, **changes: Any) -> Settings:
    """Return the config's settings, with every change that is not None."""
    if config is not None and config not in CONFIGS:
        raise InputError(f"The config must be one of {', '.join(CONFIGS)}; got {config!r}.")
    settings = Settings() if config is None else CONFIGS[config]
    return replace(settings, **{name: value for name, value in changes.items() if value is not None})


def default_source(config: str | None, snli: str = SNLI) -> str:
    """Return the source that a config is made from when none is named."""
    return config if config == "demo" else snli
