from copy import deepcopy

import numpy as np
import pytest
import torch
from transformers import AutoModelForSequenceClassification

from snli_augmented.building.settings import Settings
from snli_augmented.language.modifiers import WORD_LISTS
from snli_augmented.models import inference
from snli_augmented.models.encoder import Encoder
from snli_augmented.models.judge import Judge
from snli_augmented.models.linear import has_x86_kernels
from snli_augmented.models.masked_lm import Cloze, MaskedLM

CPU = torch.device("cpu")
SUBJECTS = ["woman", "boy", "farmer", "horse"]
ACTIONS = ["is asleep", "swims in a lake", "is eating", "waits for a train"]
TEXTS = [f"A {subject} {action}." for subject in SUBJECTS for action in ACTIONS]

on_x86 = pytest.mark.skipif(not has_x86_kernels(), reason="needs oneDNN and AVX2")


@pytest.mark.parametrize(
    ("name", "best", "is_x86", "expected"),
    [
        (Settings.judge, torch.float32, True, torch.int8),
        (Settings.encoder, torch.float32, True, torch.int8),
        (Settings.masked_lm, torch.float32, True, torch.int8),
        (Settings.judge, torch.bfloat16, True, torch.bfloat16),
        (Settings.judge, torch.float32, False, torch.float32),
        ("cross-encoder/nli-MiniLM2-L6-H768", torch.float32, True, torch.float32),
    ],
)
def test_int8_is_for_the_default_models_on_x86_without_bfloat16(monkeypatch, name, best, is_x86, expected):
    monkeypatch.setattr(inference, "best_dtype", lambda _: best)
    monkeypatch.setattr(inference, "has_x86_kernels", lambda: is_x86)
    assert inference.inference_dtype(name, CPU) == expected


@on_x86
def test_the_fast_judges_agree_with_float32_on_any_number_of_threads(request):
    pairs = [(TEXTS[1], text) for text in TEXTS]
    model, tokenizer = inference.load_pretrained(Settings.judge, AutoModelForSequenceClassification)
    exact = Judge(deepcopy(model), tokenizer, device=CPU, dtype=torch.float32).probabilities(pairs)
    threads = torch.get_num_threads()
    request.addfinalizer(lambda: torch.set_num_threads(threads))
    for dtype in {torch.int8, inference.inference_dtype(Settings.judge, CPU)}:
        results = []
        for count in (1, 2):
            torch.set_num_threads(count)
            results.append(Judge(deepcopy(model), tokenizer, device=CPU, dtype=dtype).probabilities(pairs))
        assert np.abs(results[0] - exact).mean() < 0.02
        assert np.array_equal(*results)


@on_x86
def test_int8_embeddings_are_near_float32_and_stored_apart():
    exact, fast = (Encoder.load(Settings.encoder, device=CPU, dtype=dtype) for dtype in (torch.float32, torch.int8))
    assert (exact.embed(TEXTS) * fast.embed(TEXTS)).sum(axis=1).min() > 0.99
    assert fast.runner.key == [exact.runner.revision, "cpu", "torch.int8"]


@on_x86
def test_int8_keeps_robertas_best_words():
    clozes = [Cloze([text[:2], text[2:]], [["age", "mood", "colour"]], 0) for text in TEXTS]
    exact, fast = (
        MaskedLM.load(Settings.masked_lm, WORD_LISTS, device=CPU, dtype=dtype).rank(clozes)
        for dtype in (torch.float32, torch.int8)
    )
    assert np.mean([word in dict(best) for best, ours in zip(exact, fast, strict=True) for word, _ in ours[:5]]) > 0.98


@on_x86
def test_the_largest_products_do_not_saturate_without_vnni(run_python):
    script = """
import torch
from snli_augmented.models.linear import Int8Linear
linear = torch.nn.Linear(64, 64, bias=False)
torch.nn.init.ones_(linear.weight)
print(Int8Linear(linear)(torch.ones(8, 64)).mean().item())
"""
    assert float(run_python("-c", script, ONEDNN_MAX_CPU_ISA="AVX2").stdout) == pytest.approx(64, rel=1e-4)
