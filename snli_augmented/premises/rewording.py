"""Write a premise from the hypothesis itself: keep it, weaken it or rule it out, then dress it as a real premise."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from snli_augmented.language.polarity import HEDGES, NEGATIVES
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.sentence import Word
from snli_augmented.language.statement import Statement
from snli_augmented.premises.omission import omissions
from snli_augmented.premises.rivals import NEW_SUBJECT, displacements, rival_swaps
from snli_augmented.premises.rule import Context, Rewrite
from snli_augmented.premises.style import as_premise
from snli_augmented.premises.swaps import require_plain_assertion


class Change(NamedTuple):
    """The edit that decides the label, and the words that no longer hold after it."""

    lost: list[Word]
    done: Rewrite


Changer = Callable[[Statement, Context], Change]


def keep(statement: Statement, context: Context) -> Change:
    return Change([], Rewrite())


def weaken(statement: Statement, context: Context) -> Change:
    if statement.sentence.has(NEGATIVES | HEDGES | {"or"}):
        raise Refusal("negated")
    options = omissions(statement, context)
    if not options:
        raise Refusal("nothing_to_omit")
    weights = [0.2 if done.operations[0].startswith("hypernym") else 1 for _, done in options]
    ((lost, done),) = context.random.choices(options, weights)
    return _change(statement, lost, done)


def rule_out(statement: Statement, context: Context) -> Change:
    require_plain_assertion(statement, bare_plurals=True)
    options = [([word], done) for word, done in rival_swaps(statement, context)] + displacements(statement, context)
    if not options:
        raise Refusal("no_rival")
    weights = [0.25 if lost == [statement.clause.subject] else 1 for lost, _ in options]
    ((lost, done),) = context.random.choices(options, weights)
    return _change(statement, lost, done)


def _change(statement: Statement, lost: list[Word], done: Rewrite) -> Change:
    dullness = NEW_SUBJECT if lost == [statement.clause.subject] else 0.0
    return Change(lost, replace(done, check=done.check or "veto", dullness=dullness))


def say_more(statement: Statement, context: Context) -> Rewrite:
    """Entailment."""
    for _ in range(3):
        done = as_premise(statement, context, Rewrite())
        if done.operations or any(edit.groups for edit in done.edits):
            return done
    raise Refusal("no_place_for_detail")


def say_less(statement: Statement, context: Context) -> Rewrite:
    """Neutral."""
    return as_premise(statement, context, weaken(statement, context).done)


def say_otherwise(statement: Statement, context: Context) -> Rewrite:
    """Contradiction."""
    return as_premise(statement, context, rule_out(statement, context).done)
