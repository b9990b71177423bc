import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snli_augmented.errors import SourceTooSmallError
from snli_augmented.planning.choice import MADE, Queues, choose_at_random
from snli_augmented.planning.needs import find_needs


@settings(derandomize=True, database=None)
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 2)), min_size=1, max_size=40))
def test_the_needs_level_every_hypothesis_and_add_nothing_more(rows):
    hypotheses, labels = np.array(rows).T
    needs = find_needs(hypotheses, labels)
    before = np.zeros((7, 3), dtype=int)
    np.add.at(before, (hypotheses, labels), 1)
    after = before.copy()
    np.add.at(after, (needs.hypothesis, needs.target), 1)
    assert (after == before.max(axis=1, keepdims=True)).all()
    assert (hypotheses[needs.source_row] == needs.hypothesis).all()
    assert (labels[needs.source_row] == needs.source).all()
    assert len(set(zip(needs.source_row, needs.target, strict=True))) == len(needs)


def made_by_case(per_case):
    needs, made = find_needs(np.arange(300), np.arange(300) % 3), []

    def attempt(chosen):
        works = (needs.hypothesis[chosen] % 4 > 0) | (needs.target[chosen] != 2)
        made.extend(chosen[works])
        return works

    choose_at_random(needs, per_case, 0, attempt)
    assert len(set(made)) == len(made)
    return np.bincount(needs.case[made]).tolist()


def test_refused_rows_are_replaced():
    assert made_by_case(60) == [60] * 6


@pytest.mark.parametrize("per_case", [76, 100, 50_000])
def test_a_small_source_names_the_largest_count_that_works(per_case):
    with pytest.raises(SourceTooSmallError, match="--per-case 75") as error:
        made_by_case(per_case)
    assert made_by_case(error.value.largest) == [75] * 6


def test_a_need_with_a_poor_premise_is_kept_only_if_it_is_far_more_useful():
    needs, asked, made = find_needs(np.arange(12), np.arange(12) % 3), set(), set()
    priority = np.array([5.0, 1.5, 1.0, 0.9])[needs.hypothesis // 3]

    def attempt(chosen):
        waits = np.array([priority[need] > 1 and need not in asked for need in chosen])
        asked.update(chosen)
        made.update(priority[chosen[~waits]])
        return np.where(waits, -1.0, MADE)

    Queues(needs, attempt).fill(3, priority)
    assert made == {5.0, 1.0, 0.9}


def test_a_source_with_one_label_is_told_to_leave_out_the_count():
    with pytest.raises(SourceTooSmallError, match="Leave out --per-case"):
        choose_at_random(find_needs(np.arange(9), np.zeros(9, dtype=int)), 2, 0, lambda chosen: chosen >= 0)
