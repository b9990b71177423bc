"""What a user can say about a source whose names are not the usual ones."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """The config, columns and splits to read, and the names of the integer labels 0, 1 and 2."""

    source_config: str | None = None
    premise_column: str | None = None
    hypothesis_column: str | None = None
    label_column: str | None = None
    label_order: tuple[str, ...] | None = None
    train_split: str | None = None
    validation_split: str | None = None
    test_split: str | None = None


def option(field: str) -> str:
    """Spell a field of `ReadOptions` for an error message."""
    return f"`--{field.replace('_', '-')}` (`{field}=` in Python)"
