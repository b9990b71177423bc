import filecmp
import json
import re
import shutil
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from datasets import DatasetDict
from hub_server import USER, Hub
from safetensors.torch import load_file
from transformers import pipeline

from snli_augmented.corpus.source import load_corpus
from snli_augmented.errors import InputError
from snli_augmented.labels import LABELS
from snli_augmented.training import finetune as finetune_module
from snli_augmented.training import publish
from snli_augmented.training.data import ReadOptions, load_splits
from snli_augmented.training.finetune import finetune
from snli_augmented.training.model_card import render_model_card
from snli_augmented.training.options import TrainOptions
from snli_augmented.training.prediction import Classifier
from snli_augmented.training.run_folder import RunFolder

SCRIPT = "train/finetune.py"
DIE_AT_SECOND_CHECKPOINT = """
import os, runpy, sys, torch

def save_or_die(state, path, save=torch.save):
    if path.with_name("checkpoint.pt").exists():
        path.write_bytes(b"half a checkpoint")
        os._exit(9)
    save(state, path)

torch.save = save_or_die
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


@pytest.fixture(scope="module")
def demo():
    return load_corpus("demo").splits


@pytest.fixture(scope="module")
def run(cut_encoder, run_python, tmp_path_factory):
    """An unbroken run on the demo. An epoch is 22.5 steps, so its first checkpoint falls in the second."""
    folder = tmp_path_factory.mktemp("run") / "model"
    args = [SCRIPT, "--dataset", "demo", "--model", cut_encoder, "--learning-rate", "3e-4", "--epochs", "2.6"]
    args += ["--eval-steps", "30", "--output"]
    result = run_python("-m", "accelerate.commands.launch", "--num_processes", 1, *args, folder)
    metrics = json.loads((folder / "metrics.json").read_text())
    return SimpleNamespace(folder=folder, args=args, stdout=result.stdout, metrics=metrics)


@pytest.fixture
def quick(cut_encoder):
    return TrainOptions(model=cut_encoder, max_steps=2, batch_size=8)


def test_the_result_learned_and_loads_in_a_pipeline(run, demo):
    assert run.metrics["test"]["accuracy"] > 0.5
    assert f"test accuracy {run.metrics['test']['accuracy']:.3f}" in run.stdout
    rows = demo["test"][:]
    probabilities = Classifier.load(run.folder).probabilities(rows["premise"], rows["hypothesis"])
    # The launcher's threads sum in another order, which may turn a near tie.
    assert np.mean(probabilities.argmax(1) == rows["label"]) == pytest.approx(run.metrics["test"]["accuracy"], abs=0.03)

    premise, hypothesis = "A dog [SEP] runs on a beach.", "A dog is outside."
    scores = pipeline("text-classification", str(run.folder))({"text": premise, "text_pair": hypothesis}, top_k=3)
    ours = Classifier.load(run.folder, torch.float32).probabilities([premise], [hypothesis])[0]
    assert {each["label"]: each["score"] for each in scores} == pytest.approx(
        dict(zip(LABELS, ours, strict=True)), abs=1e-4
    )
    assert f"| test | 90 | {run.metrics['test']['accuracy']:.3f} |" in (run.folder / "README.md").read_text()


def test_a_run_killed_in_its_second_epoch_resumes_to_the_same_weights(run, run_python, tmp_path_factory):
    # Not `run` itself: the launcher chooses another number of threads, and so sums in another order.
    unbroken, tmp_path = tmp_path_factory.mktemp("unbroken"), tmp_path_factory.mktemp("killed")
    run_python(*run.args, unbroken)
    run_python("-c", DIE_AT_SECOND_CHECKPOINT, *run.args, tmp_path, status=9)
    assert RunFolder(tmp_path).load_checkpoint()["learner"]["step"] == 30
    assert re.search(r"\| (\d+)/59", run_python(*run.args, tmp_path).stderr)[1] == "30"
    assert filecmp.cmp(tmp_path / "model.safetensors", unbroken / "model.safetensors", shallow=False)
    histories = [json.loads((folder / "metrics.json").read_text())["history"] for folder in (tmp_path, unbroken)]
    assert histories[0] == histories[1]
    assert not (tmp_path / "checkpoint.pt").exists()


def test_two_processes_train_and_score_as_one_does(cut_encoder, demo, run_python, tmp_path):
    model = shutil.copytree(cut_encoder, tmp_path / "no-dropout")
    config = json.loads((model / "config.json").read_text())
    (model / "config.json").write_text(json.dumps(config | {name: 0.0 for name in config if "dropout_prob" in name}))
    splits = DatasetDict(train=demo["train"], validation=demo["validation"].take(1), test=demo["test"].take(37))
    splits.save_to_disk(tmp_path / "data")
    settings = {"model": str(model), "max_steps": 3, "batch_size": 7, "learning_rate": 1e-3, "precision": "fp32"}
    one = finetune(splits, TrainOptions(**settings), tmp_path / "one")

    run_python(
        *("-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2"),
        *(SCRIPT, "--dataset", tmp_path / "data", "--output", tmp_path / "two", "--gradient-accumulation-steps=2"),
        *(f"--{name.replace('_', '-')}={value}" for name, value in settings.items()),
        CUDA_VISIBLE_DEVICES="",
        GLOO_SOCKET_IFNAME="lo0" if sys.platform == "darwin" else "lo",
    )
    two = json.loads((tmp_path / "two" / "metrics.json").read_text())
    assert (two["processes"], two["validation"]["rows"], two["test"]["rows"]) == (2, 1, 37)
    assert two["test"]["confusion"] == one["test"]["confusion"]
    assert two["test"]["usable_bits"] == pytest.approx(one["test"]["usable_bits"], abs=1e-4)
    assert two["history"][0]["loss"] == pytest.approx(one["history"][0]["loss"], abs=1e-4)
    weights = (load_file(tmp_path / name / "model.safetensors") for name in ("one", "two"))
    torch.testing.assert_close(*weights, atol=5e-4, rtol=0)  # Half of the first step.


def test_the_best_step_on_validation_is_kept(run, demo, tmp_path):
    wrong = demo["train"].map(lambda row: {"label": (row["label"] + 1) % 3})
    options = TrainOptions(model=str(run.folder), max_steps=12, eval_steps=3, learning_rate=3e-4)
    metrics = finetune(DatasetDict(train=wrong, validation=demo["test"], test=demo["test"]), options, tmp_path)
    accuracies = [entry["validation_accuracy"] for entry in metrics["history"]]
    assert metrics["test"]["accuracy"] == metrics["validation"]["accuracy"] == max(accuracies) > accuracies[-1]


@pytest.mark.parametrize(("inputs", "loss"), [("hypothesis", "focal"), ("premise", "product_of_experts")])
def test_a_probe_reads_one_sentence(inputs, loss, quick, demo, tmp_path):
    metrics = finetune(DatasetDict(train=demo["train"]), replace(quick, inputs=inputs, loss=loss), tmp_path)
    assert not {"validation", "test"} & set(metrics)
    assert metrics["history"][0]["loss"] < 1  # Untrained, plain cross-entropy is log 3.
    classifier = Classifier.load(tmp_path)
    first, other_premise, other_hypothesis = (
        classifier.probabilities([premise], [hypothesis])
        for premise, hypothesis in (("A dog.", "A cat."), ("Nobody sleeps.", "A cat."), ("A dog.", "Nobody sleeps."))
    )
    assert (first == other_premise).all() == (inputs == "hypothesis")
    assert (first == other_hypothesis).all() == (inputs == "premise")


def test_an_nli_checkpoint_keeps_its_head_and_label_order(demo, tmp_path):
    options = TrainOptions(model="cross-encoder/nli-MiniLM2-L6-H768", max_steps=1, batch_size=4)
    metrics = finetune(DatasetDict(train=demo["train"], test=demo["test"].take(30)), options, tmp_path)
    assert metrics["test"]["accuracy"] > 0.75
    assert json.loads((tmp_path / "config.json").read_text())["id2label"]["0"] == "contradiction"


def test_a_finished_run_is_read_and_never_replaced(quick, demo, tmp_path, monkeypatch):
    metrics = finetune(demo, quick, tmp_path)
    monkeypatch.delattr(finetune_module, "train")
    assert finetune(demo, replace(quick, checkpoint_seconds=1), tmp_path) == metrics
    with pytest.raises(InputError, match="seed was 0, is 1"):
        finetune(demo, replace(quick, seed=1), tmp_path)
    with pytest.raises(InputError, match="data was"):
        finetune(DatasetDict(demo | {"train": demo["train"].skip(1)}), quick, tmp_path)


@pytest.mark.parametrize("name", ["notes.txt", "run.json", "metrics.json", "checkpoint.pt"])
def test_a_strangers_folder_is_left_alone(name, quick, demo, tmp_path):
    (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match="not overwritten"):
        finetune(demo, quick, tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "{}"}


def test_a_folder_in_use_is_refused_and_a_failed_start_blocks_nothing(quick, demo, tmp_path):
    other = RunFolder(tmp_path)
    other.claim({"data": ""})
    with pytest.raises(InputError, match="Another run"):
        finetune(demo, quick, tmp_path)
    other.release()
    with pytest.raises(InputError, match="Lower the learning rate"):
        finetune(demo, replace(quick, learning_rate=1e30, max_steps=4), tmp_path)
    assert finetune(demo, quick, tmp_path)["steps"] == 2


def test_a_named_config_is_built_from_the_source(write_pairs, monkeypatch):
    monkeypatch.setenv("SNLI_AUGMENTED_SOURCE", str(write_pairs()))
    splits, name = load_splits(None, "original", ReadOptions())
    assert (name, len(splits["train"])) == ("original", 3)
    with pytest.raises(InputError, match="aug_50k"):
        load_splits(None, "aug_5k", ReadOptions())


def test_dropped_rows_are_reported(tmp_path, caplog):
    (tmp_path / "a.csv").write_text(
        "premise,hypothesis,label\nA cat naps.,A cat rests.,e\nA cat naps.,A cat dreams.,-\n"
    )
    load_splits(str(tmp_path / "a.csv"), None, ReadOptions())
    assert caplog.messages == ["Dropped rows of the train split of a.csv: unlabelled (1)"]


def test_the_push_is_private_and_holds_no_local_path(run, run_python, tmp_path):
    with Hub(tmp_path / "home") as hub:
        refused = run_python(
            *run.args, tmp_path / "new", "--push-to-hub", "nli", status=2, **hub.environment | {"HF_TOKEN": ""}
        )
        assert "not logged in" in refused.stderr
        assert not (tmp_path / "new").exists()
        run_python(*run.args, run.folder, "--push-to-hub", "nli", **hub.environment)
    repo = hub.repos["model", f"{USER}/nli"]
    assert repo.private
    assert {"README.md", "config.json", "model.safetensors", "tokenizer.json", "metrics.json"} <= set(repo.files)
    assert not any(str(tmp_path.parent).encode() in content for content in repo.files.values())


def test_a_lost_connection_during_the_push_is_explained(run, monkeypatch):
    def hang_up(*args, **options):
        raise RuntimeError("The server hung up")  # Like the errors of the client's HTTP library, not an OSError.

    api = SimpleNamespace(repo_exists=lambda repo_id: False, create_repo=lambda *_, **__: "", create_commit=hang_up)
    monkeypatch.setattr(publish, "HfApi", lambda: api)
    with pytest.raises(ConnectionError, match="run it again"):
        publish.push_model(run.folder, f"{USER}/nli")


def test_the_card_holds_no_path_of_a_base_model_that_is_gone(run, tmp_path):
    assert "base_model" not in render_model_card(run.metrics, str(tmp_path / "moved"))
    assert "base_model: owner/encoder" in render_model_card(run.metrics, "owner/encoder")


def test_training_needs_neither_spacy_nor_fasttext(run_python):
    modules = ", ".join(f"snli_augmented.training.{name}" for name in ("finetune", "data", "publish"))
    run_python("-c", f"import sys; sys.modules.update(spacy=None, fasttext=None); import {modules}")
