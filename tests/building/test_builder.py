import json
import os
from collections import Counter
from types import SimpleNamespace

import pytest
from datasets import get_dataset_config_names, load_dataset

from snli_augmented.building import build, stored
from snli_augmented.building.builder import AugmentedSnli
from snli_augmented.building.settings import CONFIGS
from snli_augmented.corpus.source import load_corpus
from snli_augmented.errors import SourceTooSmallError
from snli_augmented.labels import CASES

LOAD = """
import json, sys
from datasets import load_dataset
train = load_dataset("./builder", sys.argv[1])["train"]
print(json.dumps({"rows": train.to_list(), "modules": list(sys.modules)}))
"""


@pytest.fixture(autouse=True)
def in_the_repository(pytestconfig, monkeypatch):
    monkeypatch.chdir(pytestconfig.rootpath)


@pytest.fixture
def demo_as_snli(tmp_path, monkeypatch):
    load_corpus("demo").splits.save_to_disk(tmp_path / "snli")
    monkeypatch.setenv("SNLI_AUGMENTED_SOURCE", str(tmp_path / "snli"))


def animal_in(rows):
    return next(iter(rows))["premise"].split()[1]


def test_the_folder_lists_the_named_configs():
    assert get_dataset_config_names("./builder") == list(CONFIGS)


def test_demo_gives_the_commands_rows_and_a_second_call_loads_no_model(demo_build, run_python):
    first, second = (json.loads(run_python("-c", LOAD, "demo").stdout) for _ in range(2))
    assert first["rows"] == second["rows"] == load_dataset(str(demo_build.folder), split="train").to_list()
    assert not {"torch", "spacy", "snli_augmented.building.pipeline"} & set(second["modules"])


def test_a_new_process_never_gets_another_sources_rows(write_pairs, run_python):
    def load(source):
        result = run_python("-c", LOAD, "original", SNLI_AUGMENTED_SOURCE=source)
        return animal_in(json.loads(result.stdout)["rows"])

    file = write_pairs("one/train.jsonl", "dog")
    assert load(file.parent) == "dog"
    assert load(write_pairs("other.jsonl", "hen")) == "hen"

    before = file.stat()
    write_pairs("one/train.jsonl", "cat")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert load(file.parent) == "cat"

    unset = run_python("-c", LOAD, "original", status=1, HF_HUB_OFFLINE=1)
    assert "InputError" in unset.stderr
    assert "stanfordnlp/snli" in unset.stderr


@pytest.mark.parametrize("streaming", [False, True])
def test_one_process_follows_the_source_too(write_pairs, monkeypatch, tmp_path, streaming):
    for animal in ("dog", "cat", "dog"):
        monkeypatch.setenv("SNLI_AUGMENTED_SOURCE", str(write_pairs(animal=animal, genre="farm")))
        train = load_dataset("./builder", "original", streaming=streaming, cache_dir=str(tmp_path / "cache"))["train"]
        assert animal_in(train) == animal
        assert train.features["label"].names == ["entailment", "neutral", "contradiction"]
        assert "genre" in train.features


def test_rows_are_made_again_for_a_new_recipe_version_but_not_for_a_touched_file(write_pairs, monkeypatch):
    source, calls, make_rows = write_pairs(animal="goat"), [], build.make_rows
    monkeypatch.setattr(build, "make_rows", lambda *args: calls.append(args) or make_rows(*args))
    load_dataset("./builder", "original", source=source)
    source.touch()
    load_dataset("./builder", "original", source=source)
    assert len(calls) == 1
    monkeypatch.setattr(stored, "RECIPE_VERSION", stored.RECIPE_VERSION + 1)
    load_dataset("./builder", "original", source=source)
    assert len(calls) == 2


def test_a_new_commit_on_the_hub_gives_new_rows(write_pairs, monkeypatch):
    for animal in ("mule", "lamb"):
        corpus = load_corpus(write_pairs(animal=animal))
        monkeypatch.setattr(stored, "dataset_info", lambda *_, sha=animal, **__: SimpleNamespace(sha=sha))
        monkeypatch.setattr(stored, "load_corpus", {"stanfordnlp/snli": corpus}.get)
        assert animal_in(load_dataset("./builder", "original", split="train")) == animal


def test_aug_50k_says_when_the_source_is_too_small(demo_as_snli):
    with pytest.raises(SourceTooSmallError, match=r"50,?000") as caught:
        load_dataset("./builder", "aug_50k")
    assert 0 < caught.value.largest < 50_000


def test_aug_50k_builds_with_a_smaller_count(demo_as_snli):
    dataset, source = load_dataset("./builder", "aug_50k", per_case=5), load_corpus("demo").splits
    assert Counter(dataset["train"]["case"]) == dict.fromkeys(CASES.values(), 5) | {"original": len(source["train"])}
    assert dataset["test"]["premise"][:] == source["test"]["premise"][:]


def test_the_builder_class_works_without_the_folder(write_pairs):
    builder = AugmentedSnli(config_name="original", source=write_pairs(animal="pony"))
    builder.download_and_prepare()
    assert animal_in(builder.as_dataset(split="train")) == "pony"
