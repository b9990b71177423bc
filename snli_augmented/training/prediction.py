"""Label pairs with any NLI checkpoint."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import torch
from accelerate.utils import gather_object
from transformers import AutoModelForSequenceClassification

from snli_augmented.building.processes import process_state
from snli_augmented.errors import InputError
from snli_augmented.labels import LABELS
from snli_augmented.models.inference import TOKENS_PER_BATCH, best_dtype, load_pretrained
from snli_augmented.training.network import Network
from snli_augmented.training.tokens import INPUTS_KEY, tokenize


class Classifier:
    """An NLI model on this process's device. `inputs` says which sentences it reads."""

    def __init__(self, model: Any, tokenizer: Any, dtype: torch.dtype | None = None) -> None:
        device = process_state().device
        self.network = Network(model.to(device), dtype or best_dtype(device))
        self.tokenizer = tokenizer
        self.inputs: str = getattr(model.config, INPUTS_KEY, "pair")

    @classmethod
    def load(cls, name_or_folder: str | Path, dtype: torch.dtype | None = None) -> Self:
        """Load a checkpoint whose labels are named entailment, neutral and contradiction, in any order."""
        model, tokenizer = load_pretrained(str(name_or_folder), AutoModelForSequenceClassification)
        return cls(model, tokenizer, dtype)

    def probabilities(self, premises: Sequence[str], hypotheses: Sequence[str]) -> np.ndarray:
        """One row for each pair, in the order of `LABELS`.

        Under several processes, all call this with the same pairs. Each scores its share, and all get every row.
        """
        if len(premises) != len(hypotheses):
            raise InputError(f"Expected a premise for each of {len(hypotheses)} hypotheses, but got {len(premises)}.")
        state = process_state()
        mine = slice(state.process_index, None, state.num_processes)
        share = self._score(pa.table({"premise": list(premises)[mine], "hypothesis": list(hypotheses)[mine]}))
        result = np.empty((len(premises), len(LABELS)), dtype=np.float32)
        for process, part in enumerate(gather_object([share])):
            result[process :: state.num_processes] = part
        return result

    @torch.no_grad()
    def _score(self, pairs: pa.Table) -> np.ndarray:
        if not len(pairs):
            return np.empty((0, len(LABELS)), dtype=np.float32)
        network = self.network.eval()
        tokens = tokenize(pairs, self.tokenizer, network.model.config)
        batches = list(_by_length(tokens.lengths, TOKENS_PER_BATCH[network.outputs.device.type]))
        with network.autocast():  # Held open, so that weights are cast once and not for each batch.
            logits = torch.cat([network(network.batch(tokens, rows)) for rows in batches])
        return logits.softmax(1).cpu().numpy()[np.argsort(np.concatenate(batches))]


def _by_length(lengths: np.ndarray, tokens_per_batch: int) -> Iterator[np.ndarray]:
    rows = np.argsort(-lengths, kind="stable")
    while len(rows):
        batch, rows = np.split(rows, [max(1, tokens_per_batch // lengths[rows[0]])])
        yield batch
