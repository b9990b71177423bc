import json
import zlib

import numpy as np
import pytest
from datasets import Dataset
from hypothesis import given, settings
from hypothesis import strategies as st

from snli_augmented.cli import main
from snli_augmented.corpus.source import load_corpus
from snli_augmented.training.behaviour import Share
from snli_augmented.training.evaluation import evaluate_model, make_sets, score_set, swap_premises

CHECKPOINT = "cross-encoder/nli-MiniLM2-L6-H768"  # Its labels are in another order than ours.
TWO_WAY = [
    ("The pilot thanked the cook.", "The cook thanked the pilot.", "non-entailment", "overlap"),
    ("The tall pilot thanked the cook.", "The pilot thanked the cook.", "entailment", "overlap"),
    ("If the cook slept, the pilot left.", "The cook slept.", "non-entailment", "constituent\x1b"),
]
COLUMNS = ("premise", "hypothesis", "label", "heuristic")


@pytest.fixture
def two_way_file(tmp_path):
    path = tmp_path / "two_way.jsonl"
    path.write_text("".join(json.dumps(dict(zip(COLUMNS, row, strict=True))) + "\n" for row in TWO_WAY))
    return path


def test_command_scores_a_hub_checkpoint(two_way_file, capsys):
    assert main(["evaluate", CHECKPOINT, "--dataset", "demo", "--extra", f"two={two_way_file}", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)

    assert list(result["sets"]) == ["test", "test_hard", "two"]
    test, hard = (result["sets"][name]["scores"] for name in ("test", "test_hard"))
    assert 0.85 < test["interval"][0] < test["accuracy"] <= test["interval"][1]
    assert 0 < hard["rows"] < test["rows"] == np.sum(test["confusion"]) == 90
    assert len(result["sets"]["two"]["heuristics"]) == 3
    assert result["behaviour"]["operators"]["original"] == {"share": test["accuracy"], "count": 90}
    assert result["behaviour"]["all_three"]["share"] < test["accuracy"]
    assert result["premise_swap"]["share"] < 0.7


def test_a_lone_two_way_file_is_scored_by_heuristic(two_way_file, capsys):
    assert main(["evaluate", CHECKPOINT, "--dataset", str(two_way_file)]) == 0
    printed = capsys.readouterr().out
    assert r"constituent\x1b, non-entailment" in printed
    assert "hard" not in printed and "operator" not in printed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--split", "dev"], "has no dev split"),
        (["--extra", "test_hard=demo"], "other than test, test_hard"),
        (["--extra", "a=demo", "--extra", "A=demo"], "other than test, test_hard, a"),
        (["--extra", "my/set=demo"], "needs a name"),
        (["--extra", "lost=lost.jsonl"], "does not exist"),
    ],
)
def test_bad_input_is_refused(options, message, capsys):
    assert main(["evaluate", CHECKPOINT, "--dataset", "demo", *options]) == 2
    assert message in capsys.readouterr().err


def test_a_model_that_ignores_the_premise_never_changes_its_answer():
    class HypothesisOnly:
        def probabilities(self, premises, hypotheses):
            return np.eye(3)[[zlib.crc32(text.encode()) % 3 for text in hypotheses]]

    evaluation = evaluate_model(HypothesisOnly(), make_sets("test", load_corpus("demo").splits["test"]))
    assert evaluation.premise_swap == Share(1, 90)
    assert evaluation.behaviour.all_three.share == 0


def test_two_way_answer_is_the_top_label_and_not_a_sum():
    rows = Dataset.from_list([dict(zip(COLUMNS, row, strict=True)) for row in TWO_WAY])
    probabilities = np.array([[0.1, 0.2, 0.7], [0.4, 0.3, 0.3], [0.8, 0.1, 0.1]])
    result = score_set(load_corpus(rows, two_way=True).splits["train"], probabilities)
    assert result.scores.confusion == ((1, 0), (1, 1))
    assert result.heuristics == {
        "constituent\x1b, non-entailment": Share(0, 1),
        "overlap, entailment": Share(1, 1),
        "overlap, non-entailment": Share(1, 1),
    }


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from("abcd"), min_size=1))
def test_a_swapped_premise_is_always_another_text(premises):
    pairs = [(premise, str(number)) for number, premise in enumerate(premises)]
    swapped = swap_premises(pairs)
    assert len(swapped) == (len(pairs) if len(set(premises)) > 1 else 0)
    for (old, hypothesis), (new, same) in zip(pairs, swapped, strict=False):
        assert new in premises and new != old and same == hypothesis
