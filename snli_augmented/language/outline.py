"""Cut a simple sentence into its subject, its verbs and the phrases that follow them.

The cuts go by the words on the surface, since the parser often hangs a phrase on the wrong word.
"""

from dataclasses import dataclass
from functools import lru_cache

from snli_augmented.language import lexicon
from snli_augmented.language.polarity import HEDGES, NEGATIVES, UNIVERSALS
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.sentence import Word
from snli_augmented.language.statement import Statement

_PLACE_ADVERBS = frozenset({"outside", "inside", "outdoors", "indoors", "home", "next", "nearby"})
_PLACE_OPENERS = _PLACE_ADVERBS | frozenset(
    "in on at near by through across along down up into onto under over behind beside around toward towards from off "
    "to past against atop among between above below beneath underneath out".split()
)
_SETTINGS = frozenset({"place", "building", "room"})
_CLAUSE_OPENERS = frozenset("while whilst as because when where who that which so after before , but".split())
_TANGLED = NEGATIVES | UNIVERSALS | HEDGES | frozenset('or only other another others one ; : ( ) " . !'.split())


@dataclass(frozen=True)
class Phrase:
    role: str
    """One of `object`, `place`, `attire` and `clause`, or else the word that opens it."""
    words: list[Word]


@dataclass(frozen=True)
class Outline:
    """Of "A man in a hat is picking up a bag on a pier": A man | in a hat | is picking up | a bag, on a pier."""

    statement: Statement
    head: list[Word]
    description: list[Word]
    verbs: list[Word]
    main: Word
    phrases: list[Phrase]

    @property
    def particle(self) -> str:
        return "" if self.verbs[-1] is self.main else self.verbs[-1].lower

    def has(self, role: str) -> bool:
        return any(phrase.role == role for phrase in self.phrases)


def is_simple(statement: Statement) -> bool:
    """Whether the sentence opens with its subject and plainly asserts one thing."""
    clause = statement.clause
    verb, main = clause.verb, clause.main
    if clause.form not in {"finite", "participle"} or not verb or not main or clause.opening.index:
        return False
    return (
        clause.subject.index < verb.index <= main.index <= verb.index + 2
        and statement.is_upward(clause.subject)
        and not statement.sentence.text.isupper()
        and not any(word.lower in _TANGLED for word in _body(statement))
    )


@lru_cache(maxsize=16)
def outline(statement: Statement) -> Outline:
    if not is_simple(statement):
        raise Refusal("no_simple_clause")
    words, verb, main, subject = (
        _body(statement),
        statement.clause.verb,
        statement.clause.main,
        statement.clause.subject,
    )
    assert verb and main
    start, end = verb.index, main.index + 1
    start -= start > subject.index + 1 and words[start - 1].tag == "RB"
    end += end < len(words) and words[end].tag == "RP"
    description = words[subject.index + 1 : start]
    return Outline(statement, words[: subject.index + 1], description, words[start:end], main, _phrases(words[end:]))


def is_attire(words: list[Word]) -> bool:
    """Whether this is a phrase such as "in a red coat" or "with long hair"."""
    nouns = [word for word in words if word.is_noun and word.dep != "compound"]
    return (
        bool(nouns)
        and words[0].lower in {"in", "with", "wearing", "dressed"}
        and all(lexicon.kind(word.lemma) == "clothing" or word.lower in {"hair", "beard"} for word in nouns)
        and not any(word.is_finite or word.tag == "VBG" for word in words[1:])
    )


def is_setting(phrase: Phrase) -> bool:
    """Whether this is a phrase such as "in a park", which could locate most activities."""
    return phrase.words[0].lower in {"in", "on", "at", "near"} and lexicon.kind(phrase.words[-1].lemma) in _SETTINGS


def _body(statement: Statement) -> list[Word]:
    words = statement.sentence.words
    return words[:-1] if words[-1].text in {".", "!"} else words


def _phrases(words: list[Word]) -> list[Phrase]:
    groups: list[list[Word]] = []
    for at, word in enumerate(words):
        previous, following = words[at - 1] if at else None, words[at + 1 : at + 2]
        if _opens_clause(word, previous, following):
            return [*map(_phrase, groups), Phrase("clause", words[at:])]
        is_opener = word.lower in _PLACE_ADVERBS - {"home", "next", "nearby"} or word.tag in {"IN", "TO"}
        is_opener = is_opener or (word.lower == "next" and bool(following) and following[0].lower == "to")
        joins = previous and (previous.tag in {"IN", "TO", "HYPH", "CC", "DT"} or previous.lower in {"next", "close"})
        if previous is None or (is_opener and not joins and word.lower not in {"of", "than", "like"}):
            groups.append([])
        groups[-1].append(word)
    return [*map(_phrase, groups)]


def _opens_clause(word: Word, previous: Word | None, following: list[Word]) -> bool:
    if word.lower in {"and", "to"}:
        joins_verbs = word.tag == "TO" or (word.tag == "CC" and word.head.is_verb)
        return bool(following) and (following[0].is_verb or joins_verbs)
    is_participle = word.tag == "VBG" and word.dep not in {"amod", "compound"}
    return word.lower in _CLAUSE_OPENERS or (is_participle and (previous is None or previous.tag != "IN"))


def _phrase(words: list[Word]) -> Phrase:
    first = words[0]
    if is_attire(words):
        return Phrase("attire", words)
    if first.lower in _PLACE_OPENERS:
        return Phrase("place", words)
    return Phrase(first.lower if first.tag in {"IN", "RB"} else "object", words)
