import pytest

from snli_augmented.language.refusal import Refusal
from snli_augmented.premises.swaps import swap_for_antonym, swap_for_entailment


def test_an_upward_noun_gets_narrower(bench):
    premises = bench.all_results(swap_for_entailment, "A dog is barking.")
    assert "A terrier is barking." in premises
    assert not any("animal" in premise for premise in premises)


def test_a_downward_noun_gets_broader(bench):
    assert bench.all_results(swap_for_entailment, "No dog is barking.", chance=1.0) == {"No animal is barking."}


def test_swaps_are_inflected_and_mend_the_article(bench):
    assert "The fishermen are here." in bench.all_results(swap_for_entailment, "The men are here.")
    assert "An actress is here." in bench.all_results(swap_for_entailment, "A woman is here.")
    assert "A dog is here." in bench.all_results(swap_for_entailment, "An animal is here.")


def test_only_words_of_the_training_data_are_swapped_in(bench):
    for premise in bench.all_results(swap_for_entailment, "A person is here."):
        assert bench.vocabulary.count(premise.split()[1])


@pytest.mark.parametrize(
    ("hypothesis", "kept"),
    [
        ("A man eats a hot dog.", "a hot dog"),
        ("A woman feeds a small animal.", "small animal"),
        ("A man runs, afraid of dogs.", "of dogs"),
        ("A man is with a police dog.", "a police dog"),
        ('A man reads "The dog in the night".', '"The dog in the night"'),
    ],
)
def test_words_that_must_stay(bench, hypothesis, kept):
    assert all(kept in premise for premise in bench.all_results(swap_for_entailment, hypothesis, chance=1.0))


def test_a_pronoun_keeps_its_gender(bench):
    premises = bench.all_results(swap_for_entailment, "A person ties his shoelace.")
    assert not any(word in premise for premise in premises for word in ("woman", "girl", "lady", "actress"))


@pytest.mark.parametrize(
    ("hypothesis", "premise"),
    [
        ("The girl is winning.", "The girl is losing."),
        ("A man is knitting.", "A woman is knitting."),
        ("The cook is asleep.", "The cook is awake."),
    ],
)
def test_a_contradiction_has_one_flip(bench, hypothesis, premise):
    assert bench.all_results(swap_for_antonym, hypothesis) == {premise}


@pytest.mark.parametrize(
    ("hypothesis", "reason"),
    [
        ("The girl is not winning.", "negated"),
        ("Some men are sitting.", "partial_subject"),
        ("Men are sitting.", "partial_subject"),
        ("There is a man here.", "partial_subject"),
        ("The man is sitting or kneeling.", "not_asserted"),
        ("A man ties his shoelace.", "no_antonym"),
        ("A man kisses a stranger.", "no_antonym"),
    ],
)
def test_an_antonym_that_would_not_contradict_is_refused(bench, hypothesis, reason):
    with pytest.raises(Refusal, match=reason):
        bench.apply(swap_for_antonym, hypothesis)
