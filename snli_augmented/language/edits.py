"""Change text by character offset, so that all else stays as typed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from snli_augmented.language.inflection import article
from snli_augmented.language.sentence import Word

_ARTICLE_AT_END = re.compile(r"(?<!\S)(an?)(\s+)$", re.I)


@dataclass(frozen=True, slots=True)
class Edit:
    """Put `text` in the place of `start:end`. With `groups`, it is a gap for a word from those modifier groups."""

    start: int
    end: int
    text: str = ""
    groups: tuple[str, ...] = ()


def replace(word: Word, text: str, through: Word | None = None) -> Edit:
    """Replace a word, or the words from it `through` another, keeping a capital first letter."""
    capital = word.text[:1].isupper() or (word.index == 0 and not word.text[:1].isalpha())
    return Edit(word.start, (through or word).end, capitalised(text) if capital else text)


def insert_before(word: Word, text: str) -> Edit:
    return Edit(word.start, word.start, f"{text} ")


def insert_after(word: Word, text: str) -> Edit:
    return Edit(word.end, word.end, f" {text}")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def apply(text: str, edits: Iterable[Edit]) -> tuple[list[str], list[tuple[str, ...]]]:
    """Return the edited text, cut at its gaps, and each gap's groups. Edits at one offset keep their order."""
    pieces, gaps, position = [""], [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end > edit.start)):
        if edit.start < position:
            raise ValueError(f"Edits overlap at {edit.start} in {text!r}")
        pieces[-1] += text[position : edit.start]
        if edit.groups:
            pieces.append("")
            gaps.append(edit.groups)
        else:
            pieces[-1] = _append(pieces[-1], edit.text.upper() if text.isupper() else edit.text)
        position = edit.end
    pieces[-1] += text[position:]
    return pieces, gaps


def fill(pieces: Sequence[str], words: Sequence[str]) -> str:
    """Join the pieces with a word in each gap."""
    shouted = "".join(pieces).isupper()
    text = pieces[0]
    for word, piece in zip(words, pieces[1:], strict=True):
        text = f"{_append(text, word.upper() if shouted else word)} {piece}"
    return text


def _append(left: str, new: str) -> str:
    """Join two texts, mending an "a" or "an" that ends the first."""
    found = _ARTICLE_AT_END.search(left)
    if not found or not new[:1].isalpha():
        return left + new
    ending = article(new)[1:]
    return left[: found.start() + 1] + (ending.upper() if new.isupper() else ending) + found[2] + new
