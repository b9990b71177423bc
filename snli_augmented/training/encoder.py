"""The model that a run starts from."""

import hashlib
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
import xxhash
from transformers import AutoModel, AutoModelForSequenceClassification

from snli_augmented.errors import InputError
from snli_augmented.labels import LABELS
from snli_augmented.models.inference import load_pretrained
from snli_augmented.training.network import label_outputs
from snli_augmented.training.options import TrainOptions
from snli_augmented.training.order import derived_seed
from snli_augmented.training.tokens import INPUTS_KEY


def load_encoder(options: TrainOptions) -> tuple[Any, Any]:
    """Return a classifier and its tokenizer. An NLI checkpoint keeps its head; any other model gets a new one."""
    torch.manual_seed(derived_seed(options.seed))
    encoder, tokenizer = load_pretrained(options.model, AutoModel)
    if outputs := label_outputs(encoder.config):
        model, _ = load_pretrained(options.model, AutoModelForSequenceClassification)
    else:
        model, outputs = with_new_head(encoder), list(range(len(LABELS)))
    if tokenizer.pad_token_id is None:
        raise InputError(f"The model {options.model!r} has no padding token. Expected an encoder such as BERT.")
    model.config.id2label = dict(sorted(zip(outputs, LABELS, strict=True)))
    model.config.label2id = dict(zip(LABELS, outputs, strict=True))
    setattr(model.config, INPUTS_KEY, options.inputs)
    # Saved with the tokenizer, so that `pipeline` reads a sentence as training did.
    tokenizer.split_special_tokens = tokenizer.init_kwargs["split_special_tokens"] = True
    return model, tokenizer


def folder_digest(name: str) -> str | None:
    """Tell two local models of one name apart, without a trace of their paths. None for a Hub id."""
    if not Path(name).is_dir():
        return None
    digest = xxhash.xxh3_64()
    for path in sorted(Path(name).iterdir()):
        if path.suffix in {".json", ".safetensors", ".bin"}:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def with_new_head(encoder: Any) -> Any:
    """An untrained classifier of `LABELS` on a copy of the encoder."""
    config = deepcopy(encoder.config)
    config.id2label, config.problem_type = dict(enumerate(LABELS)), "single_label_classification"
    try:
        model = AutoModelForSequenceClassification.from_config(config)
    except ValueError as error:
        raise InputError(f"A {config.model_type} model cannot classify text. Try an encoder such as BERT.") from error
    model.base_model.load_state_dict(encoder.state_dict(), strict=False)  # RoBERTa's classifier has no pooler.
    return model
