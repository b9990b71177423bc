"""Fine-tune an encoder: train on train, choose on validation, score test once."""

import json
import logging
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import torch
from accelerate import Accelerator
from accelerate.tracking import get_available_trackers
from accelerate.utils import gather_object
from datasets import Dataset, DatasetDict

from snli_augmented import __version__
from snli_augmented.auditing.metrics import score
from snli_augmented.building.processes import on_main, process_state
from snli_augmented.corpus.source import Corpus, load_corpus
from snli_augmented.errors import InputError
from snli_augmented.models.names import public_name
from snli_augmented.training.encoder import folder_digest, load_encoder
from snli_augmented.training.learner import Learner, check_launch
from snli_augmented.training.loop import train
from snli_augmented.training.model_card import render_model_card
from snli_augmented.training.options import INCIDENTAL, TrainOptions
from snli_augmented.training.prediction import Classifier
from snli_augmented.training.run_folder import LOGS, RunFolder
from snli_augmented.training.tokens import tokenize

_COLUMNS = ["premise", "hypothesis", "label"]

logger = logging.getLogger(__name__)


def finetune(splits: DatasetDict, options: TrainOptions, output: Path, *, name: str = "dataset") -> dict[str, Any]:
    """Write a model folder to `output`, and return the content of its `metrics.json`.

    An unfinished run in `output` is resumed, and a finished one is only read. `name` is the data's name on the card.
    """
    corpus = _read(splits)
    corpus.warn_of_dropped_rows()
    folder = RunFolder(Path(output).expanduser())
    accelerator = _accelerator(options, folder)
    if len(set(gather_object([corpus.fingerprint]))) > 1:
        raise InputError("The processes read different rows. Build once, and give each machine a copy of the folder.")
    settings = {key: value for key, value in asdict(options).items() if key not in INCIDENTAL}
    settings["model"] = public_name(options.model)
    identity = settings | {"data": corpus.fingerprint, "model_files": folder_digest(options.model)}
    try:
        if finished := on_main(lambda: folder.claim(identity)):
            return finished
        metrics = {"version": __version__, "dataset": name, "data_fingerprint": corpus.fingerprint, "options": settings}
        return _run(accelerator, corpus.splits, options, folder, metrics)
    finally:
        folder.release()
        for tracker in accelerator.trackers:  # Not `end_training`, which would part the processes for good.
            tracker.finish()
        accelerator.free_memory()


def _read(splits: DatasetDict) -> Corpus:
    if not isinstance(splits, DatasetDict) or "train" not in splits:
        raise InputError("Training needs a `DatasetDict` or a source with a train split.")
    # Other columns have no say in the run, or in its fingerprint.
    known = all(set(_COLUMNS) <= set(split.column_names) for split in splits.values())
    return load_corpus(splits.select_columns(_COLUMNS) if known else splits)


def _accelerator(options: TrainOptions, folder: RunFolder) -> Accelerator:
    installed = [str(tracker) for tracker in get_available_trackers()]
    if missing := [tracker for tracker in options.log_with if tracker not in installed]:
        raise InputError(f"The tracker {missing[0]!r} is not installed. Installed: {', '.join(installed) or 'none'}.")
    on_cpu = process_state().device.type == "cpu"
    accelerator = Accelerator(cpu=on_cpu, log_with=list(options.log_with) or None, project_dir=folder.path / LOGS)
    check_launch(accelerator, options)
    return accelerator


def _run(
    accelerator: Accelerator, splits: DatasetDict, options: TrainOptions, folder: RunFolder, metrics: dict[str, Any]
) -> dict[str, Any]:
    model, tokenizer = load_encoder(options)
    steps = options.steps(len(splits["train"]))
    pairs, targets = _training_rows(splits["train"], options, steps)
    learner = Learner(accelerator, model, tokenize(pairs, tokenizer, model.config), targets, options, steps)
    scores = partial(_scores, tokenizer=tokenizer, dtype=learner.network.dtype)
    if "validation" not in splits:
        logger.warning("There is no validation split, so the last step's weights are kept.")
    accelerator.init_trackers("snli-augmented", metrics["options"])

    record = train(learner, partial(scores, split=splits["validation"]) if "validation" in splits else None, folder)
    if "test" in splits:
        metrics["test"] = scores(model, split=splits["test"])
        accelerator.log({"test_accuracy": metrics["test"]["accuracy"]}, step=steps)
    metrics |= {
        "train_rows": len(splits["train"]),
        "steps": steps,
        "processes": accelerator.num_processes,
        "dtype": str(learner.network.dtype).removeprefix("torch."),
        "examples_per_second": steps * options.batch_size / record["train_seconds"],
        **record,
    }

    def write_model(staging: Path) -> None:
        model.save_pretrained(staging)
        tokenizer.save_pretrained(staging)
        (staging / "README.md").write_text(render_model_card(metrics, options.model), encoding="utf-8")

    def finish() -> dict[str, Any]:
        folder.finish(write_model, metrics)
        return json.loads(json.dumps(metrics))

    return on_main(finish)


def _training_rows(split: Dataset, options: TrainOptions, steps: int) -> tuple[pa.Table, dict[str, np.ndarray]]:
    """The rows that the run reaches, and what its loss needs to know of each."""
    pairs = split.with_format("arrow")[:]
    targets = {"labels": pairs["label"].to_numpy()}
    if options.loss != "cross_entropy":
        from snli_augmented.auditing.hard import out_of_fold_probabilities

        bias = on_main(lambda: out_of_fold_probabilities(pairs["hypothesis"].to_pylist(), targets["labels"]))
        targets["bias"] = bias.astype(np.float32)
    if (reached := steps * options.batch_size) >= len(pairs):
        return pairs, targets
    rows = np.sort(np.random.default_rng(options.seed).choice(len(pairs), reached, replace=False))
    return pairs.take(rows), {name: values[rows] for name, values in targets.items()}


def _scores(model: Any, *, split: Dataset, tokenizer: Any, dtype: torch.dtype) -> dict[str, Any]:
    rows = split[:]
    probabilities = Classifier(model, tokenizer, dtype).probabilities(rows["premise"], rows["hypothesis"])
    return asdict(score(rows["label"], probabilities))
