from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from snli_augmented.labels import CONTRADICTION, ENTAILMENT, NEUTRAL
from snli_augmented.language.refusal import Refusal
from snli_augmented.premises.cases import as_draft, finish, natural_rewrites
from snli_augmented.premises.cues import Cues, cues_of
from snli_augmented.premises.grafting import describe_subject, occupy_subject
from snli_augmented.premises.omission import omissions
from snli_augmented.premises.retrieval import MAX_USES, Library, retrieve
from snli_augmented.premises.revision import revise_to_agree, revise_to_exclude, revise_to_omit
from snli_augmented.premises.rewording import say_less, say_more, say_otherwise
from snli_augmented.premises.rivals import rival_swaps
from snli_augmented.premises.scenery import Scenery
from snli_augmented.premises.schemas import with_decoy

WORDS = "A The Two red tall man dogs clerk is are can sleeping holds not in on a the park hat outside and to , ."
SCENES = [
    "A man in a red coat is sleeping on a bench.",
    "A woman in a blue hat is reading in a park.",
    "A man is wearing a red coat.",
    "A woman is cooking in a kitchen.",
]


def text_of(statement, done):
    draft = as_draft(statement, done)
    return finish(draft.pieces, ["_"] * len(draft.gaps))


def context_for(bench, seed, premises=(), **fields):
    scenery = Scenery(bench.readable(SCENES), bench.vocabulary)
    return replace(
        bench.context(seed), scenery=scenery, library=Library(premises, bench.read), neighbours=premises, **fields
    )


def results(bench, rule, hypothesis, **fields):
    statement, texts = bench.read(hypothesis), set()
    for seed in range(12):
        with suppress(Refusal):
            texts.add(text_of(statement, rule(statement, context_for(bench, seed, **fields))))
    assert texts
    return texts


@pytest.mark.parametrize(
    ("hypothesis", "weaker"),
    [
        ("She is reading a letter in a library.", {"She is reading a letter."}),
        ("She holds a dusty jar.", {"She holds a jar."}),
        ("She is running to catch a ferry.", {"She is running."}),
        ("She is swimming in the water.", set()),
        ("She is looking at a statue.", set()),
        ("She is not reading in a library.", set()),
    ],
)
def test_an_omission_loses_something_and_leaves_a_sentence(bench, hypothesis, weaker):
    statement = bench.read(hypothesis)
    found = [done for _, done in omissions(statement, bench.context()) if done.operations[0].startswith("omission")]
    assert {text_of(statement, done) for done in found} == weaker


def test_a_rival_never_recolours_a_person(bench):
    statement = bench.read("A white man wears a red coat.")
    swapped = {word.lower for seed in range(9) for word, _ in rival_swaps(statement, bench.context(seed))}
    assert "red" in swapped
    assert "white" not in swapped


def test_a_number_gives_way_to_a_smaller_one(bench):
    assert {text.split()[0] for text in results(bench, say_otherwise, "Four clerks are busy.")} <= {"Two", "Three"}


def test_saying_more_keeps_every_claim(bench):
    for premise in results(bench, say_more, "The clerk is sleeping."):
        assert "clerk" in premise
        assert "sleep" in premise or "nap" in premise


def test_attire_is_not_added_to_someone_whose_clothes_are_described(bench):
    assert not any(" in a " in text for text in results(bench, say_more, "A man is wearing a jacket."))


def test_a_dropped_place_is_not_filled_with_another(bench):
    assert not any("bench" in text for text in results(bench, say_less, "The clerk is sleeping in a hammock."))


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
    assert results(bench, rule, hypothesis) == {premise}


@pytest.mark.parametrize("hypothesis", ["Some clerks are juggling.", "The clerk is tall.", "A clerk is napping."])
def test_sleeping_does_not_contradict_everything(bench, hypothesis):
    with pytest.raises(Refusal):
        occupy_subject(bench.read(hypothesis), context_for(bench, 0))


def test_a_decoy_puts_not_in_a_clause_of_its_own(bench):
    for premise in results(bench, with_decoy(say_more, "not"), "A dog is sleeping."):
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
    assert premise in results(bench, rule, hypothesis, source_premise=own, source_label=label)


@pytest.mark.parametrize(
    ("label", "premise"),
    [
        (ENTAILMENT, "A man plays a guitar in a park."),
        (NEUTRAL, "A man plays on a stage."),
        (CONTRADICTION, "A man plays a piano at a party."),
    ],
)
def test_retrieval_needs_evidence_in_the_premise(bench, label, premise):
    shelf = [
        "A dog chases a ball.",
        "A man plays a guitar in a park.",
        "A man plays on a stage.",
        "A man plays a piano at a party.",
    ]
    assert results(bench, retrieve(label, written=False), "A man plays a guitar.", premises=shelf) == {premise}


def test_outside_captions_another_activity_is_no_contradiction(bench, monkeypatch):
    monkeypatch.setattr(bench.bystanders, "are_captions", False)
    context = context_for(bench, 0, ["A man plays a piano at a party."])
    for rule in (retrieve(CONTRADICTION, written=False), occupy_subject):
        with pytest.raises(Refusal, match="not_captions"):
            rule(bench.read("A man plays a guitar."), context)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(words=st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=9), label=st.integers(0, 2))
@example(words=["A", "man", "can"], label=CONTRADICTION)
def test_any_text_gives_offers_or_refusals(bench, words, label):
    with suppress(Refusal):
        statement = bench.read(" ".join(words))
        context = context_for(bench, len(words), SCENES, source_premise=SCENES[0], source_label=(label + 1) % 3)
        passed = []
        offers = natural_rewrites(statement, label, context, passed)
        assert offers or passed
        assert all(text_of(statement, done).split() != words for done, _ in offers)


def test_a_premise_is_not_used_past_its_cap(bench):
    statement, rule = bench.read("A man plays a guitar."), retrieve(ENTAILMENT, written=False)
    context = context_for(bench, 0, ["A man plays a guitar in a park."])
    rule(statement, context).entry.uses[NEUTRAL] = MAX_USES
    with pytest.raises(Refusal, match="no_near_premise"):
        rule(statement, replace(context, offered=set()))


def test_a_word_that_points_to_one_label_is_welcome_under_the_others():
    cues, negated = Cues(), cues_of(["A man is not here."], [], "A man is here.")
    for _ in range(20):
        cues.count(negated, CONTRADICTION, 1)
    assert cues.leak(["not"], CONTRADICTION) > 0 > cues.leak(["not"], ENTAILMENT)
