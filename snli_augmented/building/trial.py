"""Write a premise for each label of a few hypotheses, to show what the rules do."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from random import Random

from datasets import Dataset

from snli_augmented.building.drafting import DRAFTS, Drafter
from snli_augmented.building.pairs import Pairs
from snli_augmented.building.settings import Settings
from snli_augmented.labels import LABELS
from snli_augmented.language.refusal import Refusal
from snli_augmented.planning.needs import find_needs
from snli_augmented.premises.cases import Draft, draft_premise, finish
from snli_augmented.premises.rule import Context


@dataclass
class Attempt:
    """What the rules made of one hypothesis for one label: a premise, or else a refusal."""

    hypothesis: str
    label: int
    premise: str | None = None
    operations: Sequence[str] = ()
    refusal: str | None = None
    rule_refusals: list[str] = field(default_factory=list)
    """Why each rule that was tried passed the hypothesis on, as `rule: reason`."""


def try_rules(hypotheses: Sequence[str], train: Dataset, settings: Settings) -> list[Attempt]:
    """Return an attempt for each hypothesis and label. `train` gives the vocabulary and the unrelated premises."""
    pairs = Pairs(train)
    drafter = Drafter(pairs, find_needs(pairs.hypothesis_of_row, pairs.labels), settings)
    drafter.parses.add(hypotheses)
    attempts = [Attempt(hypothesis, label) for hypothesis in hypotheses for label in range(len(LABELS))]
    unfilled = []
    for number, attempt in enumerate(attempts):
        random = Random(f"{settings.seed} {attempt.hypothesis} {attempt.label}")
        try:
            draft = _draft(attempt, drafter, random)
        except Refusal as refusal:
            attempt.refusal = str(refusal)
            continue
        if draft.gaps:
            unfilled.append(asdict(draft) | {"need": number, "seed": random.getrandbits(63)})
        else:
            attempt.premise, attempt.operations = finish(draft.pieces, []), draft.operations
    if unfilled:
        from snli_augmented.building.filling import fill_drafts  # Slow to import, and only gaps need it.

        filled, _ = fill_drafts(Dataset.from_list(unfilled, features=DRAFTS), settings.masked_lm)
        for row, result in zip(unfilled, filled, strict=True):
            attempt = attempts[row["need"]]
            attempt.premise, attempt.operations = result["premise"], result["operations"]
    return attempts


def _draft(attempt: Attempt, drafter: Drafter, random: Random) -> Draft:
    context = Context(drafter.vocabulary, drafter.bystanders, random, drafter.settings.insertion_chance)
    statement = drafter.parses.statement(attempt.hypothesis)
    return draft_premise(statement, attempt.label, context, attempt.rule_refusals, set())
