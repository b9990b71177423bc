import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoModelForSequenceClassification

from snli_augmented.building.settings import Settings
from snli_augmented.errors import InputError
from snli_augmented.models.encoder import Encoder
from snli_augmented.models.inference import load_pretrained
from snli_augmented.models.judge import Judge

PAIRS = [
    ("A terrier is barking at a van.", "A dog is barking."),
    ("A woman sits on a bench.", "A woman is waiting for her sister."),
    ("A boy is asleep in his bed.", "A boy is running a race."),
    ("A man in a long grey coat walks past a shop " * 16, "A man walks."),
]


@pytest.mark.parametrize("name", [Settings.judge, "cross-encoder/nli-MiniLM2-L6-H768"])
def test_the_judge_gives_the_whole_models_chances_in_our_order(name):
    whole, tokenizer = load_pretrained(name, AutoModelForSequenceClassification)
    chances = Judge.load(name, dtype=torch.float32).probabilities(PAIRS)
    assert chances[:3].argmax(axis=1).tolist() == [0, 1, 2]
    order = [whole.config.label2id[label] for label in ("entailment", "neutral", "contradiction")]
    with torch.no_grad():
        expected = [whole(**tokenizer(*pair, return_tensors="pt")).logits.softmax(1)[0, order] for pair in PAIRS]
    assert np.allclose(chances, np.array(expected), atol=1e-3)


def test_a_judge_with_anonymous_labels_is_refused():
    model, tokenizer = load_pretrained(Settings.judge, AutoModelForSequenceClassification)
    model.config.id2label = {number: f"LABEL_{number}" for number in range(3)}
    with pytest.raises(InputError, match="LABEL_0"):
        Judge(model, tokenizer)


def test_embeddings_are_the_mean_of_the_states():
    whole, tokenizer = load_pretrained(Settings.encoder, AutoModel)
    texts = [premise for premise, _ in PAIRS]
    with torch.no_grad():
        means = torch.cat([whole(**tokenizer(text, return_tensors="pt"))[0].mean(dim=1) for text in texts])
    expected = torch.nn.functional.normalize(means).numpy()
    for dtype, least in [(torch.float32, 0.9999), (None, 0.99)]:
        assert (Encoder.load(Settings.encoder, dtype=dtype).embed(texts) * expected).sum(axis=1).min() > least
