"""Ask the judge about the drafts that need it."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from datasets import Dataset, Features, List, Value

from snli_augmented.building.shards import Batch, map_shards
from snli_augmented.labels import CONTRADICTION, ENTAILMENT, NEUTRAL
from snli_augmented.models.judge import Judge
from snli_augmented.premises.rule import Check

_CONFIRMED = {ENTAILMENT: 0.95, NEUTRAL: 0.8, CONTRADICTION: 0.98}


class Judging:
    def __init__(self, judge: str) -> None:
        self.model = Judge.load(judge)

    def chances(self, premises: Sequence[str], hypotheses: Sequence[str]) -> list[list[float]]:
        table = Dataset.from_dict({"premise": premises, "hypothesis": hypotheses})
        features, runner = Features({"chances": List(Value("float32"))}), self.model.runner
        key = [runner.key, self.model.outputs]
        judged = map_shards("Judging", key, table, partial(_judge, self.model), features, size=runner.shard_size)
        return judged["chances"][:]


def passes(check: Check | None, label: int, chances: Sequence[float]) -> bool:
    if check == "confirm":
        return chances[label] >= _CONFIRMED[label]
    # A weakened sentence fails by still entailing. That the judge's bias calls it a contradiction is no objection.
    return chances[ENTAILMENT] < 0.2 if label == NEUTRAL else chances[label] >= 0.8


def _judge(model: Judge, batch: Batch) -> Batch:
    chances: np.ndarray = model.probabilities(list(zip(batch["premise"], batch["hypothesis"], strict=True)))
    return {"chances": chances.tolist()}
