"""Let the masked language model fill the drafts' gaps."""

from functools import partial
from typing import TYPE_CHECKING

import pyarrow.compute as pc
from datasets import Dataset, Features, List, Value

from snli_augmented.building.shards import Batch, map_batches, map_shards
from snli_augmented.language.modifiers import WORD_LISTS
from snli_augmented.models.names import public_name
from snli_augmented.premises.cases import finish

if TYPE_CHECKING:
    from snli_augmented.models.masked_lm import MaskedLM

_PREMISES = Features({"premise": Value("string"), "operations": List(Value("string"))})


def fill_drafts(drafts: Dataset, model_name: str) -> tuple[Dataset, dict[str, str]]:
    """Return each draft's premise and operations, and the model's revision if any draft has a gap."""
    if not pc.sum(pc.list_value_length(drafts.data["gaps"])).as_py():
        return map_batches(drafts, lambda batch: _finish(batch, batch["gaps"]), _PREMISES, desc="Joining premises"), {}

    from snli_augmented.models.masked_lm import MaskedLM  # Slow to import.

    model = MaskedLM.load(model_name, WORD_LISTS)
    runner = model.runner
    key = [runner.key, WORD_LISTS]
    filled = map_shards("Inserting words", key, drafts, partial(_fill, model), _PREMISES, size=runner.shard_size)
    return filled, {public_name(model_name): runner.revision}


def _fill(model: "MaskedLM", batch: Batch) -> Batch:
    from snli_augmented.models.masked_lm import Cloze

    chosen = model.fill([Cloze(*each) for each in zip(batch["pieces"], batch["gaps"], batch["seed"], strict=True)])
    return _finish(batch, chosen)


def _finish(batch: Batch, chosen: list[list[str]]) -> Batch:
    return {
        "premise": [finish(pieces, words) for pieces, words in zip(batch["pieces"], chosen, strict=True)],
        "operations": [
            [*operations, *(f"insertion: {word}" for word in words)]
            for operations, words in zip(batch["operations"], chosen, strict=True)
        ],
    }
