import pytest

from snli_augmented.labels import CONTRADICTION, ENTAILMENT, NEUTRAL
from snli_augmented.language.refusal import Refusal
from snli_augmented.premises.merging.rule import merge
from snli_augmented.premises.rewording import keep, rule_out, weaken


@pytest.mark.parametrize(
    ("label", "host", "hypothesis", "merged"),
    [
        (
            NEUTRAL,
            "A tall man is painting a wooden fence in a yard.",
            "The man paints a fence for his aunt.",
            "A tall man is painting a wooden fence for his aunt in a yard.",
        ),
        (
            CONTRADICTION,
            "A young woman is peeling an onion in a kitchen.",
            "A woman is peeling a mango.",
            "A young woman is peeling a mango.",
        ),
        (
            NEUTRAL,
            "A woman in a green coat stands by a gate.",
            "A woman waits for her cousin.",
            "A woman in a green coat waits for her cousin while standing by a gate.",
        ),
        (
            NEUTRAL,
            "A young man is sweeping a porch.",
            "The man is a tenant.",
            "A young man sweeping a porch is a tenant.",
        ),
        (
            CONTRADICTION,
            "A boy in a striped shirt is juggling in a park.",
            "The boy is sleeping.",
            "A boy in a striped shirt is sleeping in a park.",
        ),
        (
            CONTRADICTION,
            "A girl in a blue jacket is juggling.",
            "A girl is wearing a swimsuit.",
            None,
        ),
        (CONTRADICTION, "An Asian man is juggling.", "A man is stealing a wallet.", None),
        (CONTRADICTION, "A black man is juggling.", "A man is stealing a wallet.", None),
        (CONTRADICTION, "A young woman is juggling.", "A person is washing his van.", None),
        (CONTRADICTION, "Two old men are juggling.", "A man is sleeping.", None),
        (CONTRADICTION, "A brown dog is running.", "A man is running on a track.", None),
        (CONTRADICTION, "A tall man is juggling.", "A man is not juggling.", None),
    ],
)
def test_a_claim_is_written_into_its_own_premise(bench, label, host, hypothesis, merged):
    rule, context = merge(keep, "own"), bench.natural_context(source_premise=host, source_label=label)
    if merged is None:
        with pytest.raises(Refusal):
            rule(bench.read(hypothesis), context)
    else:
        done = rule(bench.read(hypothesis), context)
        assert (done.text, done.check) == (merged, "confirm")


def test_a_weakened_claim_does_not_get_its_detail_back_from_the_host(bench):
    own = {"source_premise": "A tall clerk is reading in a quiet library.", "source_label": ENTAILMENT}
    texts = bench.results(merge(weaken, "own"), "A clerk is reading in a library.", **own)
    assert "A tall clerk is reading." in texts
    assert not any("clerk" in text and "reading" in text and "library" in text for text in texts)


def test_a_claim_is_ruled_out_inside_a_near_premise(bench):
    premises = ("A woman in a blue hat is sitting outside.",)
    texts = bench.results(merge(rule_out, "near"), "A woman is sitting.", premises=premises)
    assert any(text.startswith("A woman in a blue hat is ") for text in texts)
    assert not any("woman" in text and "sitting" in text for text in texts)
