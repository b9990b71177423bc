"""Dress an edited hypothesis as a real premise. Every label gets the same treatment, so none of it gives one away."""

from snli_augmented.language import lexicon
from snli_augmented.language.edits import Edit, replace
from snli_augmented.language.inflection import article, inflect
from snli_augmented.language.statement import Statement
from snli_augmented.premises.insertion import with_insertions
from snli_augmented.premises.rule import Context, Rewrite
from snli_augmented.premises.swaps import strengthening_swaps

_ATTIRE, _SETTING, _SWAP, _ASPECT = 0.55, 0.7, 0.35, 0.45
_STATES = frozenset(
    "be have like love hate want need know own seem look see hear think believe feel appear belong get go".split()
)


def as_premise(statement: Statement, context: Context, done: Rewrite) -> Rewrite:
    """Add what only narrows the sentence, around the edits that decide its label."""
    random, scenery = context.random, context.scenery
    assert scenery
    if random.random() < _SWAP:
        for swap in strengthening_swaps(statement, context)[:1]:
            done = done.plus_if_free(swap)
    subject = statement.clause.subject
    # "A person in a suit" is no baby.
    start = subject.start if lexicon.kind(subject.lemma) == "child" else subject.end
    if random.random() < _ATTIRE and not done.touches(start, subject.end + 1):
        done = done.plus_if_free(scenery.dress(statement, random))
    if random.random() < _ASPECT:
        done = done.plus_if_free(_other_aspect(statement))
    # What was left out must not come back, as in "a snowy hill" for "a hill in the snow".
    omits = any(each.startswith("omission") for each in done.operations)
    if random.random() < _SETTING and not omits:
        done = done.plus_if_free(scenery.place(statement, random))
    before = subject.end if omits else None
    return _indefinite(statement, with_insertions(statement, context, done, before))


def _other_aspect(statement: Statement) -> Rewrite:
    """ "is riding" becomes "rides", and the other way round."""
    clause = statement.clause
    verb, main = clause.verb, clause.main
    if clause.form != "finite" or not verb or not main or main.lemma in _STATES or not statement.is_upward(main):
        return Rewrite()
    if any(word.lower in {"and", "but", "or"} for word in statement.sentence.words[main.index :]):
        return Rewrite()
    if not lexicon.is_word(main.lemma, "verb") or inflect(main.lemma, main.tag) != main.lower:
        return Rewrite()
    if verb.lower in {"is", "are"} and main.tag == "VBG" and main.index == verb.index + 1:
        return Rewrite((replace(verb, inflect(main.lemma, "VBZ" if verb.lower == "is" else "VBP"), main),))
    if verb is main and verb.tag in {"VBZ", "VBP"}:
        return Rewrite((replace(verb, f"{'is' if verb.tag == 'VBZ' else 'are'} {inflect(main.lemma, 'VBG')}"),))
    return Rewrite()


def _indefinite(statement: Statement, done: Rewrite) -> Rewrite:
    """Hypotheses say "The man" where premises say "A man"."""
    clause, words = statement.clause, statement.sentence.words
    if (
        words[0].lower != "the"
        or clause.plural
        or lexicon.kind(clause.subject.lemma) not in {"adult", "child", "person", "animal"}
    ):
        return done
    if clause.opening.index or not statement.is_upward(clause.subject) or statement.sentence.has({"other", "'s"}):
        return done
    return done.plus_if_free(Rewrite((Edit(words[0].start, words[0].end, article(words[1].lower).capitalize()),)))
