"""The words of the training data, which bound what a swap may bring in."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from snli_augmented.language.sentence import Word

PREPOSITIONS = frozenset(
    "about across against along around at behind by down for from in into like of off on onto out over past through "
    "to toward towards under up with".split()
)
_WORD = re.compile(r"[A-Za-z]+")
_BEFORE_PREPOSITION = re.compile(rf"\b([a-z]+) (?=({'|'.join(sorted(PREPOSITIONS))})\b)")


class Vocabulary:
    """Counts of words, and the prepositions that each was seen before."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self._inside: Counter[str] = Counter()
        self._first: Counter[str] = Counter()
        self._pairs: set[tuple[str, str]] = set()
        remaining = iter(sentences)
        while chunk := list(islice(remaining, 10_000)):
            parts = [sentence.strip().partition(" ") for sentence in chunk]
            self._first.update(first.lower() for first, _, _ in parts)
            rest = "\n".join(rest for _, _, rest in parts)
            self._inside.update(_WORD.findall(rest))
            self._pairs.update(_BEFORE_PREPOSITION.findall(rest))

    def count(self, form: str) -> int:
        return self._inside[form] + self._first[form]

    def seen_before(self, form: str, preposition: str) -> bool:
        return (form, preposition) in self._pairs

    def uncapitalised(self, word: Word) -> str:
        """How a sentence's first word is written inside a sentence: "The" loses its capital, "Asian" keeps it."""
        if word.text == "I" or word.text[1:] != word.text[1:].lower():
            return word.text
        if word.tag in {"DT", "CD", "PRP", "PRP$", "EX", "IN"}:
            return word.text.lower()
        lower, typed = self._inside[word.text.lower()], self._inside[word.text]
        is_name = typed > lower if typed + lower else word.tag.startswith("NNP")
        return word.text if is_name else word.text.lower()
