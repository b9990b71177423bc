from dataclasses import replace

import numpy as np
import pytest
import torch
from accelerate import Accelerator
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import get_linear_schedule_with_warmup

from snli_augmented.corpus.source import load_corpus
from snli_augmented.errors import InputError
from snli_augmented.training.encoder import load_encoder
from snli_augmented.training.learner import Learner
from snli_augmented.training.losses import row_losses
from snli_augmented.training.options import TrainOptions
from snli_augmented.training.order import batch_rows
from snli_augmented.training.tokens import tokenize

STEPS = 4


def without_dropout(options):
    model, tokenizer = load_encoder(options)
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
    return model, tokenizer


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"gradient_accumulation_steps": 3},
        pytest.param({"cuda_graphs": False}, marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")),
    ],
)
def test_the_weights_are_those_of_a_plain_loop_over_the_whole_model(changes, cut_encoder):
    options = TrainOptions(
        model=cut_encoder, batch_size=8, learning_rate=1e-3, weight_decay=5, warmup_steps=1, precision="fp32"
    )
    pairs = load_corpus("demo").splits["train"].with_format("arrow")[:20]
    model, tokenizer = without_dropout(options)
    tokens, targets = tokenize(pairs, tokenizer, model.config), {"labels": pairs["label"].to_numpy()}
    learner = Learner(Accelerator(), model, tokens, targets, replace(options, **changes), STEPS)

    plain, _ = without_dropout(options)
    groups = [
        {"params": [each for name, each in plain.named_parameters() if exempt == ("bias" in name or "Norm" in name)]}
        for exempt in (False, True)
    ]
    groups[1]["weight_decay"] = 0
    optimizer = torch.optim.AdamW(groups, options.learning_rate, weight_decay=options.weight_decay)
    schedule = get_linear_schedule_with_warmup(optimizer, options.warmup_steps, STEPS)
    for step in range(STEPS):
        rows = pairs.take(batch_rows(step, 8, len(pairs), options.seed)).to_pydict()
        inputs = tokenizer(rows["premise"], rows["hypothesis"], padding=True, return_tensors="pt")
        loss = plain(**inputs, labels=torch.tensor(rows["label"])).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(plain.parameters(), 1)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        assert learner.advance().item() == pytest.approx(loss.item(), abs=1e-4)
        learner.current_model()
    assert len(learner.network.table) < 500
    # The gradient of a key's bias is only rounding error, which Adam scales up.
    weights = (
        {name: weight for name, weight in each.state_dict().items() if not name.endswith("key.bias")}
        for each in (learner.current_model().cpu(), plain)
    )
    torch.testing.assert_close(*weights, atol=1e-4, rtol=0)


@settings(derandomize=True, deadline=None)
@given(rows=st.integers(1, 60), size=st.integers(1, 40), seed=st.integers(0, 9))
def test_every_epoch_has_every_row_once(rows, size, seed):
    batches = [batch_rows(step, size, rows, seed) for step in range(-(-3 * rows // size))]
    assert {len(batch) for batch in batches} == {size}
    epochs = np.concatenate(batches)[: 3 * rows].reshape(3, rows)
    assert (np.sort(epochs) == np.arange(rows)).all()
    assert rows < 10 or (epochs[0] != epochs[1]).any()


def test_the_debiasing_losses_follow_their_formulas():
    own, bias = torch.tensor([[0.5, 0.25, 0.25]]), torch.tensor([[0.8, 0.2, 0.0]])
    losses = {
        name: row_losses(own.log(), torch.tensor([0]), bias, TrainOptions(loss=name)).item()
        for name in ("product_of_experts", "focal")
    }
    expected = {"product_of_experts": -np.log(0.4 / 0.45), "focal": -(0.2**2) * np.log(0.5)}
    assert losses == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    "bad", [{"batch_size": 0}, {"learning_rate": float("nan")}, {"max_steps": 0}, {"seed": -1}, {"inputs": "both"}]
)
def test_bad_options_are_refused_by_name(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        TrainOptions(**bad)
