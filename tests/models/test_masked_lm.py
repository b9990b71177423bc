import pytest
import torch
from transformers import AutoModelForMaskedLM

from snli_augmented.errors import InputError
from snli_augmented.language.modifiers import WORD_LISTS
from snli_augmented.models.inference import load_pretrained
from snli_augmented.models.masked_lm import Cloze, MaskedLM

ROBERTA = "distilbert/distilroberta-base"
CLOZES = [
    Cloze(["A ", "man is ", "riding a ", "bike."], [["age", "mood"], ["manner"], ["colour"]], 1),
    Cloze(["No gap here."], [], 2),
    Cloze(["", "dogs run."], [["fur"]], 3),
    Cloze(["A sign says 欢迎 near the ", "café 🙂."], [["size"]], 4),
]


@pytest.fixture(scope="module")
def model():
    return MaskedLM.load(ROBERTA, WORD_LISTS)


@pytest.mark.parametrize("name", [ROBERTA, "distilbert/distilbert-base-uncased"])
def test_the_fast_path_gives_the_whole_models_probabilities(name):
    whole, tokenizer = load_pretrained(name, AutoModelForMaskedLM)
    ranked = iter(MaskedLM.load(name, WORD_LISTS, dtype=torch.float32).rank(CLOZES))
    for cloze in CLOZES:
        inputs = tokenizer(f"{tokenizer.mask_token} ".join(cloze.pieces), return_tensors="pt")
        with torch.no_grad():
            logits = whole(**inputs).logits[inputs.input_ids == tokenizer.mask_token_id]
        for row in logits:
            words, chances = zip(*next(ranked), strict=True)
            ids = [tokenizer.encode(f" {word}", add_special_tokens=False)[0] for word in words]
            assert torch.allclose(row[ids].softmax(0), torch.tensor(chances) / sum(chances), atol=1e-3)


def test_each_gap_gets_a_word_from_its_lists(model):
    for cloze, words in zip(CLOZES, model.fill(CLOZES), strict=True):
        for gap, word in zip(cloze.gaps, words, strict=True):
            assert any(word in WORD_LISTS[name] for name in gap)


def test_no_word_is_repeated(model):
    clozes = [Cloze(["A red car, a ", "bus and a ", "van."], [["colour"]] * 2, seed) for seed in range(40)]
    filled = model.fill(clozes)
    assert all(len({"red", *words}) == 3 for words in filled)
    assert len({tuple(words) for words in filled}) > 3


def test_special_tokens_in_the_text_are_plain_characters(model):
    (ids,), (masks,) = model._sequences([Cloze(["A man types <mask> and </s> on a ", "laptop."], [["colour"]], 0)])
    assert [at for at, token in enumerate(ids) if token == model.tokenizer.mask_token_id] == masks
    assert ids.count(model.tokenizer.sep_token_id) == 1


def test_a_text_longer_than_the_model_is_filled(model):
    assert len(model.fill([Cloze(["🙂" * 390 + " a ", "dog"], [["fur"]], 0)])[0]) == 1


def test_a_batch_that_runs_out_of_memory_is_halved(model, monkeypatch):
    clozes = [CLOZES[0]._replace(seed=seed) for seed in range(9)]
    states = model.runner._states

    def small_only(inputs, flat):
        if len(inputs["input_ids"]) > 2:
            raise torch.OutOfMemoryError
        return states(inputs, flat)

    monkeypatch.setattr(model.runner, "tokens_per_batch", 1024)
    monkeypatch.setattr(model.runner, "_states", small_only)
    assert [len(words) for words in model.fill(clozes)] == [3] * 9


def test_a_model_without_a_masked_lm_head_is_refused():
    with pytest.raises(InputError, match="another task"):
        MaskedLM.load("sentence-transformers/all-MiniLM-L6-v2", WORD_LISTS)
