"""Tokenised rows in flat arrays, at five bytes a token."""

from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
from transformers import PreTrainedConfig

from snli_augmented.training.options import INPUTS

INPUTS_KEY = "nli_inputs"
"""The entry of a model's config that says which sentences it reads."""

_CHUNK_ROWS = 4096


@dataclass(frozen=True)
class Tokens:
    """Row `i` is `ids[starts[i] : starts[i] + lengths[i]]`. `segments` is None for a model that takes none."""

    ids: np.ndarray
    segments: np.ndarray | None
    starts: np.ndarray
    lengths: np.ndarray


def tokenize(pairs: pa.Table, tokenizer: Any, config: PreTrainedConfig) -> Tokens:
    """Encode the sentences that the model reads, cut to its longest input. `[SEP]` in a sentence stays text."""
    columns = INPUTS[getattr(config, INPUTS_KEY, "pair")]
    longest = tokenizer.model_max_length
    if longest > (positions := getattr(config, "max_position_embeddings", 512)):
        longest = positions - 2  # RoBERTa and its kin keep two positions for themselves.
    ids, segments, lengths = [], [], []
    for start in range(0, len(pairs), _CHUNK_ROWS):
        texts = [pairs[column].slice(start, _CHUNK_ROWS).to_pylist() for column in columns]
        encoded = tokenizer(
            *texts, truncation=True, max_length=longest, split_special_tokens=True, return_attention_mask=False
        )
        ids.append(np.fromiter(chain.from_iterable(encoded["input_ids"]), np.int32))
        lengths.append(np.fromiter(map(len, encoded["input_ids"]), np.int64))
        if "token_type_ids" in encoded and getattr(config, "type_vocab_size", 0) > 1:
            segments.append(np.fromiter(chain.from_iterable(encoded["token_type_ids"]), np.int8))
    counts = np.concatenate(lengths)
    return Tokens(np.concatenate(ids), np.concatenate(segments) if segments else None, counts.cumsum() - counts, counts)
