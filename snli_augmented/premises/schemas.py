"""Join the hypothesis to an unrelated premise S."""

from functools import partial, wraps

from snli_augmented.language.edits import capitalised
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.statement import Statement
from snli_augmented.premises.finite import closing_edit, embed, make_finite
from snli_augmented.premises.insertion import with_insertions
from snli_augmented.premises.rule import Context, Rewrite, Rule, rewrite


def join_with_or(statement: Statement, context: Context) -> Rewrite:
    """Neutral: "Either H, or S." """
    if sum(word.head is word for word in statement.sentence.words) > 1 and "." in statement.sentence.text.rstrip(". "):
        raise Refusal("several_sentences")
    other = context.bystanders.draw(statement, context.random, context.own_premises)
    return rewrite("or", *embed(statement, context.vocabulary, "Either "), closing_edit(statement, f", or {other}."))


def join_with_and(statement: Statement, context: Context) -> Rewrite:
    """Entailment: "H, and S."; then insertion in H."""
    done = Rewrite(make_finite(statement, context.vocabulary)) + and_bystander(statement, context)
    return with_insertions(statement, context, done)


def and_bystander(statement: Statement, context: Context) -> Rewrite:
    """Add ", and S.", which leaves any label as it is."""
    other = context.bystanders.draw(statement, context.random, context.own_premises)
    return rewrite("and", closing_edit(statement, f", and {other}."))


def then_bystander(statement: Statement, context: Context) -> Rewrite:
    """Add S as a sentence of its own."""
    other = context.bystanders.draw(statement, context.random, context.own_premises)
    return rewrite("and", closing_edit(statement, f". {capitalised(other)}."))


def with_decoy(rule: Rule, *cues: str) -> Rule:
    """Add a clause with a cue that other labels have, so that "not", "or" and "and" give nothing away."""

    @wraps(rule)
    def decoyed(statement: Statement, context: Context) -> Rewrite:
        done = rule(statement, context)
        cue = context.random.choice(cues)
        if statement.clause.form not in {"finite", "existential"}:
            raise Refusal("no_verb")
        draw = partial(context.bystanders.draw, statement, context.random, context.own_premises)
        other = draw(negated=cue == "not")
        if cue == "or" and (second := draw()) != other:
            other = f"either {other} or {second}"
        return done + rewrite("and" if cue == "and" else f"and: {cue}", closing_edit(statement, f", and {other}."))

    return decoyed
