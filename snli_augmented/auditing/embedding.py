"""The fastText probe: the mean of learnt vectors for words and word pairs."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import fasttext
import numpy as np

THESIS_SETTINGS = {"lr": 0.2, "wordNgrams": 2, "epoch": 5}
# The model is linear, so three labels gain nothing from the default of 100 but 800 MB of weights.
DIMENSIONS = 16
MAX_BUCKETS = 2_000_000
# Tokenized text is in lower case, so none of it can pass for a label.
_LABEL = "LABEL:"


def fasttext_probabilities(
    train: Sequence[str], labels: np.ndarray, test: Sequence[str], classes: int, seed: int, *, shuffle: bool = True
) -> np.ndarray:
    """Fit on the tokenized texts `train`, and return the label probabilities of `test`.

    fastText reads its file in order and remembers the last rows best, so `shuffle=False` is only good for showing that.
    """
    random = np.random.default_rng(seed % 2**64)
    model_seed = int(random.integers(1, 2**31 - 1))
    order = random.permutation(len(train)) if shuffle else range(len(train))
    with tempfile.TemporaryDirectory(prefix="snli-augmented-") as folder:
        path = Path(folder, "train.txt")
        with path.open("w", encoding="utf-8") as file:
            file.writelines(f"{_LABEL}{labels[row]} {train[row]}\n" for row in order)
        model = fasttext.train_supervised(
            str(path),
            **THESIS_SETTINGS,
            dim=DIMENSIONS,
            bucket=min(MAX_BUCKETS, 4 * path.stat().st_size),
            label=_LABEL,
            seed=model_seed,
            thread=1,  # The only repeatable setting.
            verbose=0,
        )
    probabilities = np.zeros((len(test), classes))
    for row, (names, values) in enumerate(zip(*model.predict(list(test), k=-1), strict=True)):
        probabilities[row, [int(name.removeprefix(_LABEL)) for name in names]] = values
    return probabilities / probabilities.sum(axis=1, keepdims=True)
