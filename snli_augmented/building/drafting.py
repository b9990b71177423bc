"""Run the rules on the needs that the planner picks, and count what they make and refuse."""

from contextlib import suppress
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
from snli_augmented.planning.needs import CASE_NAMES, Needs
from snli_augmented.premises.bystanders import Bystanders
from snli_augmented.premises.cases import draft_premise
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


class Drafter:
    """Writes premises that may still have gaps. This is quick, and settles which rows a build will have."""

    def __init__(self, pairs: Pairs, needs: Needs, settings: Settings) -> None:
        self.pairs, self.needs, self.settings = pairs, needs, settings
        self.parses = Parses(settings.parser)
        self.vocabulary = Vocabulary([*pairs.premises, *pairs.hypotheses])
        self.bystanders = self._bystanders()
        self.reports = {name: CaseReport() for name in CASE_NAMES}
        self._case = needs.case
        self._tables: list[Dataset] = []
        self._taken: dict[int, set[tuple[str, ...]]] = {}

    def attempt(self, chosen: np.ndarray) -> np.ndarray:
        """Draft these needs, and say for which there is a draft."""
        self.parses.add(self.pairs.hypotheses[number] for number in self.needs.hypothesis[chosen])
        table = Dataset(pa.table({"need": chosen}), fingerprint="needs")
        self._tables.append(map_batches(table, self._draft_batch, DRAFTS, desc="Applying rules"))
        return np.isin(chosen, self._tables[-1].data["need"].to_numpy())

    def drafts(self) -> Dataset:
        return concatenate_datasets(self._tables)

    def _draft_batch(self, batch: Batch) -> Batch:
        result: Batch = {name: [] for name in DRAFTS}
        for need in batch["need"]:
            hypothesis, label = int(self.needs.hypothesis[need]), int(self.needs.target[need])
            report = self.reports[CASE_NAMES[self._case[need]]]
            random = Random(f"{self.settings.seed} {self.needs.source_row[need]} {label}")
            own = self.pairs.premises_of(hypothesis)
            context = Context(self.vocabulary, self.bystanders, random, self.settings.insertion_chance, own)
            taken = self._taken.setdefault(hypothesis, set()) if self.pairs.is_repeated(hypothesis) else set()
            taken.update((premise,) for premise in (() if taken else own))
            passed: list[str] = []
            report.tried += 1
            try:
                statement = self.parses.statement(self.pairs.hypotheses[hypothesis])
                draft = draft_premise(statement, label, context, passed, taken)
            except Refusal as refusal:
                report.refusals[str(refusal)] = report.refusals.get(str(refusal), 0) + 1
            else:
                report.made += 1
                taken.add(draft.pieces)
                values = (need, draft.pieces, draft.gaps, draft.operations, random.getrandbits(63))
                for name, value in zip(DRAFTS, values, strict=True):
                    result[name].append(value)
            for reason in passed:
                report.rule_refusals[reason] = report.rule_refusals.get(reason, 0) + 1
        return result

    def _bystanders(self) -> Bystanders:
        premises = self.pairs.premises
        size = min(len(premises), max(6000, min(len(premises) // 6, 20_000)))
        sample = Random(self.settings.seed).sample(premises, size)
        self.parses.add(sample)
        statements = []
        for text in sample:
            with suppress(Refusal):
                statements.append(self.parses.statement(text))
        return Bystanders(statements, self.vocabulary)
