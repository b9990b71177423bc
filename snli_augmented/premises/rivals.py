"""Contradict a sentence with one word that excludes another: a colour, a number, a place, a posture, a sister term."""

from collections.abc import Iterator
from functools import cache

from snli_augmented.language import lexicon
from snli_augmented.language.clause import is_animate
from snli_augmented.language.edits import Edit, replace
from snli_augmented.language.modifiers import GROUPS
from snli_augmented.language.outline import outline
from snli_augmented.language.phrases import in_compound, noun_phrases
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.sentence import Word
from snli_augmented.language.statement import Statement
from snli_augmented.language.vagueness import VAGUE, content_words
from snli_augmented.premises.rule import Context, Rewrite, rewrite
from snli_augmented.premises.swaps import Site, asserted_sites, swap, swappable_phrases

NUMBERS = ("two", "three", "four", "five", "six")
# Another subject is the cheapest way to change a label, and teaches the least.
NEW_SUBJECT = 0.4
_COATS = ("black", "white", "brown")
_PLACES = frozenset({"place", "building", "room", "water"})


@cache
def excluders(lemma: str, use: lexicon.Use) -> tuple[str, ...]:
    # A toddler in a man's place makes a premise absurd more often than false.
    return tuple(
        dict.fromkeys(
            word
            for word in lexicon.rivals(lemma, use) + lexicon.opposites(lemma, use)
            if lexicon.kind(word) != "child" or lexicon.kind(lemma) == "child"
        )
    )


def rival_swaps(statement: Statement, context: Context) -> list[tuple[Word, Rewrite]]:
    """Each word that can be ruled out, with a swap that does so."""
    swaps = [
        (site.word, each)
        for site in {site.word: site for site in (*asserted_sites(statement), *_further_sites(statement))}.values()
        if statement.is_upward(site.word)
        for each in swap(statement, context, site, "rival", excluders)
    ]
    swaps += [coat for word in statement.sentence.words if (coat := _other_coat(statement, word, context))]
    number = statement.clause.opening
    if number.lower in NUMBERS[1:] and number.index == 0 and number.head is statement.clause.subject:
        # A smaller number, since three dogs running do not rule out that two are.
        other = context.random.choice(NUMBERS[: NUMBERS.index(number.lower)])
        if statement.is_upward(number) and not statement.clause.coordinated:
            swaps.append((number, rewrite(f"rival: {number.lower} -> {other}", replace(number, other))))
    return swaps


def _other_coat(statement: Statement, word: Word, context: Context) -> tuple[Word, Rewrite] | None:
    """A black dog can be white, but not purple."""
    is_alone = word.lower in _COATS and word.head.index == word.index + 1 and statement.sentence.before(word) != "and"
    if not (is_alone and lexicon.kind(word.head.lemma) == "animal" and statement.is_upward(word)):
        return None
    other = context.random.choice([colour for colour in _COATS if colour != word.lower])
    return word, rewrite(f"rival: {word.lower} -> {other}", replace(word, other))


def displacements(statement: Statement, context: Context) -> list[tuple[list[Word], Rewrite]]:
    """The verb's object or place gives way to one that a real premise has with that verb. The judge must confirm."""
    assert context.scenery
    try:
        parts = outline(statement)
    except Refusal:
        return []
    found, said = [], content_words(statement.sentence.words)
    for phrase in parts.phrases[:2] if context.bystanders.are_captions else ():
        first, last = phrase.words[0], phrase.words[-1]
        other = context.scenery.phrase_like(parts, phrase, context.random)
        if other and statement.is_upward(last) and last.is_noun and last.lemma not in VAGUE:
            text, noun = other
            is_kin = any(noun in lexicon.ancestors(each) or each in lexicon.ancestors(noun) for each in said)
            if not is_kin and not in_compound(statement.sentence.words, first):
                operation = f"displacement: {statement.sentence.text[first.start : last.end]} -> {text}"
                edit = Edit(first.start, last.end, text)
                found.append((phrase.words, Rewrite((edit,), (operation,), check="confirm")))
    return found


def _further_sites(statement: Statement) -> Iterator[Site]:
    clause = statement.clause
    for phrase in swappable_phrases(statement):
        head = phrase.head
        if head.dependents("conj") or head.dep == "conj":
            continue
        is_counted_subject = head is clause.subject and phrase.determiner is not None
        is_object = head.dep == "dobj" and head.head is clause.main
        is_setting = head.dep == "pobj" and head.head.lower in {"in", "on", "at"} and head.head.head is clause.main
        if is_counted_subject or is_object or (is_setting and lexicon.kind(head.lemma) in _PLACES | {"vehicle"}):
            yield Site(head, "noun")
    for phrase in noun_phrases(statement):
        colours = [word for word in phrase.adjectives if word.lower in GROUPS["colour"].words]
        kind = lexicon.kind(phrase.head.lemma)
        if len(colours) == 1 and kind and not is_animate(phrase.head) and kind != "body":
            yield Site(colours[0], "adjective")
