from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from snli_augmented.labels import CONTRADICTION, ENTAILMENT
from snli_augmented.language.refusal import Refusal
from snli_augmented.premises.cases import natural_rewrites
from snli_augmented.premises.grafting import describe_subject, occupy_subject
from snli_augmented.premises.omission import omissions
from snli_augmented.premises.revision import revise_to_agree, revise_to_exclude, revise_to_omit
from snli_augmented.premises.rewording import say_less, say_more, say_otherwise
from snli_augmented.premises.rivals import displacements, rival_swaps
from snli_augmented.premises.schemas import with_decoy

WORDS = "A The Two red tall man dogs clerk is are can sleeping holds not in on a the park hat outside and to , ."


@pytest.mark.parametrize(
    ("hypothesis", "weaker"),
    [
        (
            "She is reading a letter in a library.",
            {"She is reading a letter.", "She is reading in a library.", "She is in a library."},
        ),
        ("She is lying on a rug on a sunny day.", {"She is lying on a rug."}),
        ("She holds a dusty jar.", {"She holds a jar."}),
        ("She is running to catch a ferry.", {"She is running."}),
        ("She is standing in the water.", set()),
        ("She is looking at a statue.", set()),
        ("She is not reading in a library.", set()),
    ],
)
def test_an_omission_loses_something_and_leaves_a_sentence(bench, hypothesis, weaker):
    statement = bench.read(hypothesis)
    found = [done for _, done in omissions(statement, bench.context()) if done.operations[0].startswith("omission")]
    assert {bench.text(hypothesis, done) for done in found} == weaker


def test_a_rival_never_recolours_a_person(bench):
    statement = bench.read("A white man wears a red coat.")
    swapped = {word.lower for seed in range(9) for word, _ in rival_swaps(statement, bench.context(seed))}
    assert "red" in swapped
    assert "white" not in swapped


def test_an_animal_keeps_a_colour_that_animals_have(bench):
    statement = bench.read("A black dog is barking.")
    swaps = {done.operations[0] for seed in range(9) for _, done in rival_swaps(statement, bench.context(seed))}
    assert {each for each in swaps if "black" in each} == {"rival: black -> white", "rival: black -> brown"}


def test_a_number_gives_way_to_a_smaller_one(bench):
    assert {text.split()[0] for text in bench.results(say_otherwise, "Four clerks are busy.")} <= {"Two", "Three"}
    assert not rival_swaps(bench.read("Two clerks are bored."), bench.context())


def test_saying_more_keeps_every_claim(bench):
    for premise in bench.results(say_more, "The clerk is sleeping."):
        assert "clerk" in premise
        assert "sleep" in premise or "nap" in premise


def test_attire_is_not_added_to_someone_whose_clothes_are_described(bench):
    assert not any(" in a " in text for text in bench.results(say_more, "A man is wearing a jacket."))


def test_no_word_is_inserted_where_it_could_undo_an_omission(bench):
    for seed in range(20):
        done = say_less(
            bench.read("A man climbs a hill in a park."), replace(bench.natural_context(seed), insertion_chance=1)
        )
        if done.operations[0].startswith("omission"):
            assert "_ hill" not in bench.text("A man climbs a hill in a park.", done)


def test_a_dropped_place_is_not_filled_with_another(bench):
    assert not any("bench" in text for text in bench.results(say_less, "The clerk is sleeping in a hammock."))


@pytest.mark.parametrize(
    ("rule", "hypothesis", "premise"),
    [
        (describe_subject, "A clerk is juggling.", "A clerk is wearing a red coat."),
        (describe_subject, "There is a tall clerk outside.", "A tall clerk is wearing a red coat."),
        (occupy_subject, "A clerk is juggling.", "A clerk is sleeping on a bench."),
        (occupy_subject, "The clerk is outdoors.", "The clerk is cooking in a kitchen."),
    ],
)
def test_a_graft_keeps_the_subject_alone(bench, rule, hypothesis, premise):
    assert bench.results(rule, hypothesis) == {premise}


@pytest.mark.parametrize("hypothesis", ["Some clerks are juggling.", "The clerk is tall.", "A clerk is napping."])
def test_sleeping_does_not_contradict_everything(bench, hypothesis):
    with pytest.raises(Refusal):
        occupy_subject(bench.read(hypothesis), bench.natural_context())


def test_a_decoy_puts_not_in_a_clause_of_its_own(bench):
    for premise in bench.results(with_decoy(say_more, "not"), "A dog is sleeping."):
        first, _, second = premise.partition(", and ")
        assert " not " not in first
        assert " not " in second


@pytest.mark.parametrize(
    ("rule", "label", "own", "hypothesis", "premise"),
    [
        (revise_to_omit, ENTAILMENT, "She eats a pear in a garden.", "She is in a garden.", "She eats a pear."),
        (revise_to_exclude, ENTAILMENT, "She is sitting on a wall.", "She is sitting.", "She is running on a wall."),
        (revise_to_agree, CONTRADICTION, "She holds a red kite.", "She holds a blue kite.", "She holds a blue kite."),
    ],
)
def test_the_own_premise_is_revised(bench, rule, label, own, hypothesis, premise):
    assert premise in bench.results(rule, hypothesis, source_premise=own, source_label=label)


def test_a_displacement_takes_another_object_of_the_verb_and_needs_the_judge(bench):
    hypothesis = "A clerk is carrying a ladder."
    ((_, done),) = displacements(bench.read(hypothesis), bench.natural_context())
    assert (bench.text(hypothesis, done), done.check) == ("A clerk is carrying a basket.", "confirm")
    assert not displacements(bench.read("A clerk is carrying a container."), bench.natural_context())


def test_outside_captions_another_activity_is_no_contradiction(bench, monkeypatch):
    monkeypatch.setattr(bench.bystanders, "are_captions", False)
    statement, passed = bench.read("A man is carrying a guitar."), []
    context = bench.natural_context(source_premise="A man is carrying a guitar in a park.", source_label=ENTAILMENT)
    offers = natural_rewrites(statement, CONTRADICTION, context, passed)
    operators = {operation.partition(":")[0] for done, _ in offers for operation in done.operations}
    assert "negation" in operators
    assert operators.isdisjoint({"retrieval", "reuse", "graft", "merge", "displacement"})
    assert "retrieval: not_captions" in passed


@settings(max_examples=400, database=None)
@given(
    words=st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=9),
    opening=st.sampled_from(["", "A man is", "A woman", "Two dogs are"]),
    label=st.integers(0, 2),
    is_own=st.booleans(),
)
@example(words=["A", "man", "can"], opening="", label=CONTRADICTION, is_own=False)
def test_any_text_gives_offers_or_refusals(bench, words, opening, label, is_own):
    text, other = f"{opening} {' '.join(words)}".strip(), "A man in a red coat is sleeping on a bench."
    hypothesis, own = (other, text) if is_own else (text, other)
    with suppress(Refusal):
        context, passed = bench.natural_context(len(words), source_premise=own, source_label=(label + 1) % 3), []
        offers = natural_rewrites(bench.read(hypothesis), label, context, passed)
        assert offers or passed
        for done, _ in offers:
            assert bench.text(hypothesis, done) != hypothesis
            assert "  " not in bench.text(hypothesis, done)
