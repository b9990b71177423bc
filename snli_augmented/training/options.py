"""The settings of a training run. The defaults are the thesis's."""

import math
from dataclasses import dataclass

from snli_augmented.errors import InputError

INPUTS = {"pair": ("premise", "hypothesis"), "hypothesis": ("hypothesis",), "premise": ("premise",)}
LOSSES = ("cross_entropy", "product_of_experts", "focal")
PRECISIONS = ("auto", "bf16", "fp32")

# These do not change what is computed, so a run may resume with other values.
INCIDENTAL = ("cuda_graphs", "checkpoint_seconds", "log_with")


@dataclass(frozen=True, kw_only=True)
class TrainOptions:
    """`batch_size` is the rows of one optimiser step, over all processes and all accumulated passes.

    `max_steps` takes the place of `epochs`, and goes through the rows as often as it needs to.
    """

    model: str = "distilbert/distilbert-base-uncased"
    learning_rate: float = 2e-5
    batch_size: int = 32
    weight_decay: float = 0.01
    epochs: float = 1
    max_steps: int | None = None
    warmup_steps: int = 0
    eval_steps: int = 5000
    seed: int = 0
    inputs: str = "pair"
    loss: str = "cross_entropy"
    focal_gamma: float = 2.0
    gradient_accumulation_steps: int = 1
    precision: str = "auto"
    cuda_graphs: bool = True
    checkpoint_seconds: float = 300
    log_with: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name, choices in (("inputs", tuple(INPUTS)), ("loss", LOSSES), ("precision", PRECISIONS)):
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"`{name}` must be one of {', '.join(choices)}; got {value!r}.")
        for name in ("learning_rate", "batch_size", "epochs", "max_steps", "eval_steps", "gradient_accumulation_steps"):
            if (value := getattr(self, name)) is not None and not 0 < value < math.inf:
                raise InputError(f"`{name}` must be a number above 0; got {value!r}.")
        for name in ("weight_decay", "warmup_steps", "seed", "focal_gamma", "checkpoint_seconds"):
            if not 0 <= (value := getattr(self, name)) < math.inf:
                raise InputError(f"`{name}` must be a number, 0 or more; got {value!r}.")

    def steps(self, rows: int) -> int:
        """The length of a run on that many training rows."""
        return self.max_steps or math.ceil(self.epochs * rows / self.batch_size)

    def rate(self, step: int, steps: int) -> float:
        """The learning rate after `step` of `steps`: a straight rise through the warm-up, then a straight fall."""
        if step < self.warmup_steps:
            return self.learning_rate * step / self.warmup_steps
        return self.learning_rate * (steps - step) / max(1, steps - self.warmup_steps)
