import pytest

from snli_augmented.labels import CONTRADICTION, ENTAILMENT, NEUTRAL
from snli_augmented.language.refusal import Refusal
from snli_augmented.premises.cues import Cues, shape_cues, word_cues
from snli_augmented.premises.retrieval import MAX_USES

SHELF = (
    "A dog chases a ball.",
    "A man plays a guitar in a park.",
    "A man plays on a stage.",
    "A man plays a piano at a party.",
    "A woman plays a piano.",
)


def retrieved(bench, context, label, hypothesis="A man plays a guitar."):
    return [done for done, _ in context.library.retrieve(bench.read(hypothesis), label, context)]


@pytest.mark.parametrize(
    ("label", "premise"),
    [
        (ENTAILMENT, "A man plays a guitar in a park."),
        (NEUTRAL, "A man plays on a stage."),
        (CONTRADICTION, "A man plays a piano at a party."),
    ],
)
def test_retrieval_needs_evidence_in_the_premise(bench, label, premise):
    (done,) = retrieved(bench, bench.natural_context(premises=SHELF), label)
    assert (done.text, done.operations, done.check) == (premise, ("retrieval",), "confirm")


def test_another_place_is_not_neutral(bench):
    context = bench.natural_context(premises=("A man is reading on a beach.", "A tall man is reading."))
    found = retrieved(bench, context, NEUTRAL, "A man is reading in a library.")
    assert [done.text for done in found] == ["A tall man is reading."]


@pytest.mark.parametrize(
    ("label", "hypothesis", "premise"),
    [
        (ENTAILMENT, "The women are swimming.", "A woman and a child are swimming."),
        (CONTRADICTION, "A man is near a cat.", "A man stares at a dog."),
        (CONTRADICTION, "A man wears a blue coat.", "A man wears brown shoes."),
        (CONTRADICTION, "A man painted a portrait.", "A man is swimming in a pool."),
        (CONTRADICTION, "A man is getting ready for a party.", "A man is swimming in a pool."),
    ],
)
def test_words_that_merely_look_like_evidence_are_none(bench, label, hypothesis, premise):
    with pytest.raises(Refusal, match="no_near_premise"):
        retrieved(bench, bench.natural_context(premises=(premise,)), label, hypothesis)


def test_a_written_premise_serves_under_another_label(bench):
    context = bench.natural_context(premises=())
    context.library.add(bench.read("A man is sleeping at home."), written_for=ENTAILMENT)
    (done,) = retrieved(bench, context, CONTRADICTION, "A man is juggling.")
    assert (done.text, done.operations, done.entry.uses) == ("A man is sleeping at home.", ("reuse",), [1, 0, 0])


def test_a_premise_is_not_used_past_its_cap(bench):
    context = bench.natural_context(premises=SHELF)
    retrieved(bench, context, ENTAILMENT)[0].entry.uses[NEUTRAL] = MAX_USES
    with pytest.raises(Refusal, match="no_near_premise"):
        retrieved(bench, context, ENTAILMENT)


def test_a_premise_that_the_judge_turned_down_falls_behind(bench):
    context = bench.natural_context(premises=("A man plays on a stage.", "A man plays at a party."))
    first, second = retrieved(bench, context, NEUTRAL)
    first.entry.rejections[NEUTRAL] += 1
    assert retrieved(bench, context, NEUTRAL) == [second, first]


def test_a_word_that_points_to_one_label_is_welcome_under_the_others():
    cues = Cues()
    for _ in range(20):
        cues.learn(word_cues("A man is not here."), CONTRADICTION)
    assert cues.leak(word_cues("not"), CONTRADICTION) > 0 > cues.leak(word_cues("not"), ENTAILMENT)
    assert cues.leak(word_cues("dogs"), CONTRADICTION) == 0


def test_a_withdrawn_premise_leaves_no_leak():
    cues, words = Cues(), word_cues("A man is not here.")
    cues.forget(words, NEUTRAL, cues.learn(words, NEUTRAL))
    assert cues.leak(words, NEUTRAL) == 0


def test_full_overlap_is_a_cue_whatever_the_words():
    cues = Cues()
    cues.learn(shape_cues(["A tall man sings."], [], "A man sings."), ENTAILMENT)
    assert cues.leak(shape_cues(["The old dog barks."], [], "The dog barks."), ENTAILMENT) > 0
