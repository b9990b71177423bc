"""Cross-entropy, and the two debiasing losses of Karimi Mahabadi et al. (2020), https://arxiv.org/abs/1909.06321."""

from torch import Tensor
from torch.nn.functional import cross_entropy

from snli_augmented.training.options import TrainOptions

_SMALLEST_PROBABILITY = 1e-6


def row_losses(logits: Tensor, labels: Tensor, bias: Tensor | None, options: TrainOptions) -> Tensor:
    """`bias` holds a hypothesis-only model's probabilities. Rows that it already gets right teach less."""
    if bias is None:
        return cross_entropy(logits, labels, reduction="none")
    if options.loss == "product_of_experts":
        return cross_entropy(logits + bias.clamp(min=_SMALLEST_PROBABILITY).log(), labels, reduction="none")
    weights = (1 - bias.gather(1, labels[:, None])[:, 0]) ** options.focal_gamma
    return weights * cross_entropy(logits, labels, reduction="none")
