"""The train stage: one result for each arm and seed. It needs no parser, no fastText and no network."""

import multiprocessing
import re
import shutil
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch
from datasets import DatasetDict
from transformers.utils import CONFIG_NAME, cached_file

from snli_augmented.building.workers import end_with_parent
from snli_augmented.corpus.fingerprint import hash_parts
from snli_augmented.errors import InputError
from snli_augmented.models.names import public_name
from snli_augmented.training.encoder import folder_digest
from snli_augmented.training.evaluation import EvaluationSets, evaluate_model
from snli_augmented.training.finetune import finetune
from snli_augmented.training.options import INCIDENTAL, TrainOptions
from snli_augmented.training.prediction import Classifier
from snli_augmented.training.reproduction_folder import RESULTS, SETS, SUITE, VALIDATION, Folder, Record
from snli_augmented.training.reproduction_plan import Arm, Training, default_steps

# Apart, so that a command that drops its weights never touches those that another kept.
MODELS, WORK = "models", "work"


@dataclass(frozen=True)
class Run:
    """One arm and seed. `name` is the place of its result and its model; `training` is what all runs share."""

    arm: Arm
    options: TrainOptions
    name: str
    training: Record


def plan_runs(folder: Folder, training: Training, arms: Sequence[Arm], seeds: Sequence[int]) -> list[Run]:
    """Return the runs seed by seed, so that a stopped stage has compared all arms."""
    if missing := [arm.data for arm in arms if arm.data not in folder.prepared_data()]:
        raise InputError(f"{folder.path} has no data for {missing[0]}. Run `--stage prepare` with that arm first.")
    steps = default_steps(folder.read("data/original")["rows"]) if training.steps is None else training.steps
    options = TrainOptions(model=training.model, learning_rate=training.learning_rate, max_steps=steps)
    ignored = (*INCIDENTAL, "model", "seed", "loss", "epochs", "max_steps")
    shared = {name: value for name, value in asdict(options).items() if name not in ignored}
    shared |= {"model": public_name(training.model), "revision": _revision(training.model), "steps": steps}
    model = re.sub(r"[^A-Za-z0-9_-]+", "-", shared["model"].rpartition("/")[2]).strip("-")
    comparison = f"{model}-{hash_parts(sorted(shared.items()))[:12]}"
    return [
        Run(arm, replace(options, seed=seed, loss=arm.loss), f"{comparison}/{folder.run_name(arm, seed)}", shared)
        for seed in dict.fromkeys(seeds)
        for arm in dict.fromkeys(arms)
    ]


def is_finished(folder: Folder, run: Run) -> bool:
    return folder.has(f"{RESULTS}/{run.name}")


def train_all(folder: Folder, runs: Sequence[Run], *, jobs: int = 1, keep_weights: bool = False) -> Iterator[Record]:
    """Yield each run's result as it ends. With several `jobs`, subprocesses share the device and the cores."""
    if jobs == 1:
        yield from (train_one(folder, run, keep_weights) for run in runs)
        return
    threads = max(1, torch.get_num_threads() // jobs)
    # CUDA does not survive a fork.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker, (threads,))
    try:
        for done in as_completed([pool.submit(train_one, folder, run, keep_weights) for run in runs]):
            yield done.result()
    finally:
        pool.shutdown(cancel_futures=True)


def train_one(folder: Folder, run: Run, keep_weights: bool) -> Record:
    """Train from the run's last checkpoint, if it has one, then evaluate."""
    result, output = f"{RESULTS}/{run.name}", folder.path / (MODELS if keep_weights else WORK) / run.name
    with folder.lock(result):
        if not is_finished(folder, run):
            splits = DatasetDict(train=folder.read_train(run.arm.data), validation=folder.read_rows(VALIDATION))
            metrics = finetune(splits, run.options, output, name=f"{folder.experiment()['source']}, {run.arm.data}")
            evaluation = evaluate_model(Classifier.load(output), _read_sets(folder))
            about = {"arm": run.arm.name, "seed": run.options.seed, "training": run.training}
            folder.write(result, about | {"finetune": metrics, "evaluation": asdict(evaluation)})
            if not keep_weights:
                shutil.rmtree(output)
    return folder.read(result)


def _start_worker(threads: int) -> None:
    """Take a share of the cores, and end with the command: a worker left to itself would start the next run."""
    torch.set_num_threads(threads)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    end_with_parent()


def _read_sets(folder: Folder) -> EvaluationSets:
    record = folder.read(SETS)
    sets = {name: folder.read_rows(f"{SETS}/{name}") for name in record["sets"]}
    return EvaluationSets(sets, folder.read_rows(SUITE) if record["suite"] else None)


def _revision(model: str) -> str:
    """A Hub model's commit, or a digest of a folder's files, which stays the same when the folder is moved."""
    try:
        folder = Path(cached_file(model, CONFIG_NAME) or "").parent
    except (OSError, ValueError) as error:
        raise InputError(
            f"Could not find the model {model!r}. Check its name and the network, or give `--model` a folder that "
            f"holds it. ({str(error).splitlines()[0]})"
        ) from error
    return folder_digest(model) or folder.name
