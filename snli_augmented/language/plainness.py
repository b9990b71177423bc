"""Pick out the captions that are safe to build on. Crowd workers' captions often have a slip of grammar."""

from snli_augmented.language import lexicon
from snli_augmented.language.clause import is_animate, is_plural
from snli_augmented.language.inflection import article
from snli_augmented.language.polarity import NEGATIVES, Polarity
from snli_augmented.language.sentence import Word
from snli_augmented.language.statement import Statement
from snli_augmented.language.vocabulary import Vocabulary

_MAX_WORDS = 17
_LINKS = frozenset("or this these while whilst as who that which where when what one".split())
_BARE_AFTER_PREPOSITION = frozenset(
    "front top night stage home school work midair sunset bed town camera lunch".split()
)


def is_plain(statement: Statement, vocabulary: Vocabulary) -> bool:
    """Whether this is one short, affirmative clause in known words, with its articles and agreement in order."""
    words, clause = statement.sentence.words, statement.clause
    body = words[:-1] if words[-1].text == "." else words
    return (
        clause.form in {"finite", "participle"}
        and words[0].tag in {"DT", "CD"}
        and is_animate(clause.subject)
        and all(word.tag != "DT" for word in words[1 : clause.subject.index])
        and len(words) <= _MAX_WORDS
        and all(word.text.isalpha() and word.text.islower() and _is_known(word, vocabulary) for word in body[1:])
        and not statement.sentence.has(_LINKS)
        and all(polarity is Polarity.UP for polarity in statement.polarity)
        and _has_one_agreeing_verb(statement)
        and all(_has_right_article(words, word) for word in words)
    )


def is_one_clause(statement: Statement) -> bool:
    """Whether this is a short written sentence about something that it names: a looser test, for other genres."""
    words, clause = statement.sentence.words, statement.clause
    return (
        clause.form == "finite"
        and clause.opening.index == 0
        and clause.subject.is_noun
        and words[0].text.istitle()
        and words[-1].text == "."
        and len(words) <= _MAX_WORDS + 5
        and all(word.text.isalnum() or word.lower in {"-", "'s"} for word in words[:-1])
        and not statement.sentence.has(NEGATIVES | {"or", "either", "uh", "um"})
    )


def _is_known(word: Word, vocabulary: Vocabulary) -> bool:
    return vocabulary.count(word.text) > 1 or lexicon.is_word(word.lemma, "noun" if word.is_noun else "verb")


def _has_one_agreeing_verb(statement: Statement) -> bool:
    words, clause = statement.sentence.words, statement.clause
    assert clause.verb and clause.main
    if any(word.is_finite and word is not clause.verb for word in words):
        return False
    if words[0].tag == "CD" and not clause.plural:
        return False
    if any(word.tag == "VBG" or word.lower == "and" for word in words[clause.subject.index : clause.verb.index]):
        return False
    if clause.form == "participle":
        return clause.verb.tag == "VBG" and clause.verb.head in {clause.subject, clause.verb}
    if clause.main is not clause.verb and clause.main.tag != "VBG":
        return False
    return clause.main.dep == "ROOT" and clause.verb.tag == ("VBP" if clause.plural else "VBZ")


def _has_right_article(words: list[Word], word: Word) -> bool:
    if word.lower in {"a", "an"}:
        following = words[word.index + 1 : word.index + 2]
        if lexicon.is_mass(word.head.lemma):
            return False
        return bool(following) and article(following[0].lower) == word.lower and not is_plural(word.head)
    if word.tag != "NN" or word.dep not in {"pobj", "dobj"} or word.dependents("det", "poss"):
        return True
    return lexicon.is_mass(word.lemma) or word.lower in _BARE_AFTER_PREPOSITION
