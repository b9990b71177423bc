"""Fill the gaps in sentences with whole words from given lists."""

import re
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import AutoModelForMaskedLM, PreTrainedModel

from snli_augmented.errors import InputError
from snli_augmented.models.inference import Runner, load_pretrained

_SAMPLED = 5
_SPARE = 5  # for words that the sentence already has


class Cloze(NamedTuple):
    """A text cut at its gaps, the word lists that may fill each gap, and the seed of its choices."""

    pieces: Sequence[str]
    gaps: Sequence[Sequence[str]]
    seed: int


class MaskedLM:
    """Fills all of a sentence's gaps in one pass, and computes logits only at the gaps and for listed words."""

    def __init__(
        self, model: PreTrainedModel, tokenizer: Any, lists: Mapping[str, Sequence[str]], **where: Any
    ) -> None:
        self.tokenizer = tokenizer
        tokens = {word: self._encode([f" {word}"])[0] for words in lists.values() for word in words}
        unknown = [tokenizer.unk_token_id]
        self.words = sorted(word for word, ids in tokens.items() if len(ids) == 1 and ids != unknown)
        self._members = {name: np.isin(self.words, words) for name, words in lists.items()}
        if not self.words:
            raise InputError("The masked language model has no whole English words in its vocabulary.")
        self._head = _narrow_head(model, [tokens[word][0] for word in self.words])
        self.runner = Runner(model, tokenizer, **where)
        self._start, *_, self._end = tokenizer("a")["input_ids"]
        self._max_length = min(tokenizer.model_max_length, 512)

    @classmethod
    def load(cls, name: str, lists: Mapping[str, Sequence[str]], **where: Any) -> "MaskedLM":
        return cls(*load_pretrained(name, AutoModelForMaskedLM), lists, **where)

    def fill(self, clozes: Sequence[Cloze]) -> list[list[str]]:
        """For each gap, draw one of the model's five best words that the sentence does not have yet."""
        ranked = iter(self.rank(clozes))
        result = []
        for cloze in clozes:
            random, chosen = Random(cloze.seed), []
            used = set(re.findall(r"\w+", " ".join(cloze.pieces).lower()))
            for _ in cloze.gaps:
                candidates = next(ranked)
                fresh = [each for each in candidates if each[0] not in used][:_SAMPLED] or candidates[:1]
                (word,) = random.choices([word for word, _ in fresh], [weight for _, weight in fresh])
                used.add(word)
                chosen.append(word)
            result.append(chosen)
        return result

    def rank(self, clozes: Sequence[Cloze]) -> list[list[tuple[str, float]]]:
        """For each gap of each cloze in turn, the best allowed words with their probabilities."""
        clozes = [cloze for cloze in clozes if cloze.gaps]
        if not clozes:
            return []
        kinds: dict[tuple[str, ...], int] = {}
        kind_of_gap = [kinds.setdefault(tuple(gap), len(kinds)) for cloze in clozes for gap in cloze.gaps]
        allowed = np.array([np.any([self._members[name] for name in kind], axis=0) for kind in kinds])
        if not allowed.any(axis=1).all():
            raise InputError("The masked language model lacks common English words; choose another.")
        barred = torch.from_numpy(~allowed[kind_of_gap]).to(self.runner.device)
        top = min(_SAMPLED + _SPARE, len(self.words))

        def best(states: torch.Tensor, gaps: torch.Tensor) -> torch.Tensor:
            logits = self._head(states).float().masked_fill(barred[gaps], -torch.inf)
            chances, words = logits.softmax(dim=1).topk(top)
            return torch.stack([words.float(), chances], dim=2)

        results = self.runner.run(*self._sequences(clozes), best)
        return [[(self.words[int(word)], chance) for word, chance in gap if chance > 0] for gap in results.tolist()]

    def _sequences(self, clozes: Sequence[Cloze]) -> tuple[list[list[int]], list[list[int]]]:
        texts = [f"{' ' * bool(at)}{piece}".rstrip() for cloze in clozes for at, piece in enumerate(cloze.pieces)]
        encoded = iter(self._encode(texts))
        sequences, positions = [], []
        mask = self.tokenizer.mask_token_id
        for cloze in clozes:
            # Pieces are cut only where a sentence would overrun the model, as one full of emoji can.
            room = (self._max_length - 2) // len(cloze.pieces) - 1
            parts = [next(encoded) for _ in cloze.pieces]
            if sum(map(len, parts)) + len(parts) + 1 > self._max_length:
                parts = [part[:room] for part in parts]
            ids, masks = [self._start, *parts[0]], []
            for part in parts[1:]:
                masks.append(len(ids))
                ids += [mask, *part]
            sequences.append([*ids, self._end])
            positions.append(masks)
        return sequences, positions

    def _encode(self, texts: list[str]) -> list[list[int]]:
        """A "<mask>" or "</s>" in the text is read as plain characters."""
        return self.tokenizer(texts, add_special_tokens=False, split_special_tokens=True, return_attention_mask=False)[
            "input_ids"
        ]


def _narrow_head(model: Any, token_ids: list[int]) -> torch.nn.Module:
    """Cut the model's output layer down to `token_ids`, and return all that follows the encoder."""
    full = model.get_output_embeddings()
    narrow = torch.nn.Linear(full.in_features, len(token_ids), bias=full.bias is not None)
    narrow.weight.data = full.weight.data[token_ids]
    if full.bias is not None:
        narrow.bias.data = full.bias.data[token_ids]
    model.set_output_embeddings(narrow)
    if model.config.model_type == "distilbert":
        return torch.nn.Sequential(model.vocab_transform, model.activation, model.vocab_layer_norm, narrow)
    if model.config.model_type not in {"bert", "roberta", "xlm-roberta"}:
        raise InputError(
            f"Expected a BERT, DistilBERT or RoBERTa masked language model; got {model.config.model_type}."
        )
    return model.cls if model.config.model_type == "bert" else model.lm_head
