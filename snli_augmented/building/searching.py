"""Find each hypothesis's nearest training premises."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from datasets import Dataset, Features, Value

from snli_augmented.building.shards import Batch, map_shards
from snli_augmented.language.statement import MAX_CHARACTERS
from snli_augmented.models.encoder import Encoder
from snli_augmented.planning.neighbours import NeighbourIndex

_NEIGHBOURS = 48


class PremiseSearch:
    def __init__(self, premises: Sequence[str], encoder: str, seed: int) -> None:
        self._premises = premises
        self.model = Encoder.load(encoder)
        self._index = NeighbourIndex(self._embed(premises), seed)

    def nearest(self, hypotheses: Sequence[str]) -> dict[str, list[str]]:
        distinct = list(dict.fromkeys(hypotheses))
        if not distinct:
            return {}
        found = self._index.search(self._embed(distinct), _NEIGHBOURS)
        return {
            text: [self._premises[number] for number in row if number >= 0]
            for text, row in zip(distinct, found.tolist(), strict=True)
        }

    def _embed(self, texts: Sequence[str]) -> np.ndarray:
        table = Dataset.from_dict({"text": [text[:MAX_CHARACTERS] for text in texts]})
        features, runner = Features({"vector": Value("binary")}), self.model.runner
        embed = partial(_embed_batch, self.model)
        vectors = map_shards("Embedding", runner.key, table, embed, features, size=runner.shard_size)
        return np.frombuffer(b"".join(vectors["vector"][:]), dtype=np.float16).reshape(len(texts), -1)


def _embed_batch(model: Encoder, batch: Batch) -> Batch:
    return {"vector": [vector.tobytes() for vector in model.embed(batch["text"]).astype(np.float16)]}
