"""One optimiser step after another, on any number of processes."""

from contextlib import nullcontext
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator, DistributedType
from torch import Tensor

from snli_augmented.errors import InputError
from snli_augmented.models.inference import best_dtype
from snli_augmented.training.graphs import GraphedBackward
from snli_augmented.training.losses import row_losses
from snli_augmented.training.network import Batch, Network
from snli_augmented.training.options import TrainOptions
from snli_augmented.training.order import batch_rows, derived_seed
from snli_augmented.training.tokens import Tokens

MAX_GRADIENT_NORM = 1.0

_SHARDED = (DistributedType.FSDP, DistributedType.DEEPSPEED, DistributedType.MEGATRON_LM)


def check_launch(accelerator: Accelerator, options: TrainOptions) -> None:
    """Refuse a launch that cannot run these options."""
    if accelerator.distributed_type in _SHARDED:
        raise InputError(f"{accelerator.distributed_type.value} is not supported. Launch with plain data parallelism.")
    if options.batch_size < (parts := accelerator.num_processes * options.gradient_accumulation_steps):
        raise InputError(
            f"A batch of {options.batch_size} cannot be shared among {parts} passes (processes times accumulation "
            "steps). `batch_size` counts the rows of all of them: raise it."
        )


def choose_dtype(accelerator: Accelerator, options: TrainOptions) -> torch.dtype:
    """The precision asked for in the options, or else of the launcher, or else the hardware's best."""
    name = accelerator.mixed_precision if options.precision == "auto" else options.precision
    dtypes = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
    return dtypes.get(name) or best_dtype(accelerator.device)


class Learner:
    """AdamW with a linear schedule and clipping, as `transformers.Trainer` has them. No step waits for the device."""

    def __init__(
        self,
        accelerator: Accelerator,
        model: Any,
        tokens: Tokens,
        targets: dict[str, np.ndarray],
        options: TrainOptions,
        steps: int,
    ) -> None:
        """`targets` holds each row's `labels`, and its `bias` if the loss needs one."""
        self.accelerator, self.options, self.steps = accelerator, options, steps
        self.tokens, self.targets = tokens, targets
        self.step = 0
        self.network = Network(model, choose_dtype(accelerator, options))
        self.network.train_only_words_of(tokens)
        self.network.to(accelerator.device).train()
        self._weights = [weight for weight in self.network.parameters() if weight.requires_grad]
        groups: list[dict[str, Any]] = [
            {"params": [weight for weight in self._weights if weight.ndim > 1], "weight_decay": options.weight_decay},
            {"params": [weight for weight in self._weights if weight.ndim == 1], "weight_decay": 0.0},
        ]
        self._prepared, self._optimizer = accelerator.prepare(self.network, torch.optim.AdamW(groups, fused=True))
        self._decay_owed = 1.0
        one_gpu = accelerator.device.type == "cuda" and accelerator.num_processes == 1
        graphed = options.cuda_graphs and one_gpu and self.network.packs and not accelerator.scaler
        self._graphs = GraphedBackward(self._loss, list(self._weights)) if graphed else None

    def advance(self) -> Tensor:
        """Take the next step, and return this process's part of the batch's mean loss."""
        accelerator, options = self.accelerator, self.options
        rows = batch_rows(self.step, options.batch_size, len(self.tokens.lengths), options.seed)
        mine = rows[accelerator.process_index :: accelerator.num_processes]
        # Passes of like length pad less, and their sum is the same.
        mine = mine[np.argsort(self.tokens.lengths[mine], kind="stable")]
        losses = []
        for number, part in enumerate(np.array_split(mine, options.gradient_accumulation_steps), 1):
            batch = self.network.batch(self.tokens, part, **{name: each[part] for name, each in self.targets.items()})
            # Dropout follows from the step, so a checkpoint needs no generator's state.
            torch.manual_seed(derived_seed(options.seed, self.step, accelerator.process_index, number))
            is_last = number == options.gradient_accumulation_steps
            with nullcontext() if is_last else accelerator.no_sync(self._prepared):
                losses.append((self._graphs or self._backward)(batch))

        rate = options.rate(self.step, self.steps)
        for group in self._optimizer.param_groups:
            group["lr"] = rate
        accelerator.clip_grad_norm_(self._weights, MAX_GRADIENT_NORM)
        self._optimizer.step()
        self._optimizer.zero_grad(set_to_none=self._graphs is None)
        self._decay_owed *= 1 - rate * options.weight_decay
        self.step += 1
        return sum(losses[1:], losses[0])

    def current_model(self) -> Any:
        """The standard model, with every weight up to date."""
        self.network.write_back(self._decay_owed)
        self._decay_owed = 1.0
        return self.network.model

    def state_dict(self) -> dict[str, Any]:
        """All that a resumed run needs. It is the same in every process."""
        scaler = self.accelerator.scaler
        return {
            "step": self.step,
            "decay_owed": self._decay_owed,
            "network": self.network.state_dict(),
            "optimizer": self._optimizer.state_dict(),
            "scaler": scaler.state_dict() if scaler else None,
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Continue from `state_dict`."""
        self.step, self._decay_owed = state["step"], state["decay_owed"]
        self.network.load_state_dict(state["network"])
        self._optimizer.load_state_dict(state["optimizer"])
        if self.accelerator.scaler and state["scaler"]:
            self.accelerator.scaler.load_state_dict(state["scaler"])

    def _loss(self, batch: Batch) -> Tensor:
        losses = row_losses(self._prepared(batch), batch["labels"], batch.get("bias"), self.options)
        return losses.sum() / self.options.batch_size

    def _backward(self, batch: Batch) -> Tensor:
        loss = self._loss(batch)
        # Processes average their gradients, and accelerate divides by its own count of accumulation steps.
        self.accelerator.backward(
            loss * (self.accelerator.num_processes * self.accelerator.gradient_accumulation_steps)
        )
        return loss.detach()
