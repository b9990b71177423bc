from collections import Counter

import numpy as np
from datasets import Dataset, concatenate_datasets

from snli_augmented.corpus.source import load_corpus
from snli_augmented.labels import CONTRADICTION, ENTAILMENT, NEUTRAL
from snli_augmented.training.behaviour import Share, make_suite, score_suite

LABEL_OF_OPERATOR = {"or": NEUTRAL}
LABEL_OF_OPERATOR |= dict.fromkeys(("and", "hyponym", "hypernym", "insertion"), ENTAILMENT)
LABEL_OF_OPERATOR |= dict.fromkeys(("negation", "un-negation", "quantifier", "denial", "antonym"), CONTRADICTION)


def test_suite_has_each_hypothesis_once_under_each_label():
    test = load_corpus("demo").splits["test"]
    suite = make_suite(concatenate_datasets([test, test.select(range(10))])).to_list()

    assert set(Counter((row["hypothesis"], row["label"]) for row in suite).values()) == {1}
    originals = {(row["premise"], row["hypothesis"], row["label"]) for row in suite if row["operator"] == "original"}
    assert originals == {(row["premise"], row["hypothesis"], row["label"]) for row in test}
    made = [row for row in suite if row["operator"] != "original"]
    assert {"or", "and", "negation", "insertion"} <= {row["operator"] for row in made}
    assert [row["label"] for row in made] == [LABEL_OF_OPERATOR[row["operator"]] for row in made]


def test_all_three_counts_only_hypotheses_that_have_three_rows():
    suite = Dataset.from_dict(
        {
            "hypothesis": ["all right"] * 3 + ["one wrong"] * 3 + ["no neutral row"] * 2,
            "label": [0, 1, 2, 0, 1, 2, 0, 2],
            "operator": ["original", "or", "negation"] * 2 + ["original", "antonym"],
        }
    )
    behaviour = score_suite(suite, np.array([0, 1, 2, 0, 0, 2, 0, 2]))
    assert behaviour.all_three == Share(0.5, 2)
    assert behaviour.operators == {
        "antonym": Share(1, 1),
        "negation": Share(1, 2),
        "or": Share(0.5, 2),
        "original": Share(1, 3),
    }
    assert score_suite(suite.select([6, 7]), np.array([0, 2])).all_three == Share(None, 0)
