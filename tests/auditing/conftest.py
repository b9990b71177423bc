import random

import pytest
from datasets import ClassLabel, Dataset

from snli_augmented.labels import CASES, LABELS, ORIGINAL

CUES = ("outside", "happy", "asleep")
FILLERS = [f"w{number}" for number in range(60)]


@pytest.fixture(scope="session")
def planted():
    """Make rows with a known bias: each hypothesis ends in a word that tells its original label.

    `balanced` adds each hypothesis under both other labels, with a premise that ends in `marks[label]`.
    """

    def make(count, seed=0, *, balanced=False, marks=("", "", "")):
        rng = random.Random(seed)
        rows = []
        for number in range(count):
            source = number % 3
            hypothesis = f"{' '.join(rng.sample(FILLERS, 4))} {CUES[source]}"
            for label in range(3) if balanced else [source]:
                case = CASES.get((source, label), ORIGINAL)
                premise = " ".join(rng.sample(FILLERS, 6)) + (marks[label] if case != ORIGINAL else "")
                operations = [] if case == ORIGINAL else ["new-operator: a -> b"]
                rows.append(
                    {"premise": premise, "hypothesis": hypothesis, "label": label}
                    | {"case": case, "operations": operations}
                )
        return Dataset.from_list(rows).cast_column("label", ClassLabel(names=list(LABELS)))

    return make
