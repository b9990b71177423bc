"""Run BERT, RoBERTa or DistilBERT on a batch's tokens laid end to end, with the model's own weights.

Only attention sees padding, so a batch of random rows costs little more than one sorted by length. Sorting would also
sort by label, since a premise's length follows the rule that wrote it.
"""

from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention import sdpa_kernel

from snli_augmented.models.inference import ATTENTION_KERNELS
from snli_augmented.training.tokens import Tokens

# Kernels are prepared for each shape, so sizes are rounded up: (tokens of a batch, tokens of its longest row).
_MULTIPLES = {"cpu": (16, 4), "cuda": (128, 32), "mps": (64, 16)}


class _Layer(NamedTuple):
    query: nn.Linear
    key: nn.Linear
    value: nn.Linear
    weights_dropout: nn.Dropout
    merge: nn.Linear
    first_norm: nn.LayerNorm
    widen: nn.Linear
    activation: nn.Module
    narrow: nn.Linear
    last_dropout: nn.Dropout
    last_norm: nn.LayerNorm
    merge_dropout: nn.Dropout | None = None


_BERT_PARTS = attrgetter(
    *(f"attention.self.{name}" for name in ("query", "key", "value", "dropout")),
    *("attention.output.dense", "attention.output.LayerNorm", "intermediate.dense", "intermediate.intermediate_act_fn"),
    *("output.dense", "output.dropout", "output.LayerNorm", "attention.output.dropout"),
)
_DISTILBERT_PARTS = attrgetter(
    *(f"attention.{name}" for name in ("q_lin", "k_lin", "v_lin", "dropout", "out_lin")),
    *("sa_layer_norm", "ffn.lin1", "ffn.activation", "ffn.lin2", "ffn.dropout", "output_layer_norm"),
)


def can_pack(config: Any) -> bool:
    """Whether `packed_logits` knows this architecture."""
    known = config.model_type in {"bert", "distilbert", "roberta", "xlm-roberta"}
    return known and not getattr(config, "is_decoder", False)


def pack(tokens: Tokens, rows: np.ndarray, device: torch.device) -> dict[str, np.ndarray]:
    """Lay out `rows`. `slots` finds the token of each cell of the padded grid, and `cells` the cell of each token."""
    lengths = tokens.lengths[rows]
    token_multiple, width_multiple = _MULTIPLES[device.type]
    width = lengths.max() + -lengths.max() % width_multiple
    mask = np.arange(width) < lengths[:, None]
    # The tokens that round the batch up repeat its first one. No slot leads to them, so they count for nothing.
    cells = np.pad(np.flatnonzero(mask), (0, -lengths.sum() % token_multiple))
    row, positions = np.divmod(cells, width)
    source = tokens.starts[rows][row] + positions
    return {
        "input_ids": tokens.ids[source],
        "token_type_ids": np.zeros_like(source) if tokens.segments is None else tokens.segments[source],
        "positions": positions,
        "cells": cells,
        "slots": mask.cumsum().reshape(mask.shape) - 1,
        "mask": mask,
    }


def packed_logits(model: Any, words: Tensor, batch: dict[str, Tensor]) -> Tensor:
    """What the model's own forward pass gives, from the word embeddings of a packed batch."""
    kind, base = model.config.model_type, model.base_model
    embeddings = base.embeddings
    first_position = embeddings.padding_idx + 1 if kind.endswith("roberta") else 0
    states = words + embeddings.position_embeddings(batch["positions"] + first_position)
    if kind == "distilbert":
        layers = [_Layer(*_DISTILBERT_PARTS(layer)) for layer in base.transformer.layer]
    else:
        layers = [_Layer(*_BERT_PARTS(layer)) for layer in base.encoder.layer]
        states = states + embeddings.token_type_embeddings(batch["token_type_ids"])
    states = _drop(embeddings.LayerNorm(states), embeddings.dropout)

    heads = model.config.num_attention_heads
    for layer in layers[:-1]:
        query, key, value = _project(states, (layer.query, layer.key, layer.value), batch["slots"], heads)
        attended = _attend(query, key, value, batch["mask"], layer.weights_dropout)
        states = _feed_forward(layer, states, attended.index_select(0, batch["cells"]))

    # The head reads each row's first token, so the last layer needs only keys and values of the others.
    last, firsts = layers[-1], states.index_select(0, batch["slots"][:, 0])
    key, value = _project(states, (last.key, last.value), batch["slots"], heads)
    query = last.query(firsts).view(len(firsts), heads, 1, -1)
    firsts = _feed_forward(last, firsts, _attend(query, key, value, batch["mask"], last.weights_dropout))
    if kind == "distilbert":
        return model.classifier(model.dropout(model.pre_classifier(firsts).relu()))
    return model.classifier(model.dropout(base.pooler(firsts[:, None])) if kind == "bert" else firsts[:, None])


def _project(states: Tensor, linears: tuple[nn.Linear, ...], slots: Tensor, heads: int) -> tuple[Tensor, ...]:
    """Each linear's output as (row, head, position, feature)."""
    weight, bias = torch.cat([each.weight for each in linears]), torch.cat([each.bias for each in linears])
    grid = functional.linear(states, weight, bias).index_select(0, slots.flatten())
    return tuple(each.transpose(1, 2) for each in grid.view(*slots.shape, len(linears), heads, -1).unbind(2))


def _attend(query: Tensor, key: Tensor, value: Tensor, mask: Tensor, dropout: nn.Dropout) -> Tensor:
    mask = mask[:, None, None]
    if query.is_cpu and dropout.training:
        # With dropout, torch's CPU attention falls back on float32 and its slow random masks.
        scores = (query * query.shape[-1] ** -0.5) @ key.transpose(2, 3)
        attended = _drop((scores + mask.to(scores.dtype).log()).softmax(-1), dropout) @ value
    else:
        with sdpa_kernel(ATTENTION_KERNELS):
            attended = functional.scaled_dot_product_attention(query, key, value, mask, dropout.p * dropout.training)
    return attended.transpose(1, 2).flatten(2).flatten(0, 1)


def _feed_forward(layer: _Layer, states: Tensor, attended: Tensor) -> Tensor:
    states = layer.first_norm(states + _drop(layer.merge(attended), layer.merge_dropout))
    return layer.last_norm(states + _drop(layer.narrow(layer.activation(layer.widen(states))), layer.last_dropout))


def _drop(values: Tensor, dropout: nn.Dropout | None) -> Tensor:
    if dropout is None or not dropout.training or not dropout.p:
        return values
    if not values.is_cpu:
        return dropout(values)
    # The CPU's generator is serial and slow, so each of its 64-bit draws decides four values.
    draws = torch.empty((values.numel() + 3) // 4, dtype=torch.int64).random_(-(2**63), None)
    keep = draws.view(torch.int16)[: values.numel()].view(values.shape) >= round(dropout.p * 2**16) - 2**15
    return values * keep.view(torch.uint8).to(values.dtype) * (1 / (1 - dropout.p))
