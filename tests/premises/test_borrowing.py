import pytest

from snli_augmented.labels import CONTRADICTION, NEUTRAL
from snli_augmented.language.refusal import Refusal
from snli_augmented.premises.borrowing import borrow_activity, borrow_trait, deny_activity

SOUP = ("The woman is eating soup.", CONTRADICTION)
TOURIST = ("The man is a tourist.", NEUTRAL)


@pytest.mark.parametrize(
    ("rule", "claim", "hypothesis", "premises"),
    [
        (borrow_trait, TOURIST, "He is outside.", {"He is a tourist."}),
        (deny_activity, SOUP, "He is outside.", {"He is not eating soup.", "Nobody is eating soup."}),
        (deny_activity, SOUP, "Nobody is juggling.", {"Nobody is eating soup."}),
        (borrow_activity, SOUP, "Someone is juggling.", None),
        (borrow_activity, SOUP, "He is juggling.", {"He is eating soup."}),
        (borrow_activity, SOUP, "He is smiling.", None),
        (borrow_trait, ("The man is a tourist.", CONTRADICTION), "He is outside.", None),
        (borrow_trait, ("The man is asleep.", NEUTRAL), "He is outside.", None),
        (borrow_trait, TOURIST, "He is a farmer.", None),
        (borrow_trait, TOURIST, "An Asian man is outside.", None),
        (borrow_trait, ("The couple is on their first date.", NEUTRAL), "He is outside.", None),
        (deny_activity, SOUP, "He is eating.", None),
        (deny_activity, SOUP, "He is not juggling.", None),
        (deny_activity, ("The man is sleeping.", CONTRADICTION), "He is asleep.", None),
        (deny_activity, ("The man is sleeping.", CONTRADICTION), "He is awake.", None),
        (deny_activity, ("The man is painting his house.", NEUTRAL), "She is outside.", None),
        (deny_activity, ("The man is eating soup and reading.", NEUTRAL), "He is outside.", None),
        (deny_activity, ("The dog is chasing a cat.", NEUTRAL), "He is outside.", None),
    ],
)
def test_another_claim_is_borrowed_only_where_its_label_is_sure(bench, rule, claim, hypothesis, premises):
    if premises:
        assert bench.results(rule, hypothesis, claimed=[claim]) == premises
    else:
        with pytest.raises(Refusal):
            rule(bench.read(hypothesis), bench.natural_context(claimed=[claim]))
