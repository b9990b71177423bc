"""Which rules write a premise for each wanted label, in each recipe."""

from collections.abc import Sequence
from dataclasses import dataclass

from snli_augmented.labels import CONTRADICTION, ENTAILMENT, NEUTRAL
from snli_augmented.language.edits import apply, capitalised, fill
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.statement import Statement
from snli_augmented.premises.borrowing import borrow_activity, borrow_trait, deny_activity
from snli_augmented.premises.grafting import describe_subject, give_small_task, occupy_subject
from snli_augmented.premises.insertion import insert_words
from snli_augmented.premises.merging.rule import HOST_FAULTS, merge
from snli_augmented.premises.negation import deny_whole, negate
from snli_augmented.premises.quantifiers import change_quantifier
from snli_augmented.premises.revision import revise_to_agree, revise_to_exclude, revise_to_omit
from snli_augmented.premises.rewording import keep, rule_out, say_less, say_more, say_otherwise, weaken
from snli_augmented.premises.rule import Context, Rewrite, Rule
from snli_augmented.premises.schemas import and_bystander, join_with_and, join_with_or, then_bystander, with_decoy
from snli_augmented.premises.swaps import swap_for_antonym, swap_for_entailment

# For each label, rules in order, each with the chance that it is tried. The first that succeeds writes the premise.
THESIS: dict[int, list[tuple[Rule, float]]] = {
    NEUTRAL: [(join_with_or, 1)],
    ENTAILMENT: [(join_with_and, 0.3), (swap_for_entailment, 1), (insert_words, 1), (join_with_and, 1)],
    CONTRADICTION: [(swap_for_antonym, 1), (negate, 1), (change_quantifier, 1), (deny_whole, 1)],
}

# The default recipe asks every rule, some more than once, and takes the draft that gives its label away least.
# The number is a handicap in that contest: real text has a head start.
LAST_RESORT = 3.0
_RETRIEVED = -1.0
NATURAL: dict[int, list[tuple[Rule, float]]] = {
    NEUTRAL: [
        *[(revise_to_omit, -1.3)] * 2,
        *[(merge(weaken, "own"), -0.6)] * 2,
        *[(merge(weaken, "near"), -0.3)] * 3,
        *[(merge(weaken, "written"), -0.3)] * 3,
        *[(say_less, 0.0)] * 2,
        (with_decoy(say_less, "not", "and"), 0.6),
        *[(borrow_trait, 0.3)] * 3,
        *[(deny_activity, 1.0)] * 3,
        (with_decoy(borrow_trait, "and", "or"), 0.9),
        (give_small_task, 0.3),
        (describe_subject, 0.6),
        (join_with_or, LAST_RESORT + 1),
    ],
    ENTAILMENT: [
        (revise_to_agree, -1.0),
        (merge(keep, "own"), -1.5),
        *[(merge(keep, "near"), -0.6)] * 3,
        *[(say_more, 0.0)] * 3,
        (with_decoy(say_more, "not", "or"), 1.2),
        (swap_for_entailment, 0.3),
        (join_with_and, LAST_RESORT),
    ],
    CONTRADICTION: [
        *[(revise_to_exclude, -1.6)] * 3,
        *[(merge(rule_out, "own"), -0.8)] * 2,
        *[(merge(rule_out, "near"), -0.3)] * 2,
        (merge(rule_out, "written"), -0.3),
        *[(say_otherwise, 0.0)] * 2,
        (with_decoy(say_otherwise, "or", "and"), 0.6),
        *[(borrow_activity, 0.2)] * 3,
        (with_decoy(borrow_activity, "and", "not"), 0.8),
        (occupy_subject, 0.3),
        (swap_for_antonym, 0.3),
        (negate, LAST_RESORT),
        (change_quantifier, LAST_RESORT),
    ],
}


@dataclass(frozen=True, slots=True)
class Draft:
    """A premise with a gap between each two pieces, for the masked language model to fill."""

    pieces: tuple[str, ...]
    gaps: tuple[tuple[str, ...], ...]
    operations: tuple[str, ...]

    @property
    def is_joined(self) -> bool:
        """Whether it has a clause about someone else."""
        return any(operation.partition(":")[0] in {"and", "or"} for operation in self.operations)


def finish(pieces: Sequence[str], words: Sequence[str]) -> str:
    """The premise, with a word in each gap."""
    text = fill(pieces, words)
    return text if pieces[0].strip() else pieces[0] + capitalised(text[len(pieces[0]) :])


def as_draft(statement: Statement, done: Rewrite) -> Draft:
    pieces, gaps = apply(statement.sentence.text if done.text is None else done.text, done.edits)
    return Draft(tuple(pieces), tuple(gaps), done.operations)


def draft_premise(
    statement: Statement, label: int, context: Context, passed: list[str], taken: set[tuple[str, ...]]
) -> Draft:
    """Return the first draft by the thesis's rules, whose labels need no judge; or raise the last rule's refusal.

    Each refusal on the way is added to `passed`. A draft whose pieces are in `taken` was already written for this
    hypothesis. If the rule has no other, it gets a further clause to set it apart.
    """
    refusal = Refusal("no_rule")
    for rule, chance in THESIS[label]:
        if context.random.random() < chance:
            try:
                return _new_draft(rule, statement, context, taken)
            except Refusal as error:
                passed.append(f"{rule.__name__}: {error}")
                refusal = error
    raise refusal


def natural_rewrites(
    statement: Statement, label: int, context: Context, passed: list[str]
) -> list[tuple[Rewrite, float]]:
    """Each rewrite that the default recipe's rules offer, with its handicap. Refusals are added to `passed`."""
    assert context.library
    offers, refusals = [], {}
    try:
        offers += [(done, _RETRIEVED + doubt) for done, doubt in context.library.retrieve(statement, label, context)]
    except Refusal as refusal:
        refusals["retrieval"] = str(refusal)
    for rule, handicap in NATURAL[label]:
        # Another try draws another host, and so may succeed.
        if rule.__name__ not in refusals or refusals[rule.__name__] in HOST_FAULTS:
            try:
                done = rule(statement, context)
                offers.append((done, handicap + done.dullness))
            except Refusal as refusal:
                refusals[rule.__name__] = str(refusal)
    passed += [f"{name}: {reason}" for name, reason in refusals.items()]
    return offers


def _new_draft(rule: Rule, statement: Statement, context: Context, taken: set[tuple[str, ...]]) -> Draft:
    for _ in range(4):
        done = rule(statement, context)
        if (draft := as_draft(statement, done)).pieces not in taken:
            return draft
    if {"and", "or"}.isdisjoint(done.operations):
        # In "It is not true that H, and S" the denial could be read to cover S.
        join = then_bystander if "denial" in done.operations else and_bystander
        for _ in range(4):
            if (draft := as_draft(statement, done + join(statement, context))).pieces not in taken:
                return draft
    raise Refusal("already_written")
