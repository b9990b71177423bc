import pytest

from snli_augmented.language.refusal import Refusal
from snli_augmented.premises.bystanders import Bystanders
from snli_augmented.premises.schemas import join_with_and, join_with_or

DOG = "A dog carrying a stick."
MAN = "A man walks in a park."


def draws(bench, hypothesis, premises, own=()):
    pool = Bystanders(bench.readable(premises), bench.vocabulary)
    return {pool.draw(bench.read(hypothesis), bench.context(seed).random, frozenset(own)) for seed in range(30)}


@pytest.mark.parametrize(
    ("rule", "hypothesis", "premise"),
    [
        (join_with_or, "A man is outside.", "Either a man is outside, or a dog is carrying a stick."),
        (join_with_or, "Two girls singing", "Either two girls are singing, or a dog is carrying a stick."),
        (join_with_or, "A boy on a swing!", "Either there is a boy on a swing, or a dog is carrying a stick."),
        (join_with_or, "Maria is cooking.", "Either Maria is cooking, or a dog is carrying a stick."),
        (join_with_and, "A man wakes at 9.30 a.m.", "A man wakes at 9.30 a.m., and a dog is carrying a stick."),
    ],
)
def test_clauses_are_joined_as_a_person_would(bench, monkeypatch, rule, hypothesis, premise):
    monkeypatch.setattr(bench, "bystanders", Bystanders(bench.readable([DOG]), bench.vocabulary))
    assert bench.apply(rule, hypothesis) == premise


@pytest.mark.parametrize("hypothesis", ["A man is outside.", "A person is outdoors.", "Nobody is walking."])
def test_s_neither_entails_nor_denies_the_hypothesis(bench, hypothesis):
    assert draws(bench, hypothesis, [DOG, MAN]) == {"a dog is carrying a stick"}


def test_s_shares_no_idea_with_the_hypothesis(bench):
    assert draws(bench, "A woman tunes an instrument.", [DOG, "A man strums a guitar."]) == {
        "a dog is carrying a stick"
    }


@pytest.mark.parametrize(
    "slip",
    [
        "A old dog runs.",
        "A dogs runs in a park.",
        "Two dog are running.",
        "The dogs is running.",
        "A dog runs in park.",
    ],
)
def test_s_is_grammatical(bench, slip):
    assert draws(bench, "A man is outside.", [DOG, slip]) == {"a dog is carrying a stick"}


def test_s_is_never_the_own_premise(bench):
    with pytest.raises(Refusal, match="no_unrelated_premise"):
        draws(bench, "A man is outside.", [DOG], own=[DOG])


def test_a_corpus_without_captions_still_has_an_s(bench):
    premises = ["The treaty was signed in Lisbon.", "uh i guess so", "Is the case on appeal?"]
    assert draws(bench, "The budget grew last year.", premises) == {"the treaty was signed in Lisbon"}
