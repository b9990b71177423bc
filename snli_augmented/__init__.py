"""New premises for NLI corpora, so that a hypothesis no longer gives its label away."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from snli_augmented.auditing.audit import audit
    from snli_augmented.building.build import augment

__version__ = "0.1.0"
__all__ = ["audit", "augment"]

# Imported on first use, since they bring in datasets, which takes a second to load.
_MODULES = {"audit": "snli_augmented.auditing.audit", "augment": "snli_augmented.building.build"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
