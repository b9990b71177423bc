"""An NLI model that checks the labels which no rule can vouch for."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification

from snli_augmented.corpus.label_names import label_id
from snli_augmented.errors import InputError
from snli_augmented.models.inference import Runner, encode, load_pretrained


class Judge:
    def __init__(self, model: Any, tokenizer: Any, **where: Any) -> None:
        names = [model.config.id2label[output] for output in range(model.config.num_labels)]
        labels = [label_id(name) for name in names]
        if len(labels) != 3 or set(labels) != {0, 1, 2}:
            raise InputError(f"A judge's labels must be named entailment, neutral and contradiction; got {names}.")
        self.outputs = [labels.index(label) for label in range(3)]
        self._head = _head(model)
        self.tokenizer = tokenizer
        self.runner = Runner(model, tokenizer, **where)

    @classmethod
    def load(cls, name: str, **where: Any) -> "Judge":
        return cls(*load_pretrained(name, AutoModelForSequenceClassification), **where)

    def probabilities(self, pairs: Sequence[Sequence[str]]) -> np.ndarray:
        """For each premise and hypothesis, the chance of each label, in the order of `LABELS`."""
        inputs = encode(self.tokenizer, *zip(*pairs, strict=True))
        segments = inputs.get("token_type_ids") if self.runner.model.config.type_vocab_size > 1 else None
        chances = self.runner.run(
            inputs["input_ids"],
            [[0]] * len(pairs),
            lambda states, _: self._head(states[:, None]).float().softmax(dim=1),
            segments,
        )
        return chances[:, self.outputs]


def _head(model: Any) -> torch.nn.Module:
    """All that follows the encoder. It reads the first token alone."""
    family = model.config.model_type
    if family in {"roberta", "xlm-roberta"}:
        return model.classifier
    if family in {"bert", "deberta-v2"}:
        return torch.nn.Sequential(model.bert.pooler if family == "bert" else model.pooler, model.classifier)
    raise InputError(f"Expected a BERT, RoBERTa or DeBERTa-v3 model as the judge; got {family}.")
