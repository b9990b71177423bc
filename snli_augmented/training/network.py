"""A sequence classifier as the trainer and the predictor run it: packed where possible, and in mixed precision."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from snli_augmented.corpus.label_names import label_id
from snli_augmented.errors import InputError
from snli_augmented.labels import LABELS
from snli_augmented.training.packing import can_pack, pack, packed_logits
from snli_augmented.training.tokens import Tokens

Batch = dict[str, Tensor]


def label_outputs(config: Any) -> list[int] | None:
    """The model's output for each of `LABELS`, or None unless it has just those three by name."""
    outputs = {label_id(str(name)): int(output) for output, name in config.id2label.items()}
    if len(config.id2label) != len(LABELS) or set(outputs) != set(range(len(LABELS))):
        return None
    return [outputs[label] for label in range(len(LABELS))]


class Network(nn.Module):
    """Gives logits in the order of `LABELS`."""

    outputs: Tensor
    words: Tensor
    word_rows: Tensor

    def __init__(self, model: Any, dtype: torch.dtype) -> None:
        super().__init__()
        if (outputs := label_outputs(model.config)) is None:
            raise InputError(
                f"The model {model.name_or_path!r} must name its labels {', '.join(LABELS)}, in any order, but has "
                f"{', '.join(map(str, model.config.id2label.values()))}. Their meaning is never guessed: if it is an "
                "NLI model, set `id2label` in its config.json."
            )
        self.model, self.dtype = model, dtype
        self.packs = can_pack(model.config)
        self.table: nn.Parameter | None = None
        self.register_buffer("outputs", torch.tensor(outputs, device=model.device), persistent=False)

    def autocast(self) -> torch.autocast:
        """The context in which the model computes."""
        return torch.autocast(self.outputs.device.type, self.dtype, enabled=self.dtype != torch.float32)

    def batch(self, tokens: Tokens, rows: np.ndarray, **extra: np.ndarray) -> Batch:
        """Put `rows` and any further arrays on the model's device, without waiting for it."""
        device = self.outputs.device
        arrays = pack(tokens, rows, device) if self.packs else self._pad(tokens, rows)
        batch = {}
        for name, array in (arrays | extra).items():
            tensor = torch.from_numpy(array.astype(np.int64) if array.dtype.kind == "i" else array)
            batch[name] = (tensor.pin_memory() if device.type == "cuda" else tensor).to(
                device, non_blocking=device.type == "cuda"
            )
        return batch

    def forward(self, batch: Batch) -> Tensor:
        with self.autocast():
            if not self.packs:
                names = {"input_ids", "attention_mask", "token_type_ids"} & batch.keys()
                logits = self.model(**{name: batch[name] for name in names}).logits
            elif self.table is None:
                logits = packed_logits(self.model, self.model.get_input_embeddings()(batch["input_ids"]), batch)
            else:
                words = nn.functional.embedding(self.word_rows[batch["input_ids"]], self.table)
                logits = packed_logits(self.model, words, batch)
        return logits.float().index_select(1, self.outputs)

    def train_only_words_of(self, tokens: Tokens) -> None:
        """Spare the optimiser the embeddings of words that never occur. `write_back` completes the model again."""
        if self.packs:
            weight = self.model.get_input_embeddings().weight.requires_grad_(False)
            occurs = np.zeros(len(weight), dtype=bool)
            occurs[tokens.ids] = True
            self.register_buffer("words", torch.from_numpy(np.flatnonzero(occurs)), persistent=False)
            self.register_buffer("word_rows", torch.from_numpy(occurs.cumsum() - 1), persistent=False)
            self.table = nn.Parameter(weight[self.words])

    @torch.no_grad()
    def write_back(self, decay: float) -> None:
        """Update the model's own embeddings. All that AdamW does to a row with no gradient is to apply `decay`."""
        if self.table is not None:
            self.model.get_input_embeddings().weight.mul_(decay).index_copy_(0, self.words, self.table)

    def _pad(self, tokens: Tokens, rows: np.ndarray) -> dict[str, np.ndarray]:
        positions = np.arange(tokens.lengths[rows].max())
        mask = positions < tokens.lengths[rows, None]
        source = tokens.starts[rows, None] + positions * mask
        arrays = {
            "input_ids": np.where(mask, tokens.ids[source], self.model.config.pad_token_id or 0),
            "attention_mask": mask.astype(np.int64),
        }
        return arrays if tokens.segments is None else arrays | {"token_type_ids": tokens.segments[source]}
