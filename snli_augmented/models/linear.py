"""Faster linear layers for x86 CPUs, in bfloat16 or in 8-bit integers, through oneDNN."""

from collections.abc import Callable
from typing import Any

import torch

# Rounding ruins some models without any error, so only these, measured against float32, get it by default.
INT8_MODELS = {
    "cross-encoder/nli-deberta-v3-xsmall",
    "distilbert/distilroberta-base",
    "sentence-transformers/all-MiniLM-L6-v2",
}
_SAMPLE = (
    "A man in a red shirt is riding his bike down a busy street. Two dogs play in the snow, while a child watches.",
    "Nobody is sleeping. Well, I don't know why the committee rejected it in 1998!",
)
# Without VNNI, a CPU adds two products in 16 bits and saturates. 2 * 255 * 64 just fits.
_LARGEST_WEIGHT = 64
_USUAL_TOKENS = 1024


def has_x86_kernels() -> bool:
    return torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in {"AVX2", "AVX512"}


def pack(model: Any) -> None:
    """Lay a BERT-like encoder's weights out for oneDNN once, and not for each batch."""
    _replace_linears(model, PackedLinear)
    if model.config.hidden_act == "gelu":
        for layer in model.base_model.encoder.layer:
            layer.intermediate.dense.activation = "gelu"
            layer.intermediate.intermediate_act_fn = torch.nn.Identity()


def quantise(model: Any, tokenizer: Any) -> None:
    """Compute the encoder's linear layers in int8, scaled to suit a fixed text. The head stays in float32."""
    _replace_linears(model, Int8Linear)
    with torch.inference_mode():
        model.base_model(**tokenizer(*_SAMPLE, return_tensors="pt"))


def _replace_linears(model: Any, replacement: Callable[[torch.nn.Linear], torch.nn.Module]) -> None:
    for name, module in list(model.base_model.named_modules()):
        if isinstance(module, torch.nn.Linear) and ".layer." in name:
            model.base_model.set_submodule(name, replacement(module))


class PackedLinear(torch.nn.Module):
    """A linear layer that adds its bias and applies its activation in the same pass."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), _USUAL_TOKENS)
        self._bias = linear.bias
        self.activation = "none"

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return torch.ops.mkldnn._linear_pointwise(states, self._weight, self._bias, self.activation, [], "none")


class Int8Linear(torch.nn.Module):
    """A linear layer with one scale for each token and one for each output.

    Its first input shows which channels run large. Half of their excess is moved into the weights, as in SmoothQuant
    (https://arxiv.org/abs/2211.10438), so that they do not round the other channels to nothing.
    """

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self._weight = linear.weight.detach()
        self._bias = torch.zeros(linear.out_features) if linear.bias is None else linear.bias.detach()

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        if not self._weight.is_mkldnn:
            self._round_weights(states.abs().flatten(0, -2).amax(dim=0))
        states = states * self._smoothing
        steps = torch.maximum(states.amax(-1, keepdim=True), -states.amin(-1, keepdim=True)).clamp_min_(1e-9) / 127
        # Unsigned, because oneDNN is thousands of times slower on signed inputs with packed weights.
        rounded = states.div_(steps).add_(128.5).to(torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, 128, self._weight, self._steps, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self._bias, products, steps, out=products)

    def _round_weights(self, peaks: torch.Tensor) -> None:
        self._smoothing = (self._weight.abs().amax(dim=0).clamp_min(1e-4) / peaks.clamp_min(1e-2)).sqrt()
        weight = self._weight / self._smoothing
        self._steps = weight.abs().amax(dim=1).clamp_min(1e-9) / _LARGEST_WEIGHT
        self._zeros = torch.zeros(len(weight), dtype=torch.int64)
        self._weight = torch.ops.onednn.qlinear_prepack((weight / self._steps[:, None]).round().to(torch.int8), None)
