import pytest

from snli_augmented.language.edits import Edit, apply, fill
from snli_augmented.language.inflection import article


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("owl", "an"),
        ("uniform", "a"),
        ("hour", "an"),
        ("uncle", "an"),
        ("European", "a"),
        ("unicorn", "a"),
        ("hat", "a"),
    ],
)
def test_article(word, expected):
    assert article(word) == expected


@pytest.mark.parametrize(
    ("pieces", "word", "expected"),
    [
        (["A ", "man jogs."], "elderly", "An elderly man jogs."),
        (["He eats an ", "apple."], "red", "He eats a red apple."),
        (["A ", "MAN JOGS"], "old", "AN OLD MAN JOGS"),
        (["The tuba ", "player"], "old", "The tuba old player"),
    ],
)
def test_filling_mends_the_article(pieces, word, expected):
    assert fill(pieces, [word]) == expected


def test_overlapping_edits_are_a_bug_not_a_sentence():
    with pytest.raises(ValueError, match="overlap"):
        apply("A dog barks", [Edit(2, 5, "cat"), Edit(3, 4, "x")])
