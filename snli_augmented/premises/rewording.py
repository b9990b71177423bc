"""Write a premise from the hypothesis itself: keep it, weaken it or rule it out, then dress it as a real premise."""

from dataclasses import replace

from snli_augmented.language.edits import Edit
from snli_augmented.language.polarity import HEDGES, NEGATIVES
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.statement import Statement
from snli_augmented.language.vagueness import content_words
from snli_augmented.premises.finite import copula, last_word
from snli_augmented.premises.omission import omissions
from snli_augmented.premises.rivals import rival_swaps
from snli_augmented.premises.rule import Context, Rewrite, rewrite
from snli_augmented.premises.style import as_premise
from snli_augmented.premises.swaps import require_plain_assertion

_ANY_SCENE = frozenset(
    "person people human picture photo image scene shown here there present alive do something".split()
)


def say_more(statement: Statement, context: Context) -> Rewrite:
    """Entailment."""
    for _ in range(3):
        done = as_premise(statement, context, Rewrite())
        if done.operations or any(edit.groups for edit in done.edits):
            return done
    raise Refusal("no_place_for_detail")


def say_less(statement: Statement, context: Context) -> Rewrite:
    """Neutral."""
    _require_affirmative(statement)
    options = omissions(statement, context)
    if not options:
        raise Refusal("nothing_to_omit")
    weights = [0.2 if done.operations[0].startswith("hypernym") else 1 for _, done in options]
    ((_, done),) = context.random.choices(options, weights)
    return replace(as_premise(statement, context, done), check="veto")


def say_otherwise(statement: Statement, context: Context) -> Rewrite:
    """Contradiction."""
    require_plain_assertion(statement, bare_plurals=True)
    options = rival_swaps(statement, context)
    if not options:
        raise Refusal("no_rival")
    weights = [0.25 if word is statement.clause.subject else 1 for word, _ in options]
    ((_, done),) = context.random.choices(options, weights)
    return replace(as_premise(statement, context, done), check="veto")


def describe_subject(statement: Statement, context: Context) -> Rewrite:
    """Neutral: say what the subject wears, and nothing of what the hypothesis says."""
    _require_affirmative(statement)
    clause = statement.clause
    assert context.scenery
    attire = context.scenery.attire(statement, context.random)
    lost = statement.sentence.words[clause.subject.index + 1 :]
    if not attire or not attire.startswith("in ") or not clause.verb or clause.opening.index:
        raise Refusal("no_description")
    if not content_words(lost) - _ANY_SCENE or statement.sentence.after(clause.subject) in {"of", "'s", "'re"}:
        raise Refusal("nothing_to_omit")
    text = f" {copula(statement)} wearing {attire.removeprefix('in ')}"
    return replace(rewrite("description", Edit(clause.subject.end, last_word(statement).end, text)), check="veto")


def _require_affirmative(statement: Statement) -> None:
    if statement.sentence.has(NEGATIVES | HEDGES | {"or"}):
        raise Refusal("negated")
