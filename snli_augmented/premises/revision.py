"""Change the label with a small edit of the pair's own premise, as a person would. The judge confirms each."""

from dataclasses import replace

from snli_augmented.labels import CONTRADICTION, ENTAILMENT
from snli_augmented.language import edits, lexicon
from snli_augmented.language.inflection import inflect
from snli_augmented.language.polarity import NEGATIVES
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.sentence import Word
from snli_augmented.language.statement import Statement
from snli_augmented.language.vagueness import content_words
from snli_augmented.premises.evidence import follows
from snli_augmented.premises.omission import omissions
from snli_augmented.premises.rivals import NEW_SUBJECT, displacements, excluders, rival_swaps
from snli_augmented.premises.rule import Context, Rewrite, rewrite
from snli_augmented.premises.swaps import require_plain_assertion


def revise_to_exclude(statement: Statement, context: Context) -> Rewrite:
    """Contradiction: a word that the premise shares with the hypothesis gives way to a rival."""
    require_plain_assertion(statement)
    premise = _own_premise(statement, context)
    claimed = content_words(statement.sentence.words) | {statement.clause.opening.lower}
    options = [
        (word, done)
        for word, done in rival_swaps(premise, context)
        if word.lemma in claimed and not any(lemma in claimed for lemma in _new_meanings(done, word))
        if not any(
            word.lemma in lexicon.ancestors(other.lemma) for other in premise.sentence.words if other is not word
        )
    ]
    others = [done for word, done in options if word is not premise.clause.subject]
    others += [done for lost, done in displacements(premise, context) if lost[-1].lemma in claimed]
    return _pick(premise, context, others or [replace(done, dullness=NEW_SUBJECT) for _, done in options])


def revise_to_omit(statement: Statement, context: Context) -> Rewrite:
    """Neutral: the premise loses the detail that supported the hypothesis, or the one that ruled it out."""
    premise = _own_premise(statement, context)
    claimed = content_words(statement.sentence.words)
    options = []
    for lost, done in omissions(premise, context):
        gone = content_words(lost) | {word.lower for word in lost if word.tag == "CD"}
        kept = content_words([word for word in premise.sentence.words if word not in lost])
        if context.source_label == ENTAILMENT:
            matters = any(follows(lemma, gone) and not follows(lemma, kept) for lemma in claimed)
        else:
            matters = any(_rival_in(word, claimed) for word in lost if word.lemma not in claimed)
        options += [replace(done, dullness=NEW_SUBJECT) if lost == [premise.clause.subject] else done] * matters
    return _pick(premise, context, options)


def revise_to_agree(statement: Statement, context: Context) -> Rewrite:
    """Entailment: the one word in which the premise contradicts the hypothesis is put right."""
    premise = _own_premise(statement, context)
    stated = content_words(premise.sentence.words)
    missing = {lemma for lemma in content_words(statement.sentence.words) if not follows(lemma, stated)}
    options = []
    if context.source_label == CONTRADICTION and len(missing) == 1:
        for word, _ in rival_swaps(premise, context):
            if rival := _rival_in(word, missing):
                form = inflect(rival, word.tag)
                options.append(rewrite(f"rival: {word.lower} -> {form}", edits.replace(word, form)))
    return _pick(premise, context, options)


def _own_premise(statement: Statement, context: Context) -> Statement:
    assert context.library
    premise = context.library.read(context.source_premise)
    if statement.sentence.has(NEGATIVES) or premise.sentence.has(NEGATIVES | {"or"}):
        raise Refusal("negated")
    return premise


def _pick(premise: Statement, context: Context, options: list[Rewrite]) -> Rewrite:
    if not options:
        raise Refusal("no_shared_word")
    done = context.random.choice(options)
    return replace(done, operations=("revision", *done.operations), text=premise.sentence.text, check="confirm")


def _new_meanings(done: Rewrite, word: Word) -> list[str]:
    new = done.edits[0].text.lower()
    return [lemma for lemma in _rivals(word) if inflect(lemma, word.tag) == new]


def _rivals(word: Word) -> list[str]:
    uses: list[lexicon.Use] = (
        ["intransitive", "transitive"] if word.is_verb else ["noun"] if word.is_noun else ["adjective", "adverb"]
    )
    return [each for use in uses for each in excluders(word.lemma, use)]


def _rival_in(word: Word, lemmas: set[str]) -> str | None:
    return next((each for each in _rivals(word) if each in lemmas), None)
