"""Sentence embeddings, for finding the premises nearest to a hypothesis."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, PreTrainedModel

from snli_augmented.models.inference import Runner, encode, load_pretrained


class Encoder:
    """The mean of the last states, scaled to length 1, as the sentence-transformers models expect."""

    def __init__(self, model: PreTrainedModel, tokenizer: Any, **where: Any) -> None:
        self.tokenizer = tokenizer
        self.runner = Runner(model, tokenizer, **where)

    @classmethod
    def load(cls, name: str, **where: Any) -> "Encoder":
        return cls(*load_pretrained(name, AutoModel), **where)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        sequences = encode(self.tokenizer, texts)["input_ids"]
        return self.runner.run(sequences, None, lambda states, _: torch.nn.functional.normalize(states))
