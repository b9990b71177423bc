import numpy as np
import pytest
from datasets import Dataset, DatasetDict, concatenate_datasets
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from snli_augmented.auditing.experiments import compare
from snli_augmented.auditing.hard import hard_subset, out_of_fold_probabilities
from snli_augmented.auditing.probes import run_probe
from snli_augmented.auditing.subject import prepare
from snli_augmented.auditing.text import group_ids
from snli_augmented.corpus.options import ReadOptions
from snli_augmented.errors import InputError
from snli_augmented.labels import LABELS
from snli_augmented.language.differences import marked_spans


@pytest.mark.parametrize("family", ["fasttext", "tfidf"])
def test_a_probe_sees_only_its_view_whatever_the_row_order(planted, family):
    train, test = planted(1500).sort("label"), planted(600, seed=1)
    assert run_probe(family, "hypothesis", train, test).accuracy > 0.95
    assert run_probe(family, "both", train, test).accuracy > 0.95
    assert run_probe(family, "premise", train, test).accuracy < 0.42


def test_the_overlap_probe_counts_words_without_reading_them(planted):
    def copy_if_entailed(row):
        return {"premise": f"{row['hypothesis']} today" if row["label"] == 0 else row["premise"]}

    train, test = planted(600), planted(600, seed=1)
    assert run_probe("overlap", "overlap", train, test).accuracy < 0.42
    scores = run_probe("overlap", "overlap", train.map(copy_if_entailed), test.map(copy_if_entailed))
    assert scores.confusion[0] == (200, 0, 0)


def test_an_unknown_probe_is_refused(planted):
    with pytest.raises(InputError, match="tfidf/premise"):
        run_probe("tfidf", "overlap", planted(6), planted(6))


@pytest.mark.parametrize("separator", [" ", "\n", "\r", "\0", " </s> "])
@pytest.mark.parametrize("prefix", ["__label__", "LABEL:"])
def test_fasttext_markup_in_a_text_stays_text(separator, prefix):
    rows = [
        {"premise": "p", "hypothesis": f"a{separator}{prefix}{(label + 1) % 3}", "label": name}
        for label, name in enumerate(LABELS)
    ]
    split = Dataset.from_list(rows * 300)
    assert run_probe("fasttext", "hypothesis", split, split).accuracy == 1


def test_results_depend_on_the_seed_and_not_on_the_workers(planted):
    data = DatasetDict(train=planted(300), test=planted(90, seed=1))
    subject = prepare(data, ReadOptions(), original=None, split=None, seed=0)
    alone, together = (compare(subject, range(2), workers, [("fasttext", "premise")]) for workers in (1, 2))
    assert alone == together
    assert alone[0].runs[0] != alone[0].runs[1]


def test_no_held_out_hypothesis_is_trained_on(planted):
    rows = planted(90, balanced=True)
    shouted = rows.map(lambda row: {"hypothesis": row["hypothesis"].upper() + "!"})
    subject = prepare(concatenate_datasets([rows, shouted]), ReadOptions(), original=None, split=None, seed=3)
    texts = np.array([text.lower().strip("!") for text in subject.pairs.texts["hypothesis"]])
    assert len(subject.setups) == 5
    for train, test in subject.setups.values():
        assert not set(texts[train]) & set(texts[test])
    assert "original" not in subject.cases[np.concatenate(subject.setups["generated_alone"])]


def test_rows_held_out_by_premise_share_no_sentence_with_those_trained_on(planted):
    rows = planted(90, balanced=True).map(
        lambda _, n: {"premise": f"Scene {n % 100}{'!' * (n % 3)}"}, with_indices=True
    )
    subject = prepare(rows, ReadOptions(), original=None, split=None, seed=0)
    for setup in ("generated_by_premise", "original", "augmented"):
        for texts in subject.pairs.texts.values():
            train, test = ({texts[row].strip("!") for row in part} for part in subject.premise_setups[setup])
            assert not train & test
    assert "original" not in subject.cases[np.concatenate(subject.premise_setups["generated_by_premise"])]


def test_hard_rows_are_those_against_the_original_bias(planted):
    train, test = planted(150, balanced=True), planted(30, seed=1, balanced=True)
    for split in (test, train, train.shuffle(0).select(range(100))):
        assert hard_subset(train, split).to_list() == [row for row in split if row["case"] != "original"]


def test_out_of_fold_probabilities_cannot_memorise():
    texts = [f"word{number}" for number in range(60)] * 5
    labels = np.tile(np.arange(60) % 3, 5)
    probabilities = out_of_fold_probabilities(texts, labels)
    assert probabilities.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert (probabilities.argmax(axis=1) == labels).mean() < 0.4
    assert out_of_fold_probabilities(["alone"], [1], classes=2).tolist() == [[0.5, 0.5]]
    with pytest.raises(InputError, match="integer labels"):
        out_of_fold_probabilities(["a", "b"], [0, -1])


def test_hypotheses_that_differ_only_in_form_are_one():
    assert group_ids(["A dog runs.", "a  dog runs", "A dog ran."]).tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("hypothesis", "premise", "marked"),
    [
        ("A dog is barking.", "A small terrier is not barking.", ["small terrier", "not"]),
        ("A man sits.", "Either a man sits, or it rains.", ["Either", ", or it rains"]),
        ("The cook isn't awake.", "The cook is awake.", ["is"]),
        ("A tall man sits.", "A man sits.", []),
    ],
)
def test_marked_spans(hypothesis, premise, marked):
    assert [text for text, differs in marked_spans(hypothesis, premise) if differs] == marked


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
@given(st.text(), st.text())
def test_spans_add_up_to_the_premise(hypothesis, premise):
    assert "".join(text for text, _ in marked_spans(hypothesis, premise)) == premise
