"""Which of a sentence's words say something that a scene might lack."""

from collections.abc import Iterable

from snli_augmented.language.sentence import Word

# Nearly any scene can entail these, without sharing a word.
VAGUE = frozenset(
    "be have do get go make take use move stand sit walk look watch play work enjoy wear hold person people human "
    "someone somebody something thing object group crowd outside outdoors inside indoors outdoor indoor together near "
    "fun time day daytime activity sport game event clothes clothing shirt ground place area nature public picture "
    "photo camera water air hand building street city road weather exercise equipment tool item other front".split()
)


def content_words(words: Iterable[Word]) -> set[str]:
    """The lemmas of the nouns, verbs, adjectives and adverbs."""
    return {word.lemma for word in words if word.tag[:2] in {"NN", "VB", "JJ", "RB"}} - {"be", "have"}
