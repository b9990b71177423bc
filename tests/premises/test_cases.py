import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snli_augmented.labels import CONTRADICTION, ENTAILMENT, NEUTRAL
from snli_augmented.language.refusal import Refusal
from snli_augmented.premises.cases import draft_premise

WORDS = (
    "a an the no some every not n't is are does has can man men dog woman nobody someone there ball running sits and "
    "or with without of to on while two all , . ! - 's \" ( ) <mask> {mask} </s> 欢迎 🙂 U.K. A THE never any"
)


@pytest.mark.parametrize(
    ("hypothesis", "reason"),
    [
        ("", "no_words"),
        ("N/A", "no_words"),
        ("...", "no_words"),
        ("Is the boy jumping?", "question"),
        ("Walking by the river.", "no_subject"),
        ("A dog runs " * 100, "too_long"),
    ],
)
def test_a_text_that_states_nothing_is_refused_by_name(bench, hypothesis, reason):
    with pytest.raises(Refusal, match=reason):
        bench.read(hypothesis)


@pytest.mark.parametrize("label", [ENTAILMENT, NEUTRAL, CONTRADICTION])
def test_markup_stays_text(bench, label):
    for seed in range(10):
        premise = bench.premise(label, "A man types <mask> and {mask} and </s> on a laptop.", seed=seed, chance=1.0)
        assert "<mask> and {mask} and </s>" in premise


@pytest.mark.parametrize("label", [ENTAILMENT, NEUTRAL, CONTRADICTION])
def test_nearly_every_demo_hypothesis_gets_a_premise(bench, label):
    made = 0
    for statement in bench.readable(bench.hypotheses):
        try:
            draft = draft_premise(statement, label, bench.context(chance=0.5), [], set())
        except Refusal:
            continue
        made += draft.pieces != (statement.sentence.text,)
    assert made >= 0.97 * len(bench.hypotheses)


def test_a_repeated_hypothesis_gets_different_premises(bench):
    taken = set()
    for seed in range(5):
        taken.add(draft_premise(bench.read("It is raining."), CONTRADICTION, bench.context(seed), [], taken).pieces)
    assert len(taken) == 5
    assert all(pieces[0].startswith("It is not raining") for pieces in taken)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(words=st.lists(st.sampled_from(WORDS.split()), max_size=9), label=st.integers(0, 2))
def test_any_text_gives_a_changed_sentence_or_a_refusal(bench, words, label):
    text = " ".join(words)
    try:
        premise = bench.premise(label, text, chance=0.5)
    except Refusal as refusal:
        assert str(refusal).isidentifier()
    else:
        assert premise.split() != text.split()
        assert all(premise.count(word) == text.count(word) for word in ("欢迎", "🙂"))


def test_a_further_clause_stays_outside_a_denial(bench):
    taken, statement = set(), bench.read("Some men are not running.")
    for seed in range(2):
        (premise,) = draft_premise(statement, CONTRADICTION, bench.context(seed), [], taken).pieces
        taken.add((premise,))
        assert premise.startswith("It is not true that some men are not running.")
    assert len(taken) == 2
