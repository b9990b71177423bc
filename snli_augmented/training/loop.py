"""Train to the last step, with validation, checkpoints and progress on the way."""

import math
import time
from collections.abc import Callable
from typing import Any

import torch
from tqdm.auto import tqdm

from snli_augmented.building.processes import on_main
from snli_augmented.errors import InputError
from snli_augmented.training.learner import Learner
from snli_augmented.training.run_folder import RunFolder

# Reading the loss makes the host wait for the device.
LOG_STEPS = 50


def train(learner: Learner, validate: Callable[[Any], dict[str, Any]] | None, folder: RunFolder) -> dict[str, Any]:
    """Leave the best weights in the learner's model, and return the record of the run."""
    accelerator, options = learner.accelerator, learner.options
    record: dict[str, Any] = {"best_step": learner.steps, "history": [], "train_seconds": 0.0}
    best, loss_sum = None, torch.zeros((), device=accelerator.device)
    if checkpoint := on_main(folder.load_checkpoint):
        learner.load_state_dict(checkpoint["learner"])
        record, best = checkpoint["record"], checkpoint["best"]
    del checkpoint

    bar = tqdm(
        total=learner.steps, initial=learner.step, unit="step", mininterval=1, disable=not accelerator.is_main_process
    )
    saved_at = timed_to = time.monotonic()
    with bar:
        while learner.step < learner.steps:
            loss_sum += learner.advance()
            bar.update()
            step = learner.step
            evaluates = step % options.eval_steps == 0 or step == learner.steps
            if step % LOG_STEPS and not evaluates:
                continue

            since = record["history"][-1]["step"] if record["history"] else 0
            entry = {"step": step, "loss": accelerator.reduce(loss_sum, "sum").item() / (step - since)}
            loss_sum.zero_()
            record["train_seconds"] += time.monotonic() - timed_to
            if not math.isfinite(entry["loss"]):
                raise InputError(f"The loss is {entry['loss']} by step {step}. Lower the learning rate.")
            if evaluates and validate:
                scores = validate(learner.current_model())
                learner.network.train()
                entry["validation_accuracy"] = scores["accuracy"]
                if best is None or scores["accuracy"] > record["validation"]["accuracy"]:
                    record |= {"best_step": step, "validation": scores}
                    weights = learner.network.model.state_dict()
                    best = {name: weight.to("cpu", copy=True) for name, weight in weights.items()}
            record["history"].append(entry)
            figures = {name: value for name, value in entry.items() if name != "step"}
            accelerator.log(figures, step=step)
            bar.set_postfix(figures, refresh=evaluates)
            if accelerator.is_main_process and (evaluates or time.monotonic() - saved_at >= options.checkpoint_seconds):
                folder.save_checkpoint({"learner": learner.state_dict(), "record": record, "best": best})
                saved_at = time.monotonic()
            timed_to = time.monotonic()

    model = learner.current_model()
    if best is not None:
        model.load_state_dict(best)
    return record
