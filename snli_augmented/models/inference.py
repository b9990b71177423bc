"""Run a pretrained encoder over many short texts: the one place that chooses the device, precision and batches."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
import transformers
import xxhash
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers import AutoTokenizer, PreTrainedModel

from snli_augmented.errors import InputError
from snli_augmented.models.linear import INT8_MODELS, has_x86_kernels, pack, quantise

Inputs = dict[str, torch.Tensor]
Head = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]
"""From the states of the wanted tokens, and those tokens' numbers, to one result for each token."""

# On a CPU a batch's activations should stay in cache; on a GPU a batch should hide the cost of its launches.
TOKENS_PER_BATCH = {"cpu": 1024, "mps": 8192, "cuda": 65_536}
# oneDNN keeps 1,024 kernels by default. Batches seldom repeat a shape, so that costs a gigabyte and saves nothing.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")
# Not cuDNN, which compiles a kernel for every new shape.
ATTENTION_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


def best_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda", torch.cuda.current_device())
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def best_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware computes in it, float32 elsewhere."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        # oneDNN is asked too, because ONEDNN_MAX_CPU_ISA can hold it below what the CPU has.
        native = (
            device.type == "cpu"
            and torch.cpu._is_avx512_bf16_supported()
            and has_x86_kernels()
            and torch.ops.mkldnn._is_mkldnn_bf16_supported()
        )
    return torch.bfloat16 if native else torch.float32


def inference_dtype(name: str | None, device: torch.device) -> torch.dtype:
    """As `best_dtype`, but int8 in place of float32 where it is known to be faster and to agree with it."""
    dtype = best_dtype(device)
    suits_int8 = device.type == "cpu" and name in INT8_MODELS and has_x86_kernels()
    return torch.int8 if dtype == torch.float32 and suits_int8 else dtype


def load_pretrained(name: str, model_class: Any) -> tuple[PreTrainedModel, Any]:
    """Load a model and its tokenizer from the Hub or a folder."""
    verbosity, bars = transformers.logging.get_verbosity(), transformers.logging.is_progress_bar_enabled()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model, report = model_class.from_pretrained(name, dtype=torch.float32, output_loading_info=True)
        tokenizer = AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Could not load the model {name!r}. Check its name and the network, or give the path of a folder that "
            f"holds it. ({str(error).splitlines()[0]})"
        ) from error
    finally:
        transformers.logging.set_verbosity(verbosity)
        if bars:
            transformers.logging.enable_progress_bar()
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise InputError(f"The model {name!r} was trained for another task: it has no weights for {missing[0]}.")
    return model, tokenizer


def encode(tokenizer: Any, *columns: Sequence[str]) -> Any:
    """Tokenise texts, or pairs of them. A "[SEP]" or "</s>" in the text is read as plain characters."""
    return tokenizer(
        *map(list, columns), truncation=True, max_length=256, split_special_tokens=True, return_attention_mask=False
    )


def _revision(model: PreTrainedModel) -> str:
    """A digest of the weights. Unlike a Hub commit, it also tells two states of a local folder apart."""
    digest = xxhash.xxh3_64()
    for weights in model.parameters():
        digest.update(weights.detach().cpu().contiguous().numpy().data)
    return digest.hexdigest()


def _keep_near_positions(attention: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, Any]:
    """DeBERTa scores 512 relative positions, whatever the length. Give it only those that the batch can have."""
    middle = len(kwargs["rel_embeddings"]) // 2
    attention.pos_ebd_size = span = min(middle, args[0].shape[1])
    return args, kwargs | {"rel_embeddings": kwargs["rel_embeddings"][middle - span : middle + span]}


class Runner:
    """Batches sequences of equal length, so that no padding is computed and no attention mask is needed."""

    def __init__(
        self,
        model: PreTrainedModel,
        tokenizer: Any,
        device: torch.device | None = None,
        dtype: torch.dtype | None = None,
    ) -> None:
        self.revision = _revision(model)
        self.device = device or best_device()
        self.shard_size = 2048 if self.device.type == "cpu" else 32_768
        self.dtype = dtype or inference_dtype(model.name_or_path, self.device)
        self.key = [self.revision, self.device.type, str(self.dtype)]
        """All that decides a result besides the input."""
        is_like_bert = model.config.model_type in {"bert", "roberta", "xlm-roberta", "deberta-v2"}
        floats = torch.float32 if self.dtype == torch.int8 else self.dtype
        self.model = model.to(self.device, floats).eval()  # type: ignore[call-arg, arg-type]
        if self.dtype == torch.int8:
            quantise(model, tokenizer)
        elif is_like_bert and self.device.type == "cpu" and self.dtype == best_dtype(self.device) == torch.bfloat16:
            pack(model)
        self.tokens_per_batch = TOKENS_PER_BATCH[self.device.type]
        self._wanted: torch.Tensor | None = None
        # What follows the last attention works on each token alone, so it is run for the wanted tokens only.
        layers = getattr(getattr(model.base_model, "encoder", None), "layer", None)
        last = getattr(getattr(layers[-1], "attention", None), "output", None) if layers else None
        self._prunes = is_like_bert and last is not None
        if self._prunes and last is not None:
            last.register_forward_pre_hook(self._keep_wanted)
        if model.config.model_type == "deberta-v2" and layers and model.config.relative_attention:
            for layer in layers:
                layer.attention.self.register_forward_pre_hook(_keep_near_positions, with_kwargs=True)

    @sdpa_kernel(ATTENTION_KERNELS)
    @torch.inference_mode()
    def run(
        self,
        sequences: Sequence[Sequence[int]],
        positions: Sequence[Sequence[int]] | None,
        head: Head,
        segments: Sequence[Sequence[int]] | None = None,
    ) -> np.ndarray:
        """Apply `head` to the last states at each sequence's `positions`, or to their mean if there are none.

        Wanted tokens are numbered through all sequences in order, and the results come in that order.
        """
        counts = np.array([len(each) for each in positions] if positions else [1] * len(sequences))
        firsts = np.cumsum(counts) - counts
        results, order = [], []
        pending = list(self._batches(sequences))
        while pending:
            rows = pending.pop()
            numbers = [firsts[row] + offset for row in rows for offset in range(counts[row])]
            inputs = {"input_ids": self._tensor([sequences[row] for row in rows])}
            if segments:
                inputs["token_type_ids"] = self._tensor([segments[row] for row in rows])
            length = len(sequences[rows[0]])
            flat = [at * length + each for at, row in enumerate(rows) for each in positions[row]] if positions else None
            try:
                results.append(head(self._states(inputs, flat), self._tensor(numbers)))
                order += numbers
            except torch.OutOfMemoryError:
                if len(rows) == 1:
                    raise
                self.tokens_per_batch = max(1, len(rows) * length // 2)
                pending += [rows[: len(rows) // 2], rows[len(rows) // 2 :]]
        return torch.cat(results).float().cpu().numpy()[np.argsort(order)]

    def _batches(self, sequences: Sequence[Sequence[int]]) -> Iterator[list[int]]:
        by_length: dict[int, list[int]] = {}
        for row, sequence in enumerate(sequences):
            by_length.setdefault(len(sequence), []).append(row)
        for length, rows in sorted(by_length.items()):
            size = max(1, self.tokens_per_batch // length)
            yield from (rows[start : start + size] for start in range(0, len(rows), size))

    def _states(self, inputs: Inputs, flat: list[int] | None) -> torch.Tensor:
        self._wanted = None if flat is None else self._tensor(flat)
        states = self.model.base_model(**inputs)[0]
        if self._wanted is None:
            return states.float().mean(dim=1)
        return states[0] if self._prunes else states.flatten(0, 1)[self._wanted]

    def _keep_wanted(self, _: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> tuple[torch.Tensor, ...] | None:
        return None if self._wanted is None else tuple(each.flatten(0, 1)[self._wanted][None] for each in inputs)

    def _tensor(self, values: Sequence[Any]) -> torch.Tensor:
        tensor = torch.from_numpy(np.array(values, dtype=np.int64))
        return (tensor.pin_memory() if self.device.type == "cuda" else tensor).to(self.device, non_blocking=True)
