import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from snli_augmented.planning.choice import choose_at_random
from snli_augmented.planning.levelling import choose_to_level
from snli_augmented.planning.needs import find_needs
from snli_augmented.planning.neighbours import NeighbourIndex
from snli_augmented.planning.probe import Probe

PAIRS = 15_000


def biased_corpus(count, seed):
    """Sentences of six words, each of which leans towards a label."""
    leanings = np.exp(0.5 * np.random.default_rng(0).standard_normal((3, 200)))
    random, labels = np.random.default_rng(seed), np.arange(count) % 3
    words = [random.choice(200, (count, 6), p=row / row.sum()) for row in leanings]
    return [" ".join(f"w{word}" for word in words[label][row]) for row, label in enumerate(labels)], labels


def auc_after(choose, per_case):
    texts, labels = biased_corpus(PAIRS, 1)
    needs, made = find_needs(np.arange(PAIRS), labels), []

    def attempt(chosen):
        works = needs.hypothesis[chosen] % 20 != 0
        made.extend(chosen[works])
        return works

    if choose is choose_to_level:
        choose(needs, texts, np.eye(3)[labels], per_case, 0, attempt)
    else:
        choose(needs, per_case, 0, attempt)
    assert np.bincount(needs.case[made]).tolist() == [per_case] * 6
    vectorizer = TfidfVectorizer().fit(texts)
    features = vectorizer.transform(texts)[np.r_[np.arange(PAIRS), needs.hypothesis[made]]]
    probe = LogisticRegression(max_iter=300).fit(features, np.r_[labels, needs.target[made]])
    test_texts, test_labels = biased_corpus(6000, 2)
    return roc_auc_score(test_labels, probe.predict_proba(vectorizer.transform(test_texts)), multi_class="ovr")


def test_random_choice_leaves_the_bias_in():
    assert auc_after(choose_at_random, 3300) > 0.7


@pytest.mark.parametrize("per_case", [3300, 4200])
def test_levelling_ends_at_chance_and_not_past_it(per_case):
    assert auc_after(choose_to_level, per_case) == pytest.approx(0.5, abs=0.06)


def test_the_probe_does_not_depend_on_the_number_of_threads():
    texts, labels = biased_corpus(PAIRS, 1)
    results = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            results.append(Probe(texts, 0, np.zeros(PAIRS, dtype=bool)).refit(np.eye(3)[labels]))
    assert np.array_equal(*results)


@pytest.mark.parametrize("count", [6000, 70_000], ids=["one level", "two levels"])
def test_the_index_finds_most_true_neighbours_nearest_first(count):
    random = np.random.default_rng(0)
    points = random.standard_normal((80, 32))[random.integers(80, size=count + 200)]
    points += 0.5 * random.standard_normal(points.shape)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    vectors, queries = points[:count], points[count:]
    found = NeighbourIndex(vectors, 0).search(queries, 10)
    similarity = queries @ vectors.T
    assert np.mean(np.take_along_axis(similarity, found, axis=1) >= np.sort(similarity)[:, [-10]]) > 0.95
    assert np.diff(np.take_along_axis(similarity, found, axis=1)).max() < 0.01


def test_equal_vectors_are_all_found_although_most_clusters_are_empty():
    vectors = np.eye(4)[np.arange(6000) % 2]
    found = NeighbourIndex(vectors, 0).search(np.array([[1.0, 0, 0, 0], [0.6, 0.8, 0, 0]]), 48)
    assert (found >= 0).all()
    assert (found % 2 == [[0], [1]]).all()


def test_a_small_index_says_when_it_has_no_more():
    assert NeighbourIndex(np.eye(2), 0).search(np.array([[0.6, 0.8]]), 3).tolist() == [[1, 0, -1]]
