"""Let the masked language model fill the drafts' gaps."""

from functools import partial

from datasets import Dataset, Features, List, Value

from snli_augmented.building.shards import Batch, map_shards
from snli_augmented.language.modifiers import WORD_LISTS
from snli_augmented.models.masked_lm import Cloze, MaskedLM
from snli_augmented.models.names import public_name
from snli_augmented.premises.cases import finish

_PREMISES = Features({"premise": Value("string"), "operations": List(Value("string"))})


def fill_drafts(drafts: Dataset, model_name: str) -> tuple[Dataset, dict[str, str]]:
    """Return each draft's premise and operations, and the model's revision."""
    model = MaskedLM.load(model_name, WORD_LISTS)
    runner = model.runner
    key = [runner.key, WORD_LISTS]
    filled = map_shards("Inserting words", key, drafts, partial(_fill, model), _PREMISES, size=runner.shard_size)
    return filled, {public_name(model_name): runner.revision}


def _fill(model: MaskedLM, batch: Batch) -> Batch:
    chosen = model.fill([Cloze(*each) for each in zip(batch["pieces"], batch["gaps"], batch["seed"], strict=True)])
    return {
        "premise": [finish(pieces, words) for pieces, words in zip(batch["pieces"], chosen, strict=True)],
        "operations": [
            [*operations, *(f"insertion: {word}" for word in words)]
            for operations, words in zip(batch["operations"], chosen, strict=True)
        ],
    }
