import pytest
from datasets import ClassLabel, Dataset, Features, Value

from snli_augmented.corpus.label_names import label_id
from snli_augmented.corpus.source import ReadOptions, load_corpus
from snli_augmented.errors import InputError
from snli_augmented.labels import LABELS

REVERSED = LABELS[::-1]


def read(labels, names=None, order=None, two_way=False):
    columns = {"premise": ["A cook stirs."] * len(labels), "hypothesis": ["Soup boils."] * len(labels), "label": labels}
    features = names and Features(premise=Value("string"), hypothesis=Value("string"), label=ClassLabel(names=[*names]))
    corpus = load_corpus(Dataset.from_dict(columns, features), ReadOptions(label_order=order), two_way=two_way)
    return corpus.splits["train"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("ENTAILMENT", 0), (" neutral", 1), ("c", 2), ("LABEL_0", None), ("0", None), ("not_entailment", None)],
)
def test_label_id(name, expected):
    assert label_id(name) == expected


@pytest.mark.parametrize(
    ("labels", "names", "order"),
    [
        (["Entailment", " neutral", "CONTRADICTION", "-"], None, None),
        (["e", "n", "c", "-1"], None, None),
        ([2, 1, 0, -1], None, REVERSED),
        (["2", "1", "0", ""], None, ("c", "n", "e")),
        ([2.0, 1.0, 0.0, float("nan")], None, REVERSED),
        ([2, 1, 0, -1], REVERSED, None),
        ([3, 2, 1, 0], ("-", *REVERSED), None),
        ([2, 1, 0, -1], ("LABEL_0", "LABEL_1", "LABEL_2"), REVERSED),
    ],
)
def test_labels_come_out_in_snli_order(labels, names, order):
    train = read(labels, names, order)
    assert train["label"][:] == [0, 1, 2]
    assert train.features["label"].names == list(LABELS)


@pytest.mark.parametrize(
    ("labels", "names", "order", "message"),
    [
        ([0, 1, 2], None, None, "--label-order.*label_order="),
        ([0, 1, 2], ("LABEL_0", "LABEL_1", "LABEL_2"), None, "--label-order"),
        ([0, 1, 2], LABELS, REVERSED, "disagrees"),
        ([0, 1, 2], None, ("e", "e", "c"), "once each"),
        ([1, 2, 3], None, LABELS, "data row 3: expected a label from 0 to 2"),
        (["neutral", "maybe"], None, None, "data row 2: .*'maybe'"),
        (["entailment", "non-entailment"], None, None, "two-way"),
        ([0, 1], ("entailment", "not_entailment"), None, "two-way"),
        (["neutral", "non-entailment"], None, None, "mixes"),
        (["-", "-"], None, None, "'unlabelled': 2"),
    ],
)
def test_labels_are_never_guessed(labels, names, order, message):
    with pytest.raises(InputError, match=message):
        read(labels, names, order)


def test_a_two_way_corpus_is_read_on_request():
    train = read([0, 1], ("not_entailment", "entailment"), two_way=True)
    assert train["label"][:] == [1, 0]
    assert train.features["label"].names == ["entailment", "non-entailment"]


def test_allowing_two_way_leaves_three_labels_alone():
    assert read(["e", "c"], two_way=True).features["label"].names == list(LABELS)
