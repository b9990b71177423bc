"""Find a sentence's subject and main verb.

Captions trip the parser: it often reads "A band sings on stage" as one noun phrase. Where it finds no finite verb,
agreement does, and the word's tag is mended so that no rule takes it for a noun.
"""

from dataclasses import dataclass
from typing import Literal

from snli_augmented.language import lexicon
from snli_augmented.language.inflection import verb_lemma
from snli_augmented.language.modifiers import GROUPS
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.sentence import SUBJECT_DEPS, Sentence, Word

PEOPLE = frozenset({"adult", "child", "person", "crowd"})
ANIMATE = PEOPLE | {"animal"}
PERSONAL_PRONOUNS = frozenset(
    "i you he she we they someone somebody everyone everybody nobody noone anyone anybody".split()
)
_SUBORDINATORS = frozenset("who whom whose which that what where when while whilst because if so".split())
_AUXILIARIES = frozenset("is are was were am has have had does do did can will".split())
# In a caption "A man dressed in black" is no past tense.
_STATES = frozenset("dressed covered surrounded seated filled parked gathered decorated lined wrapped tied".split())
# Verbs that the tagger takes for nouns, though after a person who agrees with them they are nearly always verbs.
_ACTS = frozenset(
    "stand sit walk run jump look wait crouch slide ride play work pose smile dance sleep rest lean talk race swim "
    "climb dive leap kneel stare point wave reach sing skate surf shop watch cook throw kick catch drink fish "
    "relax stroll practice exercise paint hike jog travel swing perform scream shout laugh cry gather eat read hold "
    "wear push pull cross fight hug kiss chat march ski splash chase enjoy prepare examine wrestle compete".split()
)
_ATTIRE = frozenset({"wearing", "holding", "carrying", "sporting"})


@dataclass(frozen=True)
class Clause:
    """The main clause. In "There is a dog", the subject is "dog"."""

    form: Literal["finite", "existential", "participle", "verbless"]
    subject: Word
    opening: Word
    """The first word of the subject's phrase."""
    verb: Word | None = None
    """The verb that carries the tense, or a caption's participle."""
    main: Word | None = None
    """The verb that carries the meaning."""
    coordinated: bool = False
    """Whether the subject is like "a man and a woman"."""

    @property
    def plural(self) -> bool:
        return self.coordinated or is_plural(self.subject)


def is_plural(word: Word) -> bool:
    return word.tag in {"NNS", "NNPS"} or word.lower in {"people", "they", "we", "you", "men", "women", "children"}


def is_animate(word: Word) -> bool:
    return word.lower in PERSONAL_PRONOUNS or lexicon.kind(word.lemma) in ANIMATE


def find_clause(sentence: Sentence) -> Clause:
    """Return the main clause, or refuse a text that states nothing."""
    words = sentence.words
    if not words or not any(word.text.isalpha() and len(word.text) > 1 for word in words):
        raise Refusal("no_words")
    if "?" in sentence.text or words[0].tag in {"WP", "WRB", "MD"} - ({"WRB"} if "," in sentence.text else set()):
        raise Refusal("question")
    if words[0].lower in _AUXILIARIES | {"please", "let", "lets"}:
        raise Refusal("no_subject")
    _mend_first_word(words[0])
    return _parsed_clause(sentence) or _caption_clause(sentence)


def _mend_first_word(word: Word) -> None:
    """The tagger takes an opening "Boy" for an exclamation, and "Dogs" for a name."""
    if word.tag in {"UH", "VB", "NN", "NNP", "NNPS"}:
        if word.lower.endswith("s") and lexicon.kind(word.lower[:-1]) in ANIMATE:
            word.tag, word.lemma = "NNS", word.lower[:-1]
        elif word.tag in {"UH", "VB"} and is_animate(word):
            word.tag = "NN"


def _parsed_clause(sentence: Sentence) -> Clause | None:
    root = next((word for word in sentence.words if word.head is word), None)
    if root is None or not root.is_verb:
        return None
    subjects = root.dependents(*SUBJECT_DEPS)
    verb = next((word for word in [*root.dependents("aux", "auxpass"), root] if word.is_finite), None)
    if not subjects or verb is None or subjects[0].index > verb.index:
        return None
    if subjects[0].lower == "there":
        things = root.dependents("attr") or subjects[1:]
        if root.lemma == "be" and things and things[0].index > root.index:
            return _clause("existential", things[0], verb, root)
        if root.lemma == "be":
            return None
    if verb.lower in _STATES and sentence.after(verb) in {"in", "with", "by", "on", "at", "up", "around", "as"}:
        verb.tag = "VBN"
        return None
    # An auxiliary further left belongs to the true main verb if nothing opens a clause before it.
    for word in sentence.words[: verb.index]:
        if word.lower in _SUBORDINATORS or word.tag in {"IN", ",", "WRB"}:
            break
        if word.lower in _AUXILIARIES and word.dep != "relcl" and word.head.dep != "relcl":
            return None
    return _clause("finite", subjects[-1], verb, root)


def _clause(form: Literal["finite", "existential"], subject: Word, verb: Word, main: Word) -> Clause:
    opening = min(subject.subtree(), key=lambda word: word.index)
    return Clause(form, subject, opening, verb, main, bool(subject.dependents("conj")))


def _caption_clause(sentence: Sentence) -> Clause:
    """Read left to right: a noun phrase, then the first word that can be its verb."""
    words = sentence.words
    if words[0].lower == "there":
        if len(words) < 3 or words[1].lemma != "be":
            raise Refusal("no_subject")
        return Clause("existential", _head(words[2:]), words[2], words[1], words[1])
    if words[0].tag in {"IN", "TO", "RB", "CC", "UH"} and words[0].lower != "not":
        raise Refusal("no_subject")
    if words[0].lower == "its" or any(word.tag == "POS" and sentence.after(word).endswith("ing") for word in words):
        raise Refusal("unclear_parse")
    end = next((word.index for word in words[1:] if word.lower in _SUBORDINATORS or word.dep == "mark"), len(words))
    verb = _finite_verb(sentence, end) or _participle(sentence, end)
    if not (verb and verb.is_finite) and _has_loose_verb(sentence, end):
        raise Refusal("unclear_parse")
    phrase = words[: verb.index] if verb else words
    subject = _head(phrase)
    coordinated = sentence.after(subject) in {"and", "&"} or any(
        word.index < len(phrase) and is_animate(word) for word in subject.dependents("conj")
    )
    if verb is None and subject.tag == "PRP":
        raise Refusal("unclear_parse")
    if verb is None:
        return Clause("verbless", subject, words[0], coordinated=coordinated)
    following = words[verb.index + 1 : verb.index + 2]
    main = following[0] if verb.lower in _AUXILIARIES and following and following[0].is_verb else verb
    return Clause("finite" if verb.is_finite else "participle", subject, words[0], verb, main, coordinated)


def _has_loose_verb(sentence: Sentence, end: int) -> bool:
    """Whether a supposed caption has more finite verbs than its subordinate clauses account for."""
    words = sentence.words
    verbs = [word for word in words[1:] if word.is_finite and words[word.index - 1].tag != "CC"]
    return len(verbs) > sum(word.lower in _SUBORDINATORS or word.dep == "mark" for word in words[end:]) + sum(
        word.tag == "VBD" and word.dep in {"acl", "amod"} for word in verbs
    )


def _head(phrase: list[Word]) -> Word:
    """The head of the noun phrase that starts `phrase`."""
    head = None
    for word in phrase:
        if word.is_noun or word.tag == "PRP" or (head is None and word is phrase[-1] and is_animate(word)):
            head = word
        elif head and word.tag not in {"POS", "HYPH"} and not (word.tag in {"JJ", "VBN"} and word.dep == "amod"):
            break
        elif head is None and (word.tag in {"IN", "TO"} or (word is phrase[0] and word.is_verb and word.dep != "amod")):
            head = phrase[phrase.index(word) - 1] if word is not phrase[0] else None
            break
    if head is None:
        raise Refusal("no_subject")
    return head


def _finite_verb(sentence: Sentence, end: int) -> Word | None:
    words = sentence.words
    for word in words[1:end]:
        if word.lower in _AUXILIARIES and sentence.before(word) != "to" and words[word.index - 1].tag != "DT":
            word.tag = word.tag if word.is_finite else "VBP"
            return word
    for word in words[1:end]:
        previous = words[word.index - 1]
        while previous.index and (previous.tag == "RB" or previous.lower == ","):
            previous = words[previous.index - 1]
        if not _can_end_phrase(previous) or not word.text.isalpha():
            continue
        if word.tag in {"VBZ", "VBP"} or (word.tag in {"VBD", "VBN"} and _is_past_tense(word)):
            word.tag = "VBD" if word.tag == "VBN" else word.tag
            return word
        if act := _as_act(sentence, previous, word):
            word.tag, word.lemma = act
            return word
        if (lemma := verb_lemma(word.lower, "VBZ")) and _ends_singular_subject(sentence, previous, word):
            word.tag, word.lemma = "VBZ", lemma
            return word
        if verb_lemma(word.lower, "VB") and _ends_plural_subject(sentence, previous, word):
            word.tag, word.lemma = "VBP", word.lower
            return word
    return None


def _can_end_phrase(word: Word) -> bool:
    """Nouns can, and so can the colour in "a man in blue"."""
    return word.is_noun or word.tag == "PRP" or is_animate(word) or word.lower in GROUPS["colour"].words


def _is_past_tense(word: Word) -> bool:
    if word.lower in _STATES or not verb_lemma(word.lower, "VBD"):
        return False
    return (word.tag == "VBD" and word.dep == "ROOT") or word.lower in {"sat", "stood", "ran", "went", "walked", "fell"}


def _as_act(sentence: Sentence, previous: Word, word: Word) -> tuple[str, str] | None:
    """The tag and lemma of "perform" in "Two women in blue perform on stage", but not of "ride" in "on a bus ride"."""
    words = sentence.words
    lemma = verb_lemma(word.lower, "VBZ") or word.lower
    subject = next((each for each in words[: word.index] if is_animate(each)), None)
    if lemma not in _ACTS or subject is None or any(each.tag == "IN" for each in words[: subject.index]):
        return None
    collective = lexicon.kind(subject.lemma) == "crowd" and lemma == word.lower and previous is not subject
    plural = is_plural(subject) or sentence.after(subject) == "and" or collective
    following = words[word.index + 1] if word.index + 1 < len(words) else None
    takes_more = following and following.lower != "of" and following.tag in {"IN", "RP", "RB", "TO", "DT", "PRP$"}
    if plural == (lemma == word.lower) and (previous is subject or not previous.is_noun or takes_more):
        return ("VBP" if plural else "VBZ"), lemma
    return None


def _ends_singular_subject(sentence: Sentence, noun: Word, word: Word) -> bool:
    """Whether `word` is the verb in "A biker races ...", and no plural as in "Two dog races" or "soccer players"."""
    words = sentence.words
    if words[0].tag == "CD" or sentence.after(word) == "of":
        return False
    following = words[word.index + 1].tag if word.index + 1 < len(words) else "."
    if is_plural(noun):
        return False
    start = noun.index
    while start and words[start].tag[:2] in {"NN", "JJ", "HY", "VB"} and words[start].lower not in _ATTIRE:
        start -= 1
    if following in {"DT", "PRP$"} or (words[start].lower in {"a", "an"} and words[start + 1].lower != "few"):
        return words[0].lower in {"a", "an", "the", "one"} or start == 0
    return start == 0 and (is_animate(noun) or words[0].lower == "the") and following != "VBG" and not is_animate(word)


def _ends_plural_subject(sentence: Sentence, noun: Word, word: Word) -> bool:
    if word.tag not in {"NN", "VB"} and word.lower not in {"like", "put"}:
        return False
    if is_plural(noun):
        return is_animate(noun) or word.tag == "VB"
    pair = noun.lemma == "couple" or any(other.lower == "and" for other in sentence.words[: noun.index])
    return is_animate(noun) and not is_animate(word) and (pair or word.tag == "VB")


def _participle(sentence: Sentence, end: int) -> Word | None:
    words = sentence.words
    found = []
    for word in words[1:end]:
        previous = words[word.index - 1]
        if (previous.tag == "RB" or previous.lower == ",") and previous.index:
            previous = words[previous.index - 1]
        if not _can_end_phrase(previous) or not word.text.isalpha():
            continue
        if word.tag != "VBG" and is_animate(previous) and (lemma := verb_lemma(word.lower, "VBG")):
            word.tag, word.lemma = "VBG", lemma
        if word.tag == "VBG" or (word.tag in {"VBN", "VBD"} and word.dep != "amod") or word.lower == "about":
            found.append(word)
    # In "a tree with a balloon caught in it" and "a Christmas themed dance" the participle is not the subject's.
    found = [word for word in found if word.tag == "VBG" or _follows_subject(sentence, word)]
    doing = [word for word in found if word.tag == "VBG" and word.lower not in _ATTIRE]
    # "A man wearing a hat riding a bike" is about the riding.
    chosen = next(iter(doing or found), None)
    if chosen and chosen.lower == "about" and sentence.after(chosen) != "to":
        return None
    if chosen and chosen.tag == "VBD":
        chosen.tag = "VBN" if verb_lemma(chosen.lower, "VBN") and not chosen.dependents("dobj") else "VBD"
    return chosen


def _follows_subject(sentence: Sentence, word: Word) -> bool:
    before, after = sentence.words[: word.index], sentence.words[word.index + 1 : word.index + 2]
    return not any(other.tag == "IN" and other.lower != "of" for other in before) and not any(w.is_noun for w in after)
