"""Which way each word may change while the new sentence still entails the old one.

An upward word may become more specific ("A terrier barks" entails "A dog barks"), a downward word more general ("No
animal barks" entails "No dog barks"). Wherever the direction is in doubt, the word is fixed.
"""

from enum import Enum

from snli_augmented.language import lexicon
from snli_augmented.language.clause import PEOPLE, Clause, is_plural
from snli_augmented.language.sentence import Sentence, Word


class Polarity(Enum):
    UP = "up"
    DOWN = "down"
    FIXED = "fixed"


NOT = frozenset({"not", "n't", "nt", "never"})
NEGATIVES = NOT | frozenset("no nobody noone none nothing nowhere neither nor".split())
UNIVERSALS = frozenset("all every each both everyone everybody everything everywhere".split())
HEDGES = frozenset("may might could maybe perhaps probably possibly likely sometimes often usually".split())

# These fix the whole sentence.
_UNORDERED = frozenset(
    "if unless whether when whenever wherever whoever whatever only exactly most least than same either any anyone "
    "anybody anything always should must would half few fewer less more enough too percent majority".split()
)
# These, by lemma, fix what follows them: "fear big dogs" does not entail "fear dogs".
_CLOSERS = frozenset(
    "without before until instead rather except besides hardly barely scarcely rarely seldom almost nearly lack avoid "
    "refuse fail forget deny doubt prevent stop quit ignore miss skip ban forbid prohibit reject decline protect "
    "unable incapable impossible afraid scared scare terrify terrified frighten frightened fear allergic tired sick "
    "devoid free empty away far unaware oblivious hate dislike love like enjoy prefer adore despise favorite favourite "
    "first last second third next pretend wish regret".split()
)
_QUANTITIES = frozenset({"det", "nummod", "poss", "predet"})


def polarities(sentence: Sentence, clause: Clause) -> list[Polarity]:
    """Return the polarity of each word."""
    words = sentence.words
    if any(_is_unordered(sentence, word) for word in words) or _is_generic(clause):
        return [Polarity.FIXED] * len(words)
    result = [Polarity.UP] * len(words)
    triggers = [word for word in words if _is_trigger(sentence, word)]
    for trigger in triggers:
        for index in _scope(sentence, clause, trigger):
            result[index] = Polarity.FIXED
    if len(triggers) == 1 and (noun := _downward_noun(sentence, triggers[0])):
        result[noun.index] = Polarity.DOWN
    return result


def is_bare_plural(word: Word) -> bool:
    return word.is_noun and is_plural(word) and not word.dependents(*_QUANTITIES)


def _is_unordered(sentence: Sentence, word: Word) -> bool:
    if word.lower == "few":
        return sentence.before(word) != "a"
    return word.lower in _UNORDERED or word.tag in {"JJS", "RBS"}


def _is_generic(clause: Clause) -> bool:
    """Whether the sentence may be about a whole kind, as "A dog is a pet" and "Kids love snow" are."""
    if clause.form != "finite" or not clause.main:
        return False
    if not is_bare_plural(clause.subject):
        defines = clause.opening.lower in {"a", "an"} and clause.main.lemma == "be" and clause.main.dependents("attr")
        return bool(defines) and lexicon.kind(clause.subject.lemma) not in PEOPLE
    if clause.main.lemma == "be":
        return bool(clause.main.dependents("acomp", "attr"))
    return clause.main.lemma in _CLOSERS | {"need", "want", "know"} or bool(clause.verb and clause.verb.tag == "MD")


def _is_trigger(sentence: Sentence, word: Word) -> bool:
    if (word.lower, sentence.after(word)) in {("next", "to"), ("each", "other")}:
        return False
    return word.lower in NEGATIVES or word.lower in UNIVERSALS or word.lemma in _CLOSERS or word.lower in _CLOSERS


def _scope(sentence: Sentence, clause: Clause, trigger: Word) -> range:
    verb = clause.verb.index if clause.verb else len(sentence.words)
    if trigger.lower in UNIVERSALS:
        if trigger.index < verb:
            return range(verb)
        floats = sentence.words[trigger.index - 1].is_verb and trigger.lower in {"all", "both", "each"}
        return range(0 if floats else trigger.index, len(sentence.words))
    # "Dogs are not allowed" speaks of all dogs, and "In the park nobody sings" has the park in its scope.
    reaches_back = trigger.lower in NEGATIVES and (is_bare_plural(clause.subject) or clause.opening.index > 0)
    return range(0 if reaches_back else trigger.index, len(sentence.words))


def _downward_noun(sentence: Sentence, trigger: Word) -> Word | None:
    """The noun in "no dog", "every child", "without a hat" or "is not wearing a hat"."""
    following = sentence.words[trigger.index + 1 :]
    if trigger.lower in NOT and following and following[0].is_verb and following[0].dependents("dobj"):
        following = following[1:]
    elif trigger.lower not in {"no", "every", "without"}:
        return None
    if following and following[0].lower in {"a", "an"}:
        following = following[1:]
    return following[0] if following and following[0].is_noun else None
