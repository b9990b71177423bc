from collections import Counter

import pytest
from datasets import Dataset, DatasetDict

from snli_augmented import augment
from snli_augmented.corpus.source import load_corpus
from snli_augmented.errors import InputError
from snli_augmented.labels import CASES, LABELS


def pairs(count=3, **columns):
    return Dataset.from_dict(
        {
            "premise": [f"A cook slices {number} onions." for number in range(count)],
            "hypothesis": [f"A cook holds {number} knives." for number in range(count)],
            "label": [LABELS[number % 3] for number in range(count)],
        }
        | columns
    )


def test_new_rows_are_mixed_in_and_have_null_extra_columns():
    train = load_corpus("demo").splits["train"].select(range(90)).add_column("id", list(range(90)))
    result = augment(train, per_case=4, recipe="thesis")
    assert isinstance(result, Dataset)
    assert Counter(result["case"]) == dict.fromkeys(CASES.values(), 4) | {"original": 90}
    assert all(row["id"] == (row["source_row"] if row["case"] == "original" else None) for row in result)
    assert set(result["case"][:90]) != {"original"}


def test_the_seed_shuffles_train_and_no_other_split():
    source = DatasetDict(train=pairs(30), test=pairs(30))
    first, again, other = (augment(source, config="original", seed=seed) for seed in (1, 1, 2))
    assert isinstance(first, DatasetDict)
    assert first["train"].to_list() == again["train"].to_list() != other["train"].to_list()
    assert first["test"]["premise"][:] == source["test"]["premise"][:]
    assert first["test"].features["label"].names == list(LABELS)


def test_source_row_counts_kept_rows_and_dropped_rows_are_logged(caplog):
    result = augment(pairs(label=["-", "neutral", "entailment"]), per_case=0).sort("source_row")
    assert (result["source_row"][:], result["label"][:]) == ([0, 1], [1, 0])
    assert "unlabelled" in caplog.text


def test_columns_named_like_ours_are_kept_under_another_name():
    once = augment(pairs(case=[7, 7, 7]), per_case=0)
    twice = augment(once, per_case=0)
    assert (once[0]["case"], once[0]["source_case"]) == ("original", 7)
    assert (twice[0]["source_case"], twice[0]["source_source_case"]) == (7, "original")


def test_splits_with_different_columns_get_one_schema_and_lose_no_value():
    source = DatasetDict(
        train=pairs(id=[1, 1, 1], note=[None] * 3), test=pairs(id=["a"] * 3, note=["b"] * 3, votes=[["c"]] * 3)
    )
    result = augment(source, per_case=0)
    extra = ["id", "test_id", "note", "votes"]
    assert result["train"].features == result["test"].features
    assert [result["train"][0][column] for column in extra] == [1, None, None, None]
    assert [result["test"][0][column] for column in extra] == [None, "a", "b", ["c"]]


def test_an_empty_split_is_left_out():
    assert list(augment(DatasetDict(train=pairs(), test=pairs().select([])), per_case=0)) == ["train"]


@pytest.mark.parametrize(
    ("data", "keywords", "message"),
    [
        ([{"premise": "A"}], {}, "got list"),
        (pairs(), {"config": "aug_5k"}, "one of aug_50k"),
        (DatasetDict(test=pairs()), {}, "train.split"),
    ],
)
def test_unusable_input_is_refused(data, keywords, message):
    with pytest.raises(InputError, match=message):
        augment(data, **keywords)
