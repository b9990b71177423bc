import json
import zipfile
from collections import Counter

import datasets
import pytest
from datasets import ClassLabel, Dataset, DatasetDict

from snli_augmented.corpus.source import ReadOptions, load_corpus
from snli_augmented.errors import InputError

CARD = """---
configs:
- config_name: small
  data_files:
  - {split: train, path: small/new-*.parquet}
  - {split: challenge, path: [small/hard.parquet]}
- config_name: large
  data_files: large/train.parquet
---
# Pairs
"""


def pairs(*premises):
    rows = [{"premise": premise, "hypothesis": "A kite flies.", "label": 0} for premise in premises]
    dataset = Dataset.from_list(rows)
    return dataset.cast_column("label", ClassLabel(names=["contradiction", "neutral", "entailment"]))


def write(folder, names):
    """Write files whose one premise is the file's own name."""
    for name in names.split():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".parquet":
            pairs(name).to_parquet(path)
        else:
            path.write_text(f"premise,hypothesis,label\n{name},A kite flies.,c\n")
    return folder


def premises(corpus):
    return {split: " ".join(rows["premise"]) for split, rows in corpus.splits.items()}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"train": "Train.csv", "validation": "DEV.csv", "test": "test.parquet", "hard_set": "hard-set.csv"}),
        ({}, {"train": "sick_train.txt", "test": "sick_test.txt"}),
        ({}, {"validation": "validation_matched.csv", "validation_mismatched": "validation_mismatched.csv"}),
        ({}, {"train": "plain_text/train-00000-of-00002.parquet plain_text/train-00001-of-00002.parquet"}),
        ({}, {"train": "data/train/0000.parquet data/train/0001.parquet", "test": "data/test/0000.parquet"}),
        ({"train_split": "R1", "test_split": "r2.csv"}, {"train": "r1.csv", "test": "r2.csv"}),
        ({"test_split": "dev"}, {"test": "dev.csv", "source_test": "test.csv"}),
    ],
)
def test_folder_layouts(tmp_path, options, expected):
    corpus = load_corpus(write(tmp_path, " ".join(expected.values())), ReadOptions(**options))
    assert list(premises(corpus).items()) == list(expected.items())
    assert {label for rows in corpus.splits.values() for label in rows["label"]} == {2}


@pytest.mark.parametrize(
    ("names", "options", "message"),
    [
        ("notes.md", {}, "holds no data"),
        ("train.csv train.parquet", {}, "Keep one"),
        ("train.csv dev.csv val.csv", {}, "--validation-split"),
        ("train.csv", {"test_split": "hard"}, "no split 'hard'.*It has: train"),
        ("a.csv", {"train_split": "a", "test_split": "a"}, "two roles"),
        ("train-00000-of-00002.parquet", {}, "one of 2 shards"),
        ("en/train.csv fr/train.csv", {}, "en, fr.*--source-config"),
        ("en/train.csv", {"source_config": "fr"}, "no config or subfolder 'fr'"),
    ],
)
def test_unclear_folders_are_refused(tmp_path, names, options, message):
    with pytest.raises(InputError, match=message):
        load_corpus(write(tmp_path, names), ReadOptions(**options))


def test_other_files_in_a_folder_are_skipped(tmp_path, caplog):
    (write(tmp_path, "train.csv .hidden.csv") / "notes.txt").write_text("Collected in spring.")
    assert premises(load_corpus(tmp_path)) == {"train": "train.csv"}
    assert "notes.txt" in caplog.text


def test_a_split_with_no_labels_is_left_out_and_counted(tmp_path):
    (write(tmp_path, "train.csv") / "test.csv").write_text("premise,hypothesis,label\nWind blows.,A kite flies.,-\n")
    corpus = load_corpus(tmp_path)
    assert list(corpus.splits) == ["train"]
    assert corpus.dropped == {"train": {}, "test": {"unlabelled": 1}}


def test_a_card_decides_which_files_are_read(tmp_path):
    write(tmp_path, "small/new-1.parquet small/old-1.parquet small/hard.parquet large/train.parquet")
    (tmp_path / "README.md").write_text(CARD)
    with pytest.raises(InputError, match=r"small, large.*--source-config"):
        load_corpus(tmp_path)
    assert premises(load_corpus(tmp_path, ReadOptions(source_config="large"))) == {"train": "large/train.parquet"}

    (tmp_path / "README.md").write_text(CARD.replace("name: small", "name: small\n  default: true"))
    assert premises(load_corpus(tmp_path)) == {"train": "small/new-1.parquet", "challenge": "small/hard.parquet"}

    (tmp_path / "small/hard.parquet").unlink()
    with pytest.raises(InputError, match="no such file"):
        load_corpus(tmp_path)


@pytest.mark.parametrize(("prefix", "dev"), [("snli_1.0", "dev"), ("multinli_1.0", "dev_matched")])
def test_official_zip(tmp_path, prefix, dev):
    row = {"gold_label": "neutral", "sentence1": '"Fly" says a boy.', "sentence2": "A kite flies.", "pairID": "1n"}
    with zipfile.ZipFile(tmp_path / "release.zip", "w") as archive:
        for name in (f"{prefix}/README.txt", f"{prefix}/Icon\r", f"__MACOSX/{prefix}/._{prefix}_train.txt"):
            archive.writestr(name, b"\xff")
        for split in ("train", dev):
            archive.writestr(f"{prefix}/{prefix}_{split}.jsonl", json.dumps(row))
            archive.writestr(f"{prefix}/{prefix}_{split}.txt", "\t".join(row) + "\n" + "\t".join(row.values()))
    corpus = load_corpus(tmp_path / "release.zip")
    assert premises(corpus) == {"train": row["sentence1"], "validation": row["sentence1"]}
    assert corpus.splits["train"][0]["pairID"] == "1n"


def test_a_dataset_keeps_its_selection_and_its_extra_features():
    dataset = pairs("one", "two", "three").add_column("genre", [0, 1, 0], feature=ClassLabel(names=["news", "talk"]))
    corpus = load_corpus(dataset.select([2, 0]).with_format("numpy"))
    assert premises(corpus) == {"train": "three one"}
    assert corpus.splits["train"].features["genre"].names == ["news", "talk"]


def test_saved_datasets_match_those_in_memory(tmp_path):
    for name, dataset in [("one", pairs("one")), ("two", DatasetDict(train=pairs("one"), dev=pairs("two")))]:
        dataset.save_to_disk(tmp_path / name)
        assert load_corpus(tmp_path / name).fingerprint == load_corpus(dataset).fingerprint


def test_a_config_is_never_ignored(tmp_path):
    pairs("one").save_to_disk(tmp_path / "saved")
    for source in (pairs("one"), tmp_path / "saved", write(tmp_path, "a.csv") / "a.csv"):
        with pytest.raises(InputError, match="no configs, so 'aug_50k'"):
            load_corpus(source, ReadOptions(source_config="aug_50k"))


def test_the_fingerprint_follows_every_cell_and_split():
    sources = [
        pairs("ab", "c"),
        pairs("a", "bc"),
        pairs("c", "ab"),
        pairs("ab", "c").add_column("votes", [["e"], ["n"]]),
        pairs("ab", "c").add_column("votes", [["e"], ["c"]]),
        DatasetDict(test=pairs("ab", "c")),
    ]
    assert len({load_corpus(source).fingerprint for source in sources}) == len(sources)


def test_the_name_is_never_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "kites", "train.csv"))
    assert [load_corpus(source).name for source in (".", "../kites/", tmp_path / "kites")] == ["kites"] * 3


def test_a_hub_id_is_loaded_with_its_config(monkeypatch):
    monkeypatch.setattr(datasets, "load_dataset", lambda *args: DatasetDict(train=pairs(*args)))
    corpus = load_corpus("someone/kites", ReadOptions(source_config="en"))
    assert (corpus.name, premises(corpus)) == ("someone/kites", {"train": "someone/kites en"})


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (ConnectionError("offline"), "hf download someone/kites.*--source DIR"),
        (ValueError("Config name is missing."), "--source-config"),
    ],
)
def test_a_hub_failure_says_what_to_do(monkeypatch, failure, message):
    def fail(*args):
        raise failure

    monkeypatch.setattr(datasets, "load_dataset", fail)
    with pytest.raises(InputError, match=message):
        load_corpus("someone/kites")


@pytest.mark.parametrize(
    ("source", "message"),
    [("data/missing.csv", "does not exist"), ("missing", "does not exist"), ("", "empty string"), ([], "got list")],
)
def test_what_is_not_a_source(source, message):
    with pytest.raises(InputError, match=message):
        load_corpus(source)


def test_the_demo_has_each_premise_once_per_label_in_one_split(capfd):
    corpus = load_corpus("demo")
    rows = [row for split in corpus.splits.values() for row in split]
    assert corpus.splits.num_rows == {"train": 720, "validation": 90, "test": 90}
    assert len({(row["premise"], row["label"]) for row in rows}) == 900
    assert set(Counter(row["premise"] for row in rows).values()) == {3}
    assert sum(len(set(split["premise"])) for split in corpus.splits.values()) == 300
    assert capfd.readouterr() == ("", "")
