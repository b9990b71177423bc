"""What the benchmarks share: loading a model, timing contenders side by side, and the table."""

import argparse
import os
import time
from collections.abc import Callable, Sequence
from statistics import median
from typing import Any

import torch
from transformers import AutoConfig, AutoTokenizer

from snli_augmented.models.inference import best_device, load_pretrained


def add_model_options(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument("--model", default=default)
    parser.add_argument("--random-weights", action="store_true", help="read only the model's config and tokenizer")


def load_model(name: str, model_class: Any, random_weights: bool) -> tuple[Any, Any]:
    if random_weights:
        return model_class.from_config(AutoConfig.from_pretrained(name)).eval(), AutoTokenizer.from_pretrained(name)
    return load_pretrained(name, model_class)


def race(contenders: dict[str, tuple[Callable[[Any], Any], Sequence[Any]]], rounds: int = 3) -> dict[str, float]:
    """Each contender's median items per second. They take turns, after a warm-up on a few items."""
    rates: dict[str, list[float]] = {name: [] for name in contenders}
    for run, items in contenders.values():
        run(items[:64])
    for _ in range(rounds):
        for name, (run, items) in contenders.items():
            start = time.perf_counter()
            run(items)
            rates[name].append(len(items) / (time.perf_counter() - start))
    return {name: median(each) for name, each in rates.items()}


def report(rates: dict[str, float], unit: str) -> None:
    """Print each rate, and its ratio to the first."""
    hardware = torch.cuda.get_device_name() if best_device().type == "cuda" else f"{os.cpu_count()} CPU cores"
    print(f"{hardware}, torch {torch.__version__}")
    baseline = next(iter(rates.values()))
    for name, rate in rates.items():
        print(f"{name:<36}{rate:>10,.1f} {unit}/s{rate / baseline:>8.2f}x")
