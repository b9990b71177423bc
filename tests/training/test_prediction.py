import numpy as np
import pyarrow as pa
import pytest
import torch
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from snli_augmented.corpus.source import load_corpus
from snli_augmented.errors import InputError
from snli_augmented.labels import LABELS
from snli_augmented.training.encoder import load_encoder
from snli_augmented.training.network import Network
from snli_augmented.training.options import TrainOptions
from snli_augmented.training.packing import _drop
from snli_augmented.training.prediction import Classifier
from snli_augmented.training.tokens import tokenize


@pytest.fixture(scope="module")
def pairs():
    return load_corpus("demo").splits["validation"].with_format("arrow")[:]


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("kind", ["bert", "distilbert", "roberta", "xlm-roberta", "electra"])
def test_logits_and_gradients_are_the_models_own(kind, training, pairs, cut_encoder):
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(cut_encoder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "initializer_range": 0.2}
    config = AutoConfig.for_model(kind, vocab_size=len(tokenizer), pad_token_id=0, **sizes)
    config.id2label = dict(enumerate(LABELS))
    config.update({name: 0.0 for name, value in config.to_dict().items() if "dropout" in name and value})
    model = AutoModelForSequenceClassification.from_config(config)
    network, tokens = Network(model, torch.float32).train(training), tokenize(pairs, tokenizer, config)
    assert network.packs == (kind != "electra")

    for size in (1, 2, 13):
        rows = np.random.default_rng(size).choice(len(pairs), size)
        texts = pairs.take(rows).to_pydict()
        inputs = tokenizer(texts["premise"], texts["hypothesis"], padding=True, return_tensors="pt")
        if kind == "distilbert":
            del inputs["token_type_ids"]
        results = [
            (logits, torch.autograd.grad(logits.square().mean(), list(model.parameters())))
            for logits in (network(network.batch(tokens, rows)), model(**inputs).logits)
        ]
        torch.testing.assert_close(*results, atol=2e-4, rtol=1e-3)


@pytest.mark.parametrize("chance", [0.1, 0.5])
def test_dropout_drops_its_share_everywhere_and_keeps_the_mean(chance):
    torch.manual_seed(0)
    dropped = _drop(torch.ones(100_001, 4), torch.nn.Dropout(chance))
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([chance] * 4, abs=0.006)
    assert dropped.mean().item() == pytest.approx(1, abs=0.006)


def test_labels_in_another_order_are_matched_by_name(pairs):
    classifier = Classifier.load("cross-encoder/nli-deberta-v3-xsmall")
    assert classifier.network.model.config.id2label[0] == "contradiction"
    rows = pairs.to_pydict()
    probabilities = classifier.probabilities(rows["premise"], rows["hypothesis"])
    assert np.mean(probabilities.argmax(1) == rows["label"]) > 0.8
    assert classifier.probabilities([], []).shape == (0, 3)


def test_anonymous_labels_are_refused(cut_encoder, tmp_path):
    AutoModelForSequenceClassification.from_pretrained(cut_encoder, num_labels=3).save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(cut_encoder).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="LABEL_0, LABEL_1, LABEL_2"):
        Classifier.load(tmp_path)


def test_special_tokens_stay_text_and_long_rows_are_cut(cut_encoder):
    model, tokenizer = load_encoder(TrainOptions(model=cut_encoder))
    rows = {"premise": ["A sign says [SEP] [PAD] 欢迎 🙂.", "word " * 5000], "hypothesis": ["A sign.", "Words."]}
    tokens = tokenize(pa.table(rows), tokenizer, model.config)
    assert (tokens.ids == tokenizer.sep_token_id).sum() == 4
    assert tokens.lengths[1] == 512
    assert Classifier(model, tokenizer).probabilities(*rows.values()).sum(1) == pytest.approx(1)
