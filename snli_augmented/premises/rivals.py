"""Contradict a sentence with one word that excludes another: a colour, a number, a place, a posture, a sister term."""

from collections.abc import Iterator
from functools import cache

from snli_augmented.language import lexicon
from snli_augmented.language.clause import is_animate
from snli_augmented.language.edits import replace
from snli_augmented.language.modifiers import GROUPS
from snli_augmented.language.phrases import noun_phrases
from snli_augmented.language.sentence import Word
from snli_augmented.language.statement import Statement
from snli_augmented.premises.rule import Context, Rewrite, rewrite
from snli_augmented.premises.swaps import Site, asserted_sites, swap, swappable_phrases

NUMBERS = ("two", "three", "four", "five", "six")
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
    number = statement.clause.opening
    if number.lower in NUMBERS and number.index == 0 and number.head is statement.clause.subject:
        # A smaller number, since three dogs running do not rule out that two are; but "two" has none.
        smaller = NUMBERS[: NUMBERS.index(number.lower)] or NUMBERS[2:4]
        other = context.random.choice(smaller)
        if statement.is_upward(number) and not statement.clause.coordinated:
            swaps.append((number, rewrite(f"rival: {number.lower} -> {other}", replace(number, other))))
    return swaps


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
        if len(colours) == 1 and kind and (kind == "animal" or not is_animate(phrase.head)) and kind != "body":
            yield Site(colours[0], "adjective")
