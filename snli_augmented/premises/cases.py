"""Which rules write a premise for each wanted label, in each recipe."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from snli_augmented.labels import CONTRADICTION, ENTAILMENT, NEUTRAL
from snli_augmented.language.edits import apply, capitalised, fill
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.statement import Statement
from snli_augmented.premises.insertion import insert_words
from snli_augmented.premises.negation import deny_whole, negate
from snli_augmented.premises.quantifiers import change_quantifier
from snli_augmented.premises.retrieval import retrieve
from snli_augmented.premises.revision import revise_to_agree, revise_to_exclude, revise_to_omit
from snli_augmented.premises.rewording import describe_subject, say_less, say_more, say_otherwise
from snli_augmented.premises.rule import Check, Context, Rewrite, Rule
from snli_augmented.premises.schemas import and_bystander, join_with_and, join_with_or, with_decoy
from snli_augmented.premises.swaps import swap_for_antonym, swap_for_entailment

Table = dict[int, list[tuple[Rule, float]]]
"""For each label, rules in order, each with the chance that it is tried. The first that succeeds writes the premise."""

THESIS: Table = {
    NEUTRAL: [(join_with_or, 1)],
    ENTAILMENT: [(join_with_and, 0.3), (swap_for_entailment, 1), (insert_words, 1), (join_with_and, 1)],
    CONTRADICTION: [(swap_for_antonym, 1), (negate, 1), (change_quantifier, 1), (deny_whole, 1)],
}

# The default recipe tries these first, and leaves the rest to the thesis's rules.
NATURAL: Table = {
    NEUTRAL: [
        (retrieve(NEUTRAL), 1),
        (revise_to_omit, 1),
        (retrieve(NEUTRAL), 0.5),
        (with_decoy(say_less, "not", "and"), 1),
        (describe_subject, 1),
    ],
    ENTAILMENT: [
        (retrieve(ENTAILMENT), 1),
        (revise_to_agree, 1),
        (retrieve(ENTAILMENT), 1),
        (with_decoy(say_more, "not", "or"), 1),
    ],
    CONTRADICTION: [
        (retrieve(CONTRADICTION), 1),
        (revise_to_exclude, 1),
        (with_decoy(say_otherwise, "or", "and"), 1),
    ],
}


@dataclass(frozen=True, slots=True)
class Draft:
    """A premise with a gap between each two pieces, for the masked language model to fill."""

    pieces: tuple[str, ...]
    gaps: tuple[tuple[str, ...], ...]
    operations: tuple[str, ...]
    check: Check | None = None


def finish(pieces: Sequence[str], words: Sequence[str]) -> str:
    """The premise, with a word in each gap."""
    text = fill(pieces, words)
    return text if pieces[0] else capitalised(text)


def drafts(
    table: Table, statement: Statement, label: int, context: Context, passed: list[str], taken: set[tuple[str, ...]]
) -> Iterator[Draft]:
    """Each rule's draft in turn. Each refusal on the way is added to `passed`.

    A draft whose pieces are in `taken` was already written for this hypothesis, and gets a further clause to set it
    apart.
    """
    for rule, chance in table[label]:
        if context.random.random() >= chance:
            continue
        try:
            done = rule(statement, context)
            draft = _draft(statement, done)
            if draft.pieces in taken:
                if done.text is not None:
                    raise Refusal("already_written")
                joined = {"and", "or"} & {operation.partition(":")[0] for operation in done.operations}
                draft = _draft(
                    statement, rule(statement, context) if joined else done + and_bystander(statement, context)
                )
        except Refusal as refusal:
            passed.append(f"{rule.__name__}: {refusal}")
        else:
            yield draft


def draft_premise(
    statement: Statement, label: int, context: Context, passed: list[str], taken: set[tuple[str, ...]]
) -> Draft:
    """The first draft by the thesis's rules, whose labels need no judge; or the last rule's refusal."""
    for draft in drafts(THESIS, statement, label, context, passed, taken):
        return draft
    raise Refusal(passed[-1].partition(": ")[2])


def _draft(statement: Statement, done: Rewrite) -> Draft:
    pieces, gaps = apply(statement.sentence.text if done.text is None else done.text, done.edits)
    return Draft(tuple(pieces), tuple(gaps), done.operations, done.check)
