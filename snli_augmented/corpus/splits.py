"""Decide which of a source's splits are train, validation and test."""

import re
from collections.abc import Collection

from snli_augmented.corpus.options import ReadOptions, option
from snli_augmented.errors import InputError

SPLIT_WORDS = {"train": "train|training", "validation": "validation|valid|val|dev|development", "test": "test|testing"}


def split_role(name: str) -> str | None:
    """Return `train`, `validation` or `test` for a name such as `Dev`, `validation_matched` or `sick_train`."""
    for role, words in SPLIT_WORDS.items():
        if re.search(rf"(^|_)({words})(_?(matched|set|data|split))?$", _plain(name)):
            return role
    return None


def name_splits(names: Collection[str], options: ReadOptions, where: str) -> dict[str, str]:
    """Map each split's final name to its name in the source. Train, validation and test come first."""
    given = {
        role: _find(name, names, role, where) for role in SPLIT_WORDS if (name := getattr(options, f"{role}_split"))
    }
    if len(set(given.values())) < len(given):
        raise InputError(f"{where}: one split cannot have two roles, as in {given}.")
    chosen = {}
    for role in SPLIT_WORDS:
        matches = [name for name in names if split_role(name) == role and name not in given.values()]
        matches = [given[role]] if role in given else [name for name in matches if _plain(name) == role] or matches
        if len(matches) > 1:
            raise InputError(
                f"{where}: {' and '.join(map(repr, matches))} could each be the {role} split. "
                f"Choose one with {option(f'{role}_split')}."
            )
        if matches:
            chosen[role] = matches[0]
    for name in names:
        if name not in chosen.values():
            final = re.sub(r"\W+", "_", name)
            while final in chosen:
                final = f"source_{final}"
            chosen[final] = name
    return chosen


def _find(wanted: str, names: Collection[str], role: str, where: str) -> str:
    """Accept a split's name or its file's name, in any letter case."""
    if wanted in names:
        return wanted
    stem = re.sub(r"^(snli|multinli)_1_0_|_(csv|tsv|txt|jsonl|ndjson|json|parquet)(_gz)?$", "", _plain(wanted))
    for name in names:
        if _plain(name) in (_plain(wanted), stem):
            return name
    raise InputError(f"{where} has no split {wanted!r} for {option(f'{role}_split')}. It has: {', '.join(names)}.")


def _plain(name: str) -> str:
    return re.sub(r"\W+", "_", name).casefold()
