"""The words in front of a noun."""

from dataclasses import dataclass
from functools import lru_cache

from snli_augmented.language import lexicon
from snli_augmented.language.clause import is_plural
from snli_augmented.language.sentence import Word
from snli_augmented.language.statement import Statement

# In "in front of", "on the side" or "a couple of", the noun names no thing of its own.
_RELATIONAL = frozenset(
    "front back side top bottom middle center centre edge end corner background foreground distance way lot bunch pair "
    "kind sort type number piece bit outside inside outdoors indoors air other one thing sun moon sky world earth home "
    "ground weather time turn rest".split()
)


@dataclass(frozen=True)
class NounPhrase:
    """In "the old tennis ball": determiner "the", adjectives ["old"], compounds ["tennis"], head "ball"."""

    determiner: Word | None
    adjectives: list[Word]
    compounds: list[Word]
    head: Word

    @property
    def first(self) -> Word:
        """The first word after the determiner."""
        return [*self.adjectives, *self.compounds, self.head][0]


@lru_cache(maxsize=16)
def noun_phrases(statement: Statement) -> tuple[NounPhrase, ...]:
    """The phrases whose head is a common noun in its own right: no idiom, no part of a compound such as "hot dog"."""
    phrases = (_phrase(statement, word) for word in statement.sentence.words if word.is_noun)
    return tuple(filter(None, phrases))


def _phrase(statement: Statement, head: Word) -> NounPhrase | None:
    sentence, words = statement.sentence, statement.sentence.words
    if head.lemma in _RELATIONAL or (head.tag not in {"NN", "NNS"} and head.index) or not statement.is_editable(head):
        return None
    is_subject = head is statement.clause.subject
    if not is_subject and head.dep in {"compound", "amod", "nmod", "npadvmod", "ROOT"}:
        return None
    if head.index + 1 < len(words) and words[head.index + 1].is_noun:
        return None
    start = head.index
    while start and words[start - 1].is_noun:
        start -= 1
    compounds = words[start : head.index]
    while start and (words[start - 1].tag.startswith("JJ") or words[start - 1].dep == "amod"):
        if words[start - 1].lower in {"several", "many", "few", "multiple"} or words[start - 1].is_finite:
            break
        start -= 1
    adjectives = words[start : head.index - len(compounds)]
    before = words[start - 1] if start else None
    if before and (before.tag == "HYPH" or (before.tag in {"RB", "CC", ","} and adjectives)):
        return None
    counts = before and (before.tag in {"DT", "PRP$", "CD", "POS"} or before.tag.startswith("JJ"))
    if before and before.lower in {"a", "an"} and is_plural(head):
        return None
    if in_compound(sentence.words, head):
        return None
    return NounPhrase(before if counts else None, adjectives, compounds, head)


def in_compound(words: list[Word], word: Word) -> bool:
    """Whether `word` is part of a fixed expression of two or three words."""
    for size in (2, 3):
        for start in range(max(0, word.index - size + 1), min(word.index, len(words) - size) + 1):
            span = words[start : start + size]
            typed = [each.lower for each in span]
            spellings = (typed, [*typed[:-1], span[-1].lemma], [span[0].lemma, *typed[1:]])
            if any(lexicon.is_compound(spelling) for spelling in spellings):
                return True
    return False
