"""What words mean in captions: a compact lexicon, compiled from WordNet 3.0 by `scripts/compile_lexicon.py`.

Every function takes lower-case lemmas. A swap result is one word, to be inflected by the caller.
"""

import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

Use = Literal["noun", "adjective", "adverb", "intransitive", "transitive"]
PartOfSpeech = Literal["noun", "verb", "adjective", "adverb"]
Gender = Literal["male", "female"]
Kind = Literal[
    "adult",
    "child",
    "person",
    "crowd",
    "animal",
    "clothing",
    "food",
    "drink",
    "vehicle",
    "building",
    "room",
    "place",
    "water",
    "plant",
    "furniture",
    "object",
    "body",
    "event",
    "abstract",
]

_DATA = files("snli_augmented.language") / "data"


def narrower(lemma: str, use: Use) -> tuple[str, ...]:
    """Words that name a kind of `lemma`: dog -> terrier, walk -> stroll."""
    return _swaps("narrower", lemma, use)


def broader(lemma: str, use: Use) -> tuple[str, ...]:
    """Everyday words that `lemma` is a kind of: dog -> animal."""
    return _swaps("broader", lemma, use)


def opposites(lemma: str, use: Use) -> tuple[str, ...]:
    """Antonyms that cannot hold of the same thing in the same scene: wet -> dry."""
    return _swaps("opposites", lemma, use)


def rivals(lemma: str, use: Use) -> tuple[str, ...]:
    """Sister words that exclude `lemma` when said of the same thing: guitar -> piano."""
    return _swaps("rivals", lemma, use)


@cache
def ancestors(lemma: str) -> frozenset[str]:
    """The word, with the synonyms and hypernyms of its usual noun and verb senses. Too generous to swap with."""
    lexicon = _lexicon()
    words = {lemma}
    pending = lexicon.senses.get(lemma, "").split()
    visited = set()
    while pending:
        sense = pending.pop()
        if sense not in visited:
            visited.add(sense)
            names, _, parents = lexicon.synsets[int(sense)].partition(">")
            words.update(names.split())
            pending.extend(parents.split())
    return frozenset(words)


def kind(noun: str) -> Kind | None:
    """What sort of thing the noun usually names in a caption."""
    return _lexicon().kinds.get(noun)


def gender(noun: str) -> Gender | None:
    """The gender that a noun for a person states, if it states one."""
    return _lexicon().genders.get(noun)


def is_mass(noun: str) -> bool:
    """Whether the noun is usually uncountable."""
    return noun in _word_set("mass")


def is_compound(words: Sequence[str]) -> bool:
    """Whether the lemmas form one term or idiom: "hot dog" and "take place" do, "young man" does not."""
    return " ".join(words) in _word_set("compound")


def is_word(lemma: str, pos: PartOfSpeech) -> bool:
    """Whether the lemma is a reasonably common word with that part of speech."""
    return lemma in _word_set(pos)


def is_sensitive(word: str) -> bool:
    """Whether the word, or a part of it if it is hyphenated, must never be inserted or swapped in."""
    word = word.strip().lower()
    return not _sensitive_words().isdisjoint([word, *word.split("-")])


@dataclass(frozen=True)
class _Lexicon:
    swaps: dict[str, dict[str, dict[str, str]]]  # relation -> use -> lemma -> words
    senses: dict[str, str]  # lemma -> positions in `synsets`
    synsets: list[str]  # "names>positions of its hypernyms"
    kinds: dict[str, Kind]
    genders: dict[str, Gender]
    word_lists: dict[str, str]  # one entry a line


def _swaps(relation: str, lemma: str, use: Use) -> tuple[str, ...]:
    return tuple(_lexicon().swaps[relation][use].get(lemma, "").split())


@cache
def _lexicon() -> _Lexicon:
    stored = json.loads(gzip.decompress((_DATA / "wordnet.json.gz").read_bytes()))
    for field in ("kinds", "genders"):
        stored[field] = {noun: value for value, nouns in stored[field].items() for noun in nouns.split()}
    return _Lexicon(**stored)


@cache
def _word_set(name: str) -> frozenset[str]:
    return frozenset(_lexicon().word_lists[name].splitlines())


@cache
def _sensitive_words() -> frozenset[str]:
    lines = (_DATA / "sensitive.txt").read_text(encoding="utf-8").splitlines()
    words = {word for line in lines for word in line.partition("#")[0].split()}
    return frozenset(words | {_plural(word) for word in words})


def _plural(word: str) -> str:
    if word.endswith("man"):
        return word[:-3] + "men"
    if word.endswith("y") and word[-2] not in "aeou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")
