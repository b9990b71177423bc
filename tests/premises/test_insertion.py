import pytest

from snli_augmented.language import lexicon
from snli_augmented.language.modifiers import GROUPS, GROUPS_BY_KIND, GROUPS_BY_WORD
from snli_augmented.language.refusal import Refusal
from snli_augmented.premises.insertion import insert_words


@pytest.mark.parametrize(
    ("hypothesis", "premise"),
    [
        ("A man is riding a bike.", "A _ man is _ riding a _ bike."),
        ("Every child holds a flag.", "Every child _ holds a _ flag."),
        ("A hiker rests without a hat.", "A _ hiker _ rests without a hat."),
        ("A woman is not holding a cup.", "A _ woman is not holding a cup."),
        ("A hot dog is on the plate.", "A hot dog is on the _ plate."),
        ("A girl is in front of a house.", "A _ girl is in front of a _ house."),
        ("A boy hates the dog.", "A _ boy hates the dog."),
        ("The kids are all on a bus.", None),
        ("No dog is barking.", None),
        ("Dogs are loyal animals.", None),
        ("A dog is a pet.", None),
        ("Only men are on the boat.", None),
        ("The tallest man has a hat.", None),
        ("If a dog barks, a cat runs.", None),
        ("Everyone here is a chemist.", "Everyone here is a _ chemist."),
    ],
)
def test_gaps_open_only_where_a_word_narrows_the_sentence(bench, hypothesis, premise):
    if premise is None:
        with pytest.raises(Refusal, match="no_place_to_insert"):
            bench.apply(insert_words, hypothesis, chance=1.0)
    else:
        assert bench.apply(insert_words, hypothesis, chance=1.0) == premise


def test_the_chance_decides_how_many_gaps_open(bench):
    text = "A man is riding a bike to a house near a lake."
    counts = [bench.apply(insert_words, text, seed=seed, chance=0.5).count("_") for seed in range(200)]
    assert min(counts) == 1
    assert sum(counts) / 200 == pytest.approx(bench.apply(insert_words, text, chance=1.0).count("_") / 2, abs=0.3)


def test_no_listed_word_demeans_or_cancels():
    cancelling = {"fake", "former", "almost", "toy", "plastic", "alleged", "nearly", "not", "never", "stuffed"}
    assert not [word for word in GROUPS_BY_WORD if lexicon.is_sensitive(word) or word in cancelling]
    for_people = {
        word
        for kind in ("adult", "child", "person", "crowd")
        for name in GROUPS_BY_KIND[kind]
        for word in GROUPS[name].words
    }
    assert for_people.isdisjoint({"black", "white", "brown", "yellow", "red", "dark"})


def test_no_mood_is_inserted_beside_a_verb_of_mood(bench):
    done = insert_words(bench.read("A woman smiles."), bench.context(chance=1.0))
    groups = {group for edit in done.edits for group in edit.groups}
    assert "age" in groups
    assert "mood" not in groups
