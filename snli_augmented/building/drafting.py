"""Run the rules on the needs that the planner picks, and count what they make and refuse."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random

import numpy as np
import pyarrow as pa
from datasets import Dataset, Features, List, Value, concatenate_datasets

from snli_augmented.building.pairs import Pairs
from snli_augmented.building.parses import Parses
from snli_augmented.building.results import CaseReport
from snli_augmented.building.settings import Settings
from snli_augmented.building.shards import Batch, map_batches
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.vocabulary import Vocabulary
from snli_augmented.planning.choice import MADE
from snli_augmented.planning.needs import CASE_NAMES, Needs
from snli_augmented.premises.bystanders import Bystanders
from snli_augmented.premises.cases import Draft, draft_premise
from snli_augmented.premises.rule import Context

DRAFTS = Features(
    {
        "need": Value("int64"),
        "pieces": List(Value("string")),
        "gaps": List(List(Value("string"))),
        "operations": List(Value("string")),
        "seed": Value("int64"),
    }
)
_BATCH = 12_000

MAX_DELAY = 2.2


@dataclass(slots=True)
class Job:
    """One need on its way to a draft or a refusal."""

    need: int
    hypothesis: str
    label: int
    source_row: int
    own_premises: frozenset[str]
    taken: set[tuple[str, ...]]
    may_wait: bool
    """Whether the planner can take another need instead, if this one has no good premise."""
    was_put_off: bool
    passed: list[str] = field(default_factory=list)
    judge_calls: int = 0
    draft: Draft | None = None
    delay: float = MAX_DELAY
    """If it waits, how much less useful a need may be and still go first."""


class Drafter:
    """Writes premises that may still have gaps. This settles which rows a build will have."""

    def __init__(self, pairs: Pairs, needs: Needs, settings: Settings) -> None:
        self.pairs, self.needs, self.settings = pairs, needs, settings
        self.parses = Parses(settings.parser)
        self.vocabulary = Vocabulary([*pairs.premises, *pairs.hypotheses])
        size = min(len(pairs.premises), max(6000, min(len(pairs.premises) // 6, 20_000)))
        sample = Random(settings.seed).sample(pairs.premises, size)
        self.parses.add(sample)
        self.bystanders = Bystanders(self.parses.statements(sample), self.vocabulary)
        self._case = needs.case
        self.start()

    def start(self, first_try: Callable[[Sequence[Job]], None] | None = None) -> None:
        """Forget all drafts. From now on, `first_try` may give jobs a draft before the thesis's rules do."""
        self._first_try = first_try
        self._delay = np.zeros(len(self.needs))
        self.reports = {name: CaseReport() for name in CASE_NAMES}
        self._tables: list[Dataset] = []
        self._taken: dict[int, set[tuple[str, ...]]] = {}

    def attempt(self, chosen: np.ndarray, advance: Callable[[int], object]) -> np.ndarray:
        """Draft these needs, and give each one's outcome. `advance` hears of each batch's new drafts."""
        # By hypothesis, so that a batch parses and embeds each once for both its labels.
        ordered = chosen[np.argsort(self.needs.hypothesis[chosen], kind="stable")]
        table = Dataset(pa.table({"need": ordered}), fingerprint="needs")
        self._tables.append(map_batches(table, partial(self._draft_batch, advance=advance), DRAFTS, batch_size=_BATCH))
        made = np.isin(chosen, self._tables[-1].data["need"].to_numpy())
        return np.where(made, MADE, -self._delay[chosen])

    def drafts(self) -> Dataset:
        return concatenate_datasets(self._tables)

    def random(self, job: Job, purpose: str = "") -> Random:
        """A row's randomness comes from the seed and the row alone."""
        return Random(f"{self.settings.seed} {job.source_row} {job.label}{purpose}")

    def _draft_batch(self, batch: Batch, advance: Callable[[int], object]) -> Batch:
        jobs = [self._job(need) for need in batch["need"]]
        self.parses.add(job.hypothesis for job in jobs)
        if self._first_try:
            self._first_try(jobs)
        result: Batch = {name: [] for name in DRAFTS}
        for job in jobs:
            report, random = self.reports[CASE_NAMES[self._case[job.need]]], self.random(job)
            report.judge_calls += job.judge_calls
            self._delay[job.need] = job.delay if job.may_wait and job.draft is None else 0
            if self._delay[job.need]:
                continue
            try:
                draft = job.draft or self._draft_by_rule(job, random)
            except Refusal as refusal:
                report.refusals[str(refusal)] = report.refusals.get(str(refusal), 0) + 1
            else:
                report.made += 1
                values = (job.need, draft.pieces, draft.gaps, draft.operations, random.getrandbits(63))
                for name, value in zip(DRAFTS, values, strict=True):
                    result[name].append(value)
            report.tried += 1
            for reason in job.passed:
                report.rule_refusals[reason] = report.rule_refusals.get(reason, 0) + 1
        advance(len(result["need"]))
        return result

    def _job(self, need: int) -> Job:
        hypothesis = int(self.needs.hypothesis[need])
        own = self.pairs.premises_of(hypothesis)
        taken = self._taken.get(hypothesis) or {(premise,) for premise in own}
        if self.pairs.is_repeated(hypothesis):
            self._taken[hypothesis] = taken
        label, source_row = int(self.needs.target[need]), int(self.needs.source_row[need])
        was_put_off = bool(self._delay[need])
        may_wait = self._first_try is not None and self.settings.per_case is not None and not was_put_off
        return Job(need, self.pairs.hypotheses[hypothesis], label, source_row, own, taken, may_wait, was_put_off)

    def _draft_by_rule(self, job: Job, random: Random) -> Draft:
        context = Context(self.vocabulary, self.bystanders, random, self.settings.insertion_chance, job.own_premises)
        draft = draft_premise(self.parses.statement(job.hypothesis), job.label, context, job.passed, job.taken)
        job.taken.add(draft.pieces)
        return draft
