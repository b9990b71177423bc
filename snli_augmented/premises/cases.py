"""Which rules write a premise for each wanted label. The label that a hypothesis came with plays no part."""

from collections.abc import Sequence
from dataclasses import dataclass

from snli_augmented.labels import CONTRADICTION, ENTAILMENT, NEUTRAL
from snli_augmented.language.edits import apply, capitalised, fill
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.statement import Statement
from snli_augmented.premises.insertion import insert_words
from snli_augmented.premises.negation import deny_whole, negate
from snli_augmented.premises.quantifiers import change_quantifier
from snli_augmented.premises.rule import Context, Rewrite, Rule
from snli_augmented.premises.schemas import and_bystander, join_with_and, join_with_or
from snli_augmented.premises.swaps import swap_for_antonym, swap_for_entailment

# Each rule with the chance that it is tried. The first that is tried and does not refuse writes the premise.
RULES: dict[int, list[tuple[Rule, float]]] = {
    NEUTRAL: [(join_with_or, 1)],
    ENTAILMENT: [(join_with_and, 0.3), (swap_for_entailment, 1), (insert_words, 1), (join_with_and, 1)],
    CONTRADICTION: [(swap_for_antonym, 1), (negate, 1), (change_quantifier, 1), (deny_whole, 1)],
}


@dataclass(frozen=True, slots=True)
class Draft:
    """A premise with a gap between each two pieces, for the masked language model to fill."""

    pieces: tuple[str, ...]
    gaps: tuple[tuple[str, ...], ...]
    operations: tuple[str, ...]


def finish(pieces: Sequence[str], words: Sequence[str]) -> str:
    """The premise, with a word in each gap."""
    text = fill(pieces, words)
    return text if pieces[0] else capitalised(text)


def draft_premise(
    statement: Statement, label: int, context: Context, passed: list[str], taken: set[tuple[str, ...]]
) -> Draft:
    """Return the first rule's draft, or raise the last rule's refusal.

    Each refusal on the way is added to `passed`. A draft whose pieces are in `taken` was already written for this
    hypothesis, and gets a further clause to set it apart.
    """
    refusal = Refusal("no_rule")
    for rule, chance in RULES[label]:
        if context.random.random() >= chance:
            continue
        try:
            done = rule(statement, context)
            if (draft := _draft(statement, done)).pieces not in taken:
                return draft
            if {"and", "or"} & set(done.operations):
                return _draft(statement, rule(statement, context))
            return _draft(statement, done + and_bystander(statement, context))
        except Refusal as error:
            passed.append(f"{rule.__name__}: {error}")
            refusal = error
    raise refusal


def _draft(statement: Statement, done: Rewrite) -> Draft:
    pieces, gaps = apply(statement.sentence.text, done.edits)
    return Draft(tuple(pieces), tuple(gaps), done.operations)
