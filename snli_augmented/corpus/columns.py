"""Find the premise, hypothesis and label among a source's columns."""

import re
from collections.abc import Sequence

from snli_augmented.corpus.options import ReadOptions, option
from snli_augmented.errors import InputError

USUAL_NAMES = {
    "premise": ("premise", "sentence1", "sentence_A"),
    "hypothesis": ("hypothesis", "sentence2", "sentence_B"),
    "label": ("gold_label", "label", "entailment_judgment", "entailment_label", "labels"),
}


class MissingColumnError(InputError):
    """A table lacks one of the three columns, so it may not be NLI data at all."""


def matching_columns(names: Sequence[str], role: str, options: ReadOptions) -> list[str]:
    """Return the columns that could be the premise, the hypothesis or the label."""
    given = getattr(options, f"{role}_column")
    if given in names:
        return [given]
    wanted = {_plain(name) for name in ((given,) if given else USUAL_NAMES[role])}
    return [name for name in names if _plain(name) in wanted]


def find_columns(names: Sequence[str], options: ReadOptions, where: str) -> dict[str, str]:
    """Return the source's name for each of `premise`, `hypothesis` and `label`."""
    found = {}
    for role, usual in USUAL_NAMES.items():
        matches = matching_columns(names, role, options)
        fix = f"Name the {role} column with {option(f'{role}_column')}."
        if not matches:
            expected = getattr(options, f"{role}_column") or " or ".join(usual[:3])
            shown = ", ".join(repr(name[:40]) for name in names[:20]) or "none"
            raise MissingColumnError(f"{where}: expected a column named {expected}, but found {shown}. {fix}")
        if len(set(matches)) > 1:
            raise InputError(f"{where}: {' and '.join(map(repr, matches))} could each be the {role}. {fix}")
        found[role] = matches[0]
    if len(set(found.values())) < len(found):
        raise InputError(f"{where}: premise, hypothesis and label must be three different columns, but are {found}.")
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        raise InputError(f"{where}: more than one column is named {repeated[0]!r}. Rename or remove one.")
    return found


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()
