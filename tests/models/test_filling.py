from datasets import Dataset

from snli_augmented.building.drafting import DRAFTS
from snli_augmented.building.filling import fill_drafts
from snli_augmented.building.settings import Settings

WHOLE = {"need": 0, "pieces": ["A dog runs."], "gaps": [], "operations": ["retrieval"], "seed": 0}
GAPPED = WHOLE | {"pieces": ["A ", "dog runs."], "gaps": [["colour"]]}


def test_without_gaps_the_model_is_neither_loaded_nor_named(tmp_path):
    drafts = Dataset.from_list([WHOLE], features=DRAFTS)
    filled, models = fill_drafts(drafts, str(tmp_path / "no-model"))
    assert filled.to_list() == [{"premise": "A dog runs.", "operations": ["retrieval"]}]
    assert models == {}
    assert len(fill_drafts(drafts.select([]), str(tmp_path / "no-model"))[0]) == 0


def test_one_gap_is_enough_to_load_and_name_the_model():
    filled, models = fill_drafts(Dataset.from_list([WHOLE, GAPPED], features=DRAFTS), Settings.masked_lm)
    assert [len(premise.split()) for premise in filled["premise"]] == [3, 4]
    assert list(models) == [Settings.masked_lm]
