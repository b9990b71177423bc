import pytest

from snli_augmented.language.outline import outline
from snli_augmented.language.parser import parse
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.statement import read_statement


def outline_of(text):
    return outline(read_statement(text, parse([text])[0]))


@pytest.mark.parametrize(
    ("text", "parts", "roles"),
    [
        (
            "A man in a hat is picking up a bag on a pier.",
            "A man|in a hat|is picking up|a bag|on a pier",
            "object place",
        ),
        ("Two dogs run next to a cart.", "Two dogs||run|next to a cart", "place"),
        ("A girl sits in front of a tent with a lamp.", "A girl||sits|in front of a tent|with a lamp", "place with"),
        ("A clerk runs to catch a bus at noon.", "A clerk||runs|to catch a bus at noon", "clause"),
        ("A woman dances in a red dress.", "A woman||dances|in a red dress", "attire"),
    ],
)
def test_a_sentence_is_cut_at_its_phrases(text, parts, roles):
    found = outline_of(text)
    groups = [found.head, found.description, found.verbs, *(phrase.words for phrase in found.phrases)]
    assert "|".join(" ".join(word.text for word in group) for group in groups) == parts
    assert [phrase.role for phrase in found.phrases] == roles.split()


@pytest.mark.parametrize("text", ["There is a dog.", "A man sits or stands.", "A man sits. A dog barks.", "A red hat."])
def test_other_sentences_are_refused(text):
    with pytest.raises(Refusal, match="no_simple_clause"):
        outline_of(text)
