"""Fine-tune beside transformers.Trainer: the same first weights, rows and settings, and each one's accuracy after.

Each time covers copying the model, tokenising and training, and neither validation nor checkpoints.
"""

import argparse
import tempfile
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState
from datasets import Dataset, disable_progress_bars
from timing import add_model_options, load_model, race, report
from transformers import AutoModel, PrinterCallback, Trainer, TrainingArguments

from snli_augmented.building.configs import SNLI
from snli_augmented.corpus.source import load_corpus
from snli_augmented.models.inference import best_device
from snli_augmented.training.encoder import with_new_head
from snli_augmented.training.learner import Learner
from snli_augmented.training.options import TrainOptions
from snli_augmented.training.prediction import Classifier
from snli_augmented.training.tokens import tokenize


def with_trainer(model: Any, tokenizer: Any, rows: Dataset, options: TrainOptions, *, bf16: bool) -> Any:
    encoded = rows.map(
        lambda batch: tokenizer(batch["premise"], batch["hypothesis"], truncation=True),
        batched=True,
        keep_in_memory=True,
        load_from_cache_file=False,
    )
    with tempfile.TemporaryDirectory() as folder:
        arguments = TrainingArguments(
            folder,
            per_device_train_batch_size=options.batch_size,
            learning_rate=options.learning_rate,
            weight_decay=options.weight_decay,
            num_train_epochs=1,
            seed=options.seed,
            bf16=bf16,
            use_cpu=best_device().type == "cpu",
            save_strategy="no",
            disable_tqdm=True,
        )
        trainer = Trainer(model, arguments, train_dataset=encoded, processing_class=tokenizer)
        trainer.remove_callback(PrinterCallback)
        trainer.train()
    return trainer.accelerator.unwrap_model(model, keep_fp32_wrapper=False)


def with_ours(model: Any, tokenizer: Any, rows: Dataset, options: TrainOptions, **changes: Any) -> Any:
    pairs, steps = rows.with_format("arrow")[:], options.steps(len(rows))
    tokens, targets = tokenize(pairs, tokenizer, model.config), {"labels": pairs["label"].to_numpy()}
    learner = Learner(Accelerator(), model, tokens, targets, replace(options, **changes), steps)
    for _ in range(steps):
        learner.advance()
    return learner.current_model()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_model_options(parser, TrainOptions.model)
    parser.add_argument("--dataset", default=SNLI)
    parser.add_argument("--rows", type=int, default=6400)
    parser.add_argument("--validation-rows", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--learning-rate", type=float, default=TrainOptions.learning_rate)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    disable_progress_bars()
    options = TrainOptions(learning_rate=args.learning_rate, seed=args.seed)
    splits = load_corpus(args.dataset).splits
    train = splits["train"].select_columns(["premise", "hypothesis", "label"])
    torch.manual_seed(args.seed)
    encoder, tokenizer = load_model(args.model, AutoModel, args.random_weights)
    first = with_new_head(encoder)
    trainers = {
        "Trainer, its defaults": partial(with_trainer, bf16=False),
        "Trainer, bf16": partial(with_trainer, bf16=True),
        "ours, fp32": partial(with_ours, precision="fp32"),
        "ours, its defaults": with_ours,
    }
    if best_device().type == "cuda":
        trainers["ours, no CUDA graphs"] = partial(with_ours, cuda_graphs=False)
    trained = {}

    def run(name: str, rows: Sequence[int]) -> None:
        AcceleratorState._reset_state(reset_partial_state=True)  # It would hand one's precision on to the next.
        trained[name] = trainers[name](deepcopy(first), tokenizer, train.select(rows, keep_in_memory=True), options)
        if torch.cuda.is_available():
            torch.cuda.synchronize()

    rows = np.random.default_rng(args.seed).permutation(len(train))[: args.rows].tolist()
    report(race({name: (partial(run, name), rows) for name in trainers}, args.rounds), "examples")
    validation = splits["validation"][: args.validation_rows]
    print(f"Accuracy on {len(validation['label']):,} validation rows, after {len(rows):,} training rows")
    for name, model in trained.items():
        probabilities = Classifier(model, tokenizer).probabilities(validation["premise"], validation["hypothesis"])
        print(f"{name:<36}{np.mean(probabilities.argmax(1) == validation['label']):>10.3f}")


if __name__ == "__main__":
    main()
