"""Write a premise from the hypothesis itself: keep it, weaken it or rule it out, then dress it as a real premise."""

from dataclasses import replace

from snli_augmented.language.polarity import HEDGES, NEGATIVES
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.statement import Statement
from snli_augmented.premises.omission import omissions
from snli_augmented.premises.rivals import rival_swaps
from snli_augmented.premises.rule import Context, Rewrite
from snli_augmented.premises.style import as_premise
from snli_augmented.premises.swaps import require_plain_assertion


def say_more(statement: Statement, context: Context) -> Rewrite:
    """Entailment."""
    for _ in range(3):
        done = as_premise(statement, context, Rewrite())
        if done.operations or any(edit.groups for edit in done.edits):
            return done
    raise Refusal("no_place_for_detail")


def say_less(statement: Statement, context: Context) -> Rewrite:
    """Neutral."""
    if statement.sentence.has(NEGATIVES | HEDGES | {"or"}):
        raise Refusal("negated")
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
