from concurrent.futures import ThreadPoolExecutor
from math import log2

import numpy as np
import pytest

from snli_augmented.auditing.findings import ABOVE, AT_CHANCE, BELOW, NO_SIGNAL, TOO_FEW, summarise
from snli_augmented.auditing.metrics import score
from snli_augmented.errors import InputError


def test_scores_match_a_worked_example():
    scores = score([0, 0, 1, 1], [[0.8, 0.2], [0.4, 0.6], [0.5 - 1e-9, 0.5 + 1e-9], [0.1, 0.9]])
    assert (scores.rows, scores.accuracy, scores.majority, scores.auc) == (4, 0.75, 0.5, 0.75)
    assert scores.confusion == ((1, 1), (0, 2))
    assert scores.interval == pytest.approx((0.3006, 0.9544), abs=1e-4)
    assert scores.macro_f1 == pytest.approx((2 / 3 + 4 / 5) / 2)
    assert scores.usable_bits == pytest.approx(1 + log2(0.8 * 0.4 * 0.5 * 0.9) / 4)


def test_absent_classes_and_zero_probabilities_give_numbers():
    two = score([0, 2], [[1, 0, 0], [0, 0, 1]])
    assert (two.macro_f1, two.auc, two.usable_bits) == (1, 1, 1)
    one = score([1], [[1, 0, 0]])
    assert one.auc is None
    assert -21 < one.usable_bits < 0


def test_calls_at_the_same_time_share_nothing():
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda rows: score([0] * rows, [[0.6, 0.4]] * rows), range(1, 9))
    assert [result.rows for result in results] == list(range(1, 9))


@pytest.mark.parametrize(
    ("labels", "probabilities"),
    [([], []), ([0, 1], [[0.5, 0.5]]), ([-1], [[0.5, 0.5]]), ([0], [[2.0, -1.0]]), ([0], [[np.nan, 0.5]])],
)
def test_bad_input_is_refused(labels, probabilities):
    with pytest.raises(InputError):
        score(labels, probabilities)


@pytest.mark.parametrize(
    ("rows", "pull", "prior", "status"),
    [
        (3000, 1, 0, ABOVE),
        (3000, -1, 0, BELOW),
        (3000, 0, 0, AT_CHANCE),
        (30, 0, 0, TOO_FEW),
        (3000, 1, 50, ABOVE),  # Always the same answer, so only the AUC shows the bias.
    ],
)
def test_status(rows, pull, prior, status):
    labels = np.arange(rows) % 3
    weights = np.exp(np.random.default_rng(0).normal(size=(rows, 3)) + pull * np.eye(3)[labels] + [prior, 0, 0])
    run = score(labels, weights / weights.sum(axis=1, keepdims=True))
    assert summarise("tfidf", "hypothesis", "original", rows, [run]).status == status


def test_the_ranking_of_nearly_equal_answers_is_no_bias():
    labels = np.arange(3000) % 3
    run = score(labels, 0.3333 + 0.0001 * np.eye(3)[labels])
    assert run.auc == 1
    assert summarise("fasttext", "hypothesis", "augmented", 3000, [run]).status == NO_SIGNAL
