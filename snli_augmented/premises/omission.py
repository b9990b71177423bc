"""Make a sentence neutral by saying less: drop a detail, or take a more general word."""

from collections.abc import Iterator

from snli_augmented.language import lexicon
from snli_augmented.language.edits import Edit, replace
from snli_augmented.language.modifiers import properties
from snli_augmented.language.outline import is_simple, outline
from snli_augmented.language.phrases import in_compound, noun_phrases
from snli_augmented.language.sentence import Word
from snli_augmented.language.statement import Statement
from snli_augmented.language.vagueness import VAGUE, content_words
from snli_augmented.premises.evidence import PLACE_KINDS
from snli_augmented.premises.finite import copula, last_word
from snli_augmented.premises.rivals import NUMBERS
from snli_augmented.premises.rule import Context, Rewrite, rewrite
from snli_augmented.premises.swaps import noun_sites, swap

_ADJUNCT_OPENERS = frozenset(
    "in on at near by with for during after before under behind beside inside outside through across along while "
    "because so to and".split()
)
# These verbs are incomplete without what follows.
NEEDY = frozenset(
    "be go get put place set look listen wait lean head make take try want need have come dress live stay turn point "
    "reach hang lie lay keep bring give seem appear start begin use attempt participate engage belong consist prepare "
    "hold fill cover surround spend enjoy like love decide plan hope learn teach tell ask show help let".split()
)
# These make as much sense without an object.
_SELF_SUFFICIENT = frozenset(
    "eat read drink cook paint sing draw write drive bake knit sew study clean practice perform climb".split()
)

Omission = tuple[list[Word], Rewrite]
"""The words whose information is lost, and the rewrite that loses it."""


def omissions(statement: Statement, context: Context) -> list[Omission]:
    """Ways to weaken a sentence so that it no longer entails its old self."""
    found = [
        *_endings(statement),
        *_objects(statement),
        *_activity(statement),
        *_subject_details(statement),
        *_adjectives(statement, context),
    ]
    found = [(lost, done) for lost, done in found if _is_really_lost(statement, lost)]
    gendered = statement.sentence.has({"he", "she", "his", "her", "him", "himself", "herself"})
    for site in noun_sites(statement):
        if not (gendered and lexicon.gender(site.word.lemma)):
            found += [([site.word], each) for each in swap(statement, context, site, "hypernym", _clearly_broader)]
    number = statement.clause.opening
    if number.lower in NUMBERS and number.index == 0 and number.head is statement.clause.subject:
        found += [([number], rewrite(f"omission: {number.lower}", replace(number, "some")))] * (number.lower != "two")
    return [(lost, done) for lost, done in found if statement.is_upward(lost[0])]


def _clearly_broader(lemma: str, use: lexicon.Use) -> tuple[str, ...]:
    return tuple(word for word in lexicon.broader(lemma, use) if lemma not in lexicon.ancestors(word))


def _endings(statement: Statement) -> Iterator[Omission]:
    """A phrase or clause that runs from after the main verb to the end."""
    words, main = statement.sentence.words, statement.clause.main
    last = last_word(statement)
    for opener in words[main.index + 1 : last.index] if main else ():
        assert main
        lost, previous = words[opener.index : last.index + 1], words[opener.index - 1]
        top = [word for word in lost if word.head.index < opener.index]
        if opener.lower not in _ADJUNCT_OPENERS or len(top) > 1 + (opener.lower == "and") or not top:
            continue
        if top[-1].dep not in {"prep", "advcl", "xcomp", "conj"} or (top[-1].dep == "conj" and not top[-1].is_verb):
            continue
        complete = previous.is_noun or previous.lower in {"outside", "inside", "together", "outdoors", "indoors"}
        shares_object = top[-1].dep == "conj" and top[-1].dependents("dobj")
        if top[-1].dep == "xcomp" and (opener.lower != "to" or main.lemma in NEEDY):
            continue
        if previous is main and main.lemma not in NEEDY and not shares_object:
            complete = main.tag != "VBN"
        elif main.lemma in {"put", "place", "set", "make", "spend", "keep", "give", "get"}:
            complete = False
        if statement.clause.form == "existential" and opener.index <= statement.clause.subject.index + 1:
            complete = complete and opener.lower != "outside"
        if complete and not in_compound(words, opener) and not main.dependents("ccomp"):
            yield lost, _drop(statement, lost, Edit(previous.end, last.end))


def _activity(statement: Statement) -> Iterator[Omission]:
    """ "A man is building a wall in a yard" becomes "A man is in a yard"."""
    if not is_simple(statement) or not (parts := outline(statement)).phrases:
        return
    *before, last = parts.phrases
    is_doing = parts.main.tag in {"VBG", "VBZ", "VBP"} and parts.main.lemma not in NEEDY
    is_where = last.words[0].lower in {"in", "on", "at", "near"} and lexicon.kind(last.words[-1].lemma) in PLACE_KINDS
    if is_doing and is_where and all(phrase.role == "object" for phrase in before):
        lost = [*parts.verbs, *(word for phrase in before for word in phrase.words)]
        yield lost, _drop(statement, lost, Edit(lost[0].start, lost[-1].end, copula(statement)))


def _objects(statement: Statement) -> Iterator[Omission]:
    """ "A man is eating a pear" without the pear."""
    main = statement.clause.main
    for phrase in noun_phrases(statement) if main and main.lemma in _SELF_SUFFICIENT else ():
        assert main
        ends = statement.sentence.after(phrase.head) in {"", ".", "in", "at", "on", "while", "outside", "inside"}
        if ends and (phrase.determiner or phrase.first).index == main.index + 1 and phrase.head.dep == "dobj":
            lost = statement.sentence.words[main.index + 1 : phrase.head.index + 1]
            yield lost, _drop(statement, lost, Edit(main.end, phrase.head.end))


def _subject_details(statement: Statement) -> Iterator[Omission]:
    """ "A man in a red coat is running" without the coat."""
    clause = statement.clause
    if clause.form == "finite" and clause.verb and not clause.coordinated:
        lost = statement.sentence.words[clause.subject.index + 1 : clause.verb.index]
        if len(lost) > 1 and lost[0].lower in {"in", "with", "wearing"} and lost[-1].is_noun:
            yield lost, _drop(statement, lost, Edit(clause.subject.end, lost[-1].end))


def _adjectives(statement: Statement, context: Context) -> Iterator[Omission]:
    words = statement.sentence.words
    for phrase in noun_phrases(statement):
        for adjective in phrase.adjectives:
            following = words[adjective.index + 1]
            if adjective.index == 0 or not statement.is_editable(adjective) or not following.text.isalpha():
                continue
            # "A haired man" and "on a day" say nothing.
            if following.lower.endswith(("ed", "ing")) or phrase.head.lemma in {
                "day",
                "hair",
                "weather",
                "face",
                "fire",
            }:
                continue
            # A girl is young and little anyway.
            implied = lexicon.kind(phrase.head.lemma) in {"child", "crowd"} and properties(adjective.lower) & {
                "age",
                "size",
            }
            if (
                adjective.tag == "JJ"
                and not implied
                and not lexicon.is_sensitive(following.lower)
                and adjective.lower not in {"other", "own", "different", "various", "grown", "opposite", "wrong"}
            ):
                yield [adjective], _drop(statement, [adjective], Edit(adjective.start, following.end, following.text))


def _drop(statement: Statement, lost: list[Word], edit: Edit) -> Rewrite:
    return rewrite(f"omission: {statement.sentence.text[lost[0].start : lost[-1].end]}", edit)


def _is_really_lost(statement: Statement, lost: list[Word]) -> bool:
    """Whether some dropped word is specific, and follows from none of the words that stay."""
    kept = content_words([word for word in statement.sentence.words if word not in lost])
    return any(all(lemma not in lexicon.ancestors(other) for other in kept) for lemma in content_words(lost) - VAGUE)
